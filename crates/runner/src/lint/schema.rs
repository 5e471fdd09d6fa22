//! Walks a rule beside `rule.schema.json`, which is the one list of keys, types and values.

use std::sync::{Arc, LazyLock};

use atrx_engine::{Diagnostic, SourceFile};
use atrx_source::first_line;
use atrx_source::yaml::{Node, Value};
use serde_json::Value as Json;

use super::unreadable::WRONG_TYPE;
use super::{missing_field, misspelt_key, unusual_id, unusual_value};

static SCHEMA: LazyLock<Json> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../rule.schema.json")).expect("the rule schema is JSON")
});

/// A value in a rule, with what the schema says of it.
pub(super) struct SchemaNode<'a> {
    pub(super) source: &'a Arc<SourceFile>,
    pub(super) root: &'a Node,
    pub(super) node: &'a Node,
    pub(super) schema: &'static Json,
    /// The keys that lead to it, such as `tags.category`. A list's items have the list's path.
    pub(super) path: &'a str,
}

impl SchemaNode<'_> {
    /// The strings that the schema gives for `keyword`.
    pub(super) fn words(&self, keyword: &str) -> Vec<&'static str> {
        words(self.schema, keyword)
    }

    pub(super) fn key(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

/// Everything that can be told from a rule's YAML alone, less what its `errors` already say.
pub(super) fn check(
    source: &Arc<SourceFile>,
    root: &Node,
    errors: &[Diagnostic],
) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(unusual_id::check(source, root));
    walk(
        &SchemaNode {
            source,
            root,
            node: root,
            schema: &SCHEMA,
            path: "",
        },
        &mut found,
    );
    let mut errors = Vec::from_iter(errors);
    errors.sort_by_key(|error| error.span.start);
    found.retain(|new| {
        let from = errors.partition_point(|error| error.span.start < new.span.start);
        let mut here = errors[from..]
            .iter()
            .take_while(|error| error.span.start == new.span.start);
        !here.any(|error| repeats(new, error))
    });
    found
}

/// A missing key is reported at the first key beside it, so there the place alone proves nothing.
fn repeats(new: &Diagnostic, error: &Diagnostic) -> bool {
    match (new.code == missing_field::LINT.code, error.code) {
        (true, "case-expected") => true,
        (true, _) => new.message == error.message,
        (false, "missing-key") => new.code == unusual_id::LINT.code,
        (false, code) => code != "case-list",
    }
}

fn walk(here: &SchemaNode, found: &mut Vec<Diagnostic>) {
    let here = SchemaNode {
        schema: resolve(here.schema, here.node),
        ..*here
    };
    if let Some(error) = wrong_type(&here) {
        return found.push(error);
    }
    match &here.node.value {
        Value::String(word) => found.extend(unusual_value::check(&here, word)),
        Value::List(items) => {
            for node in items {
                walk(
                    &SchemaNode {
                        node,
                        schema: &here.schema["items"],
                        ..here
                    },
                    found,
                );
            }
        }
        Value::Map(entries) => {
            found.extend(missing_field::check(&here));
            found.extend(misspelt_key::check(&here));
            // As for the engine, a key with no value is one that is left out.
            for (key, node) in entries
                .iter()
                .filter(|(_, node)| !matches!(node.value, Value::Null))
            {
                let schema = here.schema["properties"].get(&key.name);
                if let Some(schema) = schema.or(here.schema.get("additionalProperties")) {
                    let path = format!("{}.{}", here.path, key.name);
                    walk(
                        &SchemaNode {
                            node,
                            schema,
                            path: path.trim_start_matches('.'),
                            ..here
                        },
                        found,
                    );
                }
            }
        }
        _ => {}
    }
}

/// Follows `$ref`, and of several kinds of condition picks the one that `node` is most like.
fn resolve(schema: &'static Json, node: &Node) -> &'static Json {
    if let Some(target) = schema["$ref"]
        .as_str()
        .and_then(|pointer| SCHEMA.pointer(&pointer[1..]))
    {
        return resolve(target, node);
    }
    let kinds = schema["anyOf"]
        .as_array()
        .filter(|_| schema.get("type").is_none())
        .into_iter()
        .flatten();
    let likeness = |kind: &&'static Json| {
        let required = words(kind, "required");
        let given = required
            .iter()
            .filter(|key| node.get(key).is_some())
            .count();
        (given == required.len(), given)
    };
    // The last of equals wins, and the first kind is the usual one.
    kinds
        .rev()
        .map(|kind| resolve(kind, node))
        .max_by_key(likeness)
        .unwrap_or(schema)
}

fn words(schema: &'static Json, keyword: &str) -> Vec<&'static str> {
    match &schema[keyword] {
        Json::Array(items) => items.iter().filter_map(Json::as_str).collect(),
        other => Vec::from_iter(other.as_str()),
    }
}

fn wrong_type(here: &SchemaNode) -> Option<Diagnostic> {
    let (types, node) = (here.words("type"), here.node);
    let fits = |name: &&str| match *name {
        "string" => node.as_str().is_some(),
        "boolean" => node.as_bool().is_some(),
        "number" => node.as_number().is_some(),
        "integer" => node.as_number().is_some_and(|number| number.fract() == 0.0),
        "array" => node.as_list().is_some(),
        _ => node.as_map().is_some(),
    };
    let (wanted, help) = match *types.first().filter(|_| !types.iter().any(fits))? {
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
    Some(
        lint.at(here.source, first_line(here.source, &node.span), message)
            .with_help(help),
    )
}
