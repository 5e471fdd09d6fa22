//! Stray text: the strings of a log that no source claims. A model may have read any of them, so
//! each is scanned as a result with no tool, unless `fields` knows better.
//!
//! | a JSON value that holds | has stray text in |
//! |---|---|
//! | an agent's own record | all that was not claimed |
//! | nothing known | all of it |
//! | only MCP's messages or definitions | the items of its lists that hold none. The rest is a wrapper |
//! | telemetry, or a client's settings | none of it |
//!
//! One record can't tell whether its input is a log at all. So stray text is handed over as pieces,
//! which wait until some record shows that it is.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::hash::BuildHasher;
use std::sync::Arc;

use atrx_engine::EventKind;

use super::fields::{self, Field, Holder};
use super::wrapper;
use crate::handling::Handled;
use crate::json::Value;
use crate::message::{Context, Message, Part, RecordKind};
use crate::sink::{Action, Locator, Piece};

/// Past this many texts in one record, the rest are scanned together, to bound their memory.
const MAX_TEXTS: usize = 10_000;

/// What a logger writes before or after a message is shorter than this.
const MAX_PREFIX_BYTES: usize = 120;

/// The keys under which an object names the call that it tells of.
const CALL_IDS: &[&str] = &[
    "toolCallId",
    "tool_call_id",
    "tool_use_id",
    "toolUseId",
    "call_id",
    "callId",
    "callID",
];

/// What kind of log a source reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// An agent's own records. Their sources claim each payload that they read.
    Agent,
    /// MCP's messages and definitions.
    Mcp,
    /// Telemetry and settings, most of whose text was never sent to a model.
    Other,
}

/// How many objects of these two families have been recognised.
#[derive(Default, Clone, Copy)]
pub(super) struct Seen {
    pub(super) agent: u64,
    pub(super) other: u64,
}

/// The stray text of one record.
#[derive(Default)]
pub(super) struct Strays {
    /// The offsets of the values that have been read in the document in hand.
    pub(super) claims: BTreeSet<usize>,
    pub(super) seen: Seen,
    pub(super) found: Vec<Piece>,
    /// What atrx did with the message in hand, and so with its stray text.
    pub(super) handled: Option<Arc<Handled>>,
    /// The hashes of the texts that were scanned as calls or results.
    scanned: HashSet<u64>,
}

/// An object or an array that the sweep is inside.
struct Level<'a, Children> {
    children: Children,
    path_length: usize,
    field: Field,
    holder: Holder,
    call_id: Option<Cow<'a, str>>,
    /// Its own strings are a wrapper's.
    is_wrapper: bool,
    is_list: bool,
}

impl Strays {
    pub(super) fn claim<'a>(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        self.claims.extend(values.into_iter().map(Value::offset));
    }

    pub(super) fn is_claimed(&self, value: Value<'_>) -> bool {
        self.claims.contains(&value.offset())
    }

    /// Remembers what an agent's message holds, since its record may hold copies.
    pub(super) fn note_scanned(&mut self, message: &Message<'_>) {
        if message.context.record_kind.is_none() {
            return;
        }
        let is_traffic =
            |part: &&Part<'_>| matches!(part.kind(), EventKind::ToolCall | EventKind::ToolResponse);
        let parts = message.parts.iter().filter(is_traffic);
        for text in parts.flat_map(Part::strings) {
            if fields::is_text(text) {
                let hash = self.scanned.hasher().hash_one(text.trim());
                self.scanned.insert(hash);
            }
        }
    }

    /// Keeps the `texts` around the messages that were found in the string `at`. A result of an
    /// unknown kind could otherwise hide by quoting a message.
    pub(super) fn add_surroundings(
        &mut self,
        at: Value<'_>,
        texts: &[&str],
        context: &Context<'_>,
        locator: &mut Locator<'_>,
    ) {
        self.claim([at]);
        for text in texts.iter().filter(|text| text.len() > MAX_PREFIX_BYTES) {
            self.add(at, text, EventKind::ToolResponse, context.clone(), locator);
        }
    }

    /// Keeps each text under `root` that was not claimed. `is_wrapper` says that it holds only
    /// MCP's messages. The stack is explicit, so depth costs no real stack.
    pub(super) fn sweep<'a>(
        &mut self,
        root: Value<'a>,
        is_wrapper: bool,
        wants_conversation: bool,
        outer: &Context<'a>,
        locator: &mut Locator<'_>,
    ) {
        // Most wrappers have only labels beside their message.
        let is_settled = |(_, child): (_, Value<'a>)| {
            self.is_claimed(child) || !(child.is_object() || child.is_array())
        };
        if self.is_claimed(root) || (is_wrapper && root.steps().all(is_settled)) {
            return;
        }
        let level = |value: Value<'a>, field, is_wrapper, call_id, path_length| Level {
            children: value.steps(),
            path_length,
            field,
            holder: Holder::of(value),
            call_id: value.pick(CALL_IDS).find_map(Value::as_label).or(call_id),
            is_wrapper,
            is_list: value.is_array(),
        };
        let mut entry_context = wrapper::of_object(root, outer);
        let root_path = locator.path.len();
        let mut stack = vec![level(root, Field::Unknown, is_wrapper, None, root_path)];
        loop {
            let is_in_root = stack.len() == 1;
            let Some(parent) = stack.last_mut() else {
                return;
            };
            locator.path.truncate(parent.path_length);
            let Some((step, child)) = parent.children.next() else {
                stack.pop();
                continue;
            };
            let is_container = child.is_object() || child.is_array();
            let may_be_text = !parent.is_wrapper && child.raw().len() >= fields::MIN_TEXT_BYTES;
            if !(is_container || may_be_text) || self.is_claimed(child) {
                continue;
            }
            let kind = match parent.field.of_child(parent.holder, &step, child) {
                Field::Unread => continue,
                Field::Speech(_) if !wants_conversation => continue,
                field if is_container => {
                    if is_in_root && parent.is_list {
                        entry_context = wrapper::of_object(child, outer);
                    }
                    let is_record = parent.is_list && child.is_object();
                    let is_wrapper = parent.is_wrapper && (!is_record || self.holds_claim(child));
                    let call_id = parent.call_id.clone();
                    step.write(&mut locator.path);
                    stack.push(level(child, field, is_wrapper, call_id, locator.path.len()));
                    continue;
                }
                Field::Speech(kind) => kind,
                Field::Unknown | Field::Result => EventKind::ToolResponse,
            };
            if let Some(text) = child.as_str().filter(|text| fields::is_text(text)) {
                let context = Context {
                    call_id: parent.call_id.clone(),
                    ..entry_context.clone()
                };
                step.write(&mut locator.path);
                self.add(child, &text, kind, context, locator);
            }
        }
    }

    fn holds_claim(&self, value: Value<'_>) -> bool {
        let span = value.offset()..value.offset() + value.raw().len();
        self.claims.range(span).next().is_some()
    }

    fn add(
        &mut self,
        at: Value<'_>,
        text: &str,
        kind: EventKind,
        mut context: Context<'_>,
        locator: &mut Locator<'_>,
    ) {
        let mut overflow = self.found.iter_mut().skip(MAX_TEXTS);
        if let Some(piece) = overflow.find(|piece| piece.kind == Some(kind)) {
            piece.text.extend(["\n", text]);
            return;
        }
        // Beside a call's id, it is most often one more copy of that call's result.
        context.record_kind = Some(match context.call_id {
            Some(_) => RecordKind::Echo,
            None => RecordKind::HISTORY,
        });
        context.handled.clone_from(&self.handled);
        self.found.push(Piece {
            kind: Some(kind),
            text: text.trim().to_owned(),
            ..Piece::at(locator, at.offset(), Action::Stray, context)
        });
    }

    /// What was found, less the copies of what was scanned.
    pub(super) fn into_pieces(self) -> impl Iterator<Item = Piece> {
        let scanned = self.scanned;
        let is_copy = move |text: &str| scanned.contains(&scanned.hasher().hash_one(text));
        self.found
            .into_iter()
            .filter(move |piece| !is_copy(&piece.text))
    }
}
