//! The text of a message that was cut, or that another writer tore.

use atrx_engine::EventKind;

use crate::json::unescape;
use crate::message::{Body, Message, Part};

/// Text that has lost its place in a message, in the fields that the message's first part fills.
pub(super) fn loose_parts<'a>(message: &Message<'a>, raw: &'a str) -> Vec<Part<'a>> {
    let at = message.value;
    match message.parts.first().map(|part| &part.body) {
        Some(Body::Call(_)) => vec![Part::loose(at, EventKind::ToolCall, raw)],
        Some(Body::Tool(_)) => vec![Part::loose(at, EventKind::ToolResponse, raw)],
        Some(_) => vec![Part::response(at, unescape(raw))],
        None => vec![
            Part::response(at, unescape(raw)),
            Part::loose(at, EventKind::ToolCall, raw),
        ],
    }
}

pub(super) fn closes_more_than_it_opens(text: &str) -> bool {
    let count = |brackets: [char; 2]| text.matches(brackets).count();
    let has_json_end = (text.contains('"') && ends_as_json(text))
        || ["\"}]", "\"}}"].iter().any(|end| text.contains(end));
    has_json_end && count(['}', ']']) > count(['{', '['])
}

/// Whether a brace ends `text`, with nothing but JSON since its last quote.
pub(super) fn ends_as_json(text: &str) -> bool {
    let end = text.rsplit('"').next().unwrap_or_default();
    let is_json = |token: &str| {
        matches!(token, "" | "true" | "false" | "null") || token.parse::<f64>().is_ok()
    };
    let tokens = end.split(['{', '}', '[', ']', ':', ',', ' ', '\t']);
    // With no quote, the first token may be the end of a word.
    let skipped = if end == text { 1 } else { 0 };
    end.trim_end_matches(']').ends_with('}') && tokens.skip(skipped).all(is_json)
}
