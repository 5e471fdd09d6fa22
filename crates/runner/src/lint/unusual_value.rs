//! A status, category, source or the like that is outside its list.

use atrx_engine::{Diagnostic, Level};
use atrx_source::words::did_you_mean;

use super::Lint;
use super::schema::SchemaNode;

pub(super) const LINT: Lint = Lint {
    code: "unusual-value",
    level: Level::Warning,
    summary: "a value is not one of those that its key usually has",
    explanation: "\
`status`, `maturity`, `confirm`, `tags.category` and `agent_source.type` each have a list of \
values, and the reference
engine calls a rule with any other invalid. atrx loads it, but the value has no meaning: a \
rule of `maturity: stabel`
stays out of the `enforce` lane, and one with an unknown source sees no tool call or prompt.

Published rules use values of their own for `tags.scan_target`, \
`tags.confidence`, `detection_tier` and
`response.actions`, so for those only a likely slip is reported.

It also reports an odd type that loads all the same, such as a list for `author` or `references`, \
or a `threshold` in quotes.",
};

/// The paths at which a value of the wrong type still loads, and so is only unusual.
pub(super) const ANY_TYPE: [&str; 6] = [
    "author",
    "description",
    "references",
    "compliance",
    "detection_tier",
    "detection.conditions.threshold",
];

/// The paths at which any value outside the list is reported.
const CLOSED: [&str; 5] = [
    "status",
    "maturity",
    "confirm",
    "tags.category",
    "agent_source.type",
];

/// The paths at which only a likely slip is reported.
const OPEN: [&str; 5] = [
    "tags.scan_target",
    "tags.confidence",
    "detection_tier",
    "response.actions",
    "detection.semantic.fallback_method",
];

pub(super) fn check(here: &SchemaNode, word: &str) -> Option<Diagnostic> {
    let is_closed = CLOSED.contains(&here.path) || here.schema.get("enum").is_some();
    if !is_closed && !OPEN.contains(&here.path) {
        return None;
    }
    let known = [here.strings("enum"), here.strings("examples")].concat();
    if word.is_empty() || known.contains(&word) {
        return None;
    }
    let help = match did_you_mean(word, known.iter().copied()) {
        Some(suggestion) => suggestion,
        None if is_closed => format!("use one of {}", known.join(", ")),
        None => return None,
    };
    let message = format!("`{word}` is not a known value of `{}`", here.key());
    let span = here.node.span.clone();
    Some(LINT.at(here.source, span, message).with_help(help))
}
