//! Finds the JSON in a record, then the messages in the JSON: at any depth, and inside encoded strings.

use atrx_engine::{Event, EventKind};
use memchr::{memchr, memchr2};

use super::otel::Telemetry;
use super::{Locator, SOURCES, Taken, desktop, gateway, har, prose, sse, wrapper};
use crate::Counts;
use crate::json::{Document, Step, Value, unescape};
use crate::limits::{Limit, Limits};
use crate::message::{Body, Context, Message, Part};
use crate::problem::{Cause, Omission};

/// Takes what is found in an input, in order.
pub trait Sink {
    /// A message, with the means to tell where its parts are.
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>);
    /// Something on this line could not be read.
    fn problem(&mut self, line: u64, cause: Cause);
    /// A skill document, with its file's bytes if they are not those of the text.
    fn skill(&mut self, _document: &str, _file: Option<&[u8]>) {}
    /// The structure of an OpenTelemetry export, round the messages that it holds.
    fn telemetry(&mut self, _seen: Telemetry<'_, '_>, _locator: &mut Locator<'_>) {}
    /// A header that names the session of all that follows.
    fn start_session(&mut self, _id: &str) {}
    /// Whether what the user and the model said makes messages too.
    fn wants_conversation(&self) -> bool {
        false
    }
    /// Whether to read no more of a message than the reference engine would be given.
    fn is_compat(&self) -> bool {
        false
    }
}

/// The search of one record.
pub(crate) struct Search<'r> {
    pub(super) limits: Limits,
    pub(super) sink: &'r mut dyn Sink,
    counts: &'r mut Counts,
    pub(super) locator: Locator<'r>,
    /// How many encoded strings the search is inside.
    encodings: usize,
    /// A cut message has taken the rest of the text being searched.
    took_remainder: bool,
    /// The end of a message whose middle was left out, until that message is found.
    second_half: Option<&'r str>,
}

impl<'r> Search<'r> {
    /// Gives the messages in a record's text, which starts on `line`, to `sink`.
    pub(crate) fn record(
        text: &'r str,
        line: u64,
        resumed: &[(usize, usize)],
        limits: Limits,
        counts: &'r mut Counts,
        sink: &'r mut dyn Sink,
    ) {
        let locator = Locator::new(text, line);
        let desktop = desktop::Line::parse(text);
        let second_half = desktop.as_ref().and_then(desktop::Line::second_half);
        let server = desktop.and_then(|line| line.server).map(Into::into);
        let mut search =
            Self { limits, sink, counts, locator, encodings: 0, took_remainder: false, second_half };
        let accounted = |counts: &Counts| counts.recognised + counts.unrecognised + counts.refused;
        let before = accounted(search.counts);
        let context = Context { server, ..wrapper::of_prefix(text) };
        if sse::is_one_line_stream(text) {
            search.locator.anchor = Some(0);
            sse::events(text, |data| search.text(data, &[], &context));
        } else {
            search.text(text, resumed, &context);
        }
        if accounted(search.counts) != before {
            return;
        }
        let omission = prose::omission(text);
        if let Some((client, is_message)) = omission {
            search.omitted(client, u64::from(is_message));
        }
        if !omission.is_some_and(|(_, is_message)| is_message) {
            search.counts.noise_lines += text.lines().filter(|line| !line.trim().is_empty()).count() as u64;
        }
    }

    /// Scans a message that was read from `object`, the one offered to the source, or from inside it.
    pub(crate) fn emit<'a>(&mut self, object: Value<'a>, message: Message<'a>) {
        let mut message: Message<'_> = message;
        self.counts.messages += 1;
        let second_half = self.second_half.take();
        self.locator.is_cut = message.value.is_cut() || second_half.is_some();
        if self.locator.is_cut {
            self.counts.truncated += 1;
            self.took_remainder = true;
            // What follows the damage has lost its structure, but it is still this message's text.
            let remainder = message.value.remainder();
            let remainder = second_half.filter(|half| half.len() >= remainder.len()).unwrap_or(remainder);
            if !remainder.is_empty() {
                message.parts.push(loose_text(&message, remainder));
            }
        }
        self.inside(object, message.value, |search| search.sink.message(&message, &mut search.locator));
    }

    /// Scans a message from an object that no source has taken.
    pub(super) fn emit_part<'a>(&mut self, object: Value<'a>, message: Message<'a>) {
        self.counts.recognised += 1;
        self.emit(object, message);
    }

    /// Notes a kind of log that may leave payloads out, and how many it has left out here.
    pub(super) fn omitted(&mut self, omission: Omission, messages: u64) {
        self.counts.without_payload += messages;
        self.counts.omission.get_or_insert(omission);
    }

    /// Whether the next message is known to have lost its middle.
    pub(super) fn is_halved(&self) -> bool {
        self.second_half.is_some()
    }

    /// Searches `text`, which was decoded from the string `at`: `object` itself, or a value inside it.
    pub(crate) fn decoded(&mut self, object: Value<'_>, at: Value<'_>, text: &str, context: &Context<'_>) {
        if self.encodings == Limits::ENCODINGS {
            return self.refuse(at.offset(), Limit::Encodings(Limits::ENCODINGS));
        }
        let outer = (self.locator.anchor, self.took_remainder);
        self.locator.anchor.get_or_insert(at.offset());
        self.encodings += 1;
        self.inside(object, at, |search| match sse::is_stream(text) {
            true => sse::events(text, |data| search.text(data, &[], context)),
            false => search.text(text, &[], context),
        });
        self.encodings -= 1;
        (self.locator.anchor, self.took_remainder) = outer;
    }

    /// Whether a message has few enough parts to be built, each costing far more than its text.
    /// If not, it is refused.
    pub(crate) fn admits(&mut self, message: Value<'_>, parts: impl FnOnce() -> usize) -> bool {
        let fits = message.raw().len() <= Limits::PARTS || parts() <= Limits::PARTS;
        if !fits {
            self.refuse(message.offset(), Limit::Parts(Limits::PARTS));
        }
        fits
    }

    /// Passes on what trace rules need to know of an export.
    pub(crate) fn telemetry(&mut self, seen: Telemetry<'_, '_>) {
        self.sink.telemetry(seen, &mut self.locator);
    }

    /// Reports that something at `offset` could not be scanned.
    pub(crate) fn problem(&mut self, offset: usize, cause: Cause) {
        self.sink.problem(self.locator.line(offset), cause);
    }

    pub(super) fn refuse(&mut self, offset: usize, limit: Limit) {
        self.counts.refused += 1;
        self.problem(offset, Cause::Refused(limit));
    }

    fn inside(&mut self, outer: Value<'_>, inner: Value<'_>, act: impl FnOnce(&mut Self)) {
        let length = self.locator.path.len();
        if outer.offset() != inner.offset() {
            outer.write_path_to(inner, &mut self.locator.path);
        }
        act(self);
        self.locator.path.truncate(length);
    }

    fn text(&mut self, text: &str, resumed: &[(usize, usize)], context: &Context<'_>) {
        let (mut at, mut is_refused) = (0, false);
        self.took_remainder = false;
        while !self.took_remainder
            && let Some(found) = memchr2(b'{', b'[', &text.as_bytes()[at..])
        {
            let document = Document::parse(text, at + found, self.limits).with_resumed(resumed);
            self.walk(document.root(), context);
            if let Some((limit, offset)) = document.refused.filter(|_| !is_refused) {
                is_refused = true;
                self.refuse(offset, limit);
            }
            at = document.resume;
        }
    }

    /// Offers each object to the sources, outermost first. The stack is explicit, so depth costs no real stack.
    fn walk<'a>(&mut self, root: Value<'a>, context: &Context<'a>) {
        let (length, before) = (self.locator.path.len(), self.counts.recognised);
        let Some((context, taken)) = self.visit(root, context) else { return };
        let mut stack = vec![(root, untaken(root, taken), context, length, before)];
        while let Some((value, children, context, length, before)) = stack.last_mut() {
            self.locator.path.truncate(*length);
            let Some((step, child)) = children.next() else {
                let is_unread = self.counts.recognised == *before && value.members().next().is_some();
                stack.pop();
                // An entry of a log is a top-level object, or an item of a top-level array.
                let is_entry = stack.len() == usize::from(root.is_array()) && self.encodings == 0;
                self.counts.unrecognised += u64::from(is_unread && is_entry);
                continue;
            };
            if child.is_object() || child.is_array() || may_hold_json(child) {
                step.write(&mut self.locator.path);
                let before = self.counts.recognised;
                if let Some((context, taken)) = self.visit(child, context) {
                    stack.push((child, untaken(child, taken), context, self.locator.path.len(), before));
                }
            }
        }
    }

    /// Returns the context for the value's children, if any are still to be searched, and the offsets of those that aren't.
    fn visit<'a>(&mut self, value: Value<'a>, outer: &Context<'a>) -> Option<(Context<'a>, Vec<usize>)> {
        if let Some(text) = value.as_str() {
            self.decoded(value, value, &text, outer);
            return None;
        }
        let mut context = wrapper::of_object(value, outer);
        if value.is_object() && SOURCES.iter().any(|read| read(value, &context, self)) {
            self.counts.recognised += 1;
            return None;
        }
        har::read_entry(value, &mut context, self);
        let taken = match har::read_body(value, &context, self) {
            Taken::Members(none) if none.is_empty() => gateway::read(value, &context, self),
            taken => taken,
        };
        let Taken::Members(taken) = taken else { return None };
        Some((context, taken))
    }
}

fn untaken(value: Value<'_>, taken: Vec<usize>) -> impl Iterator<Item = (Step<'_>, Value<'_>)> {
    value.steps().filter(move |(_, child)| taken.binary_search(&child.offset()).is_err())
}

/// Text that has lost its place in a message, in the fields that the message's first part fills.
fn loose_text<'a>(message: &Message<'a>, raw: &'a str) -> Part<'a> {
    let (kind, fields): (_, &[&'static str]) = match message.parts.first().map(|part| &part.body) {
        Some(Body::Call(_)) => (EventKind::ToolCall, &["tool_args", "tool_input"]),
        Some(Body::Tool(_)) => (EventKind::ToolResponse, &["tool_description"]),
        _ => (EventKind::ToolResponse, &[]),
    };
    let text = unescape(raw);
    let event = fields
        .iter()
        .fold(Event::new(kind, text.clone()), |event, &field| event.with_field(field, text.clone()));
    Part { at: message.value, body: Body::Event(Box::new(event)) }
}

fn may_hold_json(value: Value<'_>) -> bool {
    value.is_string() && (memchr(b'{', value.raw().as_bytes()).is_some() || value.raw().contains("\\u007"))
}
