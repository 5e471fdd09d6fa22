//! The filter's answer to a call that came from no hook.

use atrx_engine::Severity;
use atrx_policy::Category;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::decision::Decision;

const FORMAT_VERSION: u32 = 1;

/// It has no excerpt, since that could repeat a secret.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "A decision of atrx guard", deny_unknown_fields)]
#[schemars(extend(
    "if" = {"properties": {"allowed": {"const": true}}},
    "then" = {"properties": {"violations": {"maxItems": 0}}},
    "else" = {"properties": {"violations": {"minItems": 1}}},
))]
pub struct Row<'a> {
    /// True exactly when there is no violation.
    allowed: bool,
    /// The request's id, as it was written.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    id: Option<&'a RawValue>,
    /// The line of input on which the call starts.
    #[schemars(range(min = 1))]
    line: u64,
    violations: Vec<ViolationRow<'a>>,
    /// The detection rules that fired, worst first.
    findings: Vec<FindingRow<'a>>,
    /// Rules that ran out of budget.
    undecided: &'a [String],
    #[schemars(extend("const" = FORMAT_VERSION))]
    format_version: u32,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct ViolationRow<'a> {
    /// The policy; input for a bad call; rules for a blocking rule.
    policy: &'a str,
    #[schemars(extend("enum" = Vec::from_iter(Category::ALL.iter().map(|category| category.as_str()))))]
    category: &'a str,
    /// Prose, which may change between versions.
    reason: &'a str,
    /// The value's path, or empty for the whole call.
    argument: &'a str,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct FindingRow<'a> {
    rule_id: &'a str,
    title: &'a str,
    #[schemars(extend("enum" = Severity::ALL.map(Severity::as_str)))]
    severity: &'a str,
    category: &'a str,
}

impl<'a> Row<'a> {
    /// `id` is JSON.
    pub(crate) fn new(line: u64, id: Option<&'a str>, decision: &'a Decision) -> Self {
        let violations = decision.violations.iter().map(|violation| ViolationRow {
            policy: &violation.policy,
            category: violation.category.as_str(),
            reason: &violation.reason,
            argument: &violation.argument,
        });
        let findings = decision.fired.iter().map(|rule| FindingRow {
            rule_id: &rule.id,
            title: &rule.title,
            severity: rule.severity.as_str(),
            category: &rule.category,
        });
        Self {
            allowed: decision.is_allowed(),
            id: id.and_then(|id| serde_json::from_str(id).ok()),
            line,
            violations: violations.collect(),
            findings: findings.collect(),
            undecided: &decision.undecided,
            format_version: FORMAT_VERSION,
        }
    }
}
