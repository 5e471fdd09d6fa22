//! Where each call on a live stream ends. It never waits for input once a call is whole.

use std::char::REPLACEMENT_CHARACTER;
use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::mem::take;

use atrx_source::Decoder;

use crate::limits::Limit;

/// The text of one call, or of something that stands where a call should.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) line: u64,
    pub(super) text: String,
    pub(super) fault: Option<String>,
}

/// A frame that has not ended yet.
#[derive(Default)]
struct Open {
    frame: Frame,
    first: char,
    /// The last character that is not white space.
    last: char,
    depth: u64,
    in_string: bool,
    is_escaped: bool,
    /// It was too large, and has been handed over. The rest is only followed to its end.
    is_refused: bool,
}

impl Open {
    fn follow(&mut self, character: char) {
        match character {
            '\n' => (self.in_string, self.is_escaped) = (false, false),
            _ if self.is_escaped => self.is_escaped = false,
            '"' => self.in_string = !self.in_string,
            _ if self.in_string => self.is_escaped = character == '\\',
            '{' | '[' => self.depth += 1,
            '}' | ']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if !character.is_ascii_whitespace() {
            self.last = character;
        }
    }

    /// Whether more is to come after this line. A first line must end where a printer would break
    /// it, so that the sender of a line that was cut short isn't left waiting.
    fn goes_on_after(&self, line: u64) -> bool {
        let is_break = !self.in_string && matches!(self.last, '{' | '[' | ',');
        matches!(self.first, '{' | '[') && self.depth > 0 && (line > self.frame.line || is_break)
    }
}

pub(super) struct Frames<R> {
    input: R,
    decoder: Decoder,
    max_bytes: usize,
    line: u64,
    at_line_start: bool,
    open: Option<Open>,
    ready: VecDeque<Frame>,
    has_ended: bool,
}

impl<R: BufRead> Frames<R> {
    pub(super) fn new(input: R, max_bytes: usize) -> Self {
        let (decoder, ready) = Default::default();
        Self {
            input,
            decoder,
            max_bytes,
            line: 1,
            at_line_start: true,
            open: None,
            ready,
            has_ended: false,
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Frame>> {
        let mut text = String::new();
        while self.ready.is_empty() && !self.has_ended {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read?,
            };
            // Stopping wherever a call may end puts the blame for bad bytes on the right one.
            let length = memchr::memchr2(b'}', b'\n', bytes).map_or(bytes.len(), |at| at + 1);
            self.has_ended = length == 0;
            let has_bad_bytes = self.decoder.push(&bytes[..length], &mut text) > 0;
            self.input.consume(length);
            text.drain(..)
                .for_each(|character| self.push(character, has_bad_bytes));
        }
        if self.has_ended {
            self.close();
        }
        Ok(self.ready.pop_front())
    }

    fn push(&mut self, character: char, has_bad_bytes: bool) {
        // No printer leaves an inner object unindented, so the call before this one was cut short.
        if character == '{' && self.at_line_start {
            self.close();
        }
        let line = self.line;
        self.at_line_start = character == '\n';
        self.line += u64::from(self.at_line_start);
        if self.open.is_none() && (character.is_whitespace() || character == '\u{feff}') {
            return;
        }
        let open = self.open.get_or_insert_with(|| Open {
            frame: Frame {
                line,
                ..Frame::default()
            },
            first: character,
            ..Open::default()
        });
        if character == '\n' && !open.goes_on_after(line) {
            return self.close();
        }
        open.follow(character);
        if has_bad_bytes && character == REPLACEMENT_CHARACTER {
            open.frame
                .fault
                .get_or_insert_with(|| "holds bytes that are not valid text".to_owned());
        }
        if !open.is_refused {
            open.frame.text.push(character);
        }
        if open.frame.text.len() > self.max_bytes {
            let (text, fault) = (
                take(&mut open.frame.text),
                Limit::Size(self.max_bytes).to_string(),
            );
            self.ready.push_back(Frame {
                line: open.frame.line,
                text,
                fault: Some(fault),
            });
            open.is_refused = true;
        }
        if open.first == '{' && open.depth == 0 {
            self.close();
        }
    }

    fn close(&mut self) {
        self.ready.extend(
            self.open
                .take()
                .filter(|open| !open.is_refused)
                .map(|open| open.frame),
        );
    }
}
