//! Reads a call, or a hook's input, that must have one meaning. Whatever two readers could take
//! differently is refused. Each cause ends a sentence about the call, and quotes no input.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::json::{Value, is_same_but_for_case};
use crate::message::{Context, Message, Part, Role};
use crate::sources::rest_of_call;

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

/// Valid JSON that is only one of a call, a request and a hook's input.
#[derive(Clone, Copy)]
pub struct StrictObject<'a>(Value<'a>);

impl<'a> StrictObject<'a> {
    pub(super) fn new(root: Value<'a>) -> Result<Self, String> {
        only(root, "id")?;
        let forms = [
            only(root, "hook_event_name")?,
            only(root, "method")?,
            only(root, "name")?,
        ];
        if forms.iter().flatten().count() > 1 {
            return Err(
                "is ambiguous: it has more than one of `name`, `method` and `hook_event_name`"
                    .into(),
            );
        }
        Ok(Self(root))
    }

    /// Reads it as a `{"name", "arguments"}` object or a `tools/call` request.
    pub fn call(self) -> Result<Message<'a>, String> {
        let Self(root) = self;
        let ToolUse { name, arguments } = match root.get("method") {
            Some(method) => of_request(root, method)?,
            None => of_params(root)?,
        };
        let params = root.get("params").unwrap_or(root);
        Ok(Message {
            value: root,
            role: Role::Request,
            context: Context::default(),
            parts: vec![Part::call(root, name, arguments).with_rest(rest_of_call(params))],
        })
    }

    /// The one value of `key`.
    pub fn get(self, key: &str) -> Result<Option<Value<'a>>, String> {
        only(self.0, key)
    }
}

pub(super) struct ToolUse<'a> {
    name: Cow<'a, str>,
    arguments: Option<Value<'a>>,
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
    if call.arguments.is_none()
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
        arguments => Ok(ToolUse { name, arguments }),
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
