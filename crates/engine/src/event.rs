//! What rules are evaluated on.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use crate::channel::Channel;
use crate::{Decoded, EventKind, Trace};

#[derive(Clone, Debug)]
struct Field<'a> {
    name: Cow<'a, str>,
    text: Cow<'a, str>,
    is_json: bool,
}

/// One thing that an agent did or saw. Fields that hold equal texts are scanned once.
#[derive(Clone, Debug)]
pub struct Event<'a> {
    pub(crate) channel: Channel,
    content: Cow<'a, str>,
    content_is_json: bool,
    fields: Vec<Field<'a>>,
    metadata: Vec<Field<'a>>,
    metrics: Vec<(Cow<'a, str>, f64)>,
    pub(crate) trace: Option<Trace>,
    pub(crate) is_layer: bool,
    pub(crate) in_code: bool,
    /// A skill document's file, where that is not just its text in UTF-8.
    pub(crate) file: Option<&'a [u8]>,
}

impl<'a> Event<'a> {
    /// An event with no named fields yet.
    pub fn new(kind: EventKind, content: impl Into<Cow<'a, str>>) -> Self {
        Self {
            channel: Channel::Given(kind),
            content: content.into(),
            content_is_json: false,
            fields: Vec::new(),
            metadata: Vec::new(),
            metrics: Vec::new(),
            trace: None,
            is_layer: false,
            in_code: false,
            file: None,
        }
    }

    /// A skill document. Every field reads all of it, and its first runs of base64 are scanned too.
    pub fn skill(document: impl Into<Cow<'a, str>>) -> Self {
        Self {
            channel: Channel::Skill,
            ..Self::new(EventKind::McpExchange, document)
        }
    }

    /// A tool's definition, for the rules on `tool_description` that don't run on a result.
    pub fn definition(name: &'a str, description: &'a str) -> Self {
        let event = Self {
            channel: Channel::Definition,
            ..Self::new(EventKind::ToolResponse, description)
        };
        event
            .with_field("tool_name", name)
            .with_field("tool_description", description)
    }

    /// An event on which the same rules run, with nothing in it but `content`.
    pub fn emptied<'b>(&self, content: &'b str) -> Event<'b> {
        Event {
            channel: self.channel,
            ..Event::new(self.kind(), content)
        }
    }

    /// Says that a real message gave the event.
    #[must_use]
    pub fn in_traffic(self) -> Self {
        let Channel::Given(kind) = self.channel else {
            return self;
        };
        Self {
            channel: Channel::Traffic(kind),
            ..self
        }
    }

    /// Says that it is a real call or definition, which is given the facts of its session.
    #[must_use]
    pub fn in_session(self) -> Self {
        let is_call = self.kind() == EventKind::ToolCall;
        Self {
            channel: if is_call {
                Channel::CallWithFacts
            } else {
                Channel::DefinitionWithFacts
            },
            ..self
        }
    }

    /// Says that its text was decoded from another, and whether from Markdown code there.
    #[must_use]
    pub fn in_layer(self, in_code: bool) -> Self {
        Self {
            is_layer: true,
            in_code,
            ..self
        }
    }

    /// Gives a skill document the bytes of its file, which a signature's hash covers.
    #[must_use]
    pub fn with_file(self, file: Option<&'a [u8]>) -> Self {
        Self { file, ..self }
    }

    pub(crate) fn is_skill(&self) -> bool {
        self.channel == Channel::Skill
    }

    /// Sets a field. One that is not empty wins over the content.
    #[must_use]
    pub fn with_field(
        mut self,
        name: impl Into<Cow<'a, str>>,
        text: impl Into<Cow<'a, str>>,
    ) -> Self {
        self.fields.push(Field {
            name: name.into(),
            text: text.into(),
            is_json: false,
        });
        self
    }

    /// Sets a field that holds JSON, in which Markdown code can't reach from one string into another.
    #[must_use]
    pub fn with_json_field(
        mut self,
        name: impl Into<Cow<'a, str>>,
        text: impl Into<Cow<'a, str>>,
    ) -> Self {
        self.fields.push(Field {
            name: name.into(),
            text: text.into(),
            is_json: true,
        });
        self
    }

    /// Says that the content, and any field equal to it, holds JSON: see [`Self::with_json_field`].
    #[must_use]
    #[allow(clippy::wrong_self_convention)]
    pub fn as_json_view(self) -> Self {
        Self {
            content_is_json: true,
            ..self
        }
    }

    /// Sets a value for a field name that has no meaning of its own.
    #[must_use]
    pub fn with_metadata(
        mut self,
        name: impl Into<Cow<'a, str>>,
        text: impl Into<Cow<'a, str>>,
    ) -> Self {
        self.metadata.push(Field {
            name: name.into(),
            text: text.into(),
            is_json: false,
        });
        self
    }

    /// Sets a number for `metric` conditions.
    #[must_use]
    pub fn with_metric(mut self, name: impl Into<Cow<'a, str>>, value: f64) -> Self {
        self.metrics.push((name.into(), value));
        self
    }

    /// Attaches a trace, on which every trace rule runs.
    #[must_use]
    pub fn with_trace(self, trace: Trace) -> Self {
        Self {
            trace: Some(trace),
            ..self
        }
    }

    /// What the event records.
    pub fn kind(&self) -> EventKind {
        self.channel.kind()
    }

    /// Whether it carries a trace.
    pub fn has_trace(&self) -> bool {
        self.trace.is_some()
    }

    /// The main text.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// The content, and each field and piece of metadata that was given, each after its name.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let given = self
            .fields
            .iter()
            .chain(&self.metadata)
            .map(|field| (&*field.name, &*field.text));
        [("content", self.content())].into_iter().chain(given)
    }

    /// The text that a condition on the field `name` reads, unless that is empty.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.resolve(name).map(|field| field.0)
    }

    /// The text that a match's span points into: what was `decoded`, if anything, or else its `field`.
    pub fn matched_in<'t>(
        &'t self,
        field: Option<&str>,
        decoded: Option<&'t Decoded>,
    ) -> Option<&'t str> {
        decoded.map_or_else(|| self.field(field?), |decoded| Some(&decoded.text))
    }

    /// A field's text, and whether it is JSON.
    pub(crate) fn resolve(&self, name: &str) -> Option<(&str, bool)> {
        use EventKind::{
            AgentBehavior, LlmInput, LlmOutput, MultiAgentMessage, ToolCall, ToolResponse,
        };
        let given = self.fields.iter().rfind(|field| field.name == name);
        let field = match (name, self.kind()) {
            _ if self.is_skill() => None,
            _ if self.channel == Channel::Definition => Some(given?),
            _ if given.is_some_and(|field| !field.text.is_empty()) => given,
            ("content", _)
            | ("user_input", LlmInput)
            | ("agent_output", LlmOutput)
            | ("tool_name", ToolCall)
            | ("tool_response", ToolResponse)
            | ("agent_message", MultiAgentMessage)
            | ("metric", AgentBehavior) => None,
            ("tool_args", ToolCall) | ("user_input" | "agent_output", ToolResponse) => given,
            (
                "user_input" | "agent_output" | "tool_name" | "tool_args" | "tool_response"
                | "agent_message",
                _,
            ) => {
                return None;
            }
            _ => Some(self.metadata.iter().rfind(|field| field.name == name)?),
        };
        let (text, is_json) =
            field.map_or((&self.content, false), |field| (&field.text, field.is_json));
        (!text.is_empty()).then(|| {
            (
                &**text,
                is_json || self.content_is_json && same_text(text, &self.content),
            )
        })
    }

    /// Hashes all that a verdict depends on, if that is only texts, and short enough to be likely to recur.
    pub(crate) fn hash_texts(&self, hasher: &mut impl Hasher) -> Option<()> {
        const LONGEST: usize = 128 << 10;
        let Self {
            channel,
            content,
            content_is_json,
            fields,
            metadata,
            metrics,
            trace,
            is_layer,
            in_code,
            file,
        } = self;
        (metrics.is_empty() && trace.is_none() && file.is_none() && content.len() <= LONGEST)
            .then_some(())?;
        (
            channel.index(),
            content,
            content_is_json,
            is_layer,
            in_code,
            fields.len(),
        )
            .hash(hasher);
        for Field {
            name,
            text,
            is_json,
        } in fields.iter().chain(metadata)
        {
            (
                name,
                is_json,
                Some(text).filter(|text| !same_text(text, content)),
            )
                .hash(hasher);
        }
        Some(())
    }

    pub(crate) fn metric(&self, name: &str) -> Option<f64> {
        self.metrics
            .iter()
            .rfind(|metric| metric.0 == name)
            .map(|metric| metric.1)
    }
}

/// Most equal texts are one borrowed string, which needs no comparing.
pub(crate) fn same_text(a: &str, b: &str) -> bool {
    std::ptr::eq(a, b) || a == b
}
