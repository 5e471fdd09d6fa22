//! Claude Code's spans, which hold a call as an attribute for each argument, and put a label such
//! as `[TOOL RESULT: id]` on the first line of a text.

use std::collections::HashSet;

use crate::json::Value;
use crate::otel::attributes::quoted;

const RESULT_LABEL: &str = "[TOOL RESULT";
const SEPARATOR: &str = "\n\n---\n\n";

/// The call and the result that are spread over a span and its `tool.output` event.
#[derive(Default)]
pub(super) struct ToolContent<'a> {
    /// Each has the name that the tool gives it.
    pub(super) arguments: Vec<(&'static str, Value<'a>)>,
    pub(super) outputs: Vec<Value<'a>>,
}

impl<'a> ToolContent<'a> {
    /// Keeps an attribute of a tool's span or of its `event`, and returns whether it is one of
    /// these.
    pub(super) fn take(&mut self, tool: &str, event: &str, key: &str, value: Value<'a>) -> bool {
        if !value.is_string() {
            return false;
        }
        let is_in_output = is_output_event(event);
        let argument = match key {
            "full_command" | "bash_command" => Some("command"),
            "file_path" => Some("file_path"),
            "skill_name" => Some("skill"),
            "subagent_type" => Some("subagent_type"),
            // The event also repeats what the model asked to have written.
            "content" if is_in_output && tool == "Write" => Some("content"),
            "diff" if is_in_output => Some("diff"),
            "content" | "output" if is_in_output => None,
            "new_context" => None,
            _ => return false,
        };
        match argument {
            Some(name) => self.arguments.push((name, value)),
            None => self.outputs.push(value),
        }
        true
    }

    /// Its arguments as a JSON object, less those that the span has already `shown`, and the first
    /// of them.
    pub(super) fn call(&self, mut shown: HashSet<String>) -> Option<(Value<'a>, String)> {
        let mut first = None;
        let mut members = Vec::new();
        for &(name, value) in &self.arguments {
            let text = value.as_str().unwrap_or_default();
            if shown.insert(text.to_string()) {
                first.get_or_insert(value);
                members.push(format!("\"{name}\":{}", quoted(&text)));
            }
        }
        Some((first?, format!("{{{}}}", members.join(","))))
    }
}

pub(super) fn is_output_event(name: &str) -> bool {
    name.trim_start_matches("claude_code.") == "tool.output"
}

/// The JSON in a `tool_input` that has a label.
pub(super) fn labelled_input(text: &str) -> Option<&str> {
    Some(text.strip_prefix("[TOOL INPUT: ")?.split_once("]\n")?.1)
}

/// Divides a request's `new_context` into what the user said, and each result with its call's id.
///
/// A result may hold a label of its own, so nothing after the first is taken for the user's.
pub(super) fn new_context(text: &str) -> (&str, Vec<(Option<&str>, &str)>) {
    let Some((speech, results)) = text.split_once(RESULT_LABEL) else {
        return (text, Vec::new());
    };
    let next_result = [SEPARATOR, RESULT_LABEL].concat();
    let results = results.split(&next_result).map(|section| {
        let labelled = section
            .strip_prefix(": ")
            .and_then(|rest| rest.split_once("]\n"));
        match labelled.filter(|(id, _)| is_id(id)) {
            Some((id, result)) => (Some(id), result),
            None => (None, section),
        }
    });
    (speech, results.collect())
}

fn is_id(text: &str) -> bool {
    text.len() <= 256
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}
