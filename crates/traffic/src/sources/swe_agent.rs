//! SWE-agent's `.traj` files. Each call and result is there twice, with no id in common: as it was,
//! in a step of `trajectory`, and as the model saw it, in a turn of `history`. Both are read, and
//! in the same form, so that the second is known for a repeat.

use std::ops::Range;

use atrx_engine::EventKind::{LlmInput, LlmOutput};

use super::loaded::framed;
use super::search::{Search, Taken};
use super::transcript::{Transcript, is_spoken};
use crate::json::Value;
use crate::message::{Context, Part, RecordKind, Role};

/// Every action is a command line.
const TOOL: &str = "bash";

pub(super) fn read<'a>(
    object: Value<'a>,
    outer: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let has_string = |key| object.get(key).is_some_and(Value::is_string);
    let is_step = match search.locator.key() {
        "trajectory" if has_string("action") && has_string("observation") => true,
        "history" | "query" | "messages" if has_string("agent") && is_plain_turn(object) => false,
        _ => return None,
    };
    let context = Context {
        record_kind: Some(RecordKind::History {
            has_own_ids: is_step,
        }),
        ..outer.clone()
    };
    Transcript::emit(object, search, |out| {
        read_action(object, &context, out);
        out.add_speech(LlmOutput, &context, object.pick(&["response", "thought"]));
        for observation in object.all("observation") {
            out.claim([observation]);
            let text = observation.as_str().unwrap_or_default();
            let part = Part::response(observation, framed(&text, 0..text.len()));
            out.add(Role::Response, &context, vec![part]);
        }
        read_content(object, &context, out);
    });
    // A step may hold the history that led to it.
    Some(Taken::NOTHING)
}

/// Other agents' turns may name an `agent` too. Those with calls and no `action`, or with ids for
/// their results, are left to their own sources.
fn is_plain_turn(turn: Value<'_>) -> bool {
    let mut blocks = turn.all("content").flat_map(Value::items);
    let role = turn.label(&["role"]).unwrap_or_default();
    matches!(&*role, "system" | "user" | "assistant" | "tool")
        && (turn.has(&["message_type", "action"]) || turn.at("tool_calls").is_none())
        && !turn.has(&["tool_call_id"])
        && blocks.all(is_spoken)
}

/// The action was made from the model's `tool_calls`, if there are any, so they are one call.
fn read_action<'a>(object: Value<'a>, outer: &Context<'a>, out: &mut Transcript<'a>) {
    let mut parts = Vec::new();
    for action in object.all("action") {
        out.claim([action]);
        if action.is_string() && !action.raw().is_empty() {
            parts.push(Part::call(action, TOOL.into(), Some(action)));
        }
    }
    for call in object.all("tool_calls").flat_map(Value::items) {
        if let Some(arguments) = call.at("function.arguments") {
            let name = call.label_at(&["function.name"]).unwrap_or_default();
            out.claim([call]);
            parts.push(Part::encoded_call(call, name, Some(arguments)));
        }
    }
    let context = Context {
        tool: Some(TOOL.into()),
        ..outer.clone()
    };
    out.add(Role::Request, &context, parts);
}

fn read_content<'a>(turn: Value<'a>, context: &Context<'a>, out: &mut Transcript<'a>) {
    let role = turn.label(&["role"]).unwrap_or_default();
    for block in turn.all("content").flat_map(Value::items_or_self) {
        let at = block.get("text").unwrap_or(block);
        let text = at.as_str().unwrap_or_default();
        let body = observation_in(&text);
        match &*role {
            "assistant" => out.add_speech(LlmOutput, context, [at]),
            "user" | "tool" if role == "tool" || body.len() < text.len() => {
                out.claim([at]);
                let part = Part::response(at, framed(&text, body));
                out.add(Role::Response, context, vec![part]);
            }
            _ => out.add_speech(LlmInput, context, [at]),
        }
    }
}

/// What is inside the frame of either of the usual templates.
fn observation_in(text: &str) -> Range<usize> {
    let body = text.strip_prefix("OBSERVATION:\n").unwrap_or(text);
    let start = text.len() - body.len();
    let prompt = body
        .rfind("\n(Open file: ")
        .filter(|_| body.trim_end().ends_with("bash-$"));
    start..start + prompt.unwrap_or(body.len())
}
