//! What the user and the model say in a chat of any provider. The calls and results among it have
//! sources of their own.

use atrx_engine::EventKind;

use super::search::{Search, Taken};
use super::transcript::{Transcript, is_spoken};
use super::{cline, unclaimed};
use crate::json::Value;
use crate::message::{Context, RecordKind};

const TEXTS: [&str; 7] = [
    "content",
    "text",
    "think",
    "thinking",
    "reasoning_content",
    "refusal",
    "transformedContent",
];

/// The keys that lead from a turn to its blocks.
const BLOCKS: [&str; 4] = ["content", "parts", "data", "message"];

/// Kimi Code's names for turns that are in the user's role, but not in the user's words.
const LOADED_ORIGINS: [&str; 2] = ["skill_activation", "background_task"];

fn speaker(object: Value<'_>) -> Option<EventKind> {
    let role = object.label_at(&["role", "info.role", "type"]);
    let role = role.or_else(|| object.label(&["source"]).filter(|_| is_step(object)))?;
    let speaker = match role.trim_end_matches(".message") {
        "user" | "human" | "system" | "developer" | "_system_prompt" => EventKind::LlmInput,
        "assistant" | "model" | "gemini" | "ai" => EventKind::LlmOutput,
        "agent" if is_step(object) => EventKind::LlmOutput,
        _ => return None,
    };
    // A `type` is too common a key to make a turn of whatever has a text beside it.
    let has_content = object.has(&["content", "parts"])
        || object.at("data.content").is_some()
        || (object.has(&["role"]) && object.at("text").or(object.at("message.content")).is_some())
        || is_step(object);
    if has_content { Some(speaker) } else { None }
}

/// A step of ATIF has its role in `source`, and its text in `message`.
fn is_step(object: Value<'_>) -> bool {
    object.has(&["step_id"]) && object.has(&["message"])
}

/// Notes who speaks in a turn, and takes the texts of a turn and of its blocks, so that JSON in
/// them is not taken for traffic.
pub(super) fn read<'a>(
    object: Value<'a>,
    context: &mut Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let own_speaker = speaker(object);
    if own_speaker.is_some() {
        context.speaker = own_speaker;
        search.recognise();
        search.turns += 1;
        search.strays.seen.agent += 1;
    } else if context.speaker.is_some() && !is_block_of_speech(object, search) {
        context.speaker = None;
    }
    let speaker = context.speaker?;
    let context = Context {
        record_kind: Some(RecordKind::HISTORY),
        ..context.clone()
    };
    let mut out = Transcript::new(object, search);
    if own_speaker.is_some() {
        cline::read(object, speaker, &context, &mut out);
        let origin = object.label_at(&["origin.kind"]).unwrap_or_default();
        if LOADED_ORIGINS.contains(&&*origin) {
            out.add_loaded(&context, object.all("content"));
        }
        out.emit_each(search);
    }
    let texts: Vec<_> = object
        .pick(&TEXTS)
        .chain(object.get("message").filter(|_| is_step(object)))
        .filter(|&text| text.is_string() && !search.strays.is_claimed(text))
        .collect();
    if texts.is_empty() {
        // A turn's `message` has the keys of a bare MCP result, and must not be taken for one.
        let is_body = search.locator.key() == "message" && object.has(&["content"]);
        return is_body.then_some(Taken::NOTHING);
    }
    out.add_speech(speaker, &context, texts);
    out.emit_each(search);
    Some(Taken::NOTHING)
}

/// Anything else in a turn may be a result of an unknown kind.
fn is_block_of_speech(object: Value<'_>, search: &Search<'_>) -> bool {
    BLOCKS.contains(&search.locator.key())
        && is_spoken(object)
        && !unclaimed::is_like_traffic(object)
}
