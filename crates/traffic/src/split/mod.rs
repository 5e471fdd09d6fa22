//! Text to records, a chunk at a time, with the same records for any chunking.
//!
//! A record is a line, or several lines if a JSON value runs over them.
//!
//! # Invariants
//! - Every line that is not blank is in one record, whose `line` is where it starts.
//! - A value goes on to the next line only while it stays valid. If it then breaks off, each line
//!   that it took with nothing to show that it was its own is given back, so a cut line swallows no
//!   other.
//! - An array is divided only between its elements, and never inside a payload. Each piece gets the
//!   brackets, keys and short labels that lead to it, so no source has to know that it was divided.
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

mod structure;
#[cfg(test)]
mod tests;

use memchr::{memchr, memchr_iter, memchr2, memchr3};

use self::structure::Structure;
use crate::garbled::Garble;
use crate::json::{ResumedArray, is_bare};
use crate::limits::Limits;

/// An array is divided when it, and the piece in hand, are this long.
const PIECE_BYTES: usize = 256 << 10;

/// What starts each line of a value in a server-sent event.
const EVENT_DATA: &str = "data:";

/// A log that was pasted from a web page may be indented with these.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// The token that the text stopped in, with its start.
#[derive(Default, Clone, Copy)]
enum Token {
    #[default]
    None,
    String {
        start: usize,
        escaped: bool,
    },
    Bare {
        start: usize,
    },
}

/// A part of a log that can be read by itself.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// The line on which it starts, from 1.
    pub(crate) line: u64,
    /// This is `None` if the record is over the size limit.
    pub(crate) text: Option<String>,
    pub(crate) resumed: Vec<ResumedArray>,
    pub(crate) container: Option<Box<ContainerEntry>>,
    /// What was wrong with a table's row, which `text` no longer shows once it is JSON.
    pub(crate) garble: Option<Garble>,
}

/// What the log of a Docker or Kubernetes container said of a line that was taken out of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ContainerEntry {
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
            garble: None,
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
    resumed: Vec<ResumedArray>,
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
            // Stopping exactly at the limit keeps the outcome independent of the chunking.
            let allowed = self.start + self.limits.bytes() + 1;
            let is_kept = self.oversized.is_none();
            if is_kept && self.position >= allowed {
                self.overflow();
                continue;
            }
            let end = if is_kept {
                available.min(allowed)
            } else {
                available
            };
            if self.position == available || !self.advance(end, last) {
                break;
            }
        }
        if last {
            self.break_off(self.position);
        } else if self.oversized.is_some() {
            self.move_start(self.boundary(self.position));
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
    fn move_start(&mut self, to: usize) {
        self.line += memchr_iter(b'\n', self.bytes(self.start, to)).count() as u64;
        self.start = to;
    }

    /// Ends the record in hand at `end`, and starts the next there.
    fn emit(&mut self, end: usize, closing: &str) {
        let opening = std::mem::take(&mut self.opening);
        let resumed = std::mem::take(&mut self.resumed);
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
        self.move_start(end);
    }

    /// Ends the record in hand at a comma of the array that is `depth` levels deep.
    fn divide(&mut self, comma: usize, depth: usize) {
        self.emit(comma, &self.structure.closing(depth));
        self.opening = self.structure.opening(depth);
        self.resumed = self.structure.resumed_arrays(depth);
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
        self.token = Token::None;
        self.in_event = false;
    }

    /// Saves what comes before the part that is too large, then stops keeping text.
    fn overflow(&mut self) {
        if let Some((comma, depth)) = self.structure.last_comma()
            && comma >= self.start
        {
            self.divide(comma, depth);
            return;
        }
        let blank = self
            .bytes(self.start, self.position)
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace());
        self.move_start(self.start + blank.count());
        self.oversized = Some(self.line);
    }
}

/// The steps through the text. Each can stop at any byte and go on from there.
impl Splitter {
    /// Takes one step, looking no further than `end`. Returns false if that needs more text.
    fn advance(&mut self, end: usize, last: bool) -> bool {
        match self.token {
            Token::String { start, escaped } => self.string(start, escaped, end),
            Token::Bare { start } => self.bare(start, end),
            Token::None if !self.structure.is_open() => self.prose(end),
            Token::None if self.position == self.line_start && self.in_event => {
                return self.event_line(last);
            }
            Token::None => self.punctuation(end),
        }
        true
    }

    /// Takes a whole line unread if its ends show that no value can run on from it. This is only a
    /// short cut: reading the line would give the same record.
    fn whole_line(&mut self, end: usize) -> bool {
        let window = self.bytes(self.position, end.min(self.position + self.piece_bytes()));
        let Some(length) = memchr(b'\n', window) else {
            return false;
        };
        let line = without_line_end(&self.buffer[self.position - self.base..][..length]);
        let text = line.trim_ascii_end();
        let runs_on = text.ends_with(['{', '[', ',', ':', '\u{a0}'])
            || window
                .get(length + 1)
                .is_none_or(|next| b" \t\r\n,:]}d\xC2".contains(next));
        if runs_on {
            return false;
        }
        if !text.is_empty() {
            self.records
                .push(Record::new(self.line, Some(line.to_owned())));
        }
        self.position += length + 1;
        self.start = self.position;
        self.line_start = self.position;
        self.line += 1;
        true
    }

    /// Skips text that is outside any value.
    fn prose(&mut self, end: usize) {
        let at_start = self.position == self.start && self.position == self.line_start;
        if at_start && self.oversized.is_none() && self.whole_line(end) {
            return;
        }
        let Some(found) = memchr3(b'\n', b'{', b'[', self.bytes(self.position, end)) else {
            self.position = end;
            return;
        };
        self.position += found;
        let byte = self.bytes(self.position, end)[0];
        if byte == b'\n' {
            self.end_line();
            return;
        }
        // Values may follow one another with no newline between them.
        if !self.damaged
            && (self.oversized.is_some() || self.position - self.start >= self.piece_bytes())
        {
            self.emit(self.position, "");
        }
        if self.oversized.is_none()
            && self.start == self.line_start
            && self
                .bytes(self.start, self.position)
                .starts_with(EVENT_DATA.as_bytes())
        {
            self.in_event = true;
        }
        self.structure
            .open(byte, self.position, false, self.limits.nesting);
        self.position += 1;
    }

    /// Ends the record at the newline under `position`.
    fn end_line(&mut self) {
        self.position += 1;
        self.line_start = self.position;
        self.break_off(self.position);
    }

    /// Reads the start of a line while the value of a server-sent event is open. Returns false if
    /// that needs more text.
    fn event_line(&mut self, last: bool) -> bool {
        let rest = self.bytes(self.position, self.base + self.buffer.len());
        if rest.starts_with(EVENT_DATA.as_bytes()) {
            self.position += EVENT_DATA.len();
        } else if !last && EVENT_DATA.as_bytes().starts_with(rest) {
            return false;
        } else if b" \t,]}\"".contains(&rest[0]) || rest.starts_with(NO_BREAK_SPACE) {
            self.punctuation(self.position + 1);
        } else {
            self.break_off(self.position);
        }
        true
    }

    fn string(&mut self, start: usize, mut escaped: bool, end: usize) {
        loop {
            let rest = self.bytes(self.position, end);
            let length = memchr2(b'"', b'\n', rest).unwrap_or(rest.len());
            let backslashes = rest[..length]
                .iter()
                .rev()
                .take_while(|&&byte| byte == b'\\')
                .count();
            // If the backslashes reach back to the last step, they continue its run.
            escaped = (backslashes % 2 == 1) ^ (escaped && backslashes == length);
            let stop = rest.get(length).copied();
            self.position += length;
            match stop {
                None => {
                    self.token = Token::String { start, escaped };
                    return;
                }
                Some(b'\n') => {
                    self.end_line();
                    return;
                }
                Some(_) if escaped => {
                    self.position += 1;
                    escaped = false;
                }
                Some(_) => {
                    self.position += 1;
                    self.finish_token(start);
                    return;
                }
            }
        }
    }

    fn bare(&mut self, start: usize, end: usize) {
        self.position += self
            .bytes(self.position, end)
            .iter()
            .take_while(|&&byte| is_bare(byte))
            .count();
        if self.position < end {
            self.finish_token(start);
        }
    }

    fn finish_token(&mut self, start: usize) {
        self.token = Token::None;
        let is_kept = self.oversized.is_none() && start >= self.start;
        let text = if is_kept {
            Some(&self.buffer[start - self.base..self.position - self.base])
        } else {
            None
        };
        self.structure.scalar(text);
    }

    /// Reads what is between the tokens of an open value.
    fn punctuation(&mut self, end: usize) {
        let at = self.position;
        let rest = self.bytes(at, end);
        let byte = rest[0];
        let starts_line = at == self.line_start;
        let is_valid = match byte {
            b' ' | b'\t' | b'\r' => {
                self.position += rest
                    .iter()
                    .take_while(|byte| b" \t\r".contains(byte))
                    .count();
                return;
            }
            // The buffer holds whole characters, though `end` may fall inside one.
            0xC2 if self
                .bytes(at, self.base + self.buffer.len())
                .starts_with(NO_BREAK_SPACE) =>
            {
                self.position += NO_BREAK_SPACE.len();
                return;
            }
            b'\n' => {
                self.line_start = at + 1;
                true
            }
            b'}' | b']' => self.structure.close(byte),
            b',' => self.comma(),
            b':' => self.structure.colon(),
            // Nothing can be given back from a value that isn't kept or followed, so don't let it
            // take a line.
            _ if starts_line && (self.oversized.is_some() || self.structure.is_too_deep()) => false,
            b'{' | b'[' => self
                .structure
                .open(byte, at, starts_line, self.limits.nesting),
            b'"' if self.structure.takes_string() => {
                self.token = Token::String {
                    start: at,
                    escaped: false,
                };
                true
            }
            _ if is_bare(byte) && self.structure.takes_value() => {
                self.token = Token::Bare { start: at };
                true
            }
            _ => false,
        };
        if is_valid {
            self.position += 1;
        } else if starts_line
            || (self.oversized.is_none()
                && self.line_start > self.start.max(self.structure.start()))
        {
            self.position = self.line_start;
            self.break_off(self.position);
        } else {
            self.structure.abandon();
            self.damaged = true;
        }
    }

    fn comma(&mut self) -> bool {
        if !self.structure.comma(self.position) {
            return false;
        }
        let is_long = |start: usize| self.position - start >= self.piece_bytes();
        if let Some((array, depth)) = self.structure.divisible_array()
            && is_long(array)
            && (self.oversized.is_some() || is_long(self.start))
        {
            self.divide(self.position, depth);
        }
        true
    }
}
