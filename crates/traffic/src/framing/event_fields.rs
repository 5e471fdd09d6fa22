//! Blanks the comments and fields that follow a `data:` line, so that they don't part the data of a
//! server-sent event. Lines keep their places, and anything from a `{` on is kept.

use memchr::{memchr, memchr2};

/// What starts a line of an event that is not data.
pub(crate) const FIELDS: [&str; 4] = [":", "id:", "event:", "retry:"];

#[derive(Default, Clone, Copy)]
enum Line {
    #[default]
    Starting,
    Kept,
    Blanked,
}

/// Gives the same text for any chunking.
#[derive(Default)]
pub(crate) struct EventFields {
    line: Line,
    after_data: bool,
    /// The start of a line, too short yet to show its kind.
    held: String,
}

impl EventFields {
    /// Works on the text that was appended at `at`. `last` says that no more will come.
    pub(crate) fn blank(&mut self, text: &mut String, mut at: usize, last: bool) {
        if !self.held.is_empty() {
            text.insert_str(at, &std::mem::take(&mut self.held));
        }
        while at < text.len() {
            let rest = &text[at..];
            match self.line {
                Line::Starting if !last && rest.len() < "retry:".len() && !rest.contains('\n') => {
                    self.held = text.split_off(at);
                }
                Line::Starting
                    if self.after_data && FIELDS.iter().any(|field| rest.starts_with(field)) =>
                {
                    self.line = Line::Blanked;
                }
                Line::Starting => {
                    (self.line, self.after_data) = (Line::Kept, rest.starts_with("data:"))
                }
                Line::Kept => {
                    let Some(end) = memchr(b'\n', rest.as_bytes()) else {
                        return;
                    };
                    (self.line, at) = (Line::Starting, at + end + 1);
                }
                Line::Blanked => {
                    let end = memchr2(b'\n', b'{', rest.as_bytes());
                    let length = end.unwrap_or(rest.len());
                    text.replace_range(at..at + length, &" ".repeat(length));
                    (self.line, at) = (
                        if end.is_some() {
                            Line::Kept
                        } else {
                            Line::Blanked
                        },
                        at + length,
                    );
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
            let (mut fields, mut text) = (EventFields::default(), String::new());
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
