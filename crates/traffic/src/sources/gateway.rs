//! Gateways, recorders and MCP Inspector, where they take a message apart and drop its envelope.
//!
//! The search finds a whole message under any key by itself. This is tried on an object that no
//! source knows, and whatever it leaves of that object is still searched.

use std::borrow::Cow;

use super::{Search, Taken, jsonrpc};
use crate::json::{Strings, Value};
use crate::message::{Context, Message, Part, Role};
use crate::outcome::marks_failure;
use crate::problem::Omission;

/// The keys that may hold a request's parameters, or its result.
const ASKED: [&str; 4] = ["params", "arguments", "args", "request"];
const ANSWERED: [&str; 3] = ["result", "response", "error"];
const EITHER: [&str; 4] = ["payload", "body", "message", "frame"];

/// Reads the parts of messages among a record's members.
pub(super) fn read<'a>(record: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> Taken {
    if is_result(record) {
        emit_answer(record, record, context.clone(), search);
        return Taken::All;
    }
    let request = record.get("request");
    let method = method_of(record).or_else(|| method_of(request?));
    let tool = record.label(&["tool", "tool_name", "toolName"]);
    let has_arguments = record.has(&["arguments", "args"]);
    if method.is_none() && !(tool.is_some() && has_arguments) {
        return Taken::NOTHING;
    }
    let calls_tool = method
        .as_deref()
        .is_none_or(|method| method == "tools/call");
    let params = record.get("params").or_else(|| request?.get("params"));
    let tool = tool.or_else(|| params.filter(|_| calls_tool)?.get("name")?.as_label());
    let context = Context {
        tool,
        call_id: record.get("id").and_then(Value::as_label),
        ..context.clone()
    };
    let whole: Vec<_> = EITHER
        .iter()
        .chain(&["request", "response"])
        .filter_map(|key| record.get(key))
        .collect();
    let mut taken = Vec::new();
    for (key, value) in record.members() {
        let key = &*key;
        let is_payload = match key {
            "params" | "arguments" | "args" | "result" | "error" => !jsonrpc::is_whole(value),
            _ => value.is_object() && !wraps_message(value) || key == "response" && is_prose(value),
        };
        if !is_payload
            || value.is_null()
            || ![&ASKED[..], &ANSWERED, &EITHER]
                .iter()
                .any(|set| set.contains(&key))
        {
            continue;
        }
        taken.push(value.offset());
        // A record may repeat beside a message what is in it.
        if whole.iter().any(|message| {
            jsonrpc::is_message(*message)
                && message.get(key).is_some_and(|own| own.raw() == value.raw())
        }) {
            continue;
        }
        let is_call =
            ASKED.contains(&key) || (EITHER.contains(&key) && value.get("name").is_some());
        if calls_tool && is_call {
            emit_call(
                record,
                value,
                matches!(key, "arguments" | "args"),
                context.clone(),
                search,
            );
        } else {
            emit_answer(record, value, context.clone(), search);
        }
    }
    let is_flat = record
        .members()
        .all(|(_, value)| !value.is_object() && !value.is_array() && !holds_json(value));
    let has_labels = record
        .members()
        .any(|(key, _)| !matches!(&*key, "method" | "id"));
    let needs_payload = !matches!(
        method.as_deref(),
        Some("ping" | "notifications/initialized")
    );
    if taken.is_empty() && is_flat && has_labels && needs_payload {
        search.omitted(Omission::Gateway, 1);
    }
    Taken::Members(taken)
}

fn emit_call<'a>(
    record: Value<'a>,
    value: Value<'a>,
    is_arguments: bool,
    context: Context<'a>,
    search: &mut Search<'_>,
) {
    if !search.admits(value, || value.members().count()) {
        return;
    }
    let mut parts = Vec::new();
    if is_arguments || value.get("name").is_none() {
        parts.push(Part::call(
            value,
            context.tool.clone().unwrap_or_default(),
            Some(value),
        ));
    } else {
        jsonrpc::read_call(value, jsonrpc::Cases::of(search), &mut parts);
    }
    search.emit_part(
        record,
        Message {
            value,
            role: Role::Request,
            context,
            parts,
        },
    );
}

fn emit_answer<'a>(
    record: Value<'a>,
    value: Value<'a>,
    context: Context<'a>,
    search: &mut Search<'_>,
) {
    if !search.admits(value, || value.all("tools").flat_map(Value::items).count()) {
        return;
    }
    let (mut parts, mut strings) = (Vec::new(), Strings::default());
    jsonrpc::read_result(value, &mut parts, &mut strings);
    parts.push(Part::response(value, strings.join()));
    let context = Context {
        has_failed: marks_failure(record),
        ..context
    };
    search.emit_part(
        record,
        Message {
            value,
            role: Role::Response,
            context,
            parts,
        },
    );
}

/// The object's `method`, if it is one of MCP's.
fn method_of(object: Value<'_>) -> Option<Cow<'_, str>> {
    const FAMILIES: [&str; 11] = [
        "tools",
        "resources",
        "prompts",
        "sampling",
        "elicitation",
        "completion",
        "notifications",
        "roots",
        "logging",
        "tasks",
        "server",
    ];
    object
        .get("method")?
        .as_str()
        .filter(|method| match method.split_once('/') {
            Some((family, _)) => FAMILIES.contains(&family),
            None => matches!(&**method, "initialize" | "ping"),
        })
}

/// Whether an object is a result with no envelope. A turn of a chat has `content` too, beside a
/// `role`.
fn is_result(object: Value<'_>) -> bool {
    let mut is_marked = false;
    for (key, value) in object.members() {
        let first = |key| value.items().next().and_then(|item| item.get(key));
        is_marked |= match &*key {
            "content" => first("type").is_some_and(|kind| {
                matches!(
                    kind.raw(),
                    "text" | "image" | "audio" | "resource" | "resource_link"
                )
            }),
            "contents" | "resources" => first("uri").is_some(),
            "resourceTemplates" => first("uriTemplate").is_some(),
            "prompts" => first("name").is_some(),
            "messages" => first("role").is_some() && first("content").is_some_and(Value::is_object),
            "structuredContent" | "structured_content" => value.is_object(),
            "serverInfo" | "instructions" => object.get("capabilities").is_some(),
            "isError" | "is_error" | "_meta" | "meta" | "nextCursor" | "description"
            | "resultType" | "protocolVersion" | "supportedVersions" | "capabilities" => false,
            _ => return false,
        };
    }
    is_marked
}

/// Whether this is a message, or something like an HTTP request with one as its body.
fn wraps_message(value: Value<'_>) -> bool {
    jsonrpc::is_message(value)
        || value.members().any(|(key, member)| {
            jsonrpc::is_whole(member)
                || ((key == "raw" || EITHER.contains(&&*key)) && holds_json(member))
        })
}

fn holds_json(value: Value<'_>) -> bool {
    value.is_string() && value.raw().contains("{\\")
}

fn is_prose(value: Value<'_>) -> bool {
    value.is_string() && !holds_json(value)
}
