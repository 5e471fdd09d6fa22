//! A model's streamed answer, in which the arguments of a call come a few characters at a time.

use std::borrow::Cow;

use atrx_engine::EventKind::{self, LlmOutput, ToolCall};

use super::search::{Search, Taken};
use super::shape::{Marks, Paths, When};
use super::transcript::name_tool;
use crate::json::{Value, stringify};
use crate::message::{Context, RecordKind};
use crate::sink::Action::{self, Add, End, Open, Withdraw};
use crate::sink::Piece;

/// A kind of event in a stream.
struct Delta {
    when: When,
    /// Where the label is that tells its text from the others that are open.
    key: Paths,
    effect: Effect,
}

/// What an event does to the text under its key.
struct Effect {
    action: Action,
    kind: EventKind,
    text: Paths,
}

const IDS: Paths = &[
    "content_block.id",
    "start.toolUse.toolUseId",
    "item.call_id",
    "item.id",
    "data.toolCallId",
    "id",
];
const NAMES: Paths = &[
    "content_block.name",
    "start.toolUse.name",
    "item.name",
    "data.toolName",
    "function.name",
    "custom.name",
    "name",
];

const fn delta(when: When, action: Action, kind: EventKind, key: Paths, text: Paths) -> Delta {
    Delta {
        when,
        key,
        effect: Effect { action, kind, text },
    }
}

#[rustfmt::skip]
const DELTAS: &[Delta] = &[
    // Anthropic
    delta(When::is(&["content_block_start"], &["content_block.input"]), Open, ToolCall, &["index"], &["content_block.input"]),
    delta(When::is(&["content_block_delta"], &["delta.partial_json"]), Add, ToolCall, &["index"], &["delta.partial_json"]),
    delta(When::is(&["content_block_delta"], &[]), Add, LlmOutput, &["index"], &["delta.text", "delta.thinking"]),
    delta(When::is(&["content_block_stop"], &[]), End, ToolCall, &["index"], &[]),
    // Bedrock
    delta(When::has(&["start.toolUse"]), Open, ToolCall, &["contentBlockIndex"], &[]),
    delta(When::has(&["delta.toolUse"]), Add, ToolCall, &["contentBlockIndex"], &["delta.toolUse.input"]),
    delta(When::has(&["contentBlockIndex", "delta.text"]), Add, LlmOutput, &["contentBlockIndex"], &["delta.text"]),
    delta(When::under(&["contentBlockStop"], &[]), End, ToolCall, &["contentBlockIndex"], &[]),
    // Copilot CLI. A call is written whole when it starts.
    delta(When::is(&["assistant.tool_call_delta"], &["data.inputDelta"]), Add, ToolCall, &["data.toolCallId"], &["data.inputDelta"]),
    delta(When::is(&["tool.execution_start"], &["data.arguments"]), Withdraw, ToolCall, &["data.toolCallId"], &[]),
    // OpenAI Responses. A finished item is read as in any other list.
    delta(When::is(&["response.output_item.added"], &["item.name"]), Open, ToolCall, &["item.id"], &["item.arguments", "item.input"]),
    delta(
        When::is(&["response.function_call_arguments.delta", "response.mcp_call_arguments.delta", "response.custom_tool_call_input.delta", "response.code_interpreter_call_code.delta"], &[]),
        Add, ToolCall, &["item_id"], &["delta"],
    ),
    delta(
        When::is(&["response.function_call_arguments.done", "response.mcp_call_arguments.done", "response.custom_tool_call_input.done"], &[]),
        End, ToolCall, &["item_id"], &["arguments", "input"],
    ),
    delta(When::is(&["response.output_text.delta"], &[]), Add, LlmOutput, &["item_id"], &["delta"]),
    delta(When::is(&["response.output_item.done"], &["item"]), Withdraw, ToolCall, &["item.id"], &[]),
];

pub(super) fn read<'a>(
    object: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    if object
        .all("choices")
        .flat_map(Value::items)
        .any(|choice| choice.at("delta").is_some())
    {
        read_chunk(object, context, search);
        return Some(Taken::All);
    }
    let marks = Marks::of(object, search);
    let delta = DELTAS.iter().find(|delta| delta.when.holds(&marks))?;
    send(
        object,
        &delta.effect,
        &[object.label_at(delta.key)],
        context,
        search,
    );
    // What withdraws a text holds all of it, for another source to read.
    (delta.effect.action != Withdraw).then_some(Taken::All)
}

/// Reads a chunk of OpenAI chat. It may add to several calls, and the chunks of several answers may
/// be mixed.
fn read_chunk<'a>(chunk: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) {
    const SPEECH: Effect = Effect {
        action: Add,
        kind: LlmOutput,
        text: &["delta.content"],
    };
    const CALL: Effect = Effect {
        action: Add,
        kind: ToolCall,
        text: &["function.arguments", "custom.input", "arguments"],
    };
    const FINISH: Effect = Effect {
        action: End,
        kind: ToolCall,
        text: &[],
    };

    for choice in chunk.all("choices").flat_map(Value::items) {
        let key = |last| [chunk.label(&["id"]), choice.label(&["index"]), last];
        send(
            choice,
            &SPEECH,
            &key(Some("content".into())),
            context,
            search,
        );
        let calls = choice
            .all_at(&["delta.tool_calls"])
            .into_iter()
            .flat_map(Value::items);
        for call in calls.chain(choice.at("delta.function_call")) {
            send(call, &CALL, &key(call.label(&["index"])), context, search);
        }
        if choice.label(&["finish_reason"]).is_some() {
            // The start of a key ends every text of the choice.
            send(choice, &FINISH, &key(None)[..2], context, search);
        }
    }
}

/// Hands over the piece that `event` holds, under a key made of the session and `labels`.
fn send<'a>(
    event: Value<'a>,
    effect: &Effect,
    labels: &[Option<Cow<'_, str>>],
    outer: &Context<'a>,
    search: &mut Search<'_>,
) {
    let values = event.all_at(effect.text);
    search.strays.claim(values.iter().copied());
    if effect.kind == LlmOutput && !search.sink.wants_conversation() {
        return;
    }
    // Claude Code wraps each event, and then writes the whole turn.
    let record_kind = if search.locator.key() == "event" {
        RecordKind::Echo
    } else {
        RecordKind::HISTORY
    };
    let mut context = Context {
        call_id: event.label_at(IDS),
        record_kind: Some(record_kind),
        ..outer.clone()
    };
    context.server = event
        .label_at(&["item.server_label", "content_block.server_name"])
        .or(context.server);
    name_tool(NAMES.iter().find_map(|path| event.at(path)), &mut context);

    let mut key = String::new();
    for label in std::iter::once(&context.session).chain(labels) {
        key.push_str(label.as_deref().unwrap_or_default());
        key.push('\0');
    }
    let text = values
        .into_iter()
        .filter(|value| !value.is_null())
        .map(|value| {
            value
                .as_str()
                .unwrap_or_else(|| stringify(value, None).into())
        })
        .collect();
    let piece = Piece::at(&mut search.locator, event.offset(), effect.action, context);
    search.sink.piece(Piece {
        kind: Some(effect.kind),
        key,
        text,
        ..piece
    });
}
