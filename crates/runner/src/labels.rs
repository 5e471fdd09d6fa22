//! Correcting the labels of evasion tests in a rule's text.

use atrx_engine::Diagnostic;
use atrx_source::yaml;
use serde_json::Value;

use crate::{CaseResult, RuleReport};

/// Each label with its opposite. The longer of two that end alike comes first.
const OPPOSITES: [(&str, &str); 4] = [
    ("not_triggered", "triggered"),
    ("no_trigger", "trigger"),
    ("triggered", "not_triggered"),
    ("trigger", "no_trigger"),
];

/// A rule's text with its wrong labels turned round, and no other change.
pub struct Relabelled<'r, 'e> {
    /// The new text.
    pub text: String,
    /// The cases whose labels it changes.
    pub cases: Vec<&'r CaseResult<'e>>,
    /// An error for each wrong label that is left as it was.
    pub refused: Vec<Diagnostic>,
}

/// Nothing if the rule has no wrong label.
pub fn relabel<'r, 'e>(tested: &'r RuleReport<'e>) -> Option<Relabelled<'r, 'e>> {
    let (old, wrong) = (
        tested.rule.source.text(),
        tested.cases.iter().filter(|it| it.outcome.is_wrong_label()),
    );
    let mut wrong = Vec::from_iter(wrong.map(|result| (edit(old, result), result)));
    if wrong.is_empty() {
        return None;
    }
    wrong.sort_by_key(|(edit, _)| *edit);
    let (mut text, mut from, mut cases, mut left) = (String::new(), 0, Vec::new(), Vec::new());
    for (edit, result) in wrong {
        let Some((at, label, opposite)) = edit.filter(|(at, ..)| *at >= from) else {
            left.push(result);
            continue;
        };
        text.extend([&old[from..at], opposite]);
        from = at + label.len();
        cases.push(result);
    }
    text += &old[from..];
    // Through a YAML anchor, one edit may reach other cases.
    if yaml::parse(&text)
        .map(|new| differences(&tested.rule.document().to_json(), &new.to_json()))
        .ok()
        != Some(cases.len())
    {
        text = old.into();
        left.append(&mut cases);
    }
    let refused = Vec::from_iter(left.into_iter().filter_map(|result| {
        let help = "its label was not changed, since the file shares labels through YAML anchors; correct it by hand";
        Some(result.failure()?.with_help(help))
    }));
    Some(Relabelled {
        text,
        cases,
        refused,
    })
}

/// Where the label's word starts in the `file`, that word, and its opposite; if the case itself spells it out.
fn edit(
    file: &str,
    CaseResult { case, .. }: &CaseResult,
) -> Option<(usize, &'static str, &'static str)> {
    let span = case
        .label_span
        .clone()
        .filter(|span| case.span.contains(&span.start))?;
    let written = file
        .get(span.clone())
        .filter(|written| !written.starts_with('*'))?;
    OPPOSITES
        .into_iter()
        .find_map(|(label, opposite)| Some((span.start + written.rfind(label)?, label, opposite)))
}

/// How many values differ.
fn differences(old: &Value, new: &Value) -> usize {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => old
            .iter()
            .zip(new)
            .map(|(old, new)| differences(old, new))
            .sum(),
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => old
            .values()
            .zip(new.values())
            .map(|(old, new)| differences(old, new))
            .sum(),
        _ => usize::from(old != new),
    }
}
