//! The splitter's steps through the text. Each can stop at any byte and go on from there.

use memchr::{memchr, memchr2, memchr3};

use super::{EVENT_DATA, Record, Splitter, without_line_end};
use crate::json::is_bare;

/// Indentation in a log that was pasted from a web page.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// The token that the text stopped in, with its start.
#[derive(Default, Clone, Copy)]
pub(super) enum Token {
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

impl Splitter {
    /// Takes one step, looking no further than `end`. Returns false if that needs more text.
    pub(super) fn advance(&mut self, end: usize, last: bool) -> bool {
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
        (self.start, self.line_start, self.line) = (self.position, self.position, self.line + 1);
        true
    }

    /// Text outside any value.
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
            return self.end_line();
        }
        // Values may follow one another with no newline between them.
        if !self.damaged
            && (self.oversized.is_some() || self.position - self.start >= self.piece_bytes())
        {
            self.emit(self.position, "");
        }
        self.in_event |= self.oversized.is_none()
            && self.start == self.line_start
            && self
                .bytes(self.start, self.position)
                .starts_with(EVENT_DATA.as_bytes());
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

    /// The start of a line while the value of a server-sent event is open.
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
            escaped = (backslashes % 2 == 1) ^ (escaped && backslashes == length);
            let stop = rest.get(length).copied();
            self.position += length;
            match stop {
                None => return self.token = Token::String { start, escaped },
                Some(b'\n') => return self.end_line(),
                Some(_) if escaped => (self.position, escaped) = (self.position + 1, false),
                Some(_) => {
                    self.position += 1;
                    return self.finish_token(start);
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
        self.structure
            .scalar(is_kept.then(|| &self.buffer[start - self.base..self.position - self.base]));
    }

    /// The bytes between the tokens of an open value.
    fn punctuation(&mut self, end: usize) {
        let (at, rest) = (self.position, self.bytes(self.position, end));
        let (byte, starts_line) = (rest[0], at == self.line_start);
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
            self.cut(self.position, depth);
        }
        true
    }
}
