//! What the user and the model say in a chat of any provider. The calls and results among it have
//! sources of their own.

use atrx_engine::EventKind;

use super::search::{Search, Taken};
use super::transcript::text_of;
use super::unclaimed;
use crate::json::Value;
use crate::message::{Body, Context, Message, Part, RecordKind, Role};

const TEXTS: [&str; 6] = [
    "content",
    "text",
    "thinking",
    "reasoning_content",
    "refusal",
    "transformedContent",
];

fn speaker(object: Value<'_>) -> Option<EventKind> {
    let role = object.label_at(&["role", "info.role", "type"])?;
    let speaker = match role.trim_end_matches(".message") {
        "user" | "human" | "system" | "developer" => EventKind::LlmInput,
        "assistant" | "model" | "gemini" | "ai" => EventKind::LlmOutput,
        _ => return None,
    };
    let has_content = object.has(&["content", "parts"]) || object.at("data.content").is_some();
    if has_content { Some(speaker) } else { None }
}

/// Notes who speaks in a turn, and takes the texts of a turn and of its blocks, so that JSON in
/// them is not taken for traffic.
pub(super) fn read<'a>(
    object: Value<'a>,
    context: &mut Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    if let Some(speaker) = speaker(object) {
        context.speaker = Some(speaker);
        search.recognise();
        search.turns += 1;
    } else if context.speaker.is_some() && unclaimed::is_like_traffic(object) {
        context.speaker = None;
    }
    let speaker = context.speaker?;
    let texts: Vec<_> = object
        .pick(&TEXTS)
        .filter(|text| text.is_string())
        .collect();
    if texts.is_empty() {
        return None;
    }
    if search.sink.wants_conversation()
        && let Some((at, text)) = text_of(texts.iter().copied())
    {
        let context = Context {
            record_kind: Some(RecordKind::HISTORY),
            ..context.clone()
        };
        let parts = vec![Part {
            at,
            body: Body::Text(speaker, text),
        }];
        search.emit(
            object,
            Message {
                value: at,
                role: Role::Other,
                context,
                parts,
            },
        );
    }
    Some(Taken::Members(
        texts.iter().map(|text| text.offset()).collect(),
    ))
}
