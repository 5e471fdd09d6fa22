//! How the keys of a case become an event.

use std::collections::BTreeMap;
use std::ops::Range;

use atrx_source::Diagnostic;
use atrx_source::words::did_you_mean;
use atrx_source::yaml::Node;

use super::log::{CaseLog, LOG_KEYS};
use super::summary;
use crate::event::Event;
use crate::names::EventKind;
use crate::rule::fields::AgentSource;
use crate::rule::{Detection, Rule};
use crate::trace::Trace;

const EVENT_KEYS: [&str; 9] = [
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

pub(super) const NOTE_KEYS: [&str; 3] = ["description", "reason", "notes"];
pub(super) const TECHNIQUE_KEYS: [&str; 2] = ["bypass_technique", "evasion_technique"];
const LABEL_KEYS: [&str; 3] = ["expected", "matched_condition", "detection_field"];

fn payload_keys() -> impl Iterator<Item = &'static str> {
    EVENT_KEYS.into_iter().chain(LOG_KEYS)
}

pub(super) fn is_payload_key(name: &str) -> bool {
    EVENT_KEYS.contains(&name) || LOG_KEYS.contains(&name)
}

fn is_known_key(name: &str) -> bool {
    is_payload_key(name)
        || NOTE_KEYS.contains(&name)
        || TECHNIQUE_KEYS.contains(&name)
        || LABEL_KEYS.contains(&name)
}

/// What a case gives its rule to run on.
#[derive(Clone)]
pub(super) struct Payload {
    kind: EventKind,
    content: String,
    fields: BTreeMap<String, String>,
    trace: Option<Trace>,
    metrics: Vec<(&'static str, f64)>,
    /// The string that is also tried as a skill document.
    pub(super) document: Option<String>,
}

impl Payload {
    /// An error's message follows the case's name in a sentence.
    pub(super) fn read(rule: &Rule, case: &Node) -> Result<Self, Diagnostic> {
        let kind = event_kind(&rule.agent_source);
        let input = first_node(case, &["input", "user_input"]);
        let texts = CaseTexts::read(case, input);
        let content = texts.content(kind).to_owned();
        if content.is_empty() && texts.tool_args.is_empty() && texts.tool_name.is_empty() {
            return Err(no_payload_error(rule, case));
        }

        let mut fields = texts.fields(&content);
        // A signature reads fields of any name, which its cases give as the keys of `input`.
        if matches!(rule.detection, Detection::Signature) {
            for (key, value) in input.and_then(Node::as_map).unwrap_or_default() {
                let text = value.to_text().value;
                if !value.to_json().is_null() && !text.is_empty() {
                    fields.insert(key.name.clone(), text);
                }
            }
        }

        let input = input.unwrap_or(case);
        let trace = if rule.detection.is_trace() {
            Some(read_trace(rule, input)?)
        } else {
            None
        };
        let metrics = read_summary(rule, input)?;
        let document = first_node(case, &["input", "tool_response", "agent_output"]);
        Ok(Self {
            kind,
            content,
            fields,
            trace,
            metrics,
            document: document.and_then(Node::as_str).map(str::to_owned),
        })
    }

    /// A stand-in for a case that is traffic: its path, or its messages.
    pub(super) fn for_log(log: &CaseLog) -> Self {
        let content = match &log.path {
            Some(path) => path.clone(),
            None => String::from_utf8_lossy(&log.bytes).into_owned(),
        };
        Self {
            kind: EventKind::McpExchange,
            content,
            fields: BTreeMap::new(),
            trace: None,
            metrics: Vec::new(),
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

/// The texts of a case, each of which may be written under several keys. One that is missing is
/// empty.
struct CaseTexts {
    input: String,
    content: String,
    tool_name: String,
    tool_args: String,
    tool_response: String,
    tool_description: String,
    agent_output: String,
}

impl CaseTexts {
    fn read(case: &Node, input: Option<&Node>) -> Self {
        let tool_args = first_text(case, &["tool_args", "tool_call.args", "input.tool_args"]);
        let tool_response = first_text(
            case,
            &["tool_response", "input.response", "input.tool_response"],
        );
        let has_call_parts = !tool_args.is_empty() || !tool_response.is_empty();
        let input = match input {
            // An `input` that is a mapping of a call's parts stands for the call's arguments.
            Some(node) if node.as_map().is_some() && has_call_parts => tool_args.clone(),
            Some(node) => node.to_text().value,
            None => String::new(),
        };
        Self {
            input,
            content: first_text(case, &["content"]),
            tool_name: first_text(case, &["tool_name", "tool_call.name", "input.tool_name"]),
            tool_args,
            tool_response,
            tool_description: first_text(case, &["tool_description"]),
            agent_output: first_text(case, &["agent_output"]),
        }
    }

    /// The content of an event of this kind.
    fn content(&self, kind: EventKind) -> &str {
        if kind == EventKind::ToolResponse && !self.tool_response.is_empty() {
            return &self.tool_response;
        }
        first_non_empty(&[
            &self.input,
            &self.tool_description,
            &self.content,
            &self.tool_response,
            &self.agent_output,
        ])
    }

    /// The fields of an event that has this content, without those that are empty.
    fn fields(&self, content: &str) -> BTreeMap<String, String> {
        let all = [
            (
                "tool_args",
                first_non_empty(&[&self.tool_args, &self.input]),
            ),
            ("user_input", &self.input),
            ("tool_name", &self.tool_name),
            ("tool_response", &self.tool_response),
            ("agent_output", &self.agent_output),
            ("tool_description", &self.tool_description),
            ("agent_message", content),
        ];
        let mut fields = BTreeMap::new();
        for (name, text) in all {
            if !text.is_empty() {
                fields.insert(name.to_owned(), text.to_owned());
            }
        }
        fields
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
fn first_node<'n>(case: &'n Node, paths: &[&str]) -> Option<&'n Node> {
    paths
        .iter()
        .filter_map(|path| case.at(path))
        .find(|node| node.as_str() != Some(""))
}

fn first_text(case: &Node, paths: &[&str]) -> String {
    match first_node(case, paths) {
        Some(node) => node.to_text().value,
        None => String::new(),
    }
}

fn first_non_empty<'t>(texts: &[&'t str]) -> &'t str {
    for text in texts {
        if !text.is_empty() {
            return text;
        }
    }
    ""
}

/// An input may be written as YAML, or as JSON in a string.
fn json_in(input: &Node) -> Result<serde_json::Value, String> {
    match input.as_str() {
        Some(text) => {
            serde_json::from_str(text).map_err(|error| format!("its input is not JSON ({error})"))
        }
        None => Ok(input.to_json()),
    }
}

fn read_summary(rule: &Rule, input: &Node) -> Result<Vec<(&'static str, f64)>, Diagnostic> {
    const HELP: &str = concat!(
        "give it `messages` with times, ",
        r#"or an `input` like {"metric_value": 9, "event_count": 9}"#
    );
    let window = match rule.window() {
        Some(window) if rule.unevaluable.is_none() => window,
        _ => return Ok(Vec::new()),
    };
    let metrics = json_in(input).and_then(|json| summary::metrics(window, &json));
    metrics.map_err(|cause| {
        let message = format!("is no summary of a window: {cause}");
        Diagnostic::error("case-payload", &rule.source, input.span.clone(), message).with_help(HELP)
    })
}

fn read_trace(rule: &Rule, input: &Node) -> Result<Trace, Diagnostic> {
    const HELP: &str =
        r#"a trace rule's `input` is {"spans": [{"id": …, "kind": …, "attributes": {…}}]}"#;
    let trace = json_in(input).and_then(|json| Trace::from_json(&json));
    trace.map_err(|cause| {
        let message = format!("has no trace: {cause}");
        Diagnostic::error("case-trace", &rule.source, input.span.clone(), message).with_help(HELP)
    })
}

/// Points at the likeliest cause: a misspelt key, or else a payload key that is empty.
fn no_payload_error(rule: &Rule, case: &Node) -> Diagnostic {
    let error = |span: &Range<usize>, message: String| {
        Diagnostic::error("case-payload", &rule.source, span.clone(), message)
    };
    let entries = case.as_map().unwrap_or_default();
    let keys: Vec<&str> = payload_keys().collect();
    let choices = format!("put the text under one of `{}`", keys.join("`, `"));

    if let Some((key, _)) = entries.iter().find(|(key, _)| !is_known_key(&key.name)) {
        let message = format!("has no payload: `{}` is not a payload key", key.name);
        let help = did_you_mean(&key.name, payload_keys()).unwrap_or(choices);
        return error(&key.span, message).with_help(help);
    }
    if let Some((key, _)) = entries.iter().find(|(key, _)| is_payload_key(&key.name)) {
        let message = format!("has no payload: `{}` holds nothing to test", key.name);
        let help = if key.name == "tool_call" {
            "give `tool_call` a `name` or `args`"
        } else {
            "give it some text: an empty field matches no rule, so the case would prove nothing"
        };
        return error(&key.span, message).with_help(help);
    }
    error(&case.span, "has no payload".into()).with_help(choices)
}
