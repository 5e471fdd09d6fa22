//! What a hover shows: the explanation of a lint, and the result of a case.

use atrx_engine::Rule;
use atrx_report::safe;
use atrx_runner::{CaseResult, lint_named};
use atrx_source::words;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::buffer::Buffer;
use crate::check::Checked;
use crate::diagnostics::underlined;

const MAX_LISTED_RULES: usize = 20;
const MAX_WIDTH: usize = 100;

pub(crate) fn at(buffer: &Buffer, checked: &Checked, position: Position) -> Option<Hover> {
    let offset = buffer.offset(position);
    // The indentation and the dash before a case count as part of it.
    let rest = buffer.text()[offset..].trim_start_matches([' ', '-']);
    let past_dash = buffer.text().len() - rest.len();

    let mut sections = Vec::new();
    for case in &checked.cases {
        if case.span.contains(&past_dash) {
            sections.push(case.description.clone());
        }
    }
    for diagnostic in &checked.diagnostics {
        let span = underlined(diagnostic);
        if (span.start..=span.end).contains(&offset)
            && let Ok(lint) = lint_named(diagnostic.code)
        {
            let explanation = lint.explanation.trim_end();
            let section = format!("**{}**: {}\n\n{explanation}", lint.code, lint.summary);
            if !sections.contains(&section) {
                sections.push(section);
            }
        }
    }
    if sections.is_empty() {
        return None;
    }
    let contents = HoverContents::Markup(MarkupContent {
        kind: MarkupKind::Markdown,
        value: sections.join("\n\n---\n\n"),
    });
    Some(Hover {
        contents,
        range: None,
    })
}

/// The case's outcome and the other rules that match it, in Markdown.
pub(crate) fn describe_case(result: &CaseResult, has_other_rules: bool) -> String {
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
