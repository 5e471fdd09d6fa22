//! The reference engine's events: `{"type": "llm_input", "content": "...", "fields": {...}}`.

use std::borrow::Cow;

use atrx_engine::{Event, EventKind, Trace};

use super::Search;
use crate::json::{Value, stringify};
use crate::message::{Body, Context, Message, Part, Role};
use crate::problem::Cause;

pub(super) fn read<'a>(object: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> bool {
    let Some(kind) = object
        .get("type")
        .and_then(|kind| kind.as_str()?.parse::<EventKind>().ok())
    else {
        return false;
    };
    if !object
        .members()
        .any(|(key, _)| matches!(&*key, "content" | "fields" | "metrics" | "trace"))
    {
        return false;
    }
    let entries = object
        .members()
        .map(|(_, value)| 1 + value.members().count());
    if !search.admits(object, || entries.sum()) {
        return true;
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
    let mut contents: Vec<_> = object.all("content").map(text).collect();
    let mut event = new_event(contents.pop().unwrap_or_default());
    let mut context = context.clone();
    let members = |key| object.all(key).flat_map(Value::members);
    for (name, value) in members("fields") {
        if name == "tool_name" {
            context.tool = value.as_label();
        }
        event = event.with_field(name, text(value));
    }
    for (name, value) in members("metadata") {
        event = event.with_metadata(name, text(value));
    }
    for (name, number) in
        members("metrics").filter_map(|(name, value)| Some((name, value.as_f64()?)))
    {
        event = event.with_metric(name, number);
    }
    if let Some(value) = object.get("trace").filter(|trace| !trace.is_null()) {
        let json = serde_json::from_str(&stringify(value, None)).map_err(|error| error.to_string());
        match json.and_then(|json| Trace::from_json(&json)) {
            Ok(trace) => event = event.with_trace(trace),
            Err(reason) => search.problem(
                value.offset(),
                Cause::Malformed(format!("the event's trace: {reason}")),
            ),
        }
    }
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
    true
}

/// A string itself, and any other value as JSON.
fn text(value: Value<'_>) -> Cow<'_, str> {
    value.as_str().unwrap_or_else(|| {
        if value.is_null() {
            "".into()
        } else {
            stringify(value, None).into()
        }
    })
}
