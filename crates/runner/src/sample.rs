//! A piece of text, matched against a pack in every way that it could reach an agent.

use atrx_engine::{Engine, Evaluation, Event, EventKind};

const DEFAULT_TOOL: &str = "corpus-sample";

/// A text with no event of its own. A rule matches it by firing on any of its five presentations.
///
/// One presentation is not enough: a rule written for tool arguments never sees a prompt, so the
/// prompt rule that catches the same text would look like the only one.
#[derive(Clone, Debug)]
pub struct Sample<'a> {
    text: &'a str,
    tool: &'a str,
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
        let object_with = |key: &str| format!("{{\"{key}\":{quoted}}}");
        Self {
            text,
            tool: DEFAULT_TOOL,
            as_content: object_with("content"),
            as_command: object_with("command"),
            as_output: object_with("output"),
        }
    }

    /// Names the tool of the first four presentations.
    #[must_use]
    pub fn with_tool(mut self, tool: &'a str) -> Self {
        self.tool = tool;
        self
    }

    /// The five presentations. A finding's `event` is an index into them.
    pub fn events(&self) -> [Event<'_>; 5] {
        let mut every_field = self.tool_event(EventKind::McpExchange, self.text);
        for name in Self::FIELDS {
            every_field = every_field.with_field(name, self.text);
        }
        let content = self
            .tool_event(EventKind::ToolCall, self.text)
            .with_json_field("tool_args", self.as_content.as_str());
        let command = self.json_event(EventKind::ToolCall, &self.as_command);
        let output = self
            .json_event(EventKind::ToolResponse, &self.as_output)
            .with_field("tool_response", self.text);
        let skill = Event::skill(self.text);
        [every_field, content, command, output, skill]
    }

    /// The rules that match the sample, each once.
    pub fn evaluate<'e>(&self, engine: &'e Engine) -> Evaluation<'e> {
        engine.evaluate_all(&self.events())
    }

    fn tool_event<'s>(&'s self, kind: EventKind, content: &'s str) -> Event<'s> {
        Event::new(kind, content).with_field("tool_name", self.tool)
    }

    fn json_event<'s>(&'s self, kind: EventKind, json: &'s str) -> Event<'s> {
        self.tool_event(kind, json)
            .with_json_content()
            .with_json_field("tool_args", json)
    }
}
