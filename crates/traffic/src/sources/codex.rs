//! Codex's rollouts, with or without their `{type, payload}` envelope, and the events of `codex exec --json`.

use atrx_engine::EventKind;

use super::transcript::{Transcript, label, pick};
use super::{Search, codex_call};
use crate::json::Value;
use crate::message::{Context, RecordKind};

pub(super) fn read<'a>(object: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> bool {
    let has = |keys| pick(object, keys).next().is_some();
    let Some(kind) = label(object, &["type"]) else {
        // The oldest rollouts start with a bare header, and mark each turn.
        let is_header = has(&["instructions"])
            && has(&["timestamp"])
            && object.members().all(|(key, _)| matches!(&*key, "id" | "timestamp" | "instructions" | "git"));
        if is_header && let Some(id) = label(object, &["id"]) {
            search.start_session(&id);
        }
        return is_header || (has(&["record_type"]) && object.members().count() == 1);
    };
    let items: Vec<_> = match &*kind {
        "session_meta" | "response_item" | "event_msg" | "turn_context" | "compacted" | "world_state"
            if has(&["payload"]) =>
        {
            object.all("payload").collect()
        }
        "item.started" | "item.updated" | "item.completed" if has(&["item"]) => object.all("item").collect(),
        "thread.started" | "turn.started" | "turn.completed" | "turn.failed" => Vec::new(),
        _ if is_bare_item(object, &kind) => vec![object],
        _ => return false,
    };
    let session = match &*kind {
        "session_meta" => items.first().and_then(|&meta| label(meta, &["id", "session_id"])),
        "thread.started" => label(object, &["thread_id"]),
        _ => None,
    };
    if let Some(id) = session {
        search.start_session(&id);
    }
    let reader = Reader { envelope: &kind, context, conversation: search.wants_conversation() };
    Transcript::scan(object, search, |out| {
        for item in items {
            reader.item(item, out);
            let history = item.all("replacement_history").flat_map(Value::items);
            let echo = Reader { envelope: "item.updated", ..reader };
            item.all("item").for_each(|inner| reader.item(inner, out));
            history.for_each(|earlier| echo.item(earlier, out));
        }
    });
    true
}

/// An item with no envelope has to prove itself, since its `type` is a common word.
fn is_bare_item(object: Value<'_>, kind: &str) -> bool {
    let has = |keys| pick(object, keys).next().is_some();
    match kind {
        "message" => object.all("content").flat_map(Value::items).any(|block| {
            label(block, &["type"]).is_some_and(|kind| matches!(&*kind, "input_text" | "output_text"))
        }),
        "reasoning" => has(&["summary"]) && has(&["encrypted_content", "id"]),
        "agent_message" | "user_message" => object.get("message").is_some_and(Value::is_string),
        "function_call" | "custom_tool_call" => has(&["arguments", "input"]),
        "function_call_output" | "custom_tool_call_output" | "local_shell_call_output" => has(&["output"]),
        "local_shell_call" | "web_search_call" => has(&["action"]),
        _ => (kind.ends_with("_begin") || kind.ends_with("_end")) && has(&["call_id"]),
    }
}

#[derive(Clone, Copy)]
struct Reader<'r, 'a> {
    envelope: &'r str,
    context: &'r Context<'a>,
    conversation: bool,
}

impl<'a> Reader<'_, 'a> {
    fn item(self, item: Value<'a>, out: &mut Transcript<'a>) {
        let written = label(item, &["type", "item_type"]).unwrap_or_default();
        // The same item is `mcp_tool_call` in one place and `McpToolCall` in another.
        let kind = written.replace('_', "").to_ascii_lowercase();
        let record_kind = match self.envelope {
            "item.updated" => RecordKind::Echo,
            envelope => RecordKind::of(&[envelope, &written].concat()),
        };
        let context = Context { record_kind: Some(record_kind), ..self.context.clone() };
        let is_traffic = item.get("call_id").is_some()
            || ["call", "calloutput", "result"].iter().any(|ending| kind.ends_with(ending))
            || matches!(&*kind, "commandexecution" | "filechange" | "websearch" | "extension");
        if is_traffic {
            return codex_call::read(item, &kind, context, out);
        }
        codex_call::read_tools(item.all("dynamic_tools"), &context, out);
        if self.conversation {
            let is_model = match label(item, &["role"]) {
                Some(role) => role == "assistant",
                None => ["agent", "assistant", "reasoning", "plan"].iter().any(|word| kind.contains(word)),
            };
            let mut texts: Vec<_> = pick(item, SPEECH).collect();
            texts.extend(item.all("summary").filter(|summary| summary.is_array()));
            out.say(if is_model { EventKind::LlmOutput } else { EventKind::LlmInput }, &context, texts);
        }
    }
}

const SPEECH: &[&str] =
    &["content", "message", "text", "summary_text", "raw_content", "instructions", "user_instructions"];
