//! Attributes, however they are written: OTLP's list of `AnyValue`s, Jaeger's tags, or a plain
//! object.

use std::borrow::Cow;
use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::json::{Strings, Value, stringify};

/// Deeper values are flattened to their strings, which bounds the recursion and loses no text.
const MAX_DEPTH: usize = 64;

/// The attributes of one owner.
#[derive(Default)]
pub struct Attributes<'a> {
    /// These include repeated keys.
    entries: Vec<(Cow<'a, str>, Value<'a>)>,
    latest: HashMap<Cow<'a, str>, Value<'a>>,
}

impl<'a> Attributes<'a> {
    /// The attributes of a span, an event, a log record, a resource or a process.
    pub(crate) fn of(owner: Value<'a>) -> Self {
        let lists = owner
            .members()
            .filter(|(key, _)| matches!(&**key, "attributes" | "tags" | "fields"));
        let entries: Vec<_> = lists.flat_map(|(_, list)| entries(list)).collect();
        Self {
            latest: entries.iter().cloned().collect(),
            entries,
        }
    }

    /// Whether this is a list of keys with their values.
    pub(crate) fn is_list(list: Value<'_>) -> bool {
        list.items()
            .next()
            .is_some_and(|entry| entry.get("key").is_some() && entry.get("value").is_some())
    }

    /// Each key and value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Value<'a>)> {
        self.entries.iter().map(|(key, value)| (&**key, *value))
    }

    /// The last value of a key.
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.latest.get(key).copied()
    }

    pub(crate) fn first(&self, keys: &[&str]) -> Option<Value<'a>> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// The first of these keys that holds a name or an id.
    pub fn label(&self, keys: &[&str]) -> Option<Cow<'a, str>> {
        keys.iter().find_map(|key| self.get(key)?.as_label())
    }

    /// The session's id.
    pub fn session(&self) -> Option<Cow<'a, str>> {
        self.label(&[
            "mcp.session.id",
            "session.id",
            "gen_ai.conversation.id",
            "gcp.vertex.agent.session_id",
        ])
    }

    /// Who ran the agent.
    pub fn user(&self) -> Option<Cow<'a, str>> {
        self.label(&["user.email", "user.name", "user.id", "enduser.id"])
    }

    /// The server's name.
    pub fn server(&self) -> Option<Cow<'a, str>> {
        self.label(&[
            "mcp.server.name",
            "mcp_server_name",
            "server_name",
            "peer.service",
            "server.address",
        ])
    }
}

fn entries<'a>(list: Value<'a>) -> impl Iterator<Item = (Cow<'a, str>, Value<'a>)> {
    let listed = list.items().flat_map(|entry| {
        let key = entry.get("key").and_then(Value::as_str).unwrap_or_default();
        entry.all("value").map(move |value| (key.clone(), value))
    });
    listed
        .chain(list.members())
        .map(|(key, value)| (key, unwrap_text(value)))
}

/// The string in a `stringValue`. Any other value stays as it is.
pub(crate) fn unwrap_text(value: Value<'_>) -> Value<'_> {
    match only_member(value) {
        Some((key, text)) if matches!(&*key, "stringValue" | "string_value") => text,
        _ => value,
    }
}

fn only_member(value: Value<'_>) -> Option<(Cow<'_, str>, Value<'_>)> {
    let mut members = value.members();
    let first = members.next()?;
    if members.next().is_some() {
        None
    } else {
        Some(first)
    }
}

/// The plain JSON that an attribute's value stands for.
pub fn to_json(value: Value<'_>) -> String {
    let mut json = String::new();
    write_json(value, MAX_DEPTH, &mut json);
    json
}

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn write_json(value: Value<'_>, depth: usize, json: &mut String) {
    let Some((key, inner)) = only_member(value) else {
        json.push_str(&stringify(value, None));
        return;
    };
    match &*key {
        _ if depth == 0 => json.push_str(&quoted(&Strings::of(value).text)),
        "arrayValue" | "array_value" => {
            json.push('[');
            for (index, item) in inner.all("values").flat_map(Value::items).enumerate() {
                if index > 0 {
                    json.push(',');
                }
                write_json(item, depth - 1, json);
            }
            json.push(']');
        }
        "kvlistValue" | "kvlist_value" => {
            json.push('{');
            for (index, (key, item)) in inner.all("values").flat_map(entries).enumerate() {
                if index > 0 {
                    json.push(',');
                }
                json.push_str(&quoted(&key));
                json.push(':');
                write_json(item, depth - 1, json);
            }
            json.push('}');
        }
        // OTLP writes a 64-bit integer as a string.
        "intValue" | "int_value" => match inner.raw().parse::<i64>() {
            Ok(number) => json.push_str(&number.to_string()),
            Err(_) => json.push_str(&stringify(inner, None)),
        },
        "bytesValue" | "bytes_value" => {
            match inner.as_str().and_then(|text| text_of_bytes(&text)) {
                Some(text) => json.push_str(&quoted(&text)),
                None => json.push_str(&stringify(inner, None)),
            }
        }
        "stringValue" | "string_value" | "boolValue" | "bool_value" | "doubleValue"
        | "double_value" => {
            json.push_str(&stringify(inner, None));
        }
        _ => json.push_str(&stringify(value, None)),
    }
}

fn text_of_bytes(encoded: &str) -> Option<String> {
    let bytes = STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
