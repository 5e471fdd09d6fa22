//! A line between an MCP client and its server, for a proxy that must know what the other end will
//! make of it.

use std::borrow::Cow;

use super::shape::{self, only};
use crate::json::{Document, Value};
use crate::{Limit, Limits};

const KEYS: [&str; 6] = ["jsonrpc", "id", "method", "params", "result", "error"];

/// Keys that mark the result of something other than a tool.
const OTHER_RESULTS: &[&str] = &[
    "protocolVersion",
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
    /// As it was written.
    pub text: Cow<'a, str>,
    /// Its `id` as JSON, if that is a string or a number.
    pub id: Option<String>,
    /// What it is.
    pub kind: WireKind,
    /// The name that a server gives itself in it.
    pub server: Option<String>,
    /// Why it has no meaning, or more than one. The cause quotes no input.
    pub fault: Option<String>,
}

/// The messages of one line.
pub struct WireLine<'a> {
    /// Whether they are in an array.
    pub is_batch: bool,
    /// None for a blank line.
    pub messages: Vec<WireMessage<'a>>,
}

impl<'a> WireLine<'a> {
    /// Reads a line, with its ending. Past the size limit, its start is enough.
    pub fn read(bytes: &'a [u8], limits: Limits) -> Self {
        let is_long = bytes.strip_suffix(b"\n").unwrap_or(bytes).len() > limits.bytes();
        let bytes = bytes
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(bytes)
            .trim_ascii();
        let line = String::from_utf8_lossy(if is_long {
            &bytes[..HEAD_BYTES.min(bytes.len())]
        } else {
            bytes
        });
        if line.is_empty() && !is_long {
            return Self {
                is_batch: false,
                messages: Vec::new(),
            };
        }
        let document = line
            .starts_with(['{', '['])
            .then(|| Document::parse(&line, 0, limits));
        let Some(document) = document else {
            let (kind, fault) = (WireKind::Unknown, Some("is not a JSON object".into()));
            let message = WireMessage {
                text: line.clone(),
                id: None,
                kind,
                server: None,
                fault,
            };
            return Self {
                is_batch: false,
                messages: vec![message],
            };
        };
        let root = document.root();
        let fault = if is_long {
            Some(Limit::Size(limits.bytes()).to_string())
        } else if matches!(line, Cow::Owned(_)) {
            Some("holds bytes that are not UTF-8".into())
        } else if line.contains('\r') {
            // White space to JSON, but the end of a line to Python.
            Some("is ambiguous: it holds a carriage return".into())
        } else {
            document
                .refused
                .map(|(limit, _)| limit.to_string())
                .or_else(|| shape::syntax_error(&line, None))
        };
        let is_batch =
            fault.is_none() && root.items().next().is_some() && root.items().all(Value::is_object);
        let message = |value: Value<'_>, text| WireMessage {
            text,
            id: shape::id(value, &line),
            kind: kind(value),
            server: value.label_at(&["result.serverInfo.name"]).map(Into::into),
            fault: fault.clone().or_else(|| check(value).err()),
        };
        let messages = match is_batch {
            true => root
                .items()
                .map(|item| message(item, item.raw().to_owned().into()))
                .collect(),
            false => vec![message(root, line.clone())],
        };
        Self { is_batch, messages }
    }
}

fn kind(message: Value<'_>) -> WireKind {
    let is_call = |method: Value<'_>| {
        method
            .as_str()
            .is_some_and(|it| it.trim().eq_ignore_ascii_case("tools/call"))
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

fn check(message: Value<'_>) -> Result<(), String> {
    let [version, id, method, params, result, error] = KEYS.map(|key| only(message, key));
    id.and(params)?;
    let is_answer = result?.or(error?).is_some();
    match method? {
        _ if version?.is_none() && message.members().any(|(key, _)| !KEYS.contains(&&*key)) => {
            Err("is not a JSON-RPC message".into())
        }
        None if is_answer => Ok(()),
        None => Err("is not a JSON-RPC message".into()),
        Some(_) if is_answer => Err("is ambiguous: it is both a request and an answer".into()),
        Some(method) if !method.is_string() => Err("has no string in `method`".into()),
        Some(method) if kind(message) == WireKind::Call => {
            shape::request(message, method).map(drop)
        }
        Some(_) => Ok(()),
    }
}
