//! Finds the JSON in a record, then the messages in the JSON: at any depth, and inside encoded strings.

use atrx_engine::EventKind;
use memchr::{memchr, memchr_iter, memchr2};

use super::{SOURCES, wrapper};
use crate::json::{Document, Value, unescape};
use crate::limits::{Limit, Limits};
use crate::message::{Body, Context, Message, Part};
use crate::report::{Cause, Counts};

/// Takes what a search finds.
pub(crate) trait Sink {
    fn message(&mut self, message: &Message<'_>, place: &mut Place<'_>);
    fn problem(&mut self, line: u64, cause: Cause);
}

/// Where the search is in a record. Lines and paths are worked out only when they are asked for.
pub(crate) struct Place<'r> {
    text: &'r str,
    /// An offset and its line. Questions come mostly in order, so each starts from the last answer.
    known: (usize, u64),
    /// Inside an encoded string, the offset of that string: all in it is on its line.
    anchor: Option<usize>,
    /// The path to the message in hand.
    path: String,
}

impl Place<'_> {
    /// The line of an offset in the text being searched.
    pub(crate) fn line(&mut self, offset: usize) -> u64 {
        let (offset, (known, line)) = (self.anchor.unwrap_or(offset), self.known);
        let between =
            memchr_iter(b'\n', &self.text.as_bytes()[offset.min(known)..offset.max(known)]).count() as u64;
        self.known = (offset, if offset < known { line - between } else { line + between });
        self.known.1
    }

    /// The JSON path of a value inside the message in hand.
    pub(crate) fn path(&self, message: &Message<'_>, value: Value<'_>) -> String {
        let mut path = format!("${}", self.path);
        message.value.write_path_to(value, &mut path);
        path
    }
}

/// The search of one record.
pub(crate) struct Search<'r> {
    limits: Limits,
    sink: &'r mut dyn Sink,
    counts: &'r mut Counts,
    place: Place<'r>,
    /// How many encoded strings the search is inside.
    encodings: usize,
    /// A cut message has taken the rest of the text being searched.
    took_remainder: bool,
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
        let place = Place { text, known: (0, line), anchor: None, path: String::new() };
        let mut search = Self { limits, sink, counts, place, encodings: 0, took_remainder: false };
        let accounted = |counts: &Counts| counts.recognised + counts.unrecognised + counts.refused;
        let before = accounted(search.counts);
        search.text(text, resumed, &wrapper::of_prefix(text));
        if accounted(search.counts) == before {
            search.counts.noise_lines += text.lines().filter(|line| !line.trim().is_empty()).count() as u64;
        }
    }

    /// Scans a message that was read from `object`, the one offered to the source, or from inside it.
    pub(crate) fn emit<'a>(&mut self, object: Value<'a>, mut message: Message<'a>) {
        self.counts.messages += 1;
        if message.value.is_cut() {
            self.counts.truncated += 1;
            self.took_remainder = true;
            // What follows the damage has lost its structure, but it is still this message's text.
            let remainder = message.value.remainder();
            if !remainder.is_empty() {
                let is_call = matches!(message.parts.first(), Some(Part { body: Body::Call(_), .. }));
                let kind = if is_call { EventKind::ToolCall } else { EventKind::ToolResponse };
                message.parts.push(Part { at: message.value, body: Body::Text(kind, unescape(remainder)) });
            }
        }
        self.inside(object, message.value, |search| search.sink.message(&message, &mut search.place));
    }

    /// Searches `text`, which was decoded from the string `at`: `object` itself, or a value inside it.
    pub(crate) fn decoded(&mut self, object: Value<'_>, at: Value<'_>, text: &str, context: &Context<'_>) {
        if self.encodings == Limits::ENCODINGS {
            return self.refuse(at.offset(), Limit::Encodings(Limits::ENCODINGS));
        }
        let outer = (self.place.anchor, self.took_remainder);
        self.place.anchor.get_or_insert(at.offset());
        self.encodings += 1;
        self.inside(object, at, |search| search.text(text, &[], context));
        self.encodings -= 1;
        (self.place.anchor, self.took_remainder) = outer;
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

    /// Reports that something at `offset` could not be scanned.
    pub(crate) fn problem(&mut self, offset: usize, cause: Cause) {
        self.sink.problem(self.place.line(offset), cause);
    }

    fn refuse(&mut self, offset: usize, limit: Limit) {
        self.counts.refused += 1;
        self.problem(offset, Cause::Refused(limit));
    }

    fn inside(&mut self, outer: Value<'_>, inner: Value<'_>, act: impl FnOnce(&mut Self)) {
        let length = self.place.path.len();
        if outer.offset() != inner.offset() {
            outer.write_path_to(inner, &mut self.place.path);
        }
        act(self);
        self.place.path.truncate(length);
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
        let (length, before) = (self.place.path.len(), self.counts.recognised);
        let Some(context) = self.visit(root, context) else { return };
        let mut stack = vec![(root, root.steps(), context, length, before)];
        while let Some((value, children, context, length, before)) = stack.last_mut() {
            self.place.path.truncate(*length);
            let Some((step, child)) = children.next() else {
                let is_unread = self.counts.recognised == *before && value.members().next().is_some();
                stack.pop();
                // An entry of a log is a top-level object, or an item of a top-level array.
                let is_entry = stack.len() == usize::from(root.is_array()) && self.encodings == 0;
                self.counts.unrecognised += u64::from(is_unread && is_entry);
                continue;
            };
            if child.is_object() || child.is_array() || may_hold_json(child) {
                step.write(&mut self.place.path);
                let before = self.counts.recognised;
                if let Some(context) = self.visit(child, context) {
                    stack.push((child, child.steps(), context, self.place.path.len(), before));
                }
            }
        }
    }

    /// Returns the context for the value's children, if they are still to be searched.
    fn visit<'a>(&mut self, value: Value<'a>, outer: &Context<'a>) -> Option<Context<'a>> {
        if let Some(text) = value.as_str() {
            self.decoded(value, value, &text, outer);
            return None;
        }
        let context = wrapper::of_object(value, outer);
        if value.is_object() && SOURCES.iter().any(|read| read(value, &context, self)) {
            self.counts.recognised += 1;
            return None;
        }
        Some(context)
    }
}

fn may_hold_json(value: Value<'_>) -> bool {
    value.is_string() && (memchr(b'{', value.raw().as_bytes()).is_some() || value.raw().contains("\\u007"))
}
