//! What `rule.schema.json` says of each value in a rule. The schema is the one list of keys, types
//! and values.

use std::sync::{Arc, LazyLock};

use atrx_engine::SourceFile;
use atrx_source::yaml::Node;
use serde_json::Value as Json;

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

impl<'a> SchemaNode<'a> {
    pub(super) fn of_root(source: &'a Arc<SourceFile>, root: &'a Node) -> Self {
        Self {
            source,
            root,
            node: root,
            schema: resolve(&SCHEMA, root),
            path: "",
        }
    }

    /// A value inside this one, which `schema` describes.
    pub(super) fn child(&self, node: &'a Node, schema: &'static Json, path: &'a str) -> Self {
        Self {
            node,
            schema: resolve(schema, node),
            path,
            ..*self
        }
    }

    /// The strings that the schema gives for `keyword`.
    pub(super) fn strings(&self, keyword: &str) -> Vec<&'static str> {
        strings(self.schema, keyword)
    }

    /// The last key of its path.
    pub(super) fn key(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

/// Follows `$ref`, and of several kinds of condition picks the one that `node` is most like.
fn resolve(schema: &'static Json, node: &Node) -> &'static Json {
    if let Some(pointer) = schema["$ref"].as_str()
        && let Some(target) = SCHEMA.pointer(&pointer[1..])
    {
        return resolve(target, node);
    }
    if schema.get("type").is_some() {
        return schema;
    }
    let Some(kinds) = schema["anyOf"].as_array() else {
        return schema;
    };
    // The first kind is the usual one, and `max_by_key` takes the last of equals.
    let kinds = kinds.iter().rev().map(|kind| resolve(kind, node));
    kinds
        .max_by_key(|kind| likeness(kind, node))
        .unwrap_or(schema)
}

/// Whether `node` has all the keys that `schema` requires, and how many of them it has.
fn likeness(schema: &'static Json, node: &Node) -> (bool, usize) {
    let required = strings(schema, "required");
    let given = required
        .iter()
        .filter(|key| node.get(key).is_some())
        .count();
    (given == required.len(), given)
}

fn strings(schema: &'static Json, keyword: &str) -> Vec<&'static str> {
    match &schema[keyword] {
        Json::Array(items) => items.iter().filter_map(Json::as_str).collect(),
        Json::String(text) => vec![text],
        _ => Vec::new(),
    }
}
