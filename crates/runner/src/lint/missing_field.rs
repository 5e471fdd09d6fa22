//! A rule that loads, but lacks a field that the format requires.

use atrx_engine::{Diagnostic, Level, head_of};
use atrx_source::first_line;
use atrx_source::yaml::Node;

use super::Lint;
use super::schema::SchemaNode;

pub(super) const LINT: Lint = Lint {
    code: "missing-field",
    level: Level::Error,
    summary: "a field that every published rule needs is missing or empty",
    explanation: "\
atrx can run a rule that has only `id`, `title` and `detection`, but other tools refuse it. A complete rule also has
`status`, `description`, `author`, `date`, `severity`, `tags.category`, `agent_source.type`, `response.actions`, a
`detection.condition` beside its `conditions`, and an `expected` in each case.

Add the field. `atrx new` writes a rule that has them all.",
};

/// The schema requires only what loading needs, so that an editor doesn't nag about a first draft.
fn needed_to_publish(here: &SchemaNode) -> &'static [&'static str] {
    let is_correlation = !std::ptr::eq(head_of(here.root), here.root);
    match here.path {
        "" if is_correlation => &["response"],
        "correlation" if is_correlation => &["status", "description", "author", "date", "severity"],
        "" => &[
            "status",
            "description",
            "author",
            "date",
            "severity",
            "tags",
            "agent_source",
            "response",
        ],
        "tags" => &["category"],
        "agent_source" => &["type"],
        "response" => &["actions"],
        "detection" if here.node.get("conditions").is_some() => &["condition"],
        _ => &[],
    }
}

pub(super) fn check(here: &SchemaNode) -> Vec<Diagnostic> {
    let SchemaNode { source, node, .. } = *here;
    let published = needed_to_publish(here);
    let is_empty = |value: &Node| {
        value.as_str().is_some_and(|text| text.trim().is_empty())
            || value.as_list().is_some_and(<[_]>::is_empty)
    };
    let fault = |key: &str| {
        let (span, state) = match (node.get(key), node.entry(key)) {
            (Some(value), _) if published.contains(&key) && is_empty(value) => {
                (value.span.clone(), "empty")
            }
            (Some(_), _) => return None,
            (None, Some((key, _))) => (key.span.clone(), "missing"),
            (None, None) => (first_line(source, &node.span), "missing"),
        };
        let meaning = here.schema["properties"][key]["description"]
            .as_str()
            .unwrap_or_default();
        let parent = if here.path.is_empty() {
            "the rule".into()
        } else {
            format!("`{}`", here.path)
        };
        let help = format!("give `{key}` a value in {parent}. {meaning}");
        Some(
            LINT.at(source, span, format!("`{key}` is {state}"))
                .with_help(help.trim_end()),
        )
    };
    here.words("required")
        .iter()
        .chain(published)
        .filter_map(|key| fault(key))
        .collect()
}
