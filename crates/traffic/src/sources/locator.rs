//! The line and JSON path of what a search has found.

use memchr::memchr_iter;

use crate::json::Value;
use crate::message::Message;

/// Where the search is in a record. Lines and paths are worked out only when they are asked for.
pub struct Locator<'r> {
    text: &'r str,
    /// An offset and its line. Questions come mostly in order, so each starts from the last answer.
    known: (usize, u64),
    /// Inside an encoded string, the offset of that string: all in it is on its line.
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
            known: (0, line),
            anchor: None,
            path: String::new(),
            is_cut: false,
        }
    }

    /// Whether the message in hand has lost its end or its middle.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The line of an offset in the text being searched.
    pub fn line(&mut self, offset: usize) -> u64 {
        let (offset, (known, line)) = (self.anchor.unwrap_or(offset), self.known);
        let between = memchr_iter(
            b'\n',
            &self.text.as_bytes()[offset.min(known)..offset.max(known)],
        )
        .count() as u64;
        self.known = (
            offset,
            if offset < known {
                line - between
            } else {
                line + between
            },
        );
        self.known.1
    }

    /// The key of the object in hand, or of the list that it is in.
    pub(super) fn key(&self) -> &str {
        let list = self
            .path
            .strip_suffix(']')
            .map(|path| path.trim_end_matches(|c: char| c.is_ascii_digit()));
        let path = list
            .and_then(|list| list.strip_suffix('['))
            .unwrap_or(&self.path);
        &path[path
            .bytes()
            .rposition(|byte| matches!(byte, b'.' | b']'))
            .map_or(0, |at| at + 1)..]
    }

    /// The JSON path of the object in hand.
    pub fn path_here(&self) -> String {
        format!("${}", self.path)
    }

    /// The JSON path of a value inside the message in hand.
    pub fn path(&self, message: &Message<'_>, value: Value<'_>) -> String {
        let mut path = format!("${}", self.path);
        message.value.write_path_to(value, &mut path);
        path
    }
}
