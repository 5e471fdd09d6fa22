//! Where a search puts what it finds, and how the receiver learns where that was.

use std::ops::RangeInclusive;

use atrx_engine::EventKind;
use memchr::memchr_iter;

use crate::json::Value;
use crate::message::{Context, Message};
use crate::otel::Telemetry;
use crate::problem::Cause;

/// Takes what is found in an input, in order.
pub trait MessageSink {
    /// A message, with the means to tell where its parts are.
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>);
    /// A result that holds no text, and so is no message to scan.
    fn empty_result(&mut self, _result: &Message<'_>, _locator: &mut Locator<'_>) {}
    /// What the user said, where that is not wanted as a message to scan.
    fn user_turn(&mut self, _turn: &Message<'_>, _locator: &mut Locator<'_>) {}
    /// Something on this line could not be read.
    fn problem(&mut self, line: u64, cause: Cause);
    /// Part of a text that the log has in several records.
    fn piece(&mut self, _piece: Piece) {}
    /// A skill document, with its file's bytes if they are not those of the text.
    fn skill(&mut self, _document: &str, _file: Option<&[u8]>) {}
    /// The structure of an OpenTelemetry export, around the messages that it holds.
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

/// Part of a text that a log has in several records. [`Pieces`](crate::Pieces) joins them.
#[derive(Clone)]
pub struct Piece {
    pub(crate) action: Action,
    /// This is unknown for the rest of a message whose start was not seen.
    pub(crate) kind: Option<EventKind>,
    /// The pieces of one streamed text have the same key.
    pub(crate) key: String,
    pub(crate) text: String,
    pub(crate) line: u64,
    pub(crate) path: String,
    pub(crate) context: Context<'static>,
}

/// What a piece does to the text under its key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    /// Starts it. The piece's own text counts only if none is added.
    Open,
    /// Appends to it.
    Add,
    /// Ends every text whose key starts with this one. If the piece has a text, that is all of it.
    End,
    /// Drops it, since the log has it whole.
    Withdraw,
    /// A message stops short.
    Cut,
    /// A line with no message, which may be the middle of the one that was cut.
    Noise,
    /// A line that ends as JSON does. If it closes more than it opens, it is surely the end of a
    /// message.
    Tail { is_sure: bool },
    /// A text that no source claimed. It is scanned if its input is a log.
    Stray,
    /// A record shows that its input is a log.
    ShowLog,
}

/// Where the search is in a record. Lines and paths are worked out only when they are asked for.
pub struct Locator<'r> {
    text: &'r str,
    /// The last offset that was asked for. Questions come mostly in order, so each starts from
    /// there.
    last_offset: usize,
    last_line: u64,
    /// One more offset with its line, since questions go back and forth between a record's start
    /// and each of its messages.
    other: (usize, u64),
    /// Inside an encoded string, this is the offset of that string. Everything in it is on its
    /// line.
    pub(crate) anchor: Option<usize>,
    /// The path to the object in hand, without its `$`.
    pub(crate) path: String,
    pub(crate) is_cut: bool,
}

impl<'r> Locator<'r> {
    /// The start of a record's `text`, which is on `line`.
    pub(crate) fn new(text: &'r str, line: u64) -> Self {
        Self {
            text,
            last_offset: 0,
            last_line: line,
            other: (0, line),
            anchor: None,
            path: String::new(),
            is_cut: false,
        }
    }

    /// Whether the message in hand has lost its end or its middle.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The lines on which `value` is written.
    pub fn lines(&mut self, value: Value<'_>) -> RangeInclusive<u64> {
        let start = value.offset();
        self.line(start)..=self.line(start + value.raw().trim_end().len())
    }

    /// The line of an offset in the text being searched.
    pub fn line(&mut self, offset: usize) -> u64 {
        let offset = self.anchor.unwrap_or(offset);
        if offset.abs_diff(self.other.0) < offset.abs_diff(self.last_offset) {
            let last = (self.last_offset, self.last_line);
            (self.last_offset, self.last_line) = std::mem::replace(&mut self.other, last);
        }
        let bytes = self.text.as_bytes();
        if offset < self.last_offset {
            self.last_line -= memchr_iter(b'\n', &bytes[offset..self.last_offset]).count() as u64;
        } else {
            self.last_line += memchr_iter(b'\n', &bytes[self.last_offset..offset]).count() as u64;
        }
        self.last_offset = offset;
        self.last_line
    }

    /// The key of the object in hand, or of the list that it is in.
    pub(crate) fn key(&self) -> &str {
        let mut path = &*self.path;
        if let Some(indexed) = path.strip_suffix(']')
            && let Some(list) = indexed
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .strip_suffix('[')
        {
            path = list;
        }
        let separator = path.bytes().rposition(|byte| matches!(byte, b'.' | b']'));
        &path[separator.map_or(0, |at| at + 1)..]
    }

    /// The JSON path of the object in hand.
    pub fn path_here(&self) -> String {
        format!("${}", self.path)
    }

    /// The JSON path of a value inside the message in hand.
    pub fn path(&self, message: &Message<'_>, value: Value<'_>) -> String {
        let mut path = self.path_here();
        message.value.write_path_to(value, &mut path);
        path
    }
}
