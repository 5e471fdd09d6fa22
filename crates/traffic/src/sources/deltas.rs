//! A model's streamed answer, in which the arguments of a call come a few characters at a time.

use std::borrow::Cow;

use atrx_engine::EventKind::{self, LlmOutput, ToolCall};

use super::shape::{Marks, Paths, When};
use super::transcript::name_tool;
use super::{Search, Taken};
use crate::json::{Value, stringify};
use crate::message::{Context, RecordKind};
use crate::pieces::Step::{self, Add, End, Open, Withdraw};

/// An event of a stream: what marks it, and what it does to the text under its key.
struct Delta {
    when: When,
    step: Step,
    kind: EventKind,
    key: Paths,
    text: Paths,
}

const IDS: Paths = &[
    "content_block.id",
    "start.toolUse.toolUseId",
    "item.call_id",
    "item.id",
    "id",
];
const NAMES: Paths = &[
    "content_block.name",
    "start.toolUse.name",
    "item.name",
    "function.name",
    "custom.name",
    "name",
];

const fn delta(when: When, step: Step, kind: EventKind, key: Paths, text: Paths) -> Delta {
    Delta {
        when,
        step,
        kind,
        key,
        text,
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
    let Delta {
        step,
        kind,
        key,
        text,
        ..
    } = DELTAS.iter().find(|delta| delta.when.holds(&marks))?;
    send(
        object,
        (*step, *kind),
        &[object.label_at(key)],
        text,
        context,
        search,
    );
    Some(if *step == Withdraw {
        Taken::NOTHING
    } else {
        Taken::All
    })
}

/// OpenAI chat, where one chunk may add to several calls, and the chunks of several answers may be
/// mixed.
fn read_chunk<'a>(chunk: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) {
    let index = |object: Value<'a>| object.label(&["index"]);
    for choice in chunk.all("choices").flat_map(Value::items) {
        let key = |last| [chunk.label(&["id"]), index(choice), last];
        send(
            choice,
            (Add, LlmOutput),
            &key(Some("content".into())),
            &["delta.content"],
            context,
            search,
        );
        let lists = choice
            .all_at(&["delta.tool_calls"])
            .into_iter()
            .flat_map(Value::items);
        for call in lists.chain(choice.at("delta.function_call")) {
            let text = &["function.arguments", "custom.input", "arguments"];
            send(
                call,
                (Add, ToolCall),
                &key(index(call)),
                text,
                context,
                search,
            );
        }
        if choice.label(&["finish_reason"]).is_some() {
            send(
                choice,
                (End, ToolCall),
                &key(None)[..2],
                &[],
                context,
                search,
            );
        }
    }
}

fn send<'a>(
    event: Value<'a>,
    (step, kind): (Step, EventKind),
    key: &[Option<Cow<'_, str>>],
    text: Paths,
    outer: &Context<'a>,
    search: &mut Search<'_>,
) {
    if kind == LlmOutput && !search.sink.wants_conversation() {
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
    let labels = [&context.session].into_iter().chain(key);
    let key =
        String::from_iter(labels.flat_map(|label| [label.as_deref().unwrap_or_default(), "\0"]));
    let texts = event
        .all_at(text)
        .into_iter()
        .filter(|text| !text.is_null());
    let text = texts
        .map(|text| {
            text.as_str()
                .unwrap_or_else(|| stringify(text, None).into())
        })
        .collect();
    search.piece(event.offset(), (step, Some(kind)), key, text, context);
}
