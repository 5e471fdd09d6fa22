//! What a field that no source claims is taken for, by its key and by the object that holds it.

use atrx_engine::EventKind::{self, LlmInput, LlmOutput};

use crate::json::{PathStep, Value};

/// A shorter string is a label.
pub(super) const MIN_TEXT_BYTES: usize = 12;

/// A shorter word is an id, a hash or a path. A longer one may encode a text.
const MIN_WORD_BYTES: usize = 128;

/// No model reads these.
#[rustfmt::skip]
const UNREAD: &[&str] = &[
    // Where and when the agent ran, and how it was set up
    "cwd", "transcript_path", "timestamp", "time", "headers", "replay_config",
    // Copies of a call, for the user or for metrics
    "display", "intentionSummary", "permissionRequest", "promptRequest", "toolTelemetry",
];

/// One word under a key with one of these in it is a signature, sealed reasoning or encoded media.
const OPAQUE: &[&str] = &["signature", "encrypted", "opaque", "base64"];

/// The user's words, and the client's own prompts.
#[rustfmt::skip]
const SAID_TO_MODEL: &[&str] = &[
    "prompt", "initialPrompt", "lastPrompt", "user_input", "displayContent", "objective",
    "customTitle", "title",
    "system", "systemPrompt", "system_prompt", "systemInstruction", "system_instruction",
    "instructions", "base_instructions", "developer_instructions",
];

#[rustfmt::skip]
const SAID_BY_MODEL: &[&str] = &[
    "thinking", "thinking_blocks", "thought", "thoughts", "reasoning", "reasoning_content",
    "reasoning_details", "reasoningContent", "reasoningText", "refusal", "finalText",
    "last_agent_message", "output_text", "aiTitle",
];

/// In an object whose `type` has one of these in it, the model said what is under [`TEXTS`].
#[rustfmt::skip]
const MODEL_TYPES: &[&str] = &[
    "assistant.", "reasoning", "think", "output_text", "summary", "compaction", "text_delta",
    "text-delta", "text_end", "content_block_start", "task_complete",
];
const TEXTS: &[&str] = &[
    "text",
    "think",
    "delta",
    "content",
    "content_block",
    "data",
    "summary",
];

/// A tool may have chosen the keys under these.
const RESULTS: &[&str] = &["result", "results", "output", "observation"];

/// What an object is, as far as that tells who wrote its members.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    /// Langfuse's record of a model, an agent or a whole trace.
    Conversation,
    /// A request to a model.
    Request,
    /// Part of what a model said.
    Answer,
    Other,
}

impl Holder {
    pub(super) fn of(object: Value<'_>) -> Self {
        let kind = object.label(&["type"]).unwrap_or_default();
        // opencode writes each part of a turn by itself.
        let is_part = kind == "text" && object.has(&["messageID"]);
        if matches!(&*kind, "GENERATION" | "AGENT") || object.has(&["observations"]) {
            Self::Conversation
        } else if is_part || MODEL_TYPES.iter().any(|word| kind.contains(word)) {
            Self::Answer
        } else if kind.is_empty() && object.has(&["model"]) {
            Self::Request
        } else {
            Self::Other
        }
    }

    fn speaker(self, key: &str) -> Option<EventKind> {
        match (self, key) {
            (Self::Conversation | Self::Request, "input") => Some(LlmInput),
            (Self::Conversation, "output") => Some(LlmOutput),
            (Self::Answer, _) if TEXTS.contains(&key) => Some(LlmOutput),
            _ if SAID_TO_MODEL.contains(&key) => Some(LlmInput),
            _ if SAID_BY_MODEL.contains(&key) => Some(LlmOutput),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Field {
    Unknown,
    /// All under it is scanned, whatever its keys.
    Result,
    Speech(EventKind),
    Unread,
}

impl Field {
    /// What `child` is, in a `holder` that is a field of this kind.
    pub(super) fn of_child(self, holder: Holder, step: &PathStep<'_>, child: Value<'_>) -> Self {
        let PathStep::Key(key) = step else {
            return self;
        };
        let key = &**key;
        if is_opaque(key, child) {
            return Self::Unread;
        }
        if !matches!(self, Self::Unknown) {
            return self;
        }
        if UNREAD.contains(&key) || (child.is_string() && matches!(key, "type" | "kind")) {
            Self::Unread
        } else if let Some(speaker) = holder.speaker(key) {
            Self::Speech(speaker)
        } else if RESULTS.contains(&key) {
            Self::Result
        } else {
            Self::Unknown
        }
    }
}

fn is_opaque(key: &str, value: Value<'_>) -> bool {
    let word = value.raw();
    if !value.is_string() || word.len() < MIN_WORD_BYTES || word.contains([' ', '\\']) {
        return false;
    }
    let key = key.to_ascii_lowercase();
    key == "data" || word.starts_with("data:image") || OPAQUE.iter().any(|part| key.contains(part))
}

/// Whether a string is more than a label. Some scripts have no spaces between their words.
pub(super) fn is_text(string: &str) -> bool {
    let is_sign_of_words = |c: char| c.is_whitespace() || !c.is_ascii();
    string.len() >= MIN_WORD_BYTES
        || (string.len() >= MIN_TEXT_BYTES && string.contains(is_sign_of_words))
}
