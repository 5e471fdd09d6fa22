//! What a span or a log record says of itself, in any producer's words.

use std::borrow::Cow;

use super::Attributes;
use crate::json::Value;

pub(super) const TOOL_NAMES: &[&str] = &[
    "gen_ai.tool.name",
    "tool.name",
    "mcp.tool.name",
    "ai.toolCall.name",
    "tool_name",
];
pub(super) const CALL_IDS: &[&str] = &[
    "gen_ai.tool.call.id",
    "tool_call.id",
    "ai.toolCall.id",
    "tool_use_id",
    "call_id",
    "jsonrpc.request.id",
];
pub(super) const ARGUMENTS: &[&str] = &[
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
pub(super) const RESULTS: &[&str] = &[
    "gen_ai.tool.call.result",
    "gen_ai.retrieval.documents",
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
pub(super) const INPUTS: &[&str] = &[
    "input.value",
    "traceloop.entity.input",
    "langfuse.observation.input",
    "mlflow.spanInputs",
    "arguments",
    "input",
];
pub(super) const OUTPUTS: &[&str] = &[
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
    /// In OpenInference's words, as trace rules have it. OTLP's own `kind` is about the network.
    pub kind: Option<String>,
}

impl<'a> Span<'a> {
    pub(super) fn of(value: Value<'a>) -> Self {
        let attributes = Attributes::of(value);
        Self {
            value,
            kind: kind(&attributes),
            attributes,
        }
    }

    /// The id of its trace. A log record may name a trace, but is no span of it.
    pub fn trace_id(&self) -> Option<Cow<'a, str>> {
        let is_log = self.value.has(&[
            "body",
            "timeUnixNano",
            "time_unix_nano",
            "observedTimeUnixNano",
        ]);
        self.value
            .label_at(&["traceId", "traceID", "trace_id", "context.trace_id"])
            .filter(|_| !is_log)
    }

    /// Nanoseconds since 1970. They need more digits than a float has.
    pub fn start(&self) -> Option<u64> {
        let number = |keys: &[&str]| {
            let text = self.value.label(keys)?;
            text.parse()
                .ok()
                .or_else(|| text.parse::<f64>().ok().map(|number| number as u64))
                .filter(|&time| time > 0)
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

    pub(super) fn is_tool(&self) -> bool {
        self.kind.as_deref() == Some("TOOL")
    }

    /// The name of the tool that it calls.
    pub fn tool(&self) -> Option<Cow<'a, str>> {
        self.attributes.label(TOOL_NAMES).or_else(|| {
            let name = self
                .attributes
                .label(&["traceloop.entity.name"])
                .or(self.value.label(&["name", "operationName"]));
            let name = name.filter(|_| self.is_tool())?;
            let bare = ["execute_tool ", "tools/call "]
                .iter()
                .find_map(|prefix| name.strip_prefix(prefix));
            Some(bare.unwrap_or(&name).to_owned().into())
        })
    }

    /// The arguments of its call.
    pub fn arguments(&self) -> Option<Value<'a>> {
        self.attributes
            .first(ARGUMENTS)
            .or_else(|| self.attributes.first(INPUTS).filter(|_| self.is_tool()))
    }

    /// A start time in RFC 3339 form.
    pub fn format_time(nanoseconds: u64) -> String {
        format!(
            "{:.3}",
            jiff::Timestamp::from_nanosecond(nanoseconds.into()).unwrap_or_default()
        )
    }
}

fn kind(attributes: &Attributes<'_>) -> Option<String> {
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
    let operation = ["gen_ai.operation.name", "mcp.method.name", "ai.operationId"]
        .into_iter()
        .find_map(of_operation);
    let vendors = [
        "gen_ai.span.kind",
        "traceloop.span.kind",
        "langfuse.observation.type",
        "mlflow.spanType",
    ];
    operation
        .map(str::to_owned)
        .or_else(|| Some(attributes.label(&vendors)?.trim_matches('"').to_uppercase()))
        .or_else(|| attributes.first(TOOL_NAMES).map(|_| "TOOL".to_owned()))
}
