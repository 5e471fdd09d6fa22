//! A rule that loads, but lacks a field that the format requires.

use std::ops::Range;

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
atrx can run a rule that has only `id`, `title` and `detection`, but other tools refuse \
it. A complete rule also has
`status`, `description`, `author`, `date`, `severity`, `tags.category`, \
`agent_source.type`, `response.actions`, a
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
    let node = here.node;
    let required = here.strings("required");
    let published = needed_to_publish(here);
    let mut found = Vec::new();
    for &key in required.iter().chain(published) {
        if let Some(value) = node.get(key) {
            if published.contains(&key) && is_empty(value) {
                found.push(diagnostic(here, key, "empty", value.span.clone()));
            }
            continue;
        }
        // The key may be there with no value.
        let span = match node.entry(key) {
            Some((written, _)) => written.span.clone(),
            None => first_line(here.source, &node.span),
        };
        found.push(diagnostic(here, key, "missing", span));
    }
    found
}

fn is_empty(value: &Node) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
        || value.as_list().is_some_and(|items| items.is_empty())
}

fn diagnostic(here: &SchemaNode, key: &str, state: &str, span: Range<usize>) -> Diagnostic {
    let description = &here.schema["properties"][key]["description"];
    let meaning = description.as_str().unwrap_or_default();
    let parent = if here.path.is_empty() {
        "the rule".into()
    } else {
        format!("`{}`", here.path)
    };
    let message = format!("`{key}` is {state}");
    let help = format!("give `{key}` a value in {parent}. {meaning}");
    LINT.at(here.source, span, message)
        .with_help(help.trim_end())
}
