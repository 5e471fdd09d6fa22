//! What the key of an attribute, or of a message in one, says of its text.

use atrx_engine::EventKind::{self, LlmInput, LlmOutput};

/// The keys under which a message of a chat has what was said or thought.
pub(super) const TEXTS: [&str; 8] = [
    "content",
    "text",
    "system",
    "system_instruction",
    "instructions",
    "thinking",
    "reasoning",
    "refusal",
];

/// Whose words a text in a chat is.
#[derive(Clone, Copy)]
pub(super) enum Speaker {
    /// The user's or the model's, which make events of this kind.
    Chat(EventKind),
    Tool,
}

impl Speaker {
    pub(super) const USER: Self = Self::Chat(LlmInput);
    pub(super) const MODEL: Self = Self::Chat(LlmOutput);

    pub(super) fn of(role: &str) -> Self {
        match role {
            "tool" | "function" => Self::Tool,
            "assistant" | "model" | "choice" => Self::MODEL,
            _ => Self::USER,
        }
    }
}

/// Who speaks unless a role is given, if `key` is one field of one message of a chat.
pub(super) fn flat_history_speaker(key: &str) -> Option<Speaker> {
    if key.starts_with("gen_ai.completion.") || key.starts_with("llm.output_messages.") {
        Some(Speaker::MODEL)
    } else if key.starts_with("gen_ai.prompt.") || key.starts_with("llm.input_messages.") {
        Some(Speaker::USER)
    } else {
        None
    }
}

/// Who speaks unless a role is given, if the attribute `key` of `event` holds whole messages of a
/// chat.
pub(super) fn history_speaker(event: &str, key: &str) -> Option<Speaker> {
    match key {
        "gen_ai.input.messages"
        | "gen_ai.system_instructions"
        | "gen_ai.prompt"
        | "ai.prompt.messages"
        | "gcp.vertex.agent.llm_request"
        | "input.value"
        | "gen_ai.memory.query.text"
        | "gen_ai.retrieval.query.text"
        | "system_prompt_preview"
        | "user_system_prompt"
        | "system_reminders"
        | "user_prompt"
        | "prompt_text"
        | "prompt" => Some(Speaker::USER),
        "gen_ai.output.messages"
        | "gen_ai.completion"
        | "gcp.vertex.agent.llm_response"
        | "ai.response.text"
        | "ai.response.toolCalls"
        | "response.model_output"
        | "output.value" => Some(Speaker::MODEL),
        "response" if event.ends_with("assistant_response") => Some(Speaker::MODEL),
        "body" | "content" | "message" | "gen_ai.event.content" => {
            let name = event.strip_prefix("gen_ai.")?;
            Some(Speaker::of(name.trim_end_matches(".message")))
        }
        _ => None,
    }
}

pub(super) fn is_definition(stem: &str) -> bool {
    matches!(
        stem,
        "gen_ai.tool" | "tool" | "mcp.tool" | "gen_ai.skill" | "gen_ai.agent"
    ) || stem.starts_with("llm.request.functions.")
}

/// Whether a part of a chat with this `type` is what a tool returned.
pub(super) fn is_result(kind: &str) -> bool {
    [
        "tool_call_response",
        "tool_result",
        "tool-result",
        "_call_output",
    ]
    .iter()
    .any(|ending| kind.ends_with(ending))
}

/// Whether an attribute tells of the program that made the span, which no model reads.
pub(super) fn is_about_the_program(key: &str) -> bool {
    [
        "exception.",
        "code.",
        "process.",
        "user_agent.",
        "http.user_agent",
    ]
    .iter()
    .any(|start| key.starts_with(start))
}
