//! The texts of a test case, with what its rule matched in them.

use std::ops::Range;

use atrx_engine::{ConditionResult, Engine, Event, Explanation, Rule, Verdict};
use atrx_runner::CaseResult;

use crate::html::text::Text;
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
    pub(super) text: Text,
}

/// A case's distinct texts, each with its label and its marks.
#[derive(Default)]
struct Texts(Vec<(String, String, Vec<Range<usize>>)>);

pub(super) fn blocks(engine: &Engine, result: &CaseResult) -> Vec<Block> {
    if let Some(log) = &result.case.log {
        let label = if log.path.is_some() { "log" } else { "message" };
        return log
            .entries
            .iter()
            .map(|entry| Block {
                label: label.into(),
                text: marked(&entry.value, result),
            })
            .collect();
    }
    let event = result.case.event();
    let mut texts = Texts::default();
    texts.add("", result.case.text(), None);
    for name in FIELDS {
        texts.add(name, event.field(name).unwrap_or_default(), None);
    }
    if result.triggered() == Some(true) {
        let events = if result.skill_only {
            texts
                .0
                .iter()
                .map(|(_, text, _)| Event::skill(text.clone()))
                .collect()
        } else {
            vec![event]
        };
        let mut explained = events
            .iter()
            .map(|event| (event, engine.explain_case(result.rule, event)));
        if let Some((event, fired)) =
            explained.find(|(_, tried)| matches!(tried.verdict, Verdict::Fired))
        {
            texts.mark(result.rule, event, &fired);
        }
    }
    texts
        .0
        .into_iter()
        .map(|(label, text, marks)| Block {
            label,
            text: Text::marked(&text, marks),
        })
        .collect()
}

/// A message, with what the rule matched wherever that is written plainly in it.
fn marked(message: &str, result: &CaseResult) -> Text {
    // The matches are masked already.
    let message = safe::masked(message);
    let matches = result
        .conditions
        .iter()
        .filter_map(|condition| match condition {
            ConditionResult::Matched(Some(text)) if result.triggered() == Some(true) => {
                message.find(text).map(|start| start..start + text.len())
            }
            _ => None,
        });
    Text::marked(&message, matches.collect())
}

impl Texts {
    fn add(&mut self, label: &str, text: &str, mark: Option<Range<usize>>) {
        match self.0.iter_mut().find(|(_, known, _)| known == text) {
            Some((_, _, marks)) => marks.extend(mark),
            None if text.is_empty() => {}
            None => self
                .0
                .push((label.into(), text.into(), mark.into_iter().collect())),
        }
    }

    fn mark(&mut self, rule: &Rule, event: &Event, explanation: &Explanation) {
        if let Some(decoded) = &explanation.decoded {
            self.add("", event.content(), Some(decoded.span.clone()));
        }
        for (condition, report) in rule.conditions.iter().zip(&explanation.conditions) {
            let ConditionResult::Matched(Some(span)) = report else {
                continue;
            };
            let field = condition.field.as_deref().unwrap_or("content");
            let text = event
                .matched_in(Some(field), explanation.decoded.as_ref())
                .unwrap_or_default();
            let label = if explanation.decoded.is_some() {
                "decoded from base64"
            } else {
                field
            };
            self.add(label, text, Some(span.clone()));
        }
    }
}
