//! Finding the tool and its arguments. What two readers could take differently is refused.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::Hook;
use crate::json::{Value, is_same_but_for_case};

/// Keys that may stand beside the name of a call that has no arguments.
const HARMLESS_KEYS: [&str; 8] = [
    "name",
    "arguments",
    "id",
    "type",
    "task",
    "_meta",
    "requestState",
    "inputResponses",
];

type Named<'a> = (Cow<'a, str>, Option<Value<'a>>);

/// Why `text`, which starts on `line`, is not strict JSON. Lone surrogates pass, as they do in
/// clients.
pub(super) fn syntax_error(text: &str, line: Option<u64>) -> Option<String> {
    let error = serde_json::from_str::<IgnoredAny>(text).err()?;
    if error.is_eof() {
        return Some("is cut short".to_owned());
    }
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let place =
        line.map(|line| format!(" on line {}", line + error.line().saturating_sub(1) as u64));
    Some(format!(
        "is not valid JSON ({cause}{})",
        place.unwrap_or_default()
    ))
}

/// The id as it is written in `text`, if it is whole. Even a refused call is answered by its id.
pub(super) fn id(root: Value<'_>, text: &str) -> Option<String> {
    let id = only(root, "id").ok()??;
    let json = if id.is_string() {
        format!("\"{}\"", id.raw())
    } else {
        id.as_f64().map(|_| id.raw())?.into()
    };
    let is_whole = id.offset() + id.raw().len() < text.len();
    (is_whole && syntax_error(&json, None).is_none()).then_some(json)
}

/// The tool's name, and its arguments or, after the call, its result.
pub(super) fn call(root: Value<'_>) -> Result<Named<'_>, String> {
    only(root, "id")?;
    match (
        only(root, "hook_event_name")?,
        only(root, "method")?,
        only(root, "name")?,
    ) {
        (Some(event), None, None) => hook(root, event),
        (None, Some(method), None) => request(root, method),
        (None, None, _) => plain(root),
        _ => Err(
            "is ambiguous: it has more than one of `name`, `method` and `hook_event_name`".into(),
        ),
    }
}

fn hook<'a>(root: Value<'a>, event: Value<'a>) -> Result<Named<'a>, String> {
    let hook = event.as_str().and_then(|name| name.parse::<Hook>().ok());
    if let Some(key) = hook
        .ok_or("is from a hook other than `PreToolUse` and `PostToolUse`")?
        .result_key()
    {
        let result = only(root, key)?.ok_or_else(|| format!("has no `{key}`"))?;
        return Ok((root.label(&["tool_name"]).unwrap_or_default(), Some(result)));
    }
    let call = named(root, "tool_name", "tool_input")?;
    if call.1.is_none() {
        Err("has no `tool_input`".into())
    } else {
        Ok(call)
    }
}

pub(super) fn request<'a>(root: Value<'a>, method: Value<'a>) -> Result<Named<'a>, String> {
    if method.as_str().as_deref() != Some("tools/call") {
        return Err("has a `method` other than `tools/call`".into());
    }
    plain(only(root, "params")?.ok_or("has no `params`")?)
}

fn plain(object: Value<'_>) -> Result<Named<'_>, String> {
    let call = named(object, "name", "arguments")?;
    // Arguments under another key, such as `input`, would pass with nothing checked.
    if call.1.is_none()
        && object
            .members()
            .any(|(key, _)| !HARMLESS_KEYS.contains(&&*key))
    {
        return Err("has no `arguments`, but another key that may hold them".into());
    }
    Ok(call)
}

fn named<'a>(object: Value<'a>, name_key: &str, arguments_key: &str) -> Result<Named<'a>, String> {
    let name = only(object, name_key)?
        .and_then(Value::as_str)
        .filter(|name| !name.is_empty());
    let name = name.ok_or_else(|| format!("has no tool's name in `{name_key}`"))?;
    match only(object, arguments_key)?.filter(|arguments| !arguments.is_null()) {
        Some(other) if !other.is_object() => Err(format!("has no object in `{arguments_key}`")),
        arguments => Ok((name, arguments)),
    }
}

/// The one value of `key`. Some servers match keys in any case, so `Name` counts against `name`.
pub(super) fn only<'a>(object: Value<'a>, key: &str) -> Result<Option<Value<'a>>, String> {
    let mut alike = object
        .members()
        .filter(|(other, _)| is_same_but_for_case(other, key));
    match (alike.next(), alike.next()) {
        (None, _) => Ok(None),
        (Some((written, value)), None) if written == key => Ok(Some(value)),
        (_, None) => Err(format!("is ambiguous: `{key}` is not in lower case")),
        _ => Err(format!("is ambiguous: `{key}` is repeated")),
    }
}
