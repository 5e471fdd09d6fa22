//! The chat history on a model's span. It may be the only record of a tool's call and result.

use atrx_engine::EventKind::{self, LlmInput, LlmOutput};

use super::Attributes;
use super::payloads::{Reader, decode};
use crate::json::Value;

/// Whose words a text is. `None` is a tool's.
type Speaker = Option<EventKind>;

fn speaker(role: &str) -> Speaker {
    match role {
        "tool" | "function" => None,
        "assistant" | "model" | "choice" => Some(LlmOutput),
        _ => Some(LlmInput),
    }
}

impl<'a> Reader<'a, '_, '_> {
    /// Reads an attribute of the event `event`, if it is part of a chat. Returns whether it was.
    pub(super) fn chat(
        &mut self,
        event: &str,
        key: &str,
        at: Value<'a>,
        attributes: &Attributes<'a>,
    ) -> bool {
        let is_in = |stems: &[&str]| stems.iter().any(|stem| key.starts_with(stem));
        let is_output = is_in(&["gen_ai.completion.", "llm.output_messages."]);
        if is_output || is_in(&["gen_ai.prompt.", "llm.input_messages."]) {
            if let Some(stem) = key.strip_suffix(".arguments") {
                let name = attributes.label(&[&format!("{stem}.name")]);
                decode(at, |arguments| self.call(at, name, arguments));
            } else if let Some((stem, _)) = key
                .split_once(".content")
                .filter(|_| key.ends_with(".content") || key.ends_with(".text"))
            {
                let role = attributes.label(&[&format!("{stem}.role")]);
                let speaker = speaker(role.as_deref().unwrap_or(if is_output {
                    "assistant"
                } else {
                    "user"
                }));
                decode(at, |content| self.history(at, speaker, content));
            }
            return true;
        }
        let speaker = match key {
            "gen_ai.input.messages"
            | "gen_ai.system_instructions"
            | "gen_ai.prompt"
            | "ai.prompt.messages"
            | "gcp.vertex.agent.llm_request"
            | "input.value"
            | "prompt" => Some(LlmInput),
            "gen_ai.output.messages"
            | "gen_ai.completion"
            | "gcp.vertex.agent.llm_response"
            | "ai.response.text"
            | "output.value" => Some(LlmOutput),
            "response" if event.ends_with("assistant_response") => Some(LlmOutput),
            "body" | "content" | "message" | "gen_ai.event.content" => {
                match event.strip_prefix("gen_ai.") {
                    Some(name) => speaker(name.trim_end_matches(".message")),
                    None => return false,
                }
            }
            _ => return false,
        };
        decode(at, |messages| self.history(at, speaker, messages));
        true
    }

    /// Finds the calls, results and texts in messages of any of the model providers' shapes.
    fn history(&mut self, at: Value<'a>, first: Speaker, messages: Value<'_>) {
        let mut pending = vec![(messages, first)];
        while let Some((value, outer)) = pending.pop() {
            let word = |key| value.get(key).and_then(Value::as_label);
            let member = |keys: &[&str]| keys.iter().find_map(|key| value.get(key));
            let first_part = || value.get("parts")?.items().next()?.label(&["id"]);
            let id = || {
                value
                    .label(&["tool_call_id", "tool_use_id", "toolCallId", "id"])
                    .or_else(first_part)
            };
            let Some(kind) = word("role").map_or(outer, |role| speaker(&role)) else {
                decode(
                    member(&["content"])
                        .filter(|_| word("role").is_some())
                        .unwrap_or(value),
                    |result| self.of_call(id(), |reader| reader.result(at, result)),
                );
                continue;
            };
            let name = word("name").or(word("toolName"));
            let is_result = matches!(
                word("type").as_deref(),
                Some(
                    "tool_call_response"
                        | "server_tool_call_response"
                        | "tool_result"
                        | "tool-result"
                )
            ) || (name.is_some() && value.get("response").is_some());
            if value.is_string() {
                self.text(at, kind, value);
            } else if is_result {
                decode(
                    member(&[
                        "response",
                        "server_tool_call_response",
                        "result",
                        "content",
                        "output",
                    ])
                    .unwrap_or(value),
                    |result| self.of_call(id(), |reader| reader.result(at, result)),
                );
            } else if let Some(arguments) =
                member(&["arguments", "args", "input", "server_tool_call"])
                    .filter(|_| name.is_some())
            {
                decode(arguments, |arguments| {
                    self.of_call(id(), |reader| reader.call(at, name, arguments))
                });
            } else if name.is_some() && value.get("description").is_some() {
                self.definition(at, value);
            } else {
                let is_text =
                    |key: &str| matches!(key, "content" | "text" | "system" | "system_instruction");
                let members = value
                    .members()
                    .filter(|(key, inner)| !inner.is_string() || is_text(key));
                let start = pending.len();
                pending.extend(
                    members
                        .map(|(_, inner)| inner)
                        .chain(value.items())
                        .map(|inner| (inner, Some(kind))),
                );
                pending[start..].reverse();
            }
        }
    }
}
