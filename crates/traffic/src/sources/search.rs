//! Finds the JSON in a record, then the messages in the JSON: at any depth, and inside encoded
//! strings.
//!
//! The search knows no kind of log. It offers each object to the sources, and looks inside what
//! they leave of it.

use std::mem::take;

use atrx_engine::EventKind;
use memchr::memchr2;

use super::glued::Glued;
use super::strays::{Seen, Strays};
use super::torn::{closes_more_than_it_opens, ends_as_json, loose_parts};
use super::{literals, sse, unclaimed, wrapper};
use crate::colours::without_colours;
use crate::compressed::ContentEncoding;
use crate::counts::Counts;
use crate::json::{Document, PathStep, ResumedArray, Value};
use crate::limits::{Limit, Limits};
use crate::message::{Context, Message, Part};
use crate::otel::Telemetry;
use crate::problem::{Cause, Omission};
use crate::sink::{Action, Locator, MessageSink, Piece};

/// Offers an object to the sources, which may add to the context of what is inside it.
pub(super) type OfferFn = for<'a> fn(Value<'a>, &mut Context<'a>, &mut Search<'_>) -> Taken;

/// How much of an object has been read. The search goes on through the rest.
pub(super) enum Taken {
    All,
    /// The offsets of the values that have been read, in order.
    Members(Vec<usize>),
}

impl Taken {
    pub(super) const NOTHING: Self = Self::Members(Vec::new());
}

/// The search of one record.
pub(super) struct Search<'r> {
    offer: OfferFn,
    pub(super) limits: Limits,
    pub(super) sink: &'r mut dyn MessageSink,
    pub(super) counts: &'r mut Counts,
    pub(super) locator: Locator<'r>,
    /// How many encoded strings the search is inside.
    encodings: usize,
    /// A cut message has taken the rest of the text being searched.
    took_remainder: bool,
    /// The kind of the last message that was cut.
    cut_kind: Option<EventKind>,
    /// The end of a message whose middle was left out, until that message is found.
    pub(super) second_half: Option<&'r str>,
    /// How many of the objects that were recognised are turns of a chat, and so say nothing of the
    /// traffic in them.
    pub(super) turns: u64,
    /// The search only finds out whether a value holds a message.
    is_trial: bool,
    /// The bodies of the HAR entry in hand that have a `Content-Encoding`, in order of their
    /// offsets.
    pub(super) packed_bodies: Vec<(usize, ContentEncoding)>,
    pub(super) strays: Strays,
}

/// What the search of a text leaves.
#[derive(Default)]
pub(super) struct Leftover<'t> {
    /// The text around the values that held something known.
    pub(super) texts: Vec<&'t str>,
    /// The last of those, if the text ends with it and not with a whole value.
    pub(super) end: &'t str,
    /// A known value in it is cut.
    pub(super) is_cut: bool,
}

/// An object or an array that the walk is inside.
struct Level<'a, Children> {
    value: Value<'a>,
    children: Children,
    context: Context<'a>,
    path_length: usize,
    before: Progress,
}

/// The counts by which the walk tells whether anything was found inside a value.
#[derive(Clone, Copy)]
struct Progress {
    recognised: u64,
    /// How much traffic has been read, or named as unread.
    traffic: u64,
}

/// What a source calls to report what it has found.
impl<'r> Search<'r> {
    pub(super) fn new(
        offer: OfferFn,
        locator: Locator<'r>,
        limits: Limits,
        counts: &'r mut Counts,
        sink: &'r mut dyn MessageSink,
    ) -> Self {
        Self {
            offer,
            limits,
            sink,
            counts,
            locator,
            encodings: 0,
            took_remainder: false,
            cut_kind: None,
            second_half: None,
            turns: 0,
            is_trial: false,
            packed_bodies: Vec::new(),
            strays: Strays::default(),
        }
    }

    /// Hands over a message that was read from `object`, the one offered to the source, or from
    /// inside it.
    pub(super) fn emit<'a>(&mut self, object: Value<'a>, message: Message<'a>) {
        // This shortens its lifetime, so that it can borrow the second half too.
        let mut message: Message<'_> = message;
        self.counts.messages += 1;
        let second_half = self.second_half.take();
        self.locator.is_cut = message.value.is_cut() || second_half.is_some();
        if self.locator.is_cut && !self.is_trial {
            self.counts.truncated += 1;
            self.took_remainder = true;
            self.cut_kind = message.parts.first().map(Part::kind);
            // What follows the damage has lost its structure, but it is still this message's text.
            let mut remainder = message.value.remainder();
            if let Some(half) = second_half
                && half.len() >= remainder.len()
            {
                remainder = half;
            }
            if !remainder.is_empty() {
                message.parts.extend(loose_parts(&message, remainder));
            }
        }
        self.strays.note_scanned(&message);
        self.descend(object, message.value, |search| {
            search.sink.message(&message, &mut search.locator)
        });
    }

    pub(super) fn recognise(&mut self) {
        self.counts.recognised += 1;
    }

    /// Hands over what may be part of a message that another writer tore. Returns whether it surely
    /// is.
    pub(super) fn emit_torn(
        &mut self,
        leftover: &Leftover<'_>,
        is_noise: bool,
        context: &Context<'_>,
    ) -> bool {
        if leftover.is_cut {
            let piece = Piece::at(&mut self.locator, 0, Action::Cut, context.clone());
            self.sink.piece(Piece {
                kind: self.cut_kind,
                ..piece
            });
        }
        let action = match leftover.end.trim_end() {
            "" => return false,
            end if closes_more_than_it_opens(end) => Action::Tail { is_sure: true },
            end if leftover.is_cut || ends_as_json(end) => Action::Tail { is_sure: false },
            _ if is_noise => Action::Noise,
            _ => return false,
        };
        let piece = Piece::at(&mut self.locator, 0, action, context.clone());
        self.sink.piece(Piece {
            text: leftover.texts.join("\n"),
            ..piece
        });
        action == Action::Tail { is_sure: true }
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

    /// Whether a message has few enough parts to be built, each costing far more than its text.
    /// If not, it is refused.
    pub(super) fn admits(&mut self, message: Value<'_>, parts: impl FnOnce() -> usize) -> bool {
        let fits = message.raw().len() <= Limits::PARTS || parts() <= Limits::PARTS;
        if !fits {
            self.refuse(message.offset(), Limit::Parts(Limits::PARTS));
        }
        fits
    }

    /// Passes on what trace rules need to know of an export.
    pub(super) fn telemetry(&mut self, seen: Telemetry<'_, '_>) {
        self.sink.telemetry(seen, &mut self.locator);
    }

    /// Reports that something at `offset` could not be scanned.
    pub(super) fn problem(&mut self, offset: usize, cause: Cause) {
        self.sink.problem(self.locator.line(offset), cause);
    }

    pub(super) fn refuse(&mut self, offset: usize, limit: Limit) {
        self.counts.refused += 1;
        self.problem(offset, Cause::Refused(limit));
    }

    /// Runs `act` with the path extended from `outer` down to `inner`.
    fn descend(&mut self, outer: Value<'_>, inner: Value<'_>, act: impl FnOnce(&mut Self)) {
        let length = self.locator.path.len();
        if outer.offset() != inner.offset() {
            outer.write_path_to(inner, &mut self.locator.path);
        }
        act(self);
        self.locator.path.truncate(length);
    }
}

/// The search itself, from the outside in.
impl Search<'_> {
    /// Searches `text`, which was decoded from the string `at`. That is `object` itself, or a value
    /// inside it. Returns what was not read of the text.
    pub(super) fn in_decoded<'t>(
        &mut self,
        object: Value<'_>,
        at: Value<'_>,
        text: &'t str,
        context: &Context<'_>,
    ) -> Vec<&'t str> {
        if self.encodings == Limits::ENCODINGS {
            self.refuse(at.offset(), Limit::Encodings(Limits::ENCODINGS));
            return Vec::new();
        }
        let anchor = self.locator.anchor;
        let took_remainder = self.took_remainder;
        let packed_bodies = take(&mut self.packed_bodies);
        self.locator.anchor.get_or_insert(at.offset());
        self.encodings += 1;
        let mut unread = Vec::new();
        self.descend(object, at, |search| {
            unread = search.in_string(text, context)
        });
        self.encodings -= 1;
        self.locator.anchor = anchor;
        self.took_remainder = took_remainder;
        self.packed_bodies = packed_bodies;
        unread
    }

    /// Searches a text that is no record of its own, and returns what was not read of it.
    pub(super) fn in_string<'t>(&mut self, text: &'t str, context: &Context<'_>) -> Vec<&'t str> {
        if sse::is_stream(text) {
            let recognised = self.counts.recognised;
            self.in_event_stream(text, context);
            return Vec::from_iter((self.counts.recognised == recognised).then_some(text));
        }
        // A shipper may divide a long line between its own records.
        let leftover = self.in_line(text, &[], context);
        if self.emit_torn(&leftover, false, context) {
            return Vec::new();
        }
        leftover.texts
    }

    pub(super) fn in_event_stream(&mut self, stream: &str, context: &Context<'_>) {
        sse::events(stream, |data| {
            self.in_line(data, &[], context);
        });
    }

    /// Searches a line of a log, or a string that may hold one.
    pub(super) fn in_line<'t>(
        &mut self,
        text: &'t str,
        resumed: &[ResumedArray],
        context: &Context<'_>,
    ) -> Leftover<'t> {
        if !self.is_halved()
            && let Some(json) = rewritten(text)
        {
            let before = *self.counts;
            let strays = self.strays.found.len();
            let anchor = self.locator.anchor;
            // Offsets in the rewritten text are not those of the record.
            self.locator.anchor.get_or_insert(0);
            self.in_text(&json, &[], context);
            self.locator.anchor = anchor;
            let found = |counts: &Counts| counts.recognised + counts.refused + counts.unclaimed;
            if found(self.counts) > found(&before) {
                return Leftover::default();
            }
            *self.counts = before;
            self.strays.found.truncate(strays);
        }
        self.in_text(text, resumed, context)
    }

    /// Walks each object and array that `text` holds.
    fn in_text<'t>(
        &mut self,
        text: &'t str,
        resumed: &[ResumedArray],
        context: &Context<'_>,
    ) -> Leftover<'t> {
        let mut leftover = Leftover::default();
        let mut glued = Glued::default();
        let mut at = 0;
        let mut leftover_start = 0;
        let mut is_refused = false;
        let mut ends_whole = false;
        while let Some(found) = memchr2(b'{', b'[', &text.as_bytes()[at..]) {
            let start = at + found;
            let recognised = self.counts.recognised;
            let mut document = Document::parse(text, start, self.limits).with_resumed(resumed);
            let next_record = self.find_glued(&mut glued, text, &document);
            if let Some(end) = next_record {
                document = Document::parse(&text[..end], start, self.limits).with_resumed(resumed);
            }
            self.took_remainder = false;
            self.in_document(document.root(), context);
            // A record may be cut before its message starts, or after that ends.
            if !self.took_remainder && self.encodings == 0 && document.stops_short() {
                self.counts.truncated += 1;
            }
            if !is_refused && let Some((limit, offset)) = document.refused {
                is_refused = true;
                self.refuse(offset, limit);
            }
            at = if self.took_remainder {
                next_record.unwrap_or(text.len())
            } else {
                document.rest_start
            };
            ends_whole = !document.root().is_cut() && text[at..].trim_start().is_empty();
            if self.counts.recognised > recognised {
                if leftover_start < start {
                    leftover.texts.push(&text[leftover_start..start]);
                }
                leftover_start = at;
                leftover.is_cut |= document.root().is_cut();
            }
        }
        let end = &text[leftover_start..];
        if !end.is_empty() {
            leftover.texts.push(end);
        }
        if !ends_whole {
            leftover.end = end;
        }
        leftover
    }

    /// Where the next record starts, if `document` is cut and one follows it in `text`.
    fn find_glued(&self, glued: &mut Glued, text: &str, document: &Document<'_>) -> Option<usize> {
        if !document.root().is_cut()
            || self.is_trial
            || self.is_halved()
            || document.refused.is_some()
        {
            return None;
        }
        glued.next_record(text, document, self.limits, |value, sink| {
            let mut counts = Counts::default();
            let mut trial = Search::new(
                self.offer,
                Locator::new("", 0),
                self.limits,
                &mut counts,
                sink,
            );
            trial.locator.anchor = Some(0);
            trial.is_trial = true;
            trial.walk(value, &Context::default());
        })
    }

    /// Reads the messages under `root`, and then its stray text.
    fn in_document<'a>(&mut self, root: Value<'a>, context: &Context<'a>) {
        let outer_claims = take(&mut self.strays.claims);
        let Seen { agent, other } = self.strays.seen;
        let recognised = self.counts.recognised;
        self.walk(root, context);
        let is_known = self.counts.recognised > recognised;
        let is_agents = self.strays.seen.agent > agent;
        // A string in which nothing is known is stray as a whole.
        if is_agents || (self.strays.seen.other == other && (is_known || self.encodings == 0)) {
            let is_wrapper = is_known && !is_agents;
            let wants_conversation = self.sink.wants_conversation();
            self.strays.sweep(
                root,
                is_wrapper,
                wants_conversation,
                context,
                &mut self.locator,
            );
        }
        self.strays.claims = outer_claims;
    }

    /// Visits each value under `root`, outermost first. The stack is explicit, so depth costs no
    /// real stack.
    fn walk<'a>(&mut self, root: Value<'a>, context: &Context<'a>) {
        let Some(level) = self.visit(root, context) else {
            return;
        };
        let mut stack = vec![level];
        while let Some(level) = stack.last_mut() {
            self.locator.path.truncate(level.path_length);
            let Some((step, child)) = level.children.next() else {
                let value = level.value;
                let before = level.before;
                stack.pop();
                // An entry of a log is a top-level object, or an item of a top-level array.
                let is_entry = stack.len() == usize::from(root.is_array()) && self.encodings == 0;
                self.leave(value, before, is_entry);
                continue;
            };
            let may_hold_message = child.is_object() || child.is_array() || may_hold_json(child);
            if may_hold_message && !self.strays.is_claimed(child) {
                step.write(&mut self.locator.path);
                if let Some(inner) = self.visit(child, &level.context) {
                    stack.push(inner);
                }
            }
        }
    }

    /// Reads what it can of `value`, and returns its children if any are still to be searched.
    fn visit<'a>(
        &mut self,
        value: Value<'a>,
        outer: &Context<'a>,
    ) -> Option<Level<'a, impl Iterator<Item = (PathStep<'a>, Value<'a>)> + use<'a>>> {
        if let Some(text) = value.as_str() {
            let unread = self.in_decoded(value, value, &text, outer);
            if unread != [&*text] {
                self.strays
                    .add_surroundings(value, &unread, outer, &mut self.locator);
            }
            return None;
        }
        let before = self.progress();
        let mut context = wrapper::of_object(value, outer);
        let taken = if value.is_object() {
            (self.offer)(value, &mut context, self)
        } else {
            Taken::NOTHING
        };
        let Taken::Members(taken) = taken else {
            return None;
        };
        let children = value
            .steps()
            .filter(move |(_, child)| taken.binary_search(&child.offset()).is_err());
        Some(Level {
            value,
            children,
            context,
            path_length: self.locator.path.len(),
            before,
        })
    }

    /// Counts `value` if nothing was found in it.
    fn leave(&mut self, value: Value<'_>, before: Progress, is_entry: bool) {
        let now = self.progress();
        if now.traffic == before.traffic && unclaimed::is_like_traffic(value) {
            self.unclaimed(value.offset());
        }
        if is_entry && now.recognised == before.recognised && value.members().next().is_some() {
            self.counts.unrecognised += 1;
        }
    }

    fn progress(&self) -> Progress {
        let counts = &self.counts;
        Progress {
            recognised: counts.recognised,
            traffic: counts.recognised + counts.unclaimed + counts.without_payload - self.turns,
        }
    }
}

/// A line with its colours taken out and its literals written as JSON, if it has either.
fn rewritten(line: &str) -> Option<String> {
    let plain = without_colours(line);
    let json = literals::to_json(&plain);
    if json.is_none() && plain.len() < line.len() {
        Some(plain.into_owned())
    } else {
        json
    }
}

/// Whether `value` is a string with a brace in it, which may be written as an escape.
fn may_hold_json(value: Value<'_>) -> bool {
    value.is_string()
        && (memchr2(b'{', b'}', value.raw().as_bytes()).is_some() || value.raw().contains("\\u007"))
}
