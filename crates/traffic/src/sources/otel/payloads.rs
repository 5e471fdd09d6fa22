//! The tool calls, results and definitions in a span's attributes and events.

use std::borrow::Cow;

use atrx_engine::EventKind;

use super::attributes::{quoted, unwrap_text};
use super::span::{ARGUMENTS, CALL_IDS, INPUTS, OUTPUTS, RESULTS, TOOL_NAMES};
use super::{Attributes, Span, to_json};
use crate::json::{Document, Strings, Value, unescape};
use crate::limits::Limits;
use crate::message::{Body, Context, Message, Part, Role, SpanForm};
use crate::outcome::marks_failure;
use crate::sources::Search;

/// Scans a span or a log record. Returns how many of its messages were definitions or errors.
pub(super) fn read<'a>(span: &Span<'a>, outer: &Context<'a>, search: &mut Search<'_>) -> u64 {
    let context = Context {
        time: span
            .start()
            .map(|time| Span::format_time(time).into())
            .or(outer.time.clone()),
        session: span.attributes.session().or(outer.session.clone()),
        server: span.attributes.server().or(outer.server.clone()),
        user: span.attributes.user().or(outer.user.clone()),
        tool: span.tool(),
        call_id: span.attributes.label(CALL_IDS),
        ..outer.clone()
    };
    let mut reader = Reader {
        span,
        owner: span.value,
        context: context.clone(),
        search,
        incidental: 0,
    };
    reader.owner(&span.attributes);
    for event in span
        .value
        .all("events")
        .chain(span.value.all("logs"))
        .flat_map(Value::items)
    {
        let attributes = Attributes::of(event);
        reader.owner = event;
        reader.context.tool = attributes.label(TOOL_NAMES).or(context.tool.clone());
        reader.owner(&attributes);
    }
    reader.owner = span.value;
    if let Some(error) = span
        .value
        .get("status")
        .and_then(|status| status.get("message"))
    {
        reader.error(error);
    }
    reader.incidental
}

pub(super) struct Reader<'a, 'b, 'r> {
    span: &'b Span<'a>,
    /// The span, or the event of it, that is being read.
    owner: Value<'a>,
    context: Context<'a>,
    search: &'b mut Search<'r>,
    incidental: u64,
}

impl<'a> Reader<'a, '_, '_> {
    fn owner(&mut self, attributes: &Attributes<'a>) {
        let name = self
            .owner
            .get("eventName")
            .or(self.owner.get("name"))
            .and_then(Value::as_label);
        let event = attributes
            .label(&["event.name", "event"])
            .or(name)
            .unwrap_or_default();
        let is_tool = self.span.is_tool();
        let body = self
            .owner
            .all("body")
            .map(|body| ("body", unwrap_text(body)));
        for (key, at) in attributes.iter().chain(body) {
            if ARGUMENTS.contains(&key) || (is_tool && INPUTS.contains(&key)) {
                decode(at, |arguments| self.call(at, None, arguments));
            } else if RESULTS.contains(&key)
                || (is_tool && OUTPUTS.contains(&key))
                || key.ends_with(".document.content")
            {
                decode(at, |result| self.result(at, result));
            } else if is_tool && key.starts_with("mcp.request.argument.") {
                let name = quoted(&key["mcp.request.argument.".len()..]);
                let arguments = format!("{{{name}:{}}}", to_json(at));
                parse(&arguments, |arguments| {
                    self.call_as(SpanForm::OneArgument, at, None, arguments)
                });
            } else if is_tool && matches!(key, "exception.message" | "error.message" | "error") {
                self.error(at);
            } else if let Some(stem) = key
                .strip_suffix(".description")
                .filter(|stem| is_definition(stem))
            {
                let name = attributes
                    .label(&[&format!("{stem}.name")])
                    .unwrap_or_default();
                let mut tool = format!(
                    r#"{{"name":{},"description":{}"#,
                    quoted(&name),
                    to_json(at)
                );
                if let Some(schema) = attributes.get(&format!("{stem}.parameters")) {
                    decode(schema, |schema| {
                        tool.extend([r#","inputSchema":"#, &to_json(schema)])
                    });
                }
                parse(&(tool + "}"), |tool| self.definition(at, tool));
            } else if matches!(key, "gen_ai.tool.definitions" | "ai.prompt.tools")
                || key.ends_with("tool.json_schema")
            {
                decode(at, |tools| match tools.is_array() {
                    true => tools
                        .items()
                        .for_each(|tool| decode(tool, |tool| self.definition(at, tool))),
                    false => self.definition(at, tools),
                });
            } else if !self.chat(&event, key, at, attributes)
                && (key == "body" || at.raw().contains("jsonrpc"))
            {
                let text = at.as_str().unwrap_or_else(|| to_json(at).into());
                self.search
                    .decoded(self.span.value, at, &text, &self.context);
            }
        }
    }

    pub(super) fn call(&mut self, at: Value<'a>, name: Option<Cow<'_, str>>, arguments: Value<'_>) {
        self.call_as(self.form(), at, name, arguments);
    }

    fn form(&self) -> SpanForm {
        if self.span.is_tool() || self.span.kind.as_deref() == Some("RETRIEVER") {
            SpanForm::Tool
        } else {
            SpanForm::Chat
        }
    }

    /// Reads part of a history that names its own call.
    pub(super) fn of_call(&mut self, id: Option<Cow<'_, str>>, read: impl FnOnce(&mut Self)) {
        let own = id
            .map(|id| id.into_owned().into())
            .or(self.context.call_id.clone());
        let outer = std::mem::replace(&mut self.context.call_id, own);
        read(self);
        self.context.call_id = outer;
    }

    fn call_as(
        &mut self,
        form: SpanForm,
        at: Value<'a>,
        name: Option<Cow<'_, str>>,
        arguments: Value<'_>,
    ) {
        let name = name.or(self.context.tool.clone()).unwrap_or_default();
        self.context.span_form = Some(form);
        self.emit(
            at,
            Role::Request,
            vec![Part::call(arguments, name, Some(arguments))],
        );
        self.context.span_form = None;
    }

    pub(super) fn result(&mut self, at: Value<'a>, result: Value<'_>) {
        let mut parts = vec![Part::response(result, Strings::of(result))];
        // JSON that is not an MCP result is the tool's own text, which the model reads with its
        // keys.
        if !result.is_string() && !result.get("content").is_some_and(Value::is_array) {
            parts.push(Part::response(result, result.raw()));
        }
        let outer = self.context.has_failed;
        (self.context.span_form, self.context.has_failed) =
            (Some(self.form()), outer || marks_failure(result));
        self.emit(at, Role::Response, parts);
        (self.context.span_form, self.context.has_failed) = (None, outer);
    }

    pub(super) fn text(&mut self, at: Value<'a>, kind: EventKind, text: Value<'_>) {
        if self.search.sink.wants_conversation() {
            self.emit(
                at,
                Role::Other,
                vec![Part {
                    at: text,
                    body: Body::Text(kind, Strings::of(text)),
                }],
            );
        }
    }

    pub(super) fn definition(&mut self, at: Value<'a>, tool: Value<'_>) {
        self.incidental += 1;
        self.emit(
            at,
            Role::Other,
            vec![Part::tool(
                tool.get("function")
                    .filter(|inner| inner.is_object())
                    .unwrap_or(tool),
            )],
        );
    }

    fn error(&mut self, at: Value<'a>) {
        if self.span.is_tool() && !at.raw().is_empty() {
            self.incidental += 1;
            self.context.has_failed = true;
            decode(at, |error| self.result(at, error));
        }
    }

    /// The parts were read from decoded text, so their findings point at the attribute that held
    /// it.
    fn emit(&mut self, at: Value<'a>, role: Role, parts: Vec<Part<'_>>) {
        let parts = parts
            .into_iter()
            .map(|part| Part {
                at,
                body: part.body,
            })
            .collect();
        let (value, context) = (self.span.value, self.context.clone());
        self.search.emit(
            value,
            Message {
                value,
                role,
                context,
                parts,
            },
        );
    }
}

fn is_definition(stem: &str) -> bool {
    matches!(stem, "gen_ai.tool" | "tool" | "mcp.tool")
        || stem.starts_with("llm.request.functions.")
}

/// Hands over what a value stands for. Most producers write a structure as JSON in a string.
pub(super) fn decode(value: Value<'_>, read: impl FnOnce(Value<'_>)) {
    match value.as_str() {
        Some(text) if text.trim_start().starts_with(['{', '[']) => parse(text.trim(), read),
        Some(_) => read(value),
        None => match to_json(value) {
            json if json.starts_with(['{', '[']) => parse(&json, read),
            json => scalar(&json, read),
        },
    }
}

/// Text that isn't one whole value, as when an exporter has shortened it, is handed over as a
/// string.
fn parse(json: &str, read: impl FnOnce(Value<'_>)) {
    let Some(document) = Document::whole(json) else {
        let looks_like_json =
            json.starts_with("{\"") || json.starts_with("[{") || json.starts_with("[\"");
        return scalar(
            &quoted(&if looks_like_json {
                unescape(json)
            } else {
                json.into()
            }),
            read,
        );
    };
    read(document.root());
}

fn scalar(json: &str, read: impl FnOnce(Value<'_>)) {
    let list = format!("[{json}]");
    let document = Document::parse(&list, 0, Limits::default());
    read(document.root().items().next().unwrap_or(document.root()));
}
