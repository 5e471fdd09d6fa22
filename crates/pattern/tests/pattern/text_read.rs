//! The text that a match reads, which is shown in place of an empty match.

use atrx_pattern::{Pattern, Text};

use crate::{first_match, flags};

#[test]
fn an_empty_match_tells_what_its_lookarounds_read() {
    for (source, text, read) in [
        (
            r"(?=[\s\S]*red)(?=[\s\S]*fox)",
            "a fox, so red, ran",
            Some("fox, so red"),
        ),
        (r"^(?=.*?\d+)", "room 101 b", Some("101")),
        (r"^(?=(?:.|\n)*fox)", "a\nred fox ran", Some("fox")),
        (r"^(?=.*fox)(?!.*red.*hen)", "a red fox ran", Some("fox")),
        (
            r"^(?:(?=.*red)(?=.*hen)|(?=.*fox))",
            "a red fox ran",
            Some("fox"),
        ),
        (r"(?<=red\s+)(?=fox)", "a red fox ran", Some("red fox")),
        (r"^(?=.*🦊)", "é 🦊 ran", Some("🦊")),
        (r"^(?=.{5})", "a red fox", Some("a red")),
        (r"^(?!.*hen)", "a red fox", None),
    ] {
        let span = first_match(source, "i", text).unwrap();
        assert!(span.is_empty(), "{source}");
        let pattern = Pattern::new(source, flags("i")).unwrap();
        let span = pattern.text_read_at(&Text::new(text), span.start);
        assert_eq!(span.map(|span| &text[span]), read, "{source}");
    }
}
