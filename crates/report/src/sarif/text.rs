//! Hostile text in a SARIF log.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use crate::safe;

/// GitHub's limit for a description.
const MAX_LINE_BYTES: usize = 1024;

/// Text that a viewer shows as it is. Unescaped, `[a](b)` would be a link and `{0}` a placeholder.
#[derive(Serialize)]
pub(super) struct Message {
    text: String,
}

impl Message {
    pub(super) fn line(text: &str) -> Self {
        Self::new(&safe::printable(text), MAX_LINE_BYTES)
    }

    /// A line that ends with a link to each related location, since GitHub shows no other. The
    /// links' `labels` are our own words, and their targets count from 1.
    pub(super) fn with_links<'l>(text: &str, labels: impl Iterator<Item = &'l str>) -> Self {
        let mut links = String::new();
        for (id, label) in (1..).zip(labels) {
            let before = if id == 1 { " Evidence:" } else { ", then" };
            links += &format!("{before} [{label}]({id})");
        }
        let mut message = Self::new(&safe::printable(text), MAX_LINE_BYTES - links.len());
        message.text += &links;
        message
    }

    /// Text that keeps its line breaks.
    pub(super) fn multiline(text: &str) -> Self {
        let lines: Vec<_> = text.lines().map(safe::printable).collect();
        Self::new(&lines.join("\n"), 8192)
    }

    /// `limit` is in bytes, so it holds however characters are counted. No escape is cut in two.
    fn new(printable: &str, limit: usize) -> Self {
        let mut text = String::new();
        for c in printable.chars() {
            let end = text.len();
            match c {
                '\\' | '[' | ']' => text.extend(['\\', c]),
                '{' | '}' => text.extend([c, c]),
                _ => text.push(c),
            }
            if text.len() > limit - '…'.len_utf8() {
                text.replace_range(end.., "…");
                break;
            }
        }
        Self { text }
    }
}

/// Compact JSON that is safe to print, whatever its strings hold.
pub(super) struct SafeStrings;

impl Formatter for SafeStrings {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        writer.write_all(atrx_source::escape::json(&safe::masked(fragment)).as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_placeholders_are_escaped() {
        assert_eq!(Message::line("\\[a](b) {0}\n").text, r"\\\[a\](b) {{0}}\\n");
        assert_eq!(Message::multiline("[a]\r\nb").text, "\\[a\\]\nb");
    }

    #[test]
    fn a_long_text_leaves_room_for_its_links() {
        let text = Message::with_links(&"[".repeat(2000), ["a", "b"].into_iter()).text;
        assert!(
            text.ends_with(r"\[… Evidence: [a](1), then [b](2)"),
            "{text}"
        );
        assert!(text.len() <= MAX_LINE_BYTES);
    }

    #[test]
    fn long_text_is_cut_between_escapes() {
        assert_eq!(
            Message::line(&"{".repeat(2000)).text,
            "{{".repeat(510) + "…"
        );
    }
}
