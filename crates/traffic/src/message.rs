//! The message, which is what every source produces, and the payloads that are its parts.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use atrx_engine::{Event, EventKind};
use serde::{Deserialize, Serialize};

use crate::file_name::RESULTS_FOLDER;
use crate::handling::Handled;
use crate::json::{Document, Strings, StringsView, Value, stringify, unescape};
use crate::setting::Setting;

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
    /// The agent's working folder.
    pub folder: Option<Cow<'a, str>>,
    /// Its call failed, by a mark that is not on the way from the message's JSON to its payload.
    pub has_failed: bool,
    /// The kind of record, if it is an agent's own and not traffic on the wire.
    pub record_kind: Option<RecordKind>,
    /// The form of a call or a result that is in telemetry.
    pub span_form: Option<SpanForm>,
    /// It is from a span that has given a message already.
    pub is_later_in_span: bool,
    /// Who speaks, if it is inside a turn of a chat.
    pub speaker: Option<EventKind>,
    /// What atrx did with it, if it is in atrx's own record and was not simply forwarded.
    pub handled: Option<Arc<Handled>>,
}

impl Context<'_> {
    /// Whether it is MCP as it was sent, and not an agent's own record.
    pub fn is_wire(&self) -> bool {
        self.record_kind.is_none() && self.span_form.is_none()
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Context<'static> {
        let own = |label: Option<Cow<'_, str>>| label.map(|label| Cow::Owned(label.into_owned()));
        Context {
            time: own(self.time),
            session: own(self.session),
            server: own(self.server),
            tool: own(self.tool),
            call_id: own(self.call_id),
            user: own(self.user),
            folder: own(self.folder),
            has_failed: self.has_failed,
            record_kind: self.record_kind,
            span_form: self.span_form,
            is_later_in_span: self.is_later_in_span,
            speaker: self.speaker,
            handled: self.handled,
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
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

/// How a call goes on past its first answer. That answer and the later messages have the same one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sequel {
    /// Its result is fetched later, by this task id.
    Task(String),
    /// The server needs more input, and the call is made again with that.
    Input,
    /// The agent saved its result in a file of this name, which has no extension here.
    SavedResult(String),
}

impl Message<'_> {
    /// The name that a server gives itself, in its answer to `initialize` or in a result's `_meta`.
    pub fn introduces(&self) -> Option<Cow<'_, str>> {
        server_name(self.value)
    }

    /// The way in which its call goes on past its first answer, if it does.
    pub fn sequel(&self) -> Option<Sequel> {
        if !self.context.is_wire() {
            let text = self.parts.first().filter(|_| self.is_answer())?.text();
            return saved_result_name(text).map(|name| Sequel::SavedResult(name.into()));
        }
        let body = self.value.pick(&["result", "params"]).last()?;
        if let Some(id) = body.label_at(&["taskId", "task.taskId"]) {
            return Some(Sequel::Task(id.into()));
        }
        let asks = body.label(&["resultType"]).as_deref() == Some("input_required");
        let gives = self.role == Role::Request && body.has(&["inputResponses", "requestState"]);
        (asks || gives).then_some(Sequel::Input)
    }

    /// Whether it answers a request.
    pub fn is_answer(&self) -> bool {
        let is_result = |part: &Part<'_>| {
            matches!(part.body, Body::Event(_)) && part.kind() == EventKind::ToolResponse
        };
        self.role == Role::Response || self.parts.iter().any(is_result)
    }

    /// Whether an answer is marked as a failure, in its payload or in any object around that.
    pub fn has_failed(&self) -> bool {
        let payload = self.parts.first().map_or(self.value, |part| part.at);
        self.context.has_failed || self.value.descent_to(payload).any(marks_failure)
    }

    /// The readings of its call, if it is one.
    pub fn call_readings(&self) -> Vec<CallReading<'_>> {
        // Beside a call, an event is only the text that damage tore from it.
        let has_call = self
            .parts
            .iter()
            .any(|part| matches!(part.body, Body::Call(_)));
        let mut readings = Vec::new();
        for part in &self.parts {
            match &part.body {
                Body::Call(views) => {
                    readings.push(CallReading {
                        at: part.at,
                        tool: &views.name,
                        text: &views.json,
                        value: views.value,
                    });
                }
                Body::Event(event) if !has_call && event.kind() == EventKind::ToolCall => {
                    let tool = self.context.tool.as_deref().unwrap_or_default();
                    readings.push(CallReading {
                        at: part.at,
                        tool,
                        text: arguments_of(event),
                        value: None,
                    });
                }
                _ => {}
            }
        }
        readings
    }
}

pub(crate) fn server_name(answer: Value<'_>) -> Option<Cow<'_, str>> {
    let result = answer.get("result")?;
    let in_meta = || {
        result
            .get("_meta")?
            .get("io.modelcontextprotocol/serverInfo")
    };
    result
        .get("serverInfo")
        .or_else(in_meta)?
        .get("name")?
        .as_str()
}

/// The file that the start of a result names, where Claude Code has saved a long one.
fn saved_result_name(result: &str) -> Option<&str> {
    let start = &result[..result.floor_char_boundary(1024)];
    let (_, path) = start.split_once(RESULTS_FOLDER)?;
    let file = path.strip_prefix(['/', '\\'])?.split_whitespace().next()?;
    let (name, _) = file.trim_end_matches('.').rsplit_once('.')?;
    Some(name)
}

/// Whether one of the members of `object` says that a call failed.
pub(crate) fn marks_failure(object: Value<'_>) -> bool {
    object.members().any(|(key, value)| match &*key {
        "isError" | "is_error" => value.raw() == "true",
        "success" => value.raw() == "false",
        "error" | "Err" => !matches!(value.raw(), "" | "null" | "false" | "{}"),
        "exit_code" | "exitCode" => value.as_f64().is_some_and(|code| code != 0.0),
        "status" | "status_code" | "level" | "resultType" | "type" => is_failed_status(value),
        "hook_event_name" => value.raw().ends_with("Failure"),
        _ => false,
    })
}

fn is_failed_status(status: Value<'_>) -> bool {
    const FAILED: [&str; 6] = [
        "error",
        "failed",
        "failure",
        "error-text",
        "error-json",
        "status_code_error",
    ];
    let word = status
        .label(&["code", "status_code"])
        .or(status.as_label())
        .unwrap_or_default();
    // OpenTelemetry writes a failure as `{"code": 2}`.
    FAILED.iter().any(|known| word.eq_ignore_ascii_case(known))
        || (word == "2" && status.is_object())
}

/// The arguments of a call that a log spells out as an event.
pub(crate) fn arguments_of<'e>(event: &'e Event<'_>) -> &'e str {
    event
        .field("tool_args")
        .or(event.field("tool_input"))
        .unwrap_or(event.content())
}

/// One payload of a message.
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
    /// What it is in a client's settings, if it is no traffic.
    pub(crate) setting: Option<Setting>,
}

impl<'a> Part<'a> {
    /// A call of the tool `name`. `call` is where a finding points if there are no arguments.
    pub(crate) fn call(call: Value<'a>, name: Cow<'a, str>, arguments: Option<Value<'a>>) -> Self {
        let value = arguments.filter(|arguments| !arguments.is_null());
        let mut views = Views {
            name,
            value,
            json: "{}".into(),
            strings: StringsView::default(),
            setting: None,
        };
        if let Some(arguments) = value {
            // Most arguments are written as they were sent, and a huge value is then not held
            // twice.
            views.json = match stringify(arguments, None) {
                json if json == arguments.raw() => arguments.raw().into(),
                json => json.into(),
            };
            views.strings = Strings::of_free_form(arguments);
        }
        Self {
            at: arguments.unwrap_or(call),
            body: Body::Call(views),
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
                setting: None,
            }),
        }
    }

    /// A call whose arguments may be JSON in a string.
    pub(crate) fn encoded_call(
        call: Value<'a>,
        name: Cow<'a, str>,
        arguments: Option<Value<'a>>,
    ) -> Self {
        if let Some(at) = arguments
            && let Some(text) = at.as_str()
            && text.trim_start().starts_with('{')
        {
            let Some(document) = Document::whole(text.trim()) else {
                // Damaged JSON is read whole, as text.
                return Self::decoded_call(
                    at,
                    name,
                    text.to_string(),
                    unescape(&text).into_owned().into(),
                );
            };
            let json = stringify(document.root(), None);
            let strings = Strings::of_free_form(document.root()).into_owned();
            return Self::decoded_call(at, name, json, strings);
        }
        Self::call(call, name, arguments)
    }

    /// JSON that has lost its place in a message, as text in each field that such a message fills.
    pub(crate) fn loose(at: Value<'a>, kind: EventKind, raw: &'a str) -> Self {
        let fields: &[_] = if kind == EventKind::ToolCall {
            &["tool_args", "tool_input"]
        } else {
            &["tool_description"]
        };
        let text = unescape(raw);
        let mut event = Event::new(kind, text.clone());
        for &field in fields {
            event = event.with_field(field, text.clone());
        }
        Self {
            at,
            body: Body::Event(Box::new(event)),
        }
    }

    /// This call, with the `rest` of what was sent with its arguments.
    pub(crate) fn with_rest(mut self, rest: impl Iterator<Item = Value<'a>>) -> Self {
        let mut strings = Strings::default();
        for value in rest {
            strings.set_aside(value);
        }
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
            setting: None,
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

    pub(crate) fn kind(&self) -> EventKind {
        match &self.body {
            Body::Call(_) => EventKind::ToolCall,
            Body::Tool(_) => EventKind::ToolResponse,
            Body::Text(kind, _) => *kind,
            Body::Event(event) => event.kind(),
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
        let Body::Event(_) = self.body else {
            return None;
        };
        let fields = self.at.get("fields").filter(|fields| !fields.is_null())?;
        Some(stringify(fields, None))
    }
}
