//! Gateways, recorders and MCP Inspector, where they take a message apart and drop its envelope.
//!
//! The search finds a whole message under any key by itself. This is tried on an object that no
//! source knows, and whatever it leaves of that object is still searched.

use std::borrow::Cow;

use super::jsonrpc::{self, KeyCase};
use super::search::{Search, Taken};
use crate::json::{Strings, Value};
use crate::message::{Context, Message, Part, Role, marks_failure};
use crate::problem::Omission;

const REQUEST_KEYS: [&str; 4] = ["params", "arguments", "args", "request"];
const RESPONSE_KEYS: [&str; 3] = ["result", "response", "error"];
/// These may hold a request's parameters, its result, or a whole message.
const BODY_KEYS: [&str; 4] = ["payload", "body", "message", "frame"];

/// Reads the parts of messages among a record's members.
pub(super) fn read<'a>(record: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> Taken {
    if is_result(record) {
        emit_answer(record, record, context.clone(), search);
        return Taken::All;
    }
    let request = record.get("request");
    let method = method_of(record).or_else(|| method_of(request?));
    let mut tool = record.label(&["tool", "tool_name", "toolName"]);
    if method.is_none() && !(tool.is_some() && record.has(&["arguments", "args"])) {
        return Taken::NOTHING;
    }
    let calls_tool = method
        .as_deref()
        .is_none_or(|method| method == "tools/call");
    if calls_tool && tool.is_none() {
        let params = record.get("params").or_else(|| request?.get("params"));
        tool = params.and_then(|params| params.label(&["name"]));
    }
    let context = Context {
        tool,
        call_id: record.label(&["id"]),
        ..context.clone()
    };
    let bodies: Vec<_> = BODY_KEYS
        .iter()
        .chain(&["request", "response"])
        .filter_map(|key| record.get(key))
        .collect();
    let mut taken = Vec::new();
    for (key, value) in record.members() {
        let key = &*key;
        if !is_payload(key, value) {
            continue;
        }
        taken.push(value.offset());
        // A record may repeat beside a message what is in it.
        let is_repeat = bodies.iter().any(|&body| {
            jsonrpc::is_message(body) && body.get(key).is_some_and(|own| own.raw() == value.raw())
        });
        if is_repeat {
            continue;
        }
        let is_call = REQUEST_KEYS.contains(&key)
            || (BODY_KEYS.contains(&key) && value.get("name").is_some());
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
    let needs_payload = !matches!(
        method.as_deref(),
        Some("ping" | "notifications/initialized")
    );
    if taken.is_empty() && needs_payload && has_only_labels(record) {
        search.omitted(Omission::Gateway, 1);
    }
    Taken::Members(taken)
}

/// Whether a member is part of a message. A whole message is left to the search.
fn is_payload(key: &str, value: Value<'_>) -> bool {
    let is_known_key =
        REQUEST_KEYS.contains(&key) || RESPONSE_KEYS.contains(&key) || BODY_KEYS.contains(&key);
    if !is_known_key || value.is_null() {
        return false;
    }
    match key {
        "params" | "arguments" | "args" | "result" | "error" => {
            !jsonrpc::is_declared_message(value)
        }
        "response" if value.is_string() => !holds_json(value),
        _ => value.is_object() && !wraps_message(value),
    }
}

/// Whether a record holds nothing but scalars, and more of them than a bare request would.
fn has_only_labels(record: Value<'_>) -> bool {
    record
        .members()
        .all(|(_, value)| !value.is_object() && !value.is_array() && !holds_json(value))
        && record
            .members()
            .any(|(key, _)| !matches!(&*key, "method" | "id"))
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
        jsonrpc::read_call(value, KeyCase::of(search), &mut parts);
    }
    search.recognise();
    search.emit(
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
    if !search.admits(value, || jsonrpc::count_tools(value)) {
        return;
    }
    let mut parts = Vec::new();
    let mut strings = Strings::default();
    jsonrpc::read_result(value, &mut parts, &mut strings);
    parts.push(Part::response(value, strings.join()));
    let context = Context {
        has_failed: marks_failure(record),
        ..context
    };
    search.recognise();
    search.emit(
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
            jsonrpc::is_declared_message(member)
                || ((key == "raw" || BODY_KEYS.contains(&&*key)) && holds_json(member))
        })
}

fn holds_json(value: Value<'_>) -> bool {
    value.is_string() && value.raw().contains("{\\")
}
