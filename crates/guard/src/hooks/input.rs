//! Puts any agent's input into Claude Code's form. That is what is judged and what is recorded, so a
//! scan of the record agrees with the hook.
//!
//! Each cause of a fault ends a sentence about the call, and quotes no input.

use std::borrow::Cow;

use atrx_traffic::StrictObject;
use atrx_traffic::json::Value;
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::agent::{Agent, CallKeys, Event, Stage};

const SESSION_KEYS: [&str; 3] = ["conversation_id", "session_id", "sessionId"];
/// An input with one of these may hold a call.
const CALL_KEYS: [&str; 8] = [
    "tool_name",
    "tool_input",
    "toolName",
    "toolArgs",
    "tool",
    "arguments",
    "params",
    "command",
];
/// Copilot CLI gives its patching tool this text, and no object.
const PATCH_START: &str = "*** Begin Patch";

/// What one event holds. Each message is JSON.
#[derive(Default)]
pub(super) struct Input<'a> {
    pub(super) session: Option<Cow<'a, str>>,
    pub(super) tool: Cow<'a, str>,
    /// The id of its call, which is made of the call itself if the agent gives none.
    pub(super) id: String,
    pub(super) call: Option<String>,
    pub(super) result: Option<String>,
    pub(super) prompt: Option<String>,
    /// The result as the agent sent it.
    pub(super) sent_result: Option<Value<'a>>,
}

#[derive(Serialize)]
struct Message<'a> {
    hook_event_name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cwd: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    tool_use_id: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    tool_name: &'a str,
    #[serde(flatten)]
    payload: Payload,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Payload {
    ToolInput(Box<RawValue>),
    ToolResponse(Box<RawValue>),
    Prompt(Box<RawValue>),
}

impl<'a> Input<'a> {
    /// An `event` that is not served has nothing in it, unless it holds a call, which is a fault.
    pub(super) fn read(
        agent: &Agent,
        event: Option<&Event>,
        object: StrictObject<'a>,
    ) -> Result<Self, String> {
        let mut input = Self::default();
        let Some(event) = event else {
            for key in CALL_KEYS {
                if object.get(key)?.is_some() {
                    return Err("is from an event of a hook that atrx doesn't know".into());
                }
            }
            return Ok(input);
        };
        for key in SESSION_KEYS {
            input.session = input.session.or(text(object, key)?);
        }
        let first_root = object
            .get("workspace_roots")?
            .and_then(|roots| roots.items().next());
        let folder = text(object, "cwd")?.or(first_root.and_then(Value::as_str));
        let folder = folder.as_deref();

        let (keys, result_key) = match event.stage {
            Stage::Prompt => {
                if let Some(prompt) = object.get("prompt")? {
                    let payload = Payload::Prompt(raw(json_of(prompt))?);
                    input.prompt = Some(input.message("UserPromptSubmit", folder, payload));
                }
                return Ok(input);
            }
            Stage::BeforeCall { call, .. } => (call, None),
            Stage::AfterCall { call, result }
            | Stage::AfterFailure {
                call,
                error: result,
            }
            | Stage::BeforeResult { call, result } => (call, Some(result)),
        };
        let (tool, arguments) = match call(object, keys) {
            Ok((tool, arguments)) => (tool, Some(arguments)),
            Err(fault) if event.judges_call() => return Err(fault),
            // The call has run, so only its result is in question.
            Err(_) => (text(object, "tool_name")?.unwrap_or_default(), None),
        };
        input.id = match text(object, "tool_use_id")? {
            Some(id) => id.into(),
            None => {
                let call = json!([tool, arguments]).to_string();
                hex::encode(&Sha256::digest(call)[..8])
            }
        };
        input.tool = tool;
        if let Some(arguments) = arguments {
            let payload = Payload::ToolInput(raw(arguments)?);
            input.call = Some(input.message("PreToolUse", folder, payload));
        }
        if let Some(key) = result_key {
            let result = required(object, key)?;
            let payload = Payload::ToolResponse(raw(without(result, agent.unread))?);
            let name = if event.is_failure() {
                "PostToolUseFailure"
            } else {
                "PostToolUse"
            };
            input.result = Some(input.message(name, folder, payload));
            input.sent_result = Some(result);
        }
        Ok(input)
    }

    fn message(&self, event: &str, folder: Option<&str>, payload: Payload) -> String {
        let message = Message {
            hook_event_name: event,
            cwd: folder,
            tool_use_id: &self.id,
            tool_name: &self.tool,
            payload,
        };
        serde_json::to_string(&message).expect("every key is a string")
    }
}

/// The tool's name, and the JSON of its arguments.
fn call(object: StrictObject<'_>, keys: CallKeys) -> Result<(Cow<'_, str>, String), String> {
    let (tool_key, key) = match keys {
        CallKeys::OfTool { tool, argument } => {
            let value = json_of(required(object, argument)?);
            return Ok((tool.into(), format!("{{\"{argument}\":{value}}}")));
        }
        CallKeys::Named { tool, arguments } => (tool, arguments),
    };
    let tool = text(object, tool_key)?.ok_or(format!("has no tool's name in `{tool_key}`"))?;
    let arguments = required(object, key)?;
    let json = match arguments.as_str() {
        Some(text) if text.trim_start().starts_with('{') => text.into(),
        Some(text) if text.trim_start().starts_with(PATCH_START) => json_of(arguments),
        None if arguments.is_object() => json_of(arguments),
        _ => return Err(format!("has no object in `{key}`")),
    };
    Ok((tool, json))
}

fn required<'a>(object: StrictObject<'a>, key: &str) -> Result<Value<'a>, String> {
    object.get(key)?.ok_or_else(|| format!("has no `{key}`"))
}

fn text<'a>(object: StrictObject<'a>, key: &str) -> Result<Option<Cow<'a, str>>, String> {
    let text = object.get(key)?.and_then(Value::as_str);
    Ok(text.filter(|text| !text.is_empty()))
}

/// A value as it is written, so that repeated keys and lone surrogates stay.
fn json_of(value: Value<'_>) -> String {
    if value.is_string() {
        format!("\"{}\"", value.raw())
    } else {
        value.raw().into()
    }
}

/// The JSON of a value, less its members with these `keys`.
fn without(value: Value<'_>, keys: &[&str]) -> String {
    if !value.is_object() {
        return json_of(value);
    }
    let mut members = Vec::new();
    for (key, member) in value.members() {
        if !keys.contains(&&*key) {
            members.push(format!("{}:{}", json!(key), json_of(member)));
        }
    }
    format!("{{{}}}", members.join(","))
}

fn raw(json: String) -> Result<Box<RawValue>, String> {
    RawValue::from_string(json).map_err(|_| "has a string of JSON that is not valid".into())
}
