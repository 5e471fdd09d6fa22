//! An attribute's value to the JSON that it stands for.

use super::claude_code;
use crate::json::{Document, Value, unescape};
use crate::limits::Limits;
use crate::otel::attributes::quoted;
use crate::otel::to_json;

/// As [`decode`], past the label that Claude Code puts before a call's arguments.
pub(super) fn decode_arguments(value: Value<'_>, read: impl FnOnce(Value<'_>)) {
    match value
        .as_str()
        .as_deref()
        .and_then(claude_code::labelled_input)
    {
        Some(json) => parse(json.trim(), read),
        None => decode(value, read),
    }
}

/// Hands over what a value stands for. Most producers write a structure as JSON in a string.
pub(super) fn decode(value: Value<'_>, read: impl FnOnce(Value<'_>)) {
    match value.as_str() {
        Some(text) if text.trim_start().starts_with(['{', '[']) => parse(text.trim(), read),
        Some(_) => read(value),
        None => match to_json(value) {
            json if json.starts_with(['{', '[']) => parse(&json, read),
            json => parse_scalar(&json, read),
        },
    }
}

/// Text that isn't one whole value, as when an exporter has shortened it, is handed over as a
/// string.
pub(super) fn parse(json: &str, read: impl FnOnce(Value<'_>)) {
    if let Some(document) = Document::whole(json) {
        read(document.root());
        return;
    }
    let looks_like_json =
        json.starts_with("{\"") || json.starts_with("[{") || json.starts_with("[\"");
    let text = if looks_like_json {
        unescape(json)
    } else {
        json.into()
    };
    parse_scalar(&quoted(&text), read);
}

/// A document is an object or an array, so the scalar is made the one item of a list.
pub(super) fn parse_scalar(json: &str, read: impl FnOnce(Value<'_>)) {
    let list = format!("[{json}]");
    let document = Document::parse(&list, 0, Limits::default());
    read(document.only_item());
}
