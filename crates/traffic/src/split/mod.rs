//! Text to records, a chunk at a time, with the same records for any chunking.
//!
//! A record is a line, or several lines if a JSON value runs over them.
//!
//! # Invariants
//! - Every line that is not blank is in one record, whose `line` is where it starts.
//! - A value goes on to the next line only while it stays valid. If it then breaks off, each line
//!   that it took with nothing to show that it was its own is given back, so a cut line swallows no
//!   other.
//! - An array is cut only between its elements, and never inside a payload. Each piece gets the
//!   brackets, keys and short labels that lead to it, so no source has to know that it was cut.
//! - The buffer holds one record and one chunk at most. Past the limit, a record is only followed
//!   to its end.
//!
//! # Example
//! ```text
//! 1  {"id":1,"result":                 1: {"id":1,"result":
//! 2  {"id":2,"result":{}}         ->   2: {"id":2,"result":{}}
//! 3  {"s":"x","log":[A,B,C,D]}         3: {"s":"x","log":[A,B]}    3: {"s":"x","log":[C,D]}
//! ```
//! Line 2 is a valid value for the `result` of line 1, and is taken for it until line 3 turns out
//! to be neither `,` nor `}`. Line 3 stands for a huge array.
//!
//! This stage is serial, so an ordinary line costs it one search for the newline and one copy.

mod lexer;
mod structure;
#[cfg(test)]
mod tests;

use memchr::memchr_iter;

use self::lexer::Token;
use self::structure::Structure;
use crate::limits::Limits;

/// An array is cut when it, and the piece in hand, are this long.
const PIECE_BYTES: usize = 256 << 10;

/// What starts each line of a value in a server-sent event.
const EVENT_DATA: &str = "data:";

/// A piece of a log that can be read by itself.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// The line on which it starts, from 1.
    pub(crate) line: u64,
    /// `None` if the record is over the size limit.
    pub(crate) text: Option<String>,
    /// For arrays that began in an earlier record: the offset of the bracket, and the first index
    /// here.
    pub(crate) resumed: Vec<(usize, usize)>,
    pub(crate) container: Option<Box<Container>>,
}

/// What a container's log said of a line that was taken out of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Container {
    pub(crate) time: String,
    /// The JSON path to the line.
    pub(crate) path: &'static str,
}

impl Record {
    pub(crate) fn new(line: u64, text: Option<String>) -> Self {
        Self {
            line,
            text,
            resumed: Vec::new(),
            container: None,
        }
    }
}

/// Spaces at the end stay, since a line may be only a piece of its text.
fn without_line_end(text: &str) -> &str {
    text.trim_end_matches(['\r', '\n'])
}

/// Positions are offsets in the whole text, of which `buffer` holds the part from `base` on.
#[derive(Default)]
pub(crate) struct Splitter {
    limits: Limits,
    buffer: String,
    base: usize,
    /// The next byte to look at.
    position: usize,
    line_start: usize,
    /// Where the record in hand starts, and on which line.
    start: usize,
    line: u64,
    /// What reopens the value that the record in hand continues.
    opening: String,
    resumed: Vec<(usize, usize)>,
    /// The line of the record in hand, if it is too large. `start` then follows `position`.
    oversized: Option<u64>,
    /// A value broke off in the record in hand, so the rest of the line may belong to it.
    damaged: bool,
    /// The open value is in a server-sent event.
    in_event: bool,
    token: Token,
    structure: Structure,
    records: Vec<Record>,
}

impl Splitter {
    pub(crate) fn new(limits: Limits) -> Self {
        Self {
            limits,
            line: 1,
            ..Self::default()
        }
    }

    /// Where to append more text.
    pub(crate) fn buffer(&mut self) -> &mut String {
        // Room that is never written takes no memory, but each smaller buffer that was outgrown
        // does.
        if self.buffer.len() > 2 * PIECE_BYTES
            && self.buffer.capacity() - self.buffer.len() < PIECE_BYTES
        {
            self.buffer
                .reserve((64 * self.buffer.len()).min(self.limits.bytes()) + PIECE_BYTES);
        }
        &mut self.buffer
    }

    /// The records that the text so far completes. `last` says that no more will come.
    pub(crate) fn split(&mut self, last: bool) -> Vec<Record> {
        loop {
            let available = self.base + self.buffer.len();
            // Stopping exactly at the limit keeps the outcome apart from the chunking.
            let allowed = self.start + self.limits.bytes() + 1;
            if self.oversized.is_none() && self.position >= allowed {
                self.overflow();
            } else if self.position == available
                || !self.advance(
                    if self.oversized.is_some() {
                        available
                    } else {
                        available.min(allowed)
                    },
                    last,
                )
            {
                break;
            }
        }
        if last {
            self.break_off(self.position);
        } else if self.oversized.is_some() {
            self.pass(self.boundary(self.position));
        }
        self.buffer.drain(..self.start - self.base);
        self.base = self.start;
        // One huge record must not keep its memory for the rest of the file.
        if self.buffer.len() < PIECE_BYTES {
            self.buffer.shrink_to(4 * PIECE_BYTES);
        }
        std::mem::take(&mut self.records)
    }

    fn piece_bytes(&self) -> usize {
        PIECE_BYTES.min(self.limits.bytes() / 4)
    }

    fn bytes(&self, from: usize, to: usize) -> &[u8] {
        &self.buffer.as_bytes()[from - self.base..to - self.base]
    }

    fn boundary(&self, position: usize) -> usize {
        self.base + self.buffer.floor_char_boundary(position - self.base)
    }

    /// Moves the start of the record in hand, counting the lines on the way.
    fn pass(&mut self, to: usize) {
        self.line += memchr_iter(b'\n', self.bytes(self.start, to)).count() as u64;
        self.start = to;
    }

    /// Ends the record in hand at `end`, and starts the next there.
    fn emit(&mut self, end: usize, closing: &str) {
        let (opening, resumed) = (
            std::mem::take(&mut self.opening),
            std::mem::take(&mut self.resumed),
        );
        let body = &self.buffer[self.start - self.base..end - self.base];
        if let Some(line) = self.oversized.take() {
            self.records.push(Record::new(line, None));
        } else if !body.trim_ascii().is_empty() {
            let mut text = [&opening, without_line_end(body), closing].concat();
            if self.in_event && text.contains('\n') {
                text = text.replace(&format!("\n{EVENT_DATA}"), "\n");
            }
            self.records.push(Record {
                resumed,
                ..Record::new(self.line, Some(text))
            });
        }
        self.damaged = false;
        self.pass(end);
    }

    /// Ends the record in hand at a comma of the array that is `depth` containers deep.
    fn cut(&mut self, comma: usize, depth: usize) {
        self.emit(comma, &self.structure.closing(depth));
        (self.opening, self.resumed) = self.structure.opening(depth);
        self.start = comma + 1;
    }

    /// Ends the record in hand at `end`, whatever is open. Lines that an unfinished value had taken
    /// for its own become records again.
    fn break_off(&mut self, end: usize) {
        for start in self.structure.abandon() {
            if self.oversized.is_none() && (self.start + 1..end).contains(&start) {
                self.emit(start, "");
            }
        }
        self.emit(end, "");
        (self.token, self.in_event) = (Token::None, false);
    }

    /// Saves what comes before the part that is too large, then stops keeping text.
    fn overflow(&mut self) {
        if let Some((comma, depth)) = self
            .structure
            .last_comma()
            .filter(|&(comma, _)| comma >= self.start)
        {
            return self.cut(comma, depth);
        }
        let blank = self
            .bytes(self.start, self.position)
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace());
        self.pass(self.start + blank.count());
        self.oversized = Some(self.line);
    }
}
