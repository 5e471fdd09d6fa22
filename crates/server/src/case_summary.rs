//! A case's result, as a hover shows it.

use atrx_engine::Rule;
use atrx_report::safe;
use atrx_runner::CaseResult;
use atrx_source::words;

const MAX_LISTED_RULES: usize = 20;
const MAX_WIDTH: usize = 100;

/// The case's outcome and the other rules that match it, in Markdown.
pub(crate) fn describe(result: &CaseResult, has_other_rules: bool) -> String {
    let outcome = result.outcome.as_str().replace('_', " ");
    let mut heading = format!("**{}**: {outcome}", result.case.name());
    if let Some(remark) = result.traffic_remark() {
        heading += &format!("; {remark}");
    }
    let mut paragraphs = vec![heading];
    if !result.also_matched_by.is_empty() {
        paragraphs.push("Other rules that match it:".into());
        paragraphs.push(list(&result.also_matched_by));
    }
    if !result.undecided.is_empty() {
        paragraphs.push("Other rules that ran out of budget on it:".into());
        paragraphs.push(list(&result.undecided));
    }
    if !has_other_rules {
        paragraphs.push("There is no other rule to match it against.".into());
    } else if result.also_matched_by.is_empty() && result.undecided.is_empty() {
        paragraphs.push("No other rule matches it.".into());
    }
    paragraphs.join("\n\n")
}

/// Ids and titles are hostile. An indented block of code shows them as text, and has no fence that
/// one could close.
fn list(rules: &[&Rule]) -> String {
    let mut lines = Vec::new();
    for rule in rules.iter().take(MAX_LISTED_RULES) {
        let line = safe::shortened(&format!("{}  {}", rule.id, rule.title), MAX_WIDTH);
        lines.push(format!("    {line}"));
    }
    if rules.len() > MAX_LISTED_RULES {
        let more = words::number(rules.len() - MAX_LISTED_RULES);
        lines.push(format!("    and {more} more"));
    }
    lines.join("\n")
}
