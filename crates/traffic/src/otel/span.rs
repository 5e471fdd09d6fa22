//! What a span or a log record says of itself, in any producer's words.

use std::borrow::Cow;

use super::attributes::Attributes;
use crate::json::Value;

pub(crate) const TOOL_NAMES: &[&str] = &[
    "gen_ai.tool.name",
    "tool.name",
    "mcp.tool.name",
    "ai.toolCall.name",
    "tool_name",
];
pub(crate) const CALL_IDS: &[&str] = &[
    "gen_ai.tool.call.id",
    "tool_call.id",
    "ai.toolCall.id",
    "tool_use_id",
    "call_id",
    "jsonrpc.request.id",
];
pub(crate) const ARGUMENTS: &[&str] = &[
    "gen_ai.tool.call.arguments",
    "gen_ai.tool.arguments",
    "gen_ai.tool.input",
    "gcp.vertex.agent.tool_call_args",
    "ai.toolCall.args",
    "ai.toolCall.input",
    "mcp.tool.arguments",
    "mcp.tool.input",
    "tool.arguments",
    "tool.args",
    "tool.input",
    "tool_arguments",
    "tool_input",
    "tool_parameters",
];
pub(crate) const RESULTS: &[&str] = &[
    "gen_ai.tool.call.result",
    "gen_ai.retrieval.documents",
    "gen_ai.memory.records",
    "gen_ai.tool.result",
    "gen_ai.tool.output",
    "gcp.vertex.agent.tool_response",
    "ai.toolCall.result",
    "ai.toolCall.output",
    "mcp.tool.result",
    "mcp.tool.output",
    "mcp.response.value",
    "tool.result",
    "tool.output",
    "tool_response",
    "tool_result",
    "tool_output",
];
/// These hold a tool's payload only on a tool's span.
pub(crate) const INPUTS: &[&str] = &[
    "input.value",
    "traceloop.entity.input",
    "langfuse.observation.input",
    "mlflow.spanInputs",
    "arguments",
    "input",
];
pub(crate) const OUTPUTS: &[&str] = &[
    "output.value",
    "traceloop.entity.output",
    "langfuse.observation.output",
    "mlflow.spanOutputs",
    "output",
];

/// A span or a log record.
pub struct Span<'a> {
    /// Its JSON.
    pub value: Value<'a>,
    /// Its own attributes.
    pub attributes: Attributes<'a>,
    /// Its kind in OpenInference's words, which trace rules use. OTLP's own `kind` is about the
    /// network.
    pub kind: Option<String>,
}

impl<'a> Span<'a> {
    pub(crate) fn of(value: Value<'a>) -> Self {
        let attributes = Attributes::of(value);
        Self {
            value,
            kind: kind_of(&attributes),
            attributes,
        }
    }

    /// The id of its trace. A log record may name a trace, but is no span of it.
    pub fn trace_id(&self) -> Option<Cow<'a, str>> {
        if self.value.has(&[
            "body",
            "timeUnixNano",
            "time_unix_nano",
            "observedTimeUnixNano",
        ]) {
            return None;
        }
        self.value
            .label_at(&["traceId", "traceID", "trace_id", "context.trace_id"])
    }

    /// When it started, in nanoseconds since 1970.
    pub fn start(&self) -> Option<u64> {
        let number = |keys: &[&str]| {
            let text = self.value.label(keys)?;
            // An integer comes first, because nanoseconds need more digits than a float has.
            let time = match text.parse::<u64>() {
                Ok(time) => time,
                Err(_) => text.parse::<f64>().ok()? as u64,
            };
            if time > 0 { Some(time) } else { None }
        };
        number(&[
            "startTimeUnixNano",
            "start_time_unix_nano",
            "timeUnixNano",
            "time_unix_nano",
        ])
        .or_else(|| number(&["observedTimeUnixNano"]))
        .or_else(|| number(&["startTime"])?.checked_mul(1000))
    }

    pub(crate) fn is_tool(&self) -> bool {
        self.kind.as_deref() == Some("TOOL")
    }

    /// Whether it is a tool's span, or one of the steps of that, which have only the call's id.
    pub(crate) fn is_part_of_call(&self) -> bool {
        let name = self.value.label(&["name", "operationName"]);
        self.is_tool()
            || self.attributes.get("tool_use_id").is_some()
            || name.is_some_and(|name| name.starts_with("claude_code.tool"))
    }

    /// The name of the tool that it calls.
    pub fn tool(&self) -> Option<Cow<'a, str>> {
        let named = self.attributes.label(TOOL_NAMES);
        if named.is_some() || !self.is_tool() {
            return named;
        }
        let name = self
            .attributes
            .label(&["traceloop.entity.name"])
            .or(self.value.label(&["name", "operationName"]))?;
        let bare = ["execute_tool ", "tools/call "]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix));
        Some(bare.unwrap_or(&name).to_owned().into())
    }

    /// The arguments of its call.
    pub fn arguments(&self) -> Option<Value<'a>> {
        let arguments = self.attributes.first(ARGUMENTS);
        if arguments.is_none() && self.is_tool() {
            self.attributes.first(INPUTS)
        } else {
            arguments
        }
    }

    /// A start time in RFC 3339 form.
    pub fn format_time(nanoseconds: u64) -> String {
        format!(
            "{:.3}",
            jiff::Timestamp::from_nanosecond(nanoseconds.into()).unwrap_or_default()
        )
    }
}

fn kind_of(attributes: &Attributes<'_>) -> Option<String> {
    if let Some(kind) = attributes.label(&["openinference.span.kind"]) {
        return Some(kind.to_uppercase());
    }
    let of_operation = |key| match &*attributes.label(&[key])? {
        "execute_tool" | "tools/call" | "ai.toolCall" => Some("TOOL"),
        "invoke_agent" | "create_agent" => Some("AGENT"),
        "chat" | "text_completion" | "generate_content" => Some("LLM"),
        "embeddings" => Some("EMBEDDING"),
        "retrieval" | "retrieve" => Some("RETRIEVER"),
        "invoke_workflow" => Some("CHAIN"),
        _ => None,
    };
    let operations = ["gen_ai.operation.name", "mcp.method.name", "ai.operationId"];
    if let Some(kind) = operations.into_iter().find_map(of_operation) {
        return Some(kind.to_owned());
    }
    let vendors = [
        "gen_ai.span.kind",
        "traceloop.span.kind",
        "langfuse.observation.type",
        "mlflow.spanType",
    ];
    if let Some(kind) = attributes.label(&vendors) {
        return Some(kind.trim_matches('"').to_uppercase());
    }
    attributes.first(TOOL_NAMES).map(|_| "TOOL".to_owned())
}
