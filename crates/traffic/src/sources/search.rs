//! Finds the JSON in a record, then the messages in the JSON: at any depth, and inside encoded
//! strings.

use atrx_engine::EventKind;
use atrx_source::words::head;
use memchr::memchr2;

use super::glued::Glued;
use super::otel::Telemetry;
use super::{Locator, SOURCES, Sink, Taken, gateway, har, speech, sse, unclaimed, wrapper};
use crate::Counts;
use crate::compressed::ContentEncoding;
use crate::json::{Document, Step, Value, unescape};
use crate::limits::{Limit, Limits};
use crate::message::{Body, Context, Message, Part};
use crate::pieces::{self, Piece};
use crate::problem::{Cause, Omission};

/// The search of one record.
pub(crate) struct Search<'r> {
    pub(super) limits: Limits,
    pub(super) sink: &'r mut dyn Sink,
    pub(super) counts: &'r mut Counts,
    pub(super) locator: Locator<'r>,
    /// How many encoded strings the search is inside.
    encodings: usize,
    /// A cut message has taken the rest of the text being searched.
    took_remainder: bool,
    /// The kind of the last message that was cut.
    pub(super) cut_kind: Option<EventKind>,
    /// The end of a message whose middle was left out, until that message is found.
    pub(super) second_half: Option<&'r str>,
    /// How many of the objects that were recognised are turns of a chat, and so say nothing of the
    /// traffic in them.
    pub(super) turns: u64,
    /// It only finds out whether a value holds a message.
    pub(super) is_trial: bool,
    /// The bodies of the HAR entry in hand that have a `Content-Encoding`, each by its offset.
    pub(super) packed_bodies: Vec<(usize, ContentEncoding)>,
}

/// What the search of a text leaves.
#[derive(Default)]
pub(super) struct Leftover<'t> {
    /// The text round the values that held something known.
    pub(super) texts: Vec<&'t str>,
    /// The last of those, if the text ends with it and not with a whole value.
    pub(super) end: &'t str,
    /// A known value in it is cut.
    pub(super) is_cut: bool,
}

impl<'r> Search<'r> {
    pub(super) fn new(
        locator: Locator<'r>,
        limits: Limits,
        counts: &'r mut Counts,
        sink: &'r mut dyn Sink,
    ) -> Self {
        let (cut_kind, second_half) = (None, None);
        Self {
            limits,
            sink,
            counts,
            locator,
            encodings: 0,
            took_remainder: false,
            cut_kind,
            second_half,
            turns: 0,
            is_trial: false,
            packed_bodies: Vec::new(),
        }
    }

    /// Scans a message that was read from `object`, the one offered to the source, or from inside
    /// it.
    pub(crate) fn emit<'a>(&mut self, object: Value<'a>, message: Message<'a>) {
        let mut message: Message<'_> = message;
        self.counts.messages += 1;
        let second_half = self.second_half.take();
        self.locator.is_cut = message.value.is_cut() || second_half.is_some();
        if self.locator.is_cut && !self.is_trial {
            self.counts.truncated += 1;
            self.took_remainder = true;
            // What follows the damage has lost its structure, but it is still this message's text.
            let remainder = message.value.remainder();
            let remainder = second_half
                .filter(|half| half.len() >= remainder.len())
                .unwrap_or(remainder);
            self.cut_kind = message.parts.first().map(Part::kind);
            if !remainder.is_empty() {
                message.parts.extend(loose_text(&message, remainder));
            }
        }
        self.inside(object, message.value, |search| {
            search.sink.message(&message, &mut search.locator)
        });
    }

    /// Scans a message from an object that no source has taken.
    pub(super) fn emit_part<'a>(&mut self, object: Value<'a>, message: Message<'a>) {
        self.recognise();
        self.emit(object, message);
    }

    pub(super) fn recognise(&mut self) {
        self.counts.recognised += 1;
    }

    /// Hands over part of a text, which is at `offset`.
    pub(super) fn piece(
        &mut self,
        offset: usize,
        (step, kind): (pieces::Step, Option<EventKind>),
        key: String,
        text: String,
        context: Context<'_>,
    ) {
        // A path of any length may be repeated for any number of pieces.
        let (line, path) = (
            self.locator.line(offset),
            head(&self.locator.path, 1000).to_owned(),
        );
        self.sink.piece(Piece {
            step,
            kind,
            key,
            text,
            line,
            path,
            context: context.into_owned(),
        });
    }

    /// Notes that what is at `offset` looks like traffic, and was not read.
    pub(super) fn unclaimed(&mut self, offset: usize) {
        self.counts.unclaimed += 1;
        if self.counts.first_unclaimed.is_none() {
            self.counts.first_unclaimed = Some(self.locator.line(offset));
        }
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

    /// Searches `text`, which was decoded from the string `at`: `object` itself, or a value inside
    /// it.
    pub(crate) fn decoded(
        &mut self,
        object: Value<'_>,
        at: Value<'_>,
        text: &str,
        context: &Context<'_>,
    ) {
        if self.encodings == Limits::ENCODINGS {
            return self.refuse(at.offset(), Limit::Encodings(Limits::ENCODINGS));
        }
        let outer = (self.locator.anchor, self.took_remainder);
        self.locator.anchor.get_or_insert(at.offset());
        let packed_bodies = std::mem::take(&mut self.packed_bodies);
        self.encodings += 1;
        self.inside(object, at, |search| match sse::is_stream(text) {
            true => sse::events(text, |data| _ = search.line(data, &[], context)),
            // A shipper may divide a long line between its own records.
            false => {
                let leftover = search.line(text, &[], context);
                search.torn(leftover, false, context);
            }
        });
        self.encodings -= 1;
        self.packed_bodies = packed_bodies;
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

    pub(super) fn text<'t>(
        &mut self,
        text: &'t str,
        resumed: &[(usize, usize)],
        context: &Context<'_>,
    ) -> Leftover<'t> {
        let (mut leftover, mut glued) = (Leftover::default(), Glued::default());
        let (mut at, mut unread, mut is_refused, mut ends_whole) = (0, 0, false, false);
        while let Some(found) = memchr2(b'{', b'[', &text.as_bytes()[at..]) {
            let (start, before) = (at + found, self.counts.recognised);
            let mut document = Document::parse(text, start, self.limits).with_resumed(resumed);
            let end = glued.start(text, &document, self);
            if let Some(end) = end {
                document = Document::parse(&text[..end], start, self.limits).with_resumed(resumed);
            }
            self.took_remainder = false;
            self.walk(document.root(), context);
            if let Some((limit, offset)) = document.refused.filter(|_| !is_refused) {
                is_refused = true;
                self.refuse(offset, limit);
            }
            at = if self.took_remainder {
                end.unwrap_or(text.len())
            } else {
                document.resume
            };
            ends_whole = !document.root().is_cut() && text[at..].trim_start().is_empty();
            if self.counts.recognised > before {
                leftover
                    .texts
                    .extend(Some(&text[unread..start]).filter(|text| !text.is_empty()));
                (unread, leftover.is_cut) = (at, leftover.is_cut || document.root().is_cut());
            }
        }
        leftover
            .texts
            .extend(Some(&text[unread..]).filter(|text| !text.is_empty()));
        Leftover {
            end: if ends_whole { "" } else { &text[unread..] },
            ..leftover
        }
    }

    /// Offers each object to the sources, outermost first. The stack is explicit, so depth costs no
    /// real stack.
    pub(super) fn walk<'a>(&mut self, root: Value<'a>, context: &Context<'a>) {
        // How many objects have been recognised, and how much traffic has been read or named.
        let noted = |Self { counts, turns, .. }: &Self| {
            (
                counts.recognised,
                counts.recognised + counts.unclaimed + counts.without_payload - turns,
            )
        };
        let (length, before) = (self.locator.path.len(), noted(self));
        let Some((context, taken)) = self.visit(root, context) else {
            return;
        };
        let mut stack = vec![(root, untaken(root, taken), context, length, before)];
        while let Some((value, children, context, length, before)) = stack.last_mut() {
            self.locator.path.truncate(*length);
            let Some((step, child)) = children.next() else {
                let is_unread =
                    self.counts.recognised == before.0 && value.members().next().is_some();
                if noted(self).1 == before.1 && unclaimed::is_like_traffic(*value) {
                    self.unclaimed(value.offset());
                }
                stack.pop();
                // An entry of a log is a top-level object, or an item of a top-level array.
                let is_entry = stack.len() == usize::from(root.is_array()) && self.encodings == 0;
                self.counts.unrecognised += u64::from(is_unread && is_entry);
                continue;
            };
            if child.is_object() || child.is_array() || may_hold_json(child) {
                step.write(&mut self.locator.path);
                let before = noted(self);
                if let Some((context, taken)) = self.visit(child, context) {
                    stack.push((
                        child,
                        untaken(child, taken),
                        context,
                        self.locator.path.len(),
                        before,
                    ));
                }
            }
        }
    }

    /// Returns the context for the value's children, if any are still to be searched, and the
    /// offsets of those that aren't.
    fn visit<'a>(
        &mut self,
        value: Value<'a>,
        outer: &Context<'a>,
    ) -> Option<(Context<'a>, Vec<usize>)> {
        if let Some(text) = value.as_str() {
            self.decoded(value, value, &text, outer);
            return None;
        }
        let mut context = wrapper::of_object(value, outer);
        let taken = if !value.is_object() {
            Taken::NOTHING
        } else if let Some(taken) = SOURCES.iter().find_map(|read| read(value, &context, self)) {
            self.recognise();
            taken
        } else {
            har::read_entry(value, &mut context, self);
            har::read_body(value, &context, self)
                .or_else(|| speech::read(value, &mut context, self))
                .unwrap_or_else(|| gateway::read(value, &context, self))
        };
        let Taken::Members(taken) = taken else {
            return None;
        };
        Some((context, taken))
    }
}

fn untaken(value: Value<'_>, taken: Vec<usize>) -> impl Iterator<Item = (Step<'_>, Value<'_>)> {
    value
        .steps()
        .filter(move |(_, child)| taken.binary_search(&child.offset()).is_err())
}

/// Text that has lost its place in a message, in the fields that the message's first part fills.
fn loose_text<'a>(message: &Message<'a>, raw: &'a str) -> Vec<Part<'a>> {
    let (at, response) = (message.value, || {
        Part::response(message.value, unescape(raw))
    });
    match message.parts.first().map(|part| &part.body) {
        Some(Body::Call(_)) => vec![Part::loose(at, EventKind::ToolCall, raw)],
        Some(Body::Tool(_)) => vec![Part::loose(at, EventKind::ToolResponse, raw)],
        Some(_) => vec![response()],
        None => vec![response(), Part::loose(at, EventKind::ToolCall, raw)],
    }
}

fn may_hold_json(value: Value<'_>) -> bool {
    value.is_string()
        && (memchr2(b'{', b'}', value.raw().as_bytes()).is_some() || value.raw().contains("\\u007"))
}
