//! Hostile text in a SARIF log.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use crate::safe;

/// Text that a viewer shows as it is. Unescaped, `[a](b)` would be a link and `{0}` a placeholder.
#[derive(Serialize)]
pub(super) struct Message {
    text: String,
}

impl Message {
    /// One line, within GitHub's limit for a description.
    pub(super) fn line(text: &str) -> Self {
        Self::new(&safe::printable(text), 1024)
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
    fn long_text_is_cut_between_escapes() {
        assert_eq!(
            Message::line(&"{".repeat(2000)).text,
            "{{".repeat(510) + "…"
        );
    }
}
