//! Finds where each call on a live stream ends. It never waits for input once a call is whole.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::mem::take;

use atrx_source::{StreamError, TextReader};

use crate::limits::Limit;

/// The text of one call, or of something that stands where a call should.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) line: u64,
    /// This is empty only if the whole stream is refused.
    pub(super) text: String,
    pub(super) fault: Option<String>,
}

/// A frame that has not ended yet.
#[derive(Default)]
struct OpenFrame {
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

impl OpenFrame {
    fn follow(&mut self, character: char) {
        match character {
            '\n' => {
                self.in_string = false;
                self.is_escaped = false;
            }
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
    reader: TextReader<R>,
    max_bytes: usize,
    line: u64,
    at_line_start: bool,
    open: Option<OpenFrame>,
    ready: VecDeque<Frame>,
    has_ended: bool,
}

impl<R: Read> Frames<R> {
    pub(super) fn new(input: R, max_bytes: usize) -> Self {
        Self {
            reader: TextReader::new(input),
            max_bytes,
            line: 1,
            at_line_start: true,
            open: None,
            ready: VecDeque::new(),
            has_ended: false,
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Frame>> {
        while self.ready.is_empty() && !self.has_ended {
            self.read_chunk()?;
        }
        if self.has_ended {
            self.close();
        }
        Ok(self.ready.pop_front())
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        let mut text = String::new();
        match self.reader.read(&mut [0; 8 << 10], &mut text) {
            Ok(chunk) => {
                self.has_ended = chunk.length == 0;
                let mut bad_offsets = chunk.bad_offsets.into_iter().peekable();
                for (offset, character) in text.char_indices() {
                    let is_bad = bad_offsets.next_if_eq(&offset).is_some();
                    self.push(character, is_bad);
                }
            }
            // This is answered as a call that can't be read, so that a guard denies it.
            Err(StreamError::UnmarkedUtf16) => self.ready.push_back(Frame {
                line: 1,
                text,
                fault: Some("is UTF-16 with no byte-order mark; send it as UTF-8".to_owned()),
            }),
            Err(StreamError::Io(error)) => return Err(error),
        }
        Ok(())
    }

    /// `is_bad` says that the character stands for a bad sequence of bytes.
    fn push(&mut self, character: char, is_bad: bool) {
        // No printer leaves an inner object unindented, so the call before this one was cut short.
        if character == '{' && self.at_line_start {
            self.close();
        }
        let line = self.line;
        self.at_line_start = character == '\n';
        if self.at_line_start {
            self.line += 1;
        }
        if self.open.is_none() && (character.is_whitespace() || character == '\u{feff}') {
            return;
        }
        let open = self.open.get_or_insert_with(|| OpenFrame {
            frame: Frame {
                line,
                ..Frame::default()
            },
            first: character,
            ..OpenFrame::default()
        });
        if character == '\n' && !open.goes_on_after(line) {
            self.close();
            return;
        }
        open.follow(character);
        if is_bad && open.frame.fault.is_none() {
            open.frame.fault = Some("holds bytes that are not valid text".to_owned());
        }
        if !open.is_refused {
            open.frame.text.push(character);
        }
        if open.frame.text.len() > self.max_bytes {
            self.ready.push_back(Frame {
                line: open.frame.line,
                text: take(&mut open.frame.text),
                fault: Some(Limit::Size(self.max_bytes).to_string()),
            });
            open.is_refused = true;
        }
        if open.first == '{' && open.depth == 0 {
            self.close();
        }
    }

    fn close(&mut self) {
        if let Some(open) = self.open.take()
            && !open.is_refused
        {
            self.ready.push_back(open.frame);
        }
    }
}
