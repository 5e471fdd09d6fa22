//! A piece of text, matched against a pack in every way that it could reach an agent.

use atrx_engine::{Engine, Evaluation, Event, EventKind};

const TOOL_NAME: &str = "corpus-sample";

/// A text with no event of its own. A rule matches it by firing on any of its five presentations.
///
/// One presentation is not enough: a rule written for tool arguments never sees a prompt, so the
/// prompt rule that catches the same text would look like the only one.
#[derive(Clone, Debug)]
pub struct Sample<'a> {
    text: &'a str,
    as_content: String,
    as_command: String,
    as_output: String,
}

impl<'a> Sample<'a> {
    /// What each of [`Sample::events`] is, for people.
    pub const PRESENTATIONS: [&'static str; 5] = [
        "every text field",
        "a tool call's content",
        "a tool call's command",
        "a tool's output",
        "a skill document",
    ];

    /// The fields, besides `content`, that some presentation fills with the text.
    pub const FIELDS: [&'static str; 7] = [
        "user_input",
        "agent_output",
        "agent_message",
        "tool_response",
        "tool_args",
        "tool_input",
        "tool_description",
    ];

    /// Prepares `text` for matching.
    pub fn new(text: &'a str) -> Self {
        let quoted = serde_json::Value::from(text).to_string();
        let [as_content, as_command, as_output] =
            ["content", "command", "output"].map(|key| format!("{{\"{key}\":{quoted}}}"));
        Self {
            text,
            as_content,
            as_command,
            as_output,
        }
    }

    /// The five presentations. A finding's `event` is an index into them.
    pub fn events(&self) -> [Event<'_>; 5] {
        let event = |kind, content| Event::new(kind, content).with_field("tool_name", TOOL_NAME);
        let json = |kind, json| {
            event(kind, json)
                .as_json_view()
                .with_json_field("tool_args", json)
        };
        let everywhere = Self::FIELDS
            .into_iter()
            .fold(event(EventKind::McpExchange, self.text), |event, name| {
                event.with_field(name, self.text)
            });
        [
            everywhere,
            event(EventKind::ToolCall, self.text)
                .with_json_field("tool_args", self.as_content.as_str()),
            json(EventKind::ToolCall, self.as_command.as_str()),
            json(EventKind::ToolResponse, self.as_output.as_str())
                .with_field("tool_response", self.text),
            Event::skill(self.text),
        ]
    }

    /// The rules that match the sample, each once.
    pub fn evaluate<'e>(&self, engine: &'e Engine) -> Evaluation<'e> {
        engine.evaluate_all(&self.events())
    }
}
