//! Feeds the splitter, after taking out what would come between the tokens of a value: a terminal's
//! colours, and the fields of a server-sent event.

use std::borrow::Cow;
use std::mem::take;

use memchr::{memchr, memchr2};

use crate::colours::{unfinished_start, without_colours};
use crate::limits::Limits;
use crate::split::{Record, Splitter};

/// A line of a server-sent event that is not data starts with one of these.
pub(crate) const EVENT_FIELDS: [&str; 4] = [":", "id:", "event:", "retry:"];

pub(crate) struct Lines {
    /// The start of what may be a colour.
    held: String,
    event_fields: EventFields,
    splitter: Splitter,
}

impl Lines {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            held: String::new(),
            event_fields: EventFields::default(),
            splitter: Splitter::new(limits),
        }
    }

    pub(super) fn push(&mut self, text: &str, last: bool) -> Vec<Record> {
        let text: Cow<'_, str> = if self.held.is_empty() {
            text.into()
        } else {
            (take(&mut self.held) + text).into()
        };
        let end = if last {
            text.len()
        } else {
            unfinished_start(&text)
        };
        self.held.push_str(&text[end..]);
        let buffer = self.splitter.buffer();
        let appended = buffer.len();
        buffer.push_str(&without_colours(&text[..end]));
        self.event_fields.blank(buffer, appended, last);
        self.splitter.split(last)
    }
}

/// Blanks the comments and fields that follow a `data:` line, so that they don't part the data of
/// an event.
///
/// Lines keep their places, and anything from a `{` on is kept. Any chunking gives the same text.
#[derive(Default)]
struct EventFields {
    state: LineState,
    after_data: bool,
    /// The start of a line that is still too short to show its kind.
    held: String,
}

#[derive(Default, Clone, Copy)]
enum LineState {
    #[default]
    Starting,
    Kept,
    Blanked,
}

impl EventFields {
    /// Works on the text that was appended at `at`. `last` says that no more will come.
    fn blank(&mut self, text: &mut String, mut at: usize, last: bool) {
        if !self.held.is_empty() {
            text.insert_str(at, &take(&mut self.held));
        }
        while at < text.len() {
            let rest = &text[at..];
            match self.state {
                LineState::Starting => {
                    if !last && rest.len() < "retry:".len() && !rest.contains('\n') {
                        self.held = text.split_off(at);
                    } else if self.after_data
                        && EVENT_FIELDS.iter().any(|field| rest.starts_with(field))
                    {
                        self.state = LineState::Blanked;
                    } else {
                        self.state = LineState::Kept;
                        self.after_data = rest.starts_with("data:");
                    }
                }
                LineState::Kept => {
                    let Some(end) = memchr(b'\n', rest.as_bytes()) else {
                        return;
                    };
                    self.state = LineState::Starting;
                    at += end + 1;
                }
                LineState::Blanked => {
                    let end = memchr2(b'\n', b'{', rest.as_bytes());
                    let length = end.unwrap_or(rest.len());
                    text.replace_range(at..at + length, &" ".repeat(length));
                    at += length;
                    if end.is_some() {
                        self.state = LineState::Kept;
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_fields_after_data_are_blanked_for_any_chunking() {
        let stream = "id: 1\ndata: a\n: b\nretry: 5\nid: {c}\n\nevent: d\nda";
        for size in 1..20 {
            let mut fields = EventFields::default();
            let mut text = String::new();
            for chunk in stream.as_bytes().chunks(size).chain([&b""[..]]) {
                let at = text.len();
                text.push_str(str::from_utf8(chunk).unwrap());
                fields.blank(&mut text, at, chunk.is_empty());
            }
            assert_eq!(
                text,
                "id: 1\ndata: a\n   \n        \n    {c}\n\nevent: d\nda"
            );
        }
    }
}
