//! The attributes that a pack's trace rules read. No others are stored.

use std::collections::BTreeSet;
use std::ops::Bound;

use atrx_engine::Engine;
use atrx_traffic::json::Value;
use atrx_traffic::otel::{Attributes, Span, to_json};
use serde_json::{Map, Value as Json};

#[derive(Clone)]
pub(crate) struct NeededAttributes {
    /// The dotted path of each attribute.
    paths: BTreeSet<String>,
}

impl NeededAttributes {
    /// Returns `None` if no trace rule runs.
    pub(crate) fn of(engine: &Engine) -> Option<Self> {
        let mut has_trace_rule = false;
        let mut paths = BTreeSet::new();
        for rule in engine.pack().rules() {
            if rule.detection.is_trace() && engine.runs(rule) {
                has_trace_rule = true;
                paths.extend(rule.span_attributes().into_iter().map(String::from));
            }
        }
        has_trace_rule.then_some(Self { paths })
    }

    /// The needed attributes of a resource, as a JSON object.
    pub(crate) fn of_resource(&self, attributes: &Attributes<'_>) -> Box<str> {
        let mut selected = Map::new();
        for (key, value) in attributes.iter() {
            self.select(key, value, &mut selected);
        }
        Json::Object(selected).to_string().into()
    }

    /// Those of a span, with OpenInference's names filled in from other conventions.
    pub(crate) fn of_span(&self, span: &Span<'_>) -> Box<str> {
        let mut selected = Map::new();
        if let Some(arguments) = span.arguments() {
            self.select("tool.args", arguments, &mut selected);
        }
        if let Some(id) = span.attributes.get("gen_ai.conversation.id") {
            self.select("conversation.id", id, &mut selected);
        }
        for (key, value) in span.attributes.iter() {
            self.select(key, value, &mut selected);
        }
        if self.paths.contains("tool.name")
            && let Some(tool) = span.tool()
        {
            selected.entry("tool.name").or_insert(tool.into());
        }
        Json::Object(selected).to_string().into()
    }

    /// Adds what is needed of one attribute: all of it, or the values at needed paths inside it.
    fn select(&self, key: &str, value: Value<'_>, selected: &mut Map<String, Json>) {
        // The value is parsed only once a path needs it.
        let mut parsed = None;
        for path in self
            .paths
            .range::<str, _>((Bound::Included(key), Bound::Unbounded))
        {
            let Some(rest) = path.strip_prefix(key) else {
                break;
            };
            let whole = parsed.get_or_insert_with(|| parse_attribute(value));
            if rest.is_empty() {
                selected.insert(path.clone(), whole.clone());
            } else if let Some(inner_path) = rest.strip_prefix('.')
                && let Some(found) = value_at(whole, inner_path)
            {
                selected.insert(path.clone(), found);
            }
        }
    }
}

fn parse_attribute(value: Value<'_>) -> Json {
    match value.as_str() {
        Some(text) => Json::from(text),
        None => serde_json::from_str(&to_json(value)).unwrap_or_else(|_| value.raw().into()),
    }
}

/// The value at a dotted path, looking into JSON that was written as a string. A key may hold dots,
/// and the longest wins.
fn value_at(value: &Json, path: &str) -> Option<Json> {
    if let Some(text) = value.as_str() {
        let parsed: Json = serde_json::from_str(text).ok()?;
        if parsed.is_string() {
            return None;
        }
        return value_at(&parsed, path);
    }
    if let Some(found) = child(value, path) {
        return Some(found.clone());
    }
    for (dot, _) in path.rmatch_indices('.') {
        if let Some(inner) = child(value, &path[..dot])
            && let Some(found) = value_at(inner, &path[dot + 1..])
        {
            return Some(found);
        }
    }
    None
}

/// A member of an object, or an item of an array.
fn child<'v>(value: &'v Json, key: &str) -> Option<&'v Json> {
    match value {
        Json::Array(items) => items.get(key.parse::<usize>().ok()?),
        _ => value.get(key),
    }
}
