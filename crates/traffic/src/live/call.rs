//! Finds the tool and its arguments in a call or in a hook's input. Whatever two readers could take
//! differently is refused.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use strum::{EnumString, IntoStaticStr};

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

/// When a hook runs, and for which client. Its string is the client's `hook_event_name`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
pub enum Hook {
    /// A tool is about to run.
    PreToolUse,
    /// A tool has run.
    PostToolUse,
    /// A tool has failed.
    PostToolUseFailure,
    /// A tool is about to run in Cursor.
    #[strum(serialize = "preToolUse")]
    CursorPreToolUse,
    /// A tool has run in Cursor.
    #[strum(serialize = "postToolUse")]
    CursorPostToolUse,
}

impl Hook {
    /// The key of the tool's result, if the tool has run.
    pub fn result_key(self) -> Option<&'static str> {
        match self {
            Self::PreToolUse | Self::CursorPreToolUse => None,
            Self::PostToolUse => Some("tool_response"),
            Self::PostToolUseFailure => Some("error"),
            Self::CursorPostToolUse => Some("tool_output"),
        }
    }
}

pub(super) struct ToolUse<'a> {
    /// The tool's name, as it is written.
    pub(super) name: Cow<'a, str>,
    /// The arguments or, after the call, the result.
    pub(super) payload: Option<Value<'a>>,
}

/// Why `text`, which starts on `line`, is not strict JSON. Lone surrogates pass, as they do in
/// clients.
pub(super) fn syntax_error(text: &str, line: Option<u64>) -> Option<String> {
    let error = serde_json::from_str::<IgnoredAny>(text).err()?;
    if error.is_eof() {
        return Some("is cut short".to_owned());
    }
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Some(match line {
        Some(first) => format!(
            "is not valid JSON ({cause} on line {})",
            first + error.line().saturating_sub(1) as u64
        ),
        None => format!("is not valid JSON ({cause})"),
    })
}

/// The id as it is written in `text`, if it is whole. Even a refused call is answered by its id.
pub(super) fn written_id(root: Value<'_>, text: &str) -> Option<String> {
    let id = only(root, "id").ok()??;
    let json = if id.is_string() {
        format!("\"{}\"", id.raw())
    } else if id.as_f64().is_some() {
        id.raw().to_owned()
    } else {
        return None;
    };
    let is_whole = id.offset() + id.raw().len() < text.len();
    if is_whole && syntax_error(&json, None).is_none() {
        Some(json)
    } else {
        None
    }
}

pub(super) fn tool_use(root: Value<'_>) -> Result<ToolUse<'_>, String> {
    only(root, "id")?;
    let event = only(root, "hook_event_name")?;
    let method = only(root, "method")?;
    let name = only(root, "name")?;
    match (event, method, name) {
        (Some(event), None, None) => of_hook(root, event),
        (None, Some(method), None) => of_request(root, method),
        (None, None, _) => of_params(root),
        _ => Err(
            "is ambiguous: it has more than one of `name`, `method` and `hook_event_name`".into(),
        ),
    }
}

fn of_hook<'a>(root: Value<'a>, event: Value<'a>) -> Result<ToolUse<'a>, String> {
    let hook = event.as_str().and_then(|name| name.parse::<Hook>().ok());
    let hook = hook.ok_or("is from a hook other than `PreToolUse` and `PostToolUse`")?;
    if let Some(key) = hook.result_key() {
        let result = only(root, key)?.ok_or_else(|| format!("has no `{key}`"))?;
        return Ok(ToolUse {
            name: root.label(&["tool_name"]).unwrap_or_default(),
            payload: Some(result),
        });
    }
    let call = of_keys(root, "tool_name", "tool_input")?;
    if call.payload.is_none() {
        return Err("has no `tool_input`".into());
    }
    Ok(call)
}

pub(super) fn of_request<'a>(root: Value<'a>, method: Value<'a>) -> Result<ToolUse<'a>, String> {
    if method.as_str().as_deref() != Some("tools/call") {
        return Err("has a `method` other than `tools/call`".into());
    }
    of_params(only(root, "params")?.ok_or("has no `params`")?)
}

fn of_params(object: Value<'_>) -> Result<ToolUse<'_>, String> {
    let call = of_keys(object, "name", "arguments")?;
    // Arguments under another key, such as `input`, would pass with nothing checked.
    if call.payload.is_none()
        && object
            .members()
            .any(|(key, _)| !HARMLESS_KEYS.contains(&&*key))
    {
        return Err("has no `arguments`, but another key that may hold them".into());
    }
    Ok(call)
}

fn of_keys<'a>(
    object: Value<'a>,
    name_key: &str,
    arguments_key: &str,
) -> Result<ToolUse<'a>, String> {
    let name = only(object, name_key)?
        .and_then(Value::as_str)
        .filter(|name| !name.is_empty());
    let name = name.ok_or_else(|| format!("has no tool's name in `{name_key}`"))?;
    match only(object, arguments_key)?.filter(|arguments| !arguments.is_null()) {
        Some(other) if !other.is_object() => Err(format!("has no object in `{arguments_key}`")),
        payload => Ok(ToolUse { name, payload }),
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
