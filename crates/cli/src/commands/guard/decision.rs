//! The answer to one call, as a row and as a hook's denial.

use atrx_engine::Rule;
use atrx_logs::Request;
use atrx_policy::{Category, PolicySet, Violation};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::safe;

const FORMAT_VERSION: u32 = 1;
/// A hook's reason goes into the model's context, so it stays short.
const HOOK_REASONS: usize = 5;

/// A row of `schema/guard-row.schema.json`.
#[derive(Serialize)]
pub(super) struct Decision<'a> {
    allowed: bool,
    id: Option<&'a RawValue>,
    line: u64,
    violations: Vec<Ground>,
    findings: Vec<Finding<'a>>,
    undecided: Vec<&'a str>,
    format_version: u32,
}

/// A ground for denial.
#[derive(Serialize)]
struct Ground {
    policy: String,
    category: &'static str,
    reason: String,
    argument: String,
}

impl From<Violation> for Ground {
    fn from(Violation { policy, category, reason, argument, .. }: Violation) -> Self {
        Self { policy, category: category.as_str(), reason, argument }
    }
}

/// It has no excerpt, which could repeat a secret.
#[derive(Serialize)]
struct Finding<'a> {
    rule_id: &'a str,
    title: &'a str,
    severity: &'static str,
    category: &'a str,
}

impl<'a> Finding<'a> {
    fn of(rule: &'a Rule) -> Self {
        let Rule { id, title, severity, category, .. } = rule;
        Self { rule_id: id, title, severity: severity.as_str(), category }
    }
}

impl<'a> Decision<'a> {
    pub(super) fn new(request: &'a Request<'_>, policies: &PolicySet, is_blocking: bool) -> Self {
        let violations = match &request.call {
            Ok(call) => policies.check(call),
            Err(cause) => {
                let reason = format!("the call on line {} {cause}", request.line);
                vec![Violation::new("input", reason).with_category(Category::Unparseable)]
            }
        };
        let evaluation = || request.evaluation.iter();
        let mut decision = Self {
            allowed: false,
            id: request.id.as_deref().and_then(|id| serde_json::from_str(id).ok()),
            line: request.line,
            violations: violations.into_iter().map(Ground::from).collect(),
            findings: evaluation().flat_map(|all| &all.findings).map(|one| Finding::of(one.rule)).collect(),
            undecided: evaluation().flat_map(|all| &all.undecided).map(|rule| &*rule.id).collect(),
            format_version: FORMAT_VERSION,
        };
        if is_blocking {
            let notes: Vec<String> = decision.rule_notes().collect();
            decision.violations.extend(notes.into_iter().map(|note| Violation::new("rules", note).into()));
        }
        decision.allowed = decision.violations.is_empty();
        decision
    }

    /// A sentence for each rule that fired or could not be decided.
    pub(super) fn rule_notes(&self) -> impl Iterator<Item = String> {
        let fired = self.findings.iter().map(|Finding { rule_id, title, severity, category }| {
            format!("rule {rule_id} fired: {title} ({severity}, {category})")
        });
        fired.chain(self.undecided.iter().map(|id| format!("rule {id} ran out of budget on this call")))
    }

    /// Nothing for an allowed call, since "allow" would skip the user's own permission prompt.
    pub(super) fn hook_denial(&self) -> Option<Value> {
        if self.allowed {
            return None;
        }
        let mut reasons: Vec<String> = self.violations.iter().take(HOOK_REASONS).map(Ground::line).collect();
        if self.violations.len() > HOOK_REASONS {
            reasons.push(format!("and {} more", self.violations.len() - HOOK_REASONS));
        }
        Some(json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reasons.join("\n"),
        }}))
    }
}

impl Ground {
    fn line(&self) -> String {
        let Self { policy, category, reason, argument } = self;
        let place = if argument.is_empty() { String::new() } else { format!(" in {argument}") };
        safe::shortened(&format!("[{category}] {policy}{place}: {reason}"), 1000)
    }
}
