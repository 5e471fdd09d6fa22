//! Walks a rule's YAML beside the schema, checks each value's type, and runs the lints of values.

use std::sync::Arc;

use atrx_engine::{Diagnostic, SourceFile};
use atrx_source::first_line;
use atrx_source::yaml::{Node, Value};

use super::check::LintCheck;
use super::schema::SchemaNode;
use super::unreadable::WRONG_TYPE;
use super::{Lint, missing_field, unusual_id, unusual_value};

/// Runs those of `lints` that need only the YAML, and leaves out what `errors` already say.
pub(super) fn check(
    lints: &[(Lint, LintCheck)],
    source: &Arc<SourceFile>,
    root: &Node,
    errors: &[Diagnostic],
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (_, check) in lints {
        if let LintCheck::Document(check) = check {
            found.extend(check(source, root));
        }
    }
    walk(lints, &SchemaNode::of_root(source, root), &mut found);
    remove_repeats(&mut found, errors);
    found
}

fn walk(lints: &[(Lint, LintCheck)], here: &SchemaNode, found: &mut Vec<Diagnostic>) {
    if let Some(error) = wrong_type(here) {
        found.push(error);
        return;
    }
    for (_, check) in lints {
        match (check, &here.node.value) {
            (LintCheck::String(check), Value::String(text)) => found.extend(check(here, text)),
            (LintCheck::Mapping(check), Value::Map(_)) => found.extend(check(here)),
            _ => {}
        }
    }
    for item in here.node.as_list().unwrap_or_default() {
        let child = here.child(item, &here.schema["items"], here.path);
        walk(lints, &child, found);
    }
    for (key, node) in here.node.as_map().unwrap_or_default() {
        // As for the engine, a key with no value is one that is left out.
        if matches!(node.value, Value::Null) {
            continue;
        }
        let property = here.schema["properties"].get(&key.name);
        let Some(schema) = property.or(here.schema.get("additionalProperties")) else {
            continue;
        };
        let path = format!("{}.{}", here.path, key.name);
        let child = here.child(node, schema, path.trim_start_matches('.'));
        walk(lints, &child, found);
    }
}

fn wrong_type(here: &SchemaNode) -> Option<Diagnostic> {
    let node = here.node;
    let types = here.strings("type");
    if types.iter().any(|name| has_type(node, name)) {
        return None;
    }
    let (wanted, help) = match *types.first()? {
        "string" => ("a string", "put the text in quotes"),
        "boolean" => ("a boolean", "write `true` or `false`, with no quotes"),
        "number" => ("a number", "write the number with no quotes"),
        "integer" => (
            "a whole number",
            "write the number with no quotes and no fraction",
        ),
        "array" => ("a list", "write each item on a line of its own, after `- `"),
        _ => ("a mapping", "write `key: value` pairs, indented under it"),
    };
    let message = format!(
        "{wanted} is needed in `{}`, but this is {}",
        here.path,
        node.kind()
    );
    let lint = if unusual_value::ANY_TYPE.contains(&here.path) {
        unusual_value::LINT
    } else {
        WRONG_TYPE
    };
    let span = first_line(here.source, &node.span);
    Some(lint.at(here.source, span, message).with_help(help))
}

/// Whether `node` is of the type that JSON Schema calls `name`.
fn has_type(node: &Node, name: &str) -> bool {
    match name {
        "string" => node.as_str().is_some(),
        "boolean" => node.as_bool().is_some(),
        "number" => node.as_number().is_some(),
        "integer" => node.as_number().is_some_and(|number| number.fract() == 0.0),
        "array" => node.as_list().is_some(),
        _ => node.as_map().is_some(),
    }
}

fn remove_repeats(found: &mut Vec<Diagnostic>, errors: &[Diagnostic]) {
    let mut errors: Vec<_> = errors.iter().collect();
    errors.sort_by_key(|error| error.span.start);
    found.retain(|new| {
        let first = errors.partition_point(|error| error.span.start < new.span.start);
        let mut at_same_place = errors[first..]
            .iter()
            .take_while(|error| error.span.start == new.span.start);
        !at_same_place.any(|error| repeats(new, error))
    });
}

/// Whether `new` only repeats an `error` that starts at the same place.
fn repeats(new: &Diagnostic, error: &Diagnostic) -> bool {
    // A missing key is reported at the first key beside it, so there the place alone proves
    // nothing.
    if new.code == missing_field::LINT.code {
        return error.code == "case-expected" || new.message == error.message;
    }
    match error.code {
        "missing-key" => new.code == unusual_id::LINT.code,
        "case-list" => false,
        _ => true,
    }
}
