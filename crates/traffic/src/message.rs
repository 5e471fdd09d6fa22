//! What every source produces.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use atrx_engine::{Event, EventKind};

use crate::json::{Document, Strings, StringsView, Value, stringify, unescape};

/// What is known about a message besides its payload. A wrapper passes its own to what is inside
/// it.
#[derive(Default, Clone)]
pub struct Context<'a> {
    /// The time, as the log writes it.
    pub time: Option<Cow<'a, str>>,
    /// The session's id.
    pub session: Option<Cow<'a, str>>,
    /// The server's name.
    pub server: Option<Cow<'a, str>>,
    /// The tool's own name, without its server's.
    pub tool: Option<Cow<'a, str>>,
    /// The id that pairs a call with its result.
    pub call_id: Option<Cow<'a, str>>,
    /// Who ran the agent.
    pub user: Option<Cow<'a, str>>,
    /// Its call failed, by a mark that is not on the way from the message's JSON to its payload.
    pub has_failed: bool,
    /// For an agent's own record, and not traffic on the wire.
    pub record_kind: Option<RecordKind>,
    /// For a call or a result in telemetry.
    pub span_form: Option<SpanForm>,
    /// Inside a turn of a chat.
    pub speaker: Option<EventKind>,
}

impl Context<'_> {
    /// Whether it is MCP as it was sent, and not an agent's own record.
    pub fn is_wire(&self) -> bool {
        self.record_kind.is_none() && self.span_form.is_none()
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Context<'static> {
        let Self {
            time,
            session,
            server,
            tool,
            call_id,
            user,
            has_failed,
            record_kind,
            span_form,
            speaker,
        } = self;
        let [time, session, server, tool, call_id, user] =
            [time, session, server, tool, call_id, user]
                .map(|label| Some(label?.into_owned().into()));
        Context {
            time,
            session,
            server,
            tool,
            call_id,
            user,
            has_failed,
            record_kind,
            span_form,
            speaker,
        }
    }
}

/// The form in which a span holds a call. One call may be in several.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SpanForm {
    /// The tool's own span.
    Tool,
    /// A model's span, whose history repeats earlier calls.
    Chat,
    /// One of a span's attributes, of which there is one for each argument.
    OneArgument,
}

/// Which of an agent's records a message is from. One call may be in several.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecordKind {
    /// A kind that tells of each call once, by the hash of its name.
    Named(u64),
    /// A kind that repeats even itself, such as a progress report.
    Echo,
    /// A chat's history, which each request repeats, and in which ids may be missing or used again.
    History {
        /// It is the tool's own record, whose id, if it has one, may not be the one that the model
        /// gave.
        has_own_ids: bool,
    },
}

impl RecordKind {
    pub(crate) const HISTORY: Self = Self::History { has_own_ids: false };

    /// The kind of this name.
    pub fn of(name: &str) -> Self {
        Self::Named(BuildHasherDefault::<DefaultHasher>::default().hash_one(name))
    }
}

/// A message's place in a call. A response takes the tool's name from the request with its call id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A call, or any other request.
    Request,
    /// A result or an error.
    Response,
    /// Anything else, such as a definition or what the user said.
    Other,
}

/// One unit of traffic. A rule is reported once for it, however many parts it has.
pub struct Message<'a> {
    /// The JSON that it was read from.
    pub value: Value<'a>,
    /// Its place in a call.
    pub role: Role,
    /// What the log says of it.
    pub context: Context<'a>,
    /// Its payloads.
    pub parts: Vec<Part<'a>>,
}

/// One way to read a call. A repeated key makes several.
pub struct CallReading<'m> {
    /// Where a violation points.
    pub at: Value<'m>,
    /// The tool's own name.
    pub tool: &'m str,
    /// The arguments as JSON, or as the text that an event gives.
    pub text: &'m str,
    /// The arguments, if the log has them as one value.
    pub value: Option<Value<'m>>,
}

impl Message<'_> {
    /// The name that a server gives itself, if this is its answer to `initialize`.
    pub fn introduces(&self) -> Option<Cow<'_, str>> {
        self.value
            .get("result")?
            .get("serverInfo")?
            .get("name")?
            .as_str()
    }

    /// The readings of its call, if it is one.
    pub fn call_readings(&self) -> Vec<CallReading<'_>> {
        // Beside a call, an event is only the text that damage tore from it.
        let has_call = self
            .parts
            .iter()
            .any(|part| matches!(part.body, Body::Call(_)));
        let readings = self
            .parts
            .iter()
            .filter_map(|Part { at, body }| match body {
                Body::Call(views) => Some(CallReading {
                    at: *at,
                    tool: &views.name,
                    text: &views.json,
                    value: views.value,
                }),
                Body::Event(event) if !has_call && event.kind() == EventKind::ToolCall => {
                    Some(CallReading {
                        at: *at,
                        tool: self.context.tool.as_deref().unwrap_or_default(),
                        text: arguments_of(event),
                        value: None,
                    })
                }
                _ => None,
            });
        readings.collect()
    }
}

/// Of a call that a log spells out as an event.
pub(crate) fn arguments_of<'e>(event: &'e Event<'_>) -> &'e str {
    event
        .field("tool_args")
        .or(event.field("tool_input"))
        .unwrap_or(event.content())
}

/// A payload.
pub struct Part<'a> {
    /// The place in the log that a finding in it points to.
    pub at: Value<'a>,
    pub(crate) body: Body<'a>,
}

pub(crate) enum Body<'a> {
    /// A tool call's arguments.
    Call(Views<'a>),
    /// A tool's definition.
    Tool(Views<'a>),
    /// A text that is the content of one event.
    Text(EventKind, StringsView<'a>),
    /// An event that the log spells out.
    Event(Box<Event<'a>>),
}

/// A value both written again as JSON and as its strings, with the name of its tool.
pub(crate) struct Views<'a> {
    pub(crate) name: Cow<'a, str>,
    value: Option<Value<'a>>,
    pub(crate) json: Cow<'a, str>,
    pub(crate) strings: StringsView<'a>,
}

impl<'a> Part<'a> {
    /// A call of the tool `name`. `call` is where a finding points if there are no arguments.
    pub(crate) fn call(call: Value<'a>, name: Cow<'a, str>, arguments: Option<Value<'a>>) -> Self {
        let value = arguments.filter(|arguments| !arguments.is_null());
        let (json, strings) = match value {
            Some(arguments) => {
                // Most are written as they were sent, and a huge one is then not held twice.
                let json = Some(stringify(arguments, None)).filter(|json| json != arguments.raw());
                (
                    json.map_or(arguments.raw().into(), Cow::Owned),
                    Strings::of_free_form(arguments),
                )
            }
            None => ("{}".into(), StringsView::default()),
        };
        Self {
            at: arguments.unwrap_or(call),
            body: Body::Call(Views {
                name,
                value,
                json,
                strings,
            }),
        }
    }

    /// A call whose arguments are not one value in the log, from their two views.
    pub(crate) fn decoded_call(
        at: Value<'a>,
        name: Cow<'a, str>,
        json: String,
        strings: StringsView<'a>,
    ) -> Self {
        Self {
            at,
            body: Body::Call(Views {
                name,
                value: None,
                json: json.into(),
                strings,
            }),
        }
    }

    /// A call whose arguments may be JSON in a string.
    pub(crate) fn encoded_call(
        call: Value<'a>,
        name: Cow<'a, str>,
        arguments: Option<Value<'a>>,
    ) -> Self {
        let encoded = arguments.and_then(|at| Some((at, at.as_str()?)));
        let Some((at, text)) = encoded.filter(|(_, text)| text.trim_start().starts_with('{'))
        else {
            return Self::call(call, name, arguments);
        };
        let views = Document::whole(text.trim()).map(|it| {
            (
                stringify(it.root(), None),
                Strings::of_free_form(it.root()).into_owned(),
            )
        });
        // Damaged JSON is read whole, as text.
        let (json, strings) =
            views.unwrap_or_else(|| (text.to_string(), unescape(&text).into_owned().into()));
        Self::decoded_call(at, name, json, strings)
    }

    /// JSON that has lost its place in a message, as text in each field that such a message fills.
    pub(crate) fn loose(at: Value<'a>, kind: EventKind, raw: &'a str) -> Self {
        let fields: &[_] = if kind == EventKind::ToolCall {
            &["tool_args", "tool_input"]
        } else {
            &["tool_description"]
        };
        let text = unescape(raw);
        let event = fields
            .iter()
            .fold(Event::new(kind, text.clone()), |event, &field| {
                event.with_field(field, text.clone())
            });
        Self {
            at,
            body: Body::Event(Box::new(event)),
        }
    }

    /// This call, with the `rest` of what was sent with its arguments.
    pub(crate) fn with_rest(mut self, rest: impl Iterator<Item = Value<'a>>) -> Self {
        let mut strings = Strings::default();
        rest.for_each(|value| strings.set_aside(value));
        if let Body::Call(views) = &mut self.body {
            views.strings.aside.extend(strings.join().aside);
        }
        self
    }

    /// A tool's definition.
    pub(crate) fn tool(tool: Value<'a>) -> Self {
        let name = tool.get("name").and_then(Value::as_str).unwrap_or_default();
        let views = Views {
            name,
            value: Some(tool),
            json: stringify(tool, Some("icons")).into(),
            strings: Strings::of(tool),
        };
        Self {
            at: tool,
            body: Body::Tool(views),
        }
    }

    /// A tool's result, or any other text that a server or client sent.
    pub(crate) fn response(at: Value<'a>, text: impl Into<StringsView<'a>>) -> Self {
        Self {
            at,
            body: Body::Text(EventKind::ToolResponse, text.into()),
        }
    }

    /// The tool that this part calls or defines.
    pub fn tool_name(&self) -> Option<&str> {
        let (Body::Call(views) | Body::Tool(views)) = &self.body else {
            return None;
        };
        Some(&*views.name).filter(|name| !name.is_empty())
    }

    /// The JSON of the fields that the log spells out, if it does.
    pub fn fields(&self) -> Option<String> {
        let fields = self.at.get("fields").filter(|fields| !fields.is_null())?;
        matches!(self.body, Body::Event(_)).then(|| stringify(fields, None))
    }
}
