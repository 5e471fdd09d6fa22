//! A line between an MCP client and its server, for a proxy that must know what the other end will
//! make of it.

use std::borrow::Cow;

use super::strict::{self, only};
use crate::json::{Document, Value};
use crate::limits::{Limit, Limits};
use crate::message::{Context, Message, Part, Role, server_name};
use crate::sink::{Locator, MessageSink};
use crate::sources::read_wire_message;

const KEYS: [&str; 6] = ["jsonrpc", "id", "method", "params", "result", "error"];

/// Keys that mark the result of something other than a tool.
const OTHER_RESULTS: &[&str] = &[
    "protocolVersion",
    "supportedVersions",
    "contents",
    "messages",
    "resources",
    "resourceTemplates",
    "prompts",
    "completion",
];

/// How much is kept of a line that is too long.
const HEAD_BYTES: usize = 1 << 20;

/// What a message is, as far as can be told.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WireKind {
    /// A `tools/call` request.
    Call,
    /// Any other method.
    Request,
    /// A result that may be a tool's.
    ToolResult,
    /// A result that lists tools.
    ToolList,
    /// Any other result, or an error.
    Response,
    /// Neither a request nor an answer.
    Unknown,
}

/// One message, or something that stands where one should.
pub struct WireMessage<'a> {
    /// Its text, as it was written.
    pub text: &'a str,
    /// Its `id` as JSON, if that is a string or a number.
    pub id: Option<String>,
    /// What it is.
    pub kind: WireKind,
    /// Its method, if it has that key.
    pub method: Option<String>,
    /// The tool that it calls.
    pub tool: Option<String>,
    /// The tools that it lists, unless it has a fault.
    pub tools: Vec<WireTool<'a>>,
    /// The cursor of the next page, if it is a page of a list.
    pub next_cursor: Option<String>,
    /// The id, as JSON, of the request that it cancels.
    pub cancelled_id: Option<String>,
    /// The name that a server gives itself in it.
    pub server: Option<String>,
    /// Why it has no meaning, or more than one. The cause quotes no input.
    pub fault: Option<String>,
    /// Its JSON, unless it has a fault.
    value: Option<Value<'a>>,
    line: &'a str,
    limits: Limits,
}

impl<'a> WireMessage<'a> {
    /// Gives it to `sink`, as the `number`th message of its session.
    pub fn read(&self, number: u64, context: &Context<'a>, sink: &mut dyn MessageSink) {
        let locator = Locator::new(self.line, number);
        read_wire_message(self.value, self.text, context, locator, self.limits, sink);
    }

    /// Its text with only those of its [`tools`](Self::tools) whose names `keep` accepts. All that
    /// is kept has the bytes that it had.
    pub fn with_tools(&self, keep: impl Fn(&str) -> bool) -> String {
        let Some((message, list)) = self.value.zip(self.value.and_then(tool_list)) else {
            return self.text.into();
        };
        let kept = list
            .items()
            .filter(|item| tool_name(*item).is_none_or(|name| keep(&name)));
        let start = list.offset() - message.offset();
        let (before, after) = (&self.text[..start], &self.text[start + list.raw().len()..]);
        let items = Vec::from_iter(kept.map(json_of));
        format!("{before}[{}]{after}", items.join(","))
    }
}

/// One definition in a list of tools.
pub struct WireTool<'a> {
    /// Its name.
    pub name: String,
    value: Value<'a>,
}

impl<'a> WireTool<'a> {
    /// Its text, as it was written.
    pub fn json(&self) -> &'a str {
        self.value.raw()
    }

    /// Gives it to `sink` alone, as the `number`th message of its session.
    pub fn read(&self, number: u64, context: &Context<'a>, sink: &mut dyn MessageSink) {
        let message = Message {
            value: self.value,
            role: Role::Other,
            context: context.clone(),
            parts: vec![Part::tool(self.value)],
        };
        let mut locator = Locator::new("", number);
        locator.anchor = Some(0);
        sink.message(&message, &mut locator);
    }
}

/// The messages of one line.
pub struct WireLine<'a> {
    /// Whether they are in an array.
    pub is_batch: bool,
    /// The messages, of which a blank line has none.
    pub messages: Vec<WireMessage<'a>>,
}

impl WireLine<'_> {
    /// Reads a line, with its ending, and hands it to `take`. Past the size limit, its start is
    /// enough.
    pub fn read<T>(bytes: &[u8], limits: Limits, take: impl FnOnce(WireLine<'_>) -> T) -> T {
        let is_long = bytes.strip_suffix(b"\n").unwrap_or(bytes).len() > limits.bytes();
        let mut bytes = bytes
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(bytes)
            .trim_ascii();
        if is_long {
            bytes = &bytes[..HEAD_BYTES.min(bytes.len())];
        }
        let line = String::from_utf8_lossy(bytes);
        if line.is_empty() && !is_long {
            return take(WireLine {
                is_batch: false,
                messages: Vec::new(),
            });
        }
        if !line.starts_with(['{', '[']) {
            let message = WireMessage {
                text: &line,
                id: None,
                kind: WireKind::Unknown,
                method: None,
                tool: None,
                tools: Vec::new(),
                next_cursor: None,
                cancelled_id: None,
                server: None,
                fault: Some("is not a JSON object".into()),
                value: None,
                line: &line,
                limits,
            };
            return take(WireLine {
                is_batch: false,
                messages: vec![message],
            });
        }

        let document = Document::parse(&line, 0, limits);
        let root = document.root();
        let line_fault = if is_long {
            Some(Limit::Size(limits.bytes()).to_string())
        } else if matches!(line, Cow::Owned(_)) {
            Some("holds bytes that are not UTF-8".into())
        } else if line.contains('\r') {
            // It is white space to JSON, but the end of a line to Python.
            Some("is ambiguous: it holds a carriage return".into())
        } else if let Some((limit, _)) = document.refused {
            Some(limit.to_string())
        } else {
            strict::syntax_error(&line, None)
        };
        let is_batch = line_fault.is_none()
            && root.items().next().is_some()
            && root.items().all(Value::is_object);
        let message = |value, text| {
            let fault = line_fault.clone().or_else(|| check(value).err());
            let sound = fault.is_none().then_some(value);
            let kind = kind_of(value);
            let method = value.all_cases("method").next();
            let text_at = |path| Some(sound?.at(path)?.as_str()?.into_owned());
            WireMessage {
                text,
                id: strict::written_id(value, &line),
                kind,
                method: method.map(|method| method.as_str().unwrap_or_default().into()),
                tool: text_at("params.name").filter(|_| kind == WireKind::Call),
                tools: sound.map(tools_of).unwrap_or_default(),
                next_cursor: text_at("result.nextCursor"),
                cancelled_id: sound.and_then(cancelled_id),
                server: server_name(value).map(Into::into),
                value: sound,
                fault,
                line: &line,
                limits,
            }
        };
        let messages = if is_batch {
            root.items().map(|item| message(item, item.raw())).collect()
        } else {
            vec![message(root, &line)]
        };
        take(WireLine { is_batch, messages })
    }
}

fn tool_list(message: Value<'_>) -> Option<Value<'_>> {
    message.at("result.tools").filter(|list| list.is_array())
}

fn tool_name(tool: Value<'_>) -> Option<Cow<'_, str>> {
    tool.get("name")?.as_str()
}

fn tools_of(message: Value<'_>) -> Vec<WireTool<'_>> {
    let items = tool_list(message).into_iter().flat_map(Value::items);
    let tool = |value| {
        let name = tool_name(value)?.into();
        Some(WireTool { name, value })
    };
    items.filter_map(tool).collect()
}

fn cancelled_id(message: Value<'_>) -> Option<String> {
    if message.label(&["method"])? != "notifications/cancelled" {
        return None;
    }
    Some(json_of(message.at("params.requestId")?).into())
}

/// The text of a value, with the quotes of a string.
fn json_of(value: Value<'_>) -> Cow<'_, str> {
    if value.is_string() {
        format!("\"{}\"", value.raw()).into()
    } else {
        value.raw().into()
    }
}

/// Checks that every client would find the same tools, under the same names, in a result.
fn check_tools(result: Value<'_>) -> Result<(), String> {
    if !result.all_cases("tools").any(Value::is_array) {
        return Ok(());
    }
    let tools = only(result, "tools")?.into_iter().flat_map(Value::items);
    for (index, tool) in tools.enumerate() {
        if index == Limits::PARTS {
            return Err(Limit::Parts(Limits::PARTS).to_string());
        }
        only(tool, "name")?;
    }
    Ok(())
}

fn kind_of(message: Value<'_>) -> WireKind {
    let is_call = |method: Value<'_>| {
        method
            .as_str()
            .is_some_and(|name| name.trim().eq_ignore_ascii_case("tools/call"))
    };
    match (
        message.all_cases("method").next(),
        message.all_cases("result").next(),
    ) {
        (Some(_), _) if message.all_cases("method").any(is_call) => WireKind::Call,
        (Some(_), _) => WireKind::Request,
        (None, Some(result)) if result.get("tools").is_some() => WireKind::ToolList,
        (None, Some(result)) if !result.has(OTHER_RESULTS) => WireKind::ToolResult,
        _ if message.has(&["result", "error"]) => WireKind::Response,
        _ => WireKind::Unknown,
    }
}

/// Checks that a message is JSON-RPC, and has only one meaning.
fn check(message: Value<'_>) -> Result<(), String> {
    only(message, "id")?;
    only(message, "params")?;
    let result = only(message, "result")?;
    let error = only(message, "error")?;
    let method = only(message, "method")?;
    let version = only(message, "jsonrpc")?;
    if version.is_none() && message.members().any(|(key, _)| !KEYS.contains(&&*key)) {
        return Err("is not a JSON-RPC message".into());
    }
    let is_answer = result.is_some() || error.is_some();
    match method {
        None if is_answer => result.map_or(Ok(()), check_tools),
        None => Err("is not a JSON-RPC message".into()),
        Some(_) if is_answer => Err("is ambiguous: it is both a request and an answer".into()),
        Some(method) if !method.is_string() => Err("has no string in `method`".into()),
        Some(method) if kind_of(message) == WireKind::Call => {
            strict::of_request(message, method).map(drop)
        }
        Some(_) => Ok(()),
    }
}
