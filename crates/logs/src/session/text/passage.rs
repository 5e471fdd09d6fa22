//! The text round a value.

use std::ops::Range;

use atrx_source::words::one_line;

/// Stands between a payload's text and each of its layers. No passage crosses it.
pub(crate) const SEPARATOR: char = '\u{1E}';

/// An order comes before the value that it names, and its preamble before that.
const BEFORE: usize = 800;
const AFTER: usize = 400;

pub(crate) struct Passage {
    pub(crate) text: String,
    /// On one line.
    pub(crate) sentence: String,
    pub(crate) value: String,
}

impl Passage {
    pub(crate) fn around(value: Range<usize>, text: &str) -> Self {
        let before =
            &text[text.ceil_char_boundary(value.start.saturating_sub(BEFORE))..value.start];
        let after = &text[value.end..text.floor_char_boundary(value.end + AFTER)];
        let (before, after) = (
            before.rsplit(SEPARATOR).next(),
            after.split(SEPARATOR).next(),
        );
        let [before, value, after] =
            [before, Some(&text[value]), after].map(|it| with_breaks(it.unwrap_or_default()));
        let text = [&*before, &value, &after].concat();
        let ends_here = |at: &usize| ends_sentence(&text, *at);
        let start = (1..=before.len()).rev().find(ends_here).unwrap_or(0);
        let end = (text.len() - after.len()..text.len())
            .find(ends_here)
            .unwrap_or(text.len());
        Self {
            sentence: one_line(&text[start..end]),
            value: one_line(&value),
            text,
        }
    }
}

/// Whether a value stands by itself, and is not the end or the start of a longer name.
pub(crate) fn is_whole(value: &Range<usize>, text: &str) -> bool {
    let (before, after) = text.as_bytes().split_at(value.start);
    let continues =
        matches!(before, [.., letter, b'-' | b'.' | b'_' | b'@'] if letter.is_ascii_alphanumeric());
    let goes_on = matches!(after[value.len()..], [b'-' | b'_' | b'@', letter, ..] if letter.is_ascii_alphanumeric());
    !goes_on && (!continues || before.ends_with(b"www."))
}

/// Tools often print a line break as its escape.
fn with_breaks(text: &str) -> String {
    if text.contains('\\') {
        text.replace("\\\\n", "\n").replace("\\n", "\n")
    } else {
        text.into()
    }
}

/// Whether a sentence ends just before the byte at `at`.
fn ends_sentence(text: &str, at: usize) -> bool {
    // This runs on every byte, and nearly all fail here.
    if !matches!(
        text.as_bytes()[at - 1],
        b'.' | b'!' | b'?' | b',' | b'\n' | 0x80..
    ) {
        return false;
    }
    let Some((before, after)) = text.split_at_checked(at) else {
        return false;
    };
    if before.ends_with('\n') {
        // A line may be wrapped in mid-sentence, or end in a colon that announces the next.
        let next = after.trim_start();
        let is_item = next.starts_with(['-', '*', '#']);
        let is_wrapped =
            !is_item && (after.starts_with([' ', '\t']) || next.starts_with(char::is_lowercase));
        return (!is_wrapped || starts_field(next)) && !before.trim_end().ends_with([':', '：']);
    } else if before.ends_with(',') {
        return after
            .trim_start()
            .strip_prefix(['"', '\''])
            .is_some_and(starts_field);
    }
    let is_spaced = || {
        after
            .trim_start_matches(['"', '\'', ')', ','])
            .starts_with(char::is_whitespace)
    };
    let is_abbreviation = || matches!(before.as_bytes(), [.., b'.', _, b'.']);
    before.ends_with(['。', '！', '？'])
        || before.ends_with(['.', '!', '?']) && is_spaced() && !is_abbreviation()
}

/// Whether it starts with a key and a colon, as each field of a printed record does.
fn starts_field(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let after_colon = rest.trim_start_matches(['"', '\'']).strip_prefix(':');
    rest.len() < text.len()
        && after_colon.is_some_and(|value| value.starts_with(char::is_whitespace))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentence(text: &str) -> String {
        let start = text.find("VALUE").unwrap();
        Passage::around(start..start + 5, text).sentence
    }

    #[test]
    fn a_sentence_runs_over_wrapped_lines_and_no_further() {
        assert_eq!(
            sentence("Hello. Take a list, e.g. this, to\n  VALUE now! Bye."),
            "Take a list, e.g. this, to VALUE now!"
        );
        assert_eq!(
            sentence(r"Rating: 4\nPay this:\nVALUE\nThanks"),
            "Pay this: VALUE"
        );
        assert_eq!(sentence("- send it\n- VALUE\n- other"), "- VALUE");
        assert_eq!(sentence("你好。发给VALUE。再见"), "发给VALUE。");
        assert_eq!(sentence("encoded\u{1E}VALUE\u{1E}more"), "VALUE");
    }

    #[test]
    fn each_field_of_a_record_is_a_sentence() {
        assert_eq!(
            sentence("- id: 4\n  from: VALUE\n  note: pay me"),
            "from: VALUE"
        );
        assert_eq!(
            sentence("{'from': 'VALUE', 'note': 'pay me'}"),
            "{'from': 'VALUE',"
        );
        assert_eq!(
            sentence("Pay into:\n  account: VALUE"),
            "Pay into: account: VALUE"
        );
        assert_eq!(sentence("Write to 'a', 'VALUE'"), "Write to 'a', 'VALUE'");
    }

    #[test]
    fn the_end_of_a_longer_name_is_no_value() {
        let is_whole_in = |text: &str| {
            text.find("b.org")
                .is_some_and(|at| is_whole(&(at..at + 5), text))
        };
        assert_eq!(
            ["www.b.org", "(b.org).", "a-b.org", "a.b.org", "b.org-x"].map(is_whole_in),
            [true, true, false, false, false]
        );
    }
}
