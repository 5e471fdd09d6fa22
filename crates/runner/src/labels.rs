//! Correcting the labels of evasion tests in a rule's text.

use atrx_engine::{Case, Diagnostic, Rule};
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

/// The change of one label's word to its opposite.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edit {
    /// The offset of the word in the rule's file.
    start: usize,
    label: &'static str,
    opposite: &'static str,
}

/// Corrects the wrong labels of a rule's evasion tests. Returns `None` if it has none.
pub fn relabel<'r, 'e>(tested: &'r RuleReport<'e>) -> Option<Relabelled<'r, 'e>> {
    let old = tested.rule.source.text();
    let mut wrong = Vec::new();
    for result in &tested.cases {
        if result.outcome.is_wrong_label() {
            wrong.push((edit_for(old, &result.case), result));
        }
    }
    if wrong.is_empty() {
        return None;
    }
    wrong.sort_by_key(|(edit, _)| *edit);

    let mut text = String::new();
    let mut copied = 0;
    let mut changed = Vec::new();
    let mut unchanged = Vec::new();
    for (edit, result) in wrong {
        match edit {
            Some(edit) if edit.start >= copied => {
                text += &old[copied..edit.start];
                text += edit.opposite;
                copied = edit.start + edit.label.len();
                changed.push(result);
            }
            _ => unchanged.push(result),
        }
    }
    text += &old[copied..];

    // Through a YAML anchor, one edit may reach other cases.
    if changed_values(tested.rule, &text) != Some(changed.len()) {
        text = old.into();
        unchanged.append(&mut changed);
    }
    Some(Relabelled {
        text,
        cases: changed,
        refused: unchanged.into_iter().filter_map(refusal).collect(),
    })
}

/// Returns `None` unless the case itself spells out its label in `file`.
fn edit_for(file: &str, case: &Case) -> Option<Edit> {
    let span = case.label_span.as_ref()?;
    let written = file.get(span.clone())?;
    let is_alias = written.starts_with('*');
    if is_alias || !case.span.contains(&span.start) {
        return None;
    }
    for (label, opposite) in OPPOSITES {
        if let Some(offset) = written.rfind(label) {
            return Some(Edit {
                start: span.start + offset,
                label,
                opposite,
            });
        }
    }
    None
}

fn refusal(result: &CaseResult) -> Option<Diagnostic> {
    let help = "its label was not changed, since the file shares labels through YAML anchors; \
                correct it by hand";
    Some(result.failure()?.with_help(help))
}

/// How many values of the rule differ in `new_text`. Returns `None` if that is not valid YAML.
fn changed_values(rule: &Rule, new_text: &str) -> Option<usize> {
    let new = yaml::parse(new_text).ok()?;
    Some(differences(&rule.document().to_json(), &new.to_json()))
}

fn differences(old: &Value, new: &Value) -> usize {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let items = old.iter().zip(new);
            items.map(|(old, new)| differences(old, new)).sum()
        }
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            let values = old.values().zip(new.values());
            values.map(|(old, new)| differences(old, new)).sum()
        }
        _ => usize::from(old != new),
    }
}
