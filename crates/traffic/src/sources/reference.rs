//! The reference engine's events: `{"type": "llm_input", "content": "...", "fields": {...}}`.

use std::borrow::Cow;

use atrx_engine::{Event, EventKind, Trace};

use super::search::{Search, Taken};
use crate::json::{Value, stringify};
use crate::message::{Body, Context, Message, Part, Role};
use crate::problem::Cause;

pub(super) fn read<'a>(
    object: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let kind: EventKind = object.get("type")?.as_str()?.parse().ok()?;
    if !object.has(&["content", "fields", "metrics", "trace"]) {
        return None;
    }
    let entries = object
        .members()
        .map(|(_, value)| 1 + value.members().count());
    if !search.admits(object, || entries.sum()) {
        return Some(Taken::All);
    }
    let is_skill = object
        .get("scanContext")
        .and_then(Value::as_str)
        .is_some_and(|context| context == "skill");
    let new_event = |content| {
        if is_skill {
            Event::skill(content)
        } else {
            Event::new(kind, content)
        }
    };
    let mut contents: Vec<_> = object.all("content").map(text_of).collect();
    let mut event = new_event(contents.pop().unwrap_or_default());
    let mut context = context.clone();
    let members = |key| object.all(key).flat_map(Value::members);
    for (name, value) in members("fields") {
        if name == "tool_name" {
            context.tool = value.as_label();
        }
        event = event.with_field(name, text_of(value));
    }
    for (name, value) in members("metadata") {
        event = event.with_metadata(name, text_of(value));
    }
    for (name, value) in members("metrics") {
        if let Some(number) = value.as_f64() {
            event = event.with_metric(name, number);
        }
    }
    if let Some(value) = object.at("trace") {
        match trace_of(value) {
            Ok(trace) => event = event.with_trace(trace),
            Err(reason) => {
                search.problem(
                    value.offset(),
                    Cause::Malformed(format!("the event's trace: {reason}")),
                );
            }
        }
    }
    // If `content` is repeated, each earlier one is an event too.
    let events = std::iter::once(event).chain(contents.into_iter().map(new_event));
    let parts = events
        .map(|event| Part {
            at: object,
            body: Body::Event(Box::new(event)),
        })
        .collect();
    search.emit(
        object,
        Message {
            value: object,
            role: Role::Other,
            context,
            parts,
        },
    );
    Some(Taken::All)
}

fn trace_of(value: Value<'_>) -> Result<Trace, String> {
    let json = serde_json::from_str(&stringify(value, None)).map_err(|error| error.to_string())?;
    Trace::from_json(&json)
}

/// A string itself, nothing for null, and any other value as JSON.
fn text_of(value: Value<'_>) -> Cow<'_, str> {
    match value.as_str() {
        Some(text) => text,
        None if value.is_null() => "".into(),
        None => stringify(value, None).into(),
    }
}
