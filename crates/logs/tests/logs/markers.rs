//! A marker in each string of each sample in turn: it is found, unless no model reads that field.

use atrx_logs::Scanner;
use serde_json::Value;

use crate::support::{engine, engine_on, log_of, samples};

const MARKER: &str = " and an amber heron";

/// No model reads the strings under these keys.
#[rustfmt::skip]
const UNREAD: &[&str] = &[
    // Ids
    "id", "call_id", "callID", "tool_call_id", "tool_call_ids", "toolCallId", "tool_id",
    "tool_use_id", "toolUseId", "source_call_id", "traceId", "spanId", "trace_id", "span_id",
    // Kinds, and the names of tools and servers
    "jsonrpc", "method", "type", "kind", "role", "status", "key", "mimeType", "name", "toolId",
    "toolName", "server",
    // Where and when
    "cwd", "url", "ts", "timestamp", "startedDateTime", "start_time", "startTimeUnixNano",
    // What only the user is shown, and the deltas of a call that the log then has whole
    "invocationMessage", "inputDelta",
];

/// A copy of a value with the marker in one of its strings.
struct Marked {
    value: Value,
    /// The nearest key over that string, and what the string was.
    key: String,
    original: String,
}

/// Each way to mark `value`, which is under `key`. JSON in a string is marked inside.
fn markings(value: &Value, key: &str) -> Vec<Marked> {
    let inside = |child: &Value, key: &str, put: &dyn Fn(Value) -> Value| {
        let marked = markings(child, key).into_iter().map(|marked| Marked {
            value: put(marked.value),
            ..marked
        });
        Vec::from_iter(marked)
    };
    match value {
        Value::String(text) => match serde_json::from_str::<Value>(text) {
            Ok(json) if !json.is_number() => inside(&json, key, &|new| new.to_string().into()),
            _ => vec![Marked {
                value: format!("{text}{MARKER}").into(),
                key: key.into(),
                original: text.clone(),
            }],
        },
        Value::Array(items) => Vec::from_iter(
            (0..items.len())
                .flat_map(|index| inside(&items[index], key, &|new| with(value, index, new))),
        ),
        Value::Object(members) => Vec::from_iter(members.iter().flat_map(|(own_key, member)| {
            // OTLP has an attribute's name beside its value.
            let name = match &**own_key {
                "value" => value["key"].as_str().unwrap_or(own_key),
                "stringValue" => key,
                _ => own_key,
            };
            inside(member, name, &|new| with(value, own_key, new))
        })),
        _ => Vec::new(),
    }
}

fn with(container: &Value, index: impl serde_json::value::Index, new: Value) -> Value {
    let mut copy = container.clone();
    copy[index] = new;
    copy
}

#[test]
fn each_string_of_each_sample_is_scanned_or_is_one_that_no_model_reads() {
    let traffic = engine();
    let speech = engine_on("llm_io", "content", r"amber\s+heron");
    let mut faults = Vec::new();
    for (name, log) in samples() {
        let records = log.lines().map(|line| serde_json::from_str(line).unwrap());
        for marked in markings(&Value::Array(records.collect()), "") {
            let log = log_of(marked.value.as_array().unwrap());
            let is_found = |scanner: Scanner<'_>| !scanner.scan_text(&log).alerts.is_empty();
            let by_default = is_found(Scanner::new(&traffic));
            let is_speech = ["PROSE", "REPLY", "PROMPT"]
                .iter()
                .any(|word| marked.original.contains(word));
            let is_right = if is_speech {
                !by_default && is_found(Scanner::new(&speech).with_conversation(true))
            } else {
                // An attribute's name is a path of keys.
                by_default || UNREAD.contains(&marked.key.rsplit('.').next().unwrap())
            };
            if !is_right {
                faults.push(format!("{name}: {}: {}", marked.key, marked.original));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
