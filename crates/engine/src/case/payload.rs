//! How the keys of a case become an event.

use std::collections::BTreeMap;

use atrx_source::words::did_you_mean;

use super::log::LOG_KEYS;
use super::{CaseLog, NOTE_KEYS, TECHNIQUE_KEYS, fault, summary};
use crate::yaml::Node;
use crate::{AgentSource, Detection, Diagnostic, Event, EventKind, Rule, Trace};

const PAYLOAD_KEYS: [&str; 9] = [
    "input",
    "user_input",
    "content",
    "tool_name",
    "tool_args",
    "tool_call",
    "tool_response",
    "tool_description",
    "agent_output",
];

pub(super) fn keys() -> impl Iterator<Item = &'static str> {
    PAYLOAD_KEYS.into_iter().chain(LOG_KEYS)
}

#[derive(Clone)]
pub(super) struct Payload {
    kind: EventKind,
    content: String,
    fields: BTreeMap<String, String>,
    trace: Option<Trace>,
    metrics: Vec<(&'static str, f64)>,
    pub(super) document: Option<String>,
}

impl Payload {
    pub(super) fn read(rule: &Rule, case: &Node) -> Result<Self, Diagnostic> {
        let text_of = |node: &Node| node.to_text().value;
        let first = |paths: &[&str]| first_of(case, paths).map(text_of).unwrap_or_default();
        let name = first(&["tool_name", "tool_call.name", "input.tool_name"]);
        let args = first(&["tool_args", "tool_call.args", "input.tool_args"]);
        let response = first(&["tool_response", "input.response", "input.tool_response"]);
        let (output, description) = (first(&["agent_output"]), first(&["tool_description"]));
        let given = first_of(case, &["input", "user_input"]);
        let mapping = given.and_then(Node::as_map);
        let input = if mapping.is_some() && !(args.is_empty() && response.is_empty()) {
            args.clone()
        } else {
            given.map(text_of).unwrap_or_default()
        };

        let kind = event_kind(&rule.agent_source);
        let preferred = if kind == EventKind::ToolResponse {
            response.as_str()
        } else {
            ""
        };
        let content = or(&[
            preferred,
            &input,
            &description,
            &first(&["content"]),
            &response,
            &output,
        ]);
        if content.is_empty() && args.is_empty() && name.is_empty() {
            return Err(no_payload(rule, case));
        }

        let mut named = vec![
            ("tool_args", or(&[&args, &input])),
            ("user_input", input),
            ("tool_name", name),
            ("tool_response", response),
            ("agent_output", output),
            ("tool_description", description),
            ("agent_message", content.clone()),
        ];
        if matches!(rule.detection, Detection::Signature) {
            let entries = mapping
                .unwrap_or_default()
                .iter()
                .filter(|(_, value)| !value.to_json().is_null());
            named.extend(entries.map(|(key, value)| (key.name.as_str(), text_of(value))));
        }
        let filled = named.into_iter().filter(|(_, text)| !text.is_empty());
        let fields = filled.map(|(key, text)| (key.to_owned(), text)).collect();

        let trace = rule
            .detection
            .is_trace()
            .then(|| read_trace(rule, given.unwrap_or(case)))
            .transpose()?;
        let metrics = read_summary(rule, given.unwrap_or(case))?;
        let document =
            first_of(case, &["input", "tool_response", "agent_output"]).and_then(Node::as_str);
        Ok(Self {
            kind,
            content,
            fields,
            trace,
            metrics,
            document: document.map(str::to_owned),
        })
    }

    /// A stand-in for a case that is traffic: its path, or its messages.
    pub(super) fn naming(log: &CaseLog) -> Self {
        let content = log
            .path
            .clone()
            .unwrap_or_else(|| String::from_utf8_lossy(&log.bytes).into());
        let (fields, metrics) = Default::default();
        Self {
            kind: EventKind::McpExchange,
            content,
            fields,
            trace: None,
            metrics,
            document: None,
        }
    }

    pub(super) fn event(&self) -> Event<'_> {
        let mut event = Event::new(self.kind, self.content.as_str());
        for (name, text) in &self.fields {
            event = event.with_field(name.as_str(), text.as_str());
        }
        for &(name, value) in &self.metrics {
            event = event.with_metric(name, value);
        }
        match &self.trace {
            Some(trace) => event.with_trace(trace.clone()),
            None => event,
        }
    }

    pub(super) fn tool(&self) -> Option<&str> {
        self.fields.get("tool_name").map(String::as_str)
    }

    pub(super) fn text(&self) -> &str {
        match self.fields.get("tool_args") {
            Some(args) if self.content.is_empty() => args,
            _ => &self.content,
        }
    }
}

fn event_kind(source: &AgentSource) -> EventKind {
    match source {
        AgentSource::ToolCall
        | AgentSource::SkillLifecycle
        | AgentSource::SkillPermission
        | AgentSource::SkillChain => EventKind::ToolCall,
        AgentSource::McpExchange => EventKind::ToolResponse,
        AgentSource::MultiAgentComm => EventKind::MultiAgentMessage,
        AgentSource::AgentBehavior => EventKind::AgentBehavior,
        _ => EventKind::LlmInput,
    }
}

/// The first value that is not empty, among dotted `paths` from `case`.
fn first_of<'n>(case: &'n Node, paths: &[&str]) -> Option<&'n Node> {
    paths
        .iter()
        .filter_map(|path| case.at(path))
        .find(|node| node.as_str() != Some(""))
}

fn or(texts: &[&str]) -> String {
    texts
        .iter()
        .copied()
        .find(|text| !text.is_empty())
        .unwrap_or_default()
        .to_owned()
}

fn json_in(input: &Node) -> Result<serde_json::Value, String> {
    match input.as_str() {
        Some(text) => {
            serde_json::from_str(text).map_err(|error| format!("its input is not JSON ({error})"))
        }
        None => Ok(input.to_json()),
    }
}

fn read_summary(rule: &Rule, input: &Node) -> Result<Vec<(&'static str, f64)>, Diagnostic> {
    let Some(window) = rule.window().filter(|_| rule.unevaluable.is_none()) else {
        return Ok(Vec::new());
    };
    json_in(input).and_then(|json| summary::metrics(window, &json)).map_err(|cause| {
        let help =
            r#"give it `messages` with times, or an `input` like {"metric_value": 9, "event_count": 9}"#;
        fault(rule, "case-payload", &input.span, format!("is no summary of a window: {cause}"), help)
    })
}

fn read_trace(rule: &Rule, input: &Node) -> Result<Trace, Diagnostic> {
    json_in(input)
        .and_then(|json| Trace::from_json(&json))
        .map_err(|cause| {
            let help =
                r#"a trace rule's `input` is {"spans": [{"id": …, "kind": …, "attributes": {…}}]}"#;
            fault(
                rule,
                "case-trace",
                &input.span,
                format!("has no trace: {cause}"),
                help,
            )
        })
}

fn no_payload(rule: &Rule, case: &Node) -> Diagnostic {
    let mut given = case.as_map().unwrap_or_default().iter().map(|(key, _)| key);
    let is_payload = |name: &str| keys().any(|key| key == name);
    let describing = [
        &NOTE_KEYS[..],
        &TECHNIQUE_KEYS,
        &["expected", "matched_condition", "detection_field"],
    ]
    .concat();
    let unknown = given
        .clone()
        .find(|key| !is_payload(&key.name) && !describing.contains(&key.name.as_str()));
    let choices = format!(
        "put the text under one of `{}`",
        Vec::from_iter(keys()).join("`, `")
    );
    let (span, cause, help) = if let Some(key) = unknown {
        let help = did_you_mean(&key.name, keys()).unwrap_or(choices);
        (
            &key.span,
            format!("has no payload: `{}` is not a payload key", key.name),
            help,
        )
    } else if let Some(key) = given.find(|key| is_payload(&key.name)) {
        let help = match key.name.as_str() {
            "tool_call" => "give `tool_call` a `name` or `args`",
            _ => {
                "give it some text: an empty field matches no rule, so the case would prove nothing"
            }
        };
        (
            &key.span,
            format!("has no payload: `{}` holds nothing to test", key.name),
            help.to_owned(),
        )
    } else {
        (&case.span, "has no payload".to_owned(), choices)
    };
    fault(rule, "case-payload", span, cause, &help)
}
