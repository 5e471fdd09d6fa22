//! A decision, as a row and as a hook's denial.

use atrx_logs::Decision;
use atrx_policy::Violation;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::safe;

const FORMAT_VERSION: u32 = 1;
/// A hook's reason goes into the model's context, so it stays short.
const HOOK_REASONS: usize = 5;

/// A row of `schema/guard-row.schema.json`. It has no excerpt, which could repeat a secret.
#[derive(Serialize)]
pub(super) struct Row<'a> {
    allowed: bool,
    id: Option<&'a RawValue>,
    line: u64,
    violations: Vec<Value>,
    findings: Vec<Value>,
    undecided: &'a [String],
    format_version: u32,
}

pub(super) fn row(decision: &Decision) -> Row<'_> {
    let violations = decision.violations.iter().map(|Violation { policy, category, reason, argument, .. }| {
        json!({"policy": policy, "category": category.as_str(), "reason": reason, "argument": argument})
    });
    let findings = decision.fired.iter().map(|rule| {
        json!({"rule_id": rule.id, "title": rule.title, "severity": rule.severity.as_str(), "category": rule.category})
    });
    Row {
        allowed: decision.is_allowed(),
        id: decision.id.as_deref().and_then(|id| serde_json::from_str(id).ok()),
        line: decision.line,
        violations: violations.collect(),
        findings: findings.collect(),
        undecided: &decision.undecided,
        format_version: FORMAT_VERSION,
    }
}

/// Nothing for an allowed call, since "allow" would skip the user's own permission prompt.
pub(super) fn hook_denial(decision: &Decision) -> Option<Value> {
    if decision.is_allowed() {
        return None;
    }
    let mut reasons: Vec<String> = decision.violations.iter().take(HOOK_REASONS).map(line).collect();
    if decision.violations.len() > HOOK_REASONS {
        reasons.push(format!("and {} more", decision.violations.len() - HOOK_REASONS));
    }
    Some(json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reasons.join("\n"),
    }}))
}

fn line(Violation { policy, category, reason, argument, .. }: &Violation) -> String {
    let place = if argument.is_empty() { String::new() } else { format!(" in {argument}") };
    safe::shortened(&format!("[{category}] {policy}{place}: {reason}"), 1000)
}
