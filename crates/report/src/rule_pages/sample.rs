//! The texts of a test case, with what its rule matched in them.

use std::ops::Range;

use atrx_engine::{ConditionResult, Engine, Event, Explanation, Rule, Verdict};
use atrx_runner::{Case, CaseResult};

use crate::html::text::HtmlText;
use crate::safe;

/// The fields that a case can fill with something other than its main text.
const FIELDS: [&str; 6] = [
    "tool_name",
    "tool_args",
    "tool_response",
    "tool_description",
    "agent_output",
    "user_input",
];

/// One of a case's texts.
pub(super) struct Block {
    /// Empty for the main text.
    pub(super) label: String,
    pub(super) text: HtmlText,
}

/// A block whose marks are still being collected.
struct DraftBlock {
    label: String,
    text: String,
    marks: Vec<Range<usize>>,
}

pub(super) fn blocks(engine: &Engine, result: &CaseResult) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some(log) = &result.case.log {
        let label = if log.path.is_some() { "log" } else { "message" };
        for entry in &log.entries {
            blocks.push(Block {
                label: label.into(),
                text: marked_message(&entry.value, result),
            });
        }
    } else {
        for draft in drafts(engine, result) {
            blocks.push(Block {
                label: draft.label,
                text: HtmlText::marked(&draft.text, draft.marks),
            });
        }
    }
    blocks
}

/// The texts that [`blocks`] shows, as they were written.
pub(super) fn texts(case: &Case) -> Vec<String> {
    match &case.log {
        Some(log) => log
            .entries
            .iter()
            .map(|entry| entry.value.clone())
            .collect(),
        None => unmarked(case).into_iter().map(|draft| draft.text).collect(),
    }
}

/// A message, marked wherever something that the rule matched is written plainly in it.
fn marked_message(message: &str, result: &CaseResult) -> HtmlText {
    // The matches are masked already, so they are looked for in the masked message.
    let message = safe::masked(message);
    let mut marks = Vec::new();
    if result.triggered() == Some(true) {
        for condition in &result.conditions {
            if let ConditionResult::Matched(Some(text)) = condition
                && let Some(start) = message.find(text)
            {
                marks.push(start..start + text.len());
            }
        }
    }
    HtmlText::marked(&message, marks)
}

/// The distinct texts of a case that is one event.
fn unmarked(case: &Case) -> Vec<DraftBlock> {
    let event = case.event();
    let mut drafts = Vec::new();
    add(&mut drafts, "", case.text(), None);
    for name in FIELDS {
        let text = event.field(name).unwrap_or_default();
        add(&mut drafts, name, text, None);
    }
    drafts
}

/// The same texts, with what made the case trigger marked.
fn drafts(engine: &Engine, result: &CaseResult) -> Vec<DraftBlock> {
    let mut drafts = unmarked(&result.case);
    if result.triggered() != Some(true) {
        return drafts;
    }
    let events = if result.skill_only {
        let as_skill = |draft: &DraftBlock| Event::skill(draft.text.clone());
        drafts.iter().map(as_skill).collect()
    } else {
        vec![result.case.event()]
    };
    for event in &events {
        let explanation = engine.explain_case(result.rule, event);
        if explanation.verdict == Verdict::Fired {
            mark_matches(&mut drafts, result.rule, event, &explanation);
            break;
        }
    }
    drafts
}

fn mark_matches(
    drafts: &mut Vec<DraftBlock>,
    rule: &Rule,
    event: &Event,
    explanation: &Explanation,
) {
    let decoded = explanation.decoded.as_ref();
    if let Some(decoded) = decoded {
        add(drafts, "", event.content(), Some(decoded.span.clone()));
    }
    for (condition, result) in rule.conditions.iter().zip(&explanation.conditions) {
        let ConditionResult::Matched(Some(span)) = result else {
            continue;
        };
        let field = condition.field.as_deref().unwrap_or("content");
        let text = event.matched_in(Some(field), decoded).unwrap_or_default();
        let label = if decoded.is_some() {
            "decoded from base64"
        } else {
            field
        };
        let span = rule.span_to_show(condition, text, span.clone());
        add(drafts, label, text, Some(span));
    }
}

/// Adds `text` unless it is empty or is there already, and gives it the `mark`.
fn add(drafts: &mut Vec<DraftBlock>, label: &str, text: &str, mark: Option<Range<usize>>) {
    if text.is_empty() {
        return;
    }
    if !drafts.iter().any(|draft| draft.text == text) {
        drafts.push(DraftBlock {
            label: label.into(),
            text: text.into(),
            marks: Vec::new(),
        });
    }
    if let Some(mark) = mark
        && let Some(draft) = drafts.iter_mut().find(|draft| draft.text == text)
    {
        draft.marks.push(mark);
    }
}
