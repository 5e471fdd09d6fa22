//! Codex's rollouts, with or without their `{type, payload}` envelope, and the events of
//! `codex exec --json`.

use atrx_engine::EventKind;

use super::transcript::Transcript;
use super::{Search, codex_call};
use crate::json::Value;
use crate::message::{Context, RecordKind};

pub(super) fn read<'a>(object: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> bool {
    let Some(kind) = object.label(&["type"]) else {
        // The oldest rollouts start with a bare header, and mark each turn.
        let is_header = object.has(&["instructions"])
            && object.has(&["timestamp"])
            && object
                .members()
                .all(|(key, _)| matches!(&*key, "id" | "timestamp" | "instructions" | "git"));
        if is_header && let Some(id) = object.label(&["id"]) {
            search.sink.start_session(&id);
        }
        return is_header || (object.has(&["record_type"]) && object.members().count() == 1);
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
        _ => return false,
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
    Transcript::scan(object, search, |out| {
        for item in items {
            read_item(item, if is_history { "" } else { &kind }, context, out);
            let history = item.all("replacement_history").flat_map(Value::items);
            item.all("item")
                .for_each(|inner| read_item(inner, &kind, context, out));
            history.for_each(|earlier| read_item(earlier, "item.updated", context, out));
        }
    });
    true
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
        return codex_call::read(item, &kind, context, out);
    }
    codex_call::read_tools(item.all("dynamic_tools"), &context, out);
    let is_model = match item.label(&["role"]) {
        Some(role) => role == "assistant",
        None => ["agent", "assistant", "reasoning", "plan"]
            .iter()
            .any(|word| kind.contains(word)),
    };
    let mut texts: Vec<_> = item.pick(SPEECH).collect();
    texts.extend(item.all("summary").filter(|summary| summary.is_array()));
    out.say(
        if is_model {
            EventKind::LlmOutput
        } else {
            EventKind::LlmInput
        },
        &context,
        texts,
    );
}

const SPEECH: &[&str] = &[
    "content",
    "message",
    "text",
    "summary_text",
    "raw_content",
    "instructions",
    "user_instructions",
];
