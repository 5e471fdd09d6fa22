//! A message of any log, as JSON that gives rules the same events.

use atrx_engine::EventKind;
use atrx_traffic::json::{self, Document};
use atrx_traffic::otel::{self, Attributes, Span};
use atrx_traffic::{Message, Part, PayloadForm};
use serde_json::{Map, Value, json};

/// A rule's file may nest values 64 deep, and a case's messages start several levels down.
const MAX_DEPTH: usize = 48;

/// The message as it was sent, less its id, if it is whole and has one reading. That keeps what no
/// part shows, such as a notification's method or an event's fields.
pub(super) fn as_written(message: &Message<'_>) -> Option<Value> {
    let value = message.value;
    let [part] = message.parts.as_slice() else {
        return None;
    };
    let kind = value.label(&["type"]);
    let is_event = kind.is_some_and(|kind| kind.parse::<EventKind>().is_ok())
        && part.at.offset() == value.offset();
    let is_json_rpc = message.context.is_wire() && value.label(&["jsonrpc"]).is_some();
    if value.is_cut() || !(is_event || is_json_rpc) {
        return None;
    }
    let mut json = to_json(value, MAX_DEPTH);
    let members = json.as_object_mut()?;
    members.shift_remove("id");
    if let Some(version) = members.shift_remove("jsonrpc") {
        members.shift_insert(0, "jsonrpc".into(), version);
    }
    Some(json)
}

/// One payload as a message of its own. `tool` is for a call that names none itself.
pub(super) fn of_part(part: &Part<'_>, tool: Option<&str>) -> Option<Value> {
    if let Some(owned) = part.to_owned_part(tool) {
        let payload = parse(&owned.json).unwrap_or(owned.text.into());
        if owned.form == PayloadForm::Definition {
            return Some(json!({"jsonrpc": "2.0", "result": {"tools": [payload]}}));
        }
        let params = json!({"name": owned.tool, "arguments": payload});
        return Some(json!({"jsonrpc": "2.0", "method": "tools/call", "params": params}));
    }
    if part.text().is_empty() {
        return None;
    }
    if let PayloadForm::Other(kind) = part.form() {
        return Some(json!({"type": kind.as_str(), "content": part.text()}));
    }
    let mut blocks = Vec::new();
    for text in part.strings() {
        blocks.push(json!({"type": "text", "text": text}));
    }
    Some(json!({"jsonrpc": "2.0", "result": {"content": blocks}}))
}

/// A skill document, as the reference engine's event for one.
pub(super) fn of_skill(document: &str) -> Value {
    json!({"type": "mcp_exchange", "scanContext": "skill", "content": document})
}

/// A span that stands alone, with the attributes of its `resource` under its own.
pub(super) fn of_span(span: &Span<'_>, resource: Option<&Map<String, Value>>) -> Option<Value> {
    let mut attributes = resource.cloned().unwrap_or_default();
    attributes.extend(of_attributes(&span.attributes));
    let mut json = json!({
        "name": span.value.label(&["name", "operationName"]),
        "traceId": span.trace_id()?,
        "spanId": span.value.label(&["spanId", "spanID", "span_id"]).unwrap_or_default(),
    });
    if let Some(start) = span.start() {
        json["startTimeUnixNano"] = start.to_string().into();
    }
    json["attributes"] = attributes.into();
    Some(json)
}

pub(super) fn of_attributes(attributes: &Attributes<'_>) -> Map<String, Value> {
    let mut members = Map::new();
    for (key, value) in attributes.iter() {
        let written = otel::to_json(value);
        let json = serde_json::from_str(&written).unwrap_or(written.into());
        members.insert(key.to_owned(), json);
    }
    members
}

/// Returns `None` unless `text` is a whole object or array.
fn parse(text: &str) -> Option<Value> {
    if !text.starts_with(['{', '[']) {
        return None;
    }
    let document = Document::decoded(text);
    let root = document.root();
    if root.is_cut() || root.raw().len() < text.trim_end().len() {
        return None;
    }
    Some(to_json(root, MAX_DEPTH))
}

/// YAML can hold neither a repeated key nor deep nesting. So the values of a repeated key become a
/// list, and what is deeper than `depth` becomes a string of JSON, which a scan reads as a layer.
fn to_json(value: json::Value<'_>, depth: usize) -> Value {
    if let Some(text) = value.as_str() {
        return text.into();
    }
    if !value.is_object() && !value.is_array() {
        return serde_json::from_str(value.raw()).unwrap_or_else(|_| value.raw().into());
    }
    if depth == 0 {
        return value.raw().into();
    }
    if value.is_array() {
        return value.items().map(|item| to_json(item, depth - 1)).collect();
    }
    let mut by_key = Map::new();
    for (key, member) in value.members() {
        if let Value::Array(values) = by_key.entry(key).or_insert(json!([])) {
            values.push(to_json(member, depth - 1));
        }
    }
    for values in by_key.values_mut() {
        if values.get(1).is_none() {
            *values = values[0].take();
        }
    }
    by_key.into()
}
