//! What every source produces, and the events that it becomes.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use atrx_engine::{Event, EventKind};

use crate::json::{Strings, Value, stringify};

/// What is known about a message besides its payload. A wrapper passes its own to what is inside it.
#[derive(Default, Clone)]
pub(crate) struct Context<'a> {
    pub(crate) time: Option<Cow<'a, str>>,
    pub(crate) session: Option<Cow<'a, str>>,
    pub(crate) server: Option<Cow<'a, str>>,
    pub(crate) tool: Option<Cow<'a, str>>,
    pub(crate) call_id: Option<Cow<'a, str>>,
    pub(crate) recording: Option<Recording>,
    pub(crate) telling: Telling,
}

/// How telemetry tells of a call, which it may do more than once.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Telling {
    /// Not telemetry.
    #[default]
    Plain,
    ToolSpan,
    /// A model's span, whose history repeats earlier calls.
    ChatSpan,
    /// A span with an attribute for each argument.
    OneArgument,
}

/// Which of an agent's records a message is from. One call may be in several.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recording {
    Kind(u64),
    /// A kind that repeats even itself, such as a progress report.
    Echo,
}

impl Recording {
    pub(crate) fn of(kind: &str) -> Self {
        Self::Kind(BuildHasherDefault::<DefaultHasher>::default().hash_one(kind))
    }
}

/// A message's place in a call. A response takes the tool's name from the request with its call id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Request,
    Response,
    Other,
}

/// One unit of traffic. A rule is reported once for it, however many parts it has.
pub(crate) struct Message<'a> {
    /// The JSON that it was read from.
    pub(crate) value: Value<'a>,
    pub(crate) role: Role,
    pub(crate) context: Context<'a>,
    pub(crate) parts: Vec<Part<'a>>,
}

/// A payload, and the place in the log that a finding in it points to.
pub(crate) struct Part<'a> {
    pub(crate) at: Value<'a>,
    pub(crate) body: Body<'a>,
}

pub(crate) enum Body<'a> {
    /// A tool call's arguments.
    Call(Views<'a>),
    /// A tool's definition.
    Tool(Views<'a>),
    /// A text that is the content of one event.
    Text(EventKind, Cow<'a, str>),
    /// An event that the log spells out.
    Event(Box<Event<'a>>),
}

/// A value both written again as JSON and as its strings, with the name of its tool.
pub(crate) struct Views<'a> {
    name: Cow<'a, str>,
    json: String,
    strings: Cow<'a, str>,
}

impl<'a> Part<'a> {
    /// A call of the tool `name`. `call` is where a finding points if there are no arguments.
    pub(crate) fn call(call: Value<'a>, name: Cow<'a, str>, arguments: Option<Value<'a>>) -> Self {
        let (json, strings) = match arguments.filter(|arguments| !arguments.is_null()) {
            Some(arguments) => (stringify(arguments, None), Strings::of(arguments)),
            None => ("{}".to_owned(), Cow::Borrowed("")),
        };
        Self { at: arguments.unwrap_or(call), body: Body::Call(Views { name, json, strings }) }
    }

    /// A call whose arguments are not one value in the log, from their two views.
    pub(crate) fn decoded_call(
        at: Value<'a>,
        name: Cow<'a, str>,
        json: String,
        strings: Cow<'a, str>,
    ) -> Self {
        Self { at, body: Body::Call(Views { name, json, strings }) }
    }

    /// A tool's definition.
    pub(crate) fn tool(tool: Value<'a>) -> Self {
        let name = tool.get("name").and_then(Value::as_str).unwrap_or_default();
        let views = Views { name, json: stringify(tool, Some("icons")), strings: Strings::of(tool) };
        Self { at: tool, body: Body::Tool(views) }
    }

    /// A tool's result, or any other text that a server or client sent.
    pub(crate) fn response(at: Value<'a>, text: Cow<'a, str>) -> Self {
        Self { at, body: Body::Text(EventKind::ToolResponse, text) }
    }

    /// The tool that this part calls or defines.
    pub(crate) fn tool_name(&self) -> Option<&str> {
        let (Body::Call(views) | Body::Tool(views)) = &self.body else { return None };
        Some(&*views.name).filter(|name| !name.is_empty())
    }

    /// The tool's name and the JSON view, if this part is a call.
    pub(crate) fn call_views(&self) -> Option<(&str, &str)> {
        let Body::Call(views) = &self.body else { return None };
        Some((&views.name, &views.json))
    }

    /// The JSON of the fields that the log spells out, if it does.
    pub(crate) fn fields(&self) -> Option<String> {
        let fields = self.at.get("fields").filter(|fields| !fields.is_null())?;
        matches!(self.body, Body::Event(_)).then(|| stringify(fields, None))
    }

    /// Hands over the part's events. The strings view is first, since its excerpts are easier to read.
    pub(crate) fn events<'e>(&'e self, mut add: impl FnMut(Event<'e>)) {
        match &self.body {
            Body::Call(views) => views.events(EventKind::ToolCall, add, |event, text| {
                event.with_field("tool_args", text).with_field("tool_input", text)
            }),
            Body::Tool(views) => views.events(EventKind::ToolResponse, add, |event, _| {
                event.with_field("tool_description", &*views.strings)
            }),
            Body::Text(kind, text) => add(Event::new(*kind, &**text)),
            Body::Event(event) => add(Event::clone(event)),
        }
    }
}

impl Views<'_> {
    fn events<'e>(
        &'e self,
        kind: EventKind,
        mut add: impl FnMut(Event<'e>),
        with_fields: impl Fn(Event<'e>, &'e str) -> Event<'e>,
    ) {
        let event = |text| with_fields(Event::new(kind, text).with_field("tool_name", &*self.name), text);
        add(event(&*self.strings));
        add(event(&*self.json).as_json_view());
    }
}
