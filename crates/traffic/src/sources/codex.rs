//! Codex's rollouts, with or without their `{type, payload}` envelope, and the events of
//! `codex exec --json`.

use std::borrow::Cow;

use atrx_engine::EventKind;

use super::search::{Search, Taken};
use super::transcript::{Transcript, calls, name_tool, outputs, response};
use crate::json::{Strings, Value, stringify};
use crate::message::{Context, Part, RecordKind, Role, marks_failure};

/// Keys that hold all of a call's arguments.
const ARGUMENTS: &[&str] = &["arguments", "input", "action"];
/// Keys that each hold one argument of a built-in tool.
const LOOSE_ARGUMENTS: &[&str] = &[
    "command",
    "changes",
    "query",
    "prompt",
    "revised_prompt",
    "path",
];
const RESULT: &[&str] = &[
    "output",
    "result",
    "results",
    "error",
    "aggregated_output",
    "stdout",
    "stderr",
    "content",
    "content_items",
];

const SPEECH: &[&str] = &[
    "content",
    "message",
    "text",
    "summary_text",
    "raw_content",
    "delta",
];

/// Where a header or a turn's settings have the text of `AGENTS.md`.
const LOADED: &[&str] = &["instructions", "user_instructions"];

pub(super) fn read<'a>(
    object: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let Some(kind) = object.label(&["type"]) else {
        return read_untyped(object, context, search);
    };
    let items: Vec<_> = match &*kind {
        "session_meta" | "response_item" | "event_msg" | "turn_context" | "compacted"
        | "world_state"
            if object.has(&["payload"]) =>
        {
            object.all("payload").collect()
        }
        "item.started" | "item.updated" | "item.completed" if object.has(&["item"]) => {
            object.all("item").collect()
        }
        "thread.started" | "turn.started" | "turn.completed" | "turn.failed" => Vec::new(),
        _ if is_bare_item(object, &kind) => vec![object],
        _ => return None,
    };
    let session = match &*kind {
        "session_meta" => items
            .first()
            .and_then(|&meta| meta.label(&["id", "session_id"])),
        "thread.started" => object.label(&["thread_id"]),
        _ => None,
    };
    if let Some(id) = session {
        search.sink.start_session(&id);
    }
    // A rollout has its items at the top. Any deeper, they are in a request or an answer of the
    // Responses API.
    let is_history = !search.locator.path.is_empty()
        && items
            .first()
            .is_some_and(|item| item.offset() == object.offset());
    let envelope = if is_history { "" } else { &kind };
    Transcript::emit(object, search, |out| {
        for item in items {
            read_item(item, envelope, context, out);
            for inner in item.all("item") {
                read_item(inner, &kind, context, out);
            }
            for earlier in item.all("replacement_history").flat_map(Value::items) {
                read_item(earlier, "item.updated", context, out);
            }
        }
    });
    Some(Taken::All)
}

/// The oldest rollouts start with a bare header, and mark each turn with a bare `record_type`.
fn read_untyped<'a>(
    object: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let is_header = object.has(&["instructions"])
        && object.has(&["timestamp"])
        && object
            .members()
            .all(|(key, _)| matches!(&*key, "id" | "timestamp" | "instructions" | "git"));
    if is_header {
        if let Some(id) = object.label(&["id"]) {
            search.sink.start_session(&id);
        }
        Transcript::emit(object, search, |out| {
            out.add_loaded(context, object.pick(LOADED))
        });
    }
    let is_marker = object.has(&["record_type"]) && object.members().count() == 1;
    if is_header || is_marker {
        Some(Taken::All)
    } else {
        None
    }
}

/// An item with no envelope has to prove itself, since its `type` is a common word.
fn is_bare_item(object: Value<'_>, kind: &str) -> bool {
    match kind {
        "message" => object.all("content").flat_map(Value::items).any(|block| {
            block
                .label(&["type"])
                .is_some_and(|kind| matches!(&*kind, "input_text" | "output_text"))
        }),
        "reasoning" => object.has(&["summary"]) && object.has(&["encrypted_content", "id"]),
        "agent_message" | "user_message" => object.get("message").is_some_and(Value::is_string),
        "function_call" | "custom_tool_call" => object.has(&["arguments", "input"]),
        "function_call_output" | "custom_tool_call_output" | "local_shell_call_output" => {
            object.has(&["output"])
        }
        "local_shell_call" | "web_search_call" => object.has(&["action"]),
        _ => (kind.ends_with("_begin") || kind.ends_with("_end")) && object.has(&["call_id"]),
    }
}

fn read_item<'a>(item: Value<'a>, envelope: &str, outer: &Context<'a>, out: &mut Transcript<'a>) {
    let written = item.label(&["type", "item_type"]).unwrap_or_default();
    // The same item is `mcp_tool_call` in one place and `McpToolCall` in another.
    let kind = written.replace('_', "").to_ascii_lowercase();
    let record_kind = match envelope {
        "item.updated" => RecordKind::Echo,
        "" => RecordKind::HISTORY,
        envelope => RecordKind::of(&[envelope, &written].concat()),
    };
    let context = Context {
        record_kind: Some(record_kind),
        ..outer.clone()
    };
    let is_traffic = item.get("call_id").is_some()
        || ["call", "calloutput", "result"]
            .iter()
            .any(|ending| kind.ends_with(ending))
        || matches!(
            &*kind,
            "commandexecution" | "filechange" | "websearch" | "extension"
        );
    if is_traffic {
        out.claim([item]);
        read_traffic(item, &kind, context, out);
        return;
    }
    read_tools(item.all("dynamic_tools"), &context, out);
    out.claim(item.all("dynamic_tools"));
    out.add_loaded(&context, item.pick(LOADED));
    let is_model = match item.label(&["role"]) {
        Some(role) => role == "assistant",
        None => ["agent", "assistant", "reasoning", "plan"]
            .iter()
            .any(|word| kind.contains(word)),
    };
    let mut texts: Vec<_> = item.pick(SPEECH).collect();
    texts.extend(item.all("summary").filter(|summary| summary.is_array()));
    let speaker = if is_model {
        EventKind::LlmOutput
    } else {
        EventKind::LlmInput
    };
    out.add_speech(speaker, &context, texts);
}

/// Reads an item that records a call, its result, or both.
///
/// Codex adds kinds of item often, so members are sorted by key and not by kind, and a member that
/// is not known to be a label is read.
fn read_traffic<'a>(
    item: Value<'a>,
    kind: &str,
    mut context: Context<'a>,
    out: &mut Transcript<'a>,
) {
    let holders = || std::iter::once(item).chain(item.pick(&["invocation", "function"]));
    context.call_id = item.label(&["call_id", "id"]);
    let namespace = item.label(&["namespace"]).and_then(|name| {
        Some(
            name.strip_prefix("mcp__")?
                .trim_end_matches('_')
                .to_owned()
                .into(),
        )
    });
    context.server = holders()
        .find_map(|holder| holder.label(&["server"]))
        .or(namespace)
        .or(context.server);
    let mut name = name_tool(
        holders().find_map(|holder| holder.pick(&["name", "tool"]).last()),
        &mut context,
    );
    if name.is_empty()
        && let Some(built_in) = built_in_tool(kind)
    {
        name = built_in.into();
        context.tool = Some(name.clone());
    }

    let mut arguments = holders()
        .flat_map(|holder| holder.pick(ARGUMENTS))
        .peekable();
    let mut parts: Vec<_> = loose_arguments(item, &name).into_iter().collect();
    if arguments.peek().is_some()
        || (parts.is_empty() && !name.is_empty() && kind.ends_with("call"))
    {
        parts.splice(..0, calls(item, name, arguments, Part::encoded_call));
    }
    out.add(Role::Request, &context, parts);

    // A generated image is base64.
    let is_image =
        |value: &Value<'_>| kind.starts_with("imagegeneration") && !value.raw().contains(' ');
    let mut parts = outputs(item.pick(RESULT).filter(|value| !is_image(value)));
    let rest = item
        .members()
        .filter(|(key, value)| !is_accounted_for(key, *value))
        .map(|(_, value)| value);
    parts.extend(response(rest));
    let has_result = item.pick(RESULT).any(|value| !value.is_null());
    let is_finished = item
        .label(&["status"])
        .is_some_and(|status| status != "in_progress");
    let has_ended =
        kind.ends_with("output") || kind.ends_with("end") || (has_result && is_finished);
    context.has_failed = marks_failure(item) || item.pick(RESULT).any(marks_failure);
    out.add_result(&context, has_ended, parts);
    read_tools(item.all("tools"), &context, out);
}

/// Reads lists of tool definitions, in which a namespace may hold more.
fn read_tools<'a>(
    lists: impl Iterator<Item = Value<'a>>,
    context: &Context<'a>,
    out: &mut Transcript<'a>,
) {
    let lists = lists.filter(|list| list.is_array() || list.is_object());
    for entry in lists.flat_map(Value::items_or_self) {
        // The namespace comes last, so that a finding names the tool if it can.
        let tools = entry.all("tools").flat_map(Value::items).chain([entry]);
        out.add(Role::Other, context, tools.map(Part::tool).collect());
    }
}

fn built_in_tool(kind: &str) -> Option<&'static str> {
    const TOOLS: &[(&str, &str)] = &[
        ("localshell", "shell"),
        ("execcommand", "shell"),
        ("commandexecution", "shell"),
        ("patchapply", "apply_patch"),
        ("filechange", "apply_patch"),
        ("websearch", "web_search"),
        ("toolsearch", "tool_search"),
        ("viewimage", "view_image"),
        ("imagegeneration", "image_generation"),
    ];
    TOOLS
        .iter()
        .find(|(start, _)| kind.starts_with(start))
        .map(|&(_, tool)| tool)
}

/// Whether a member is read elsewhere, or is only a label.
fn is_accounted_for(key: &str, value: Value<'_>) -> bool {
    [ARGUMENTS, LOOSE_ARGUMENTS, RESULT].iter().any(|keys| keys.contains(&key))
        || key.ends_with("_id")
        || matches!(key, "invocation" | "function" | "tools")
|| matches!(key, "parsed_cmd" | "cwd" | "name" | "tool")
        || key.ends_with("metadata")
        || key.ends_with("metadata_passthrough")
        // One short word is a label, such as a status or a model.
        || value.as_label().is_some_and(|word| !word.contains(char::is_whitespace))
}

/// The call of a built-in tool, as if its arguments were in an object of their own.
fn loose_arguments<'a>(item: Value<'a>, name: &Cow<'a, str>) -> Option<Part<'a>> {
    let mut members = Vec::new();
    let mut strings = Strings::default();
    for (key, value) in item
        .members()
        .filter(|(key, _)| LOOSE_ARGUMENTS.contains(&&**key))
    {
        members.push(format!("\"{key}\":{}", stringify(value, None)));
        strings.add_free_form(value);
    }
    let at = item.pick(LOOSE_ARGUMENTS).next()?;
    Some(Part::decoded_call(
        at,
        name.clone(),
        format!("{{{}}}", members.join(",")),
        strings.join(),
    ))
}
