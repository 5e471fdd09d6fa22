//! The passage and the sentence in which a value stands.

use std::ops::Range;

use atrx_source::words::one_line;

use super::prose::is_in_prose;

/// This stands between a payload's text and each of its layers. No passage crosses it.
pub(crate) const SEPARATOR: char = '\u{1E}';

/// More is taken before a value than after it, since an instruction comes before the value that it
/// names, and its preamble before that.
pub(crate) const BYTES_BEFORE: usize = 800;
pub(crate) const BYTES_AFTER: usize = 400;

pub(crate) struct Passage {
    pub(crate) text: String,
    /// The sentence that holds the value, on one line.
    pub(crate) sentence: String,
    pub(crate) value: String,
    /// The value stands in a sentence, and not in a field, a list or a table.
    pub(crate) is_prose: bool,
}

impl Passage {
    /// The passage around the value at `span` of `text`.
    pub(crate) fn around(span: Range<usize>, text: &str) -> Self {
        let start = text.ceil_char_boundary(span.start.saturating_sub(BYTES_BEFORE));
        let end = text.floor_char_boundary(span.end + BYTES_AFTER);
        let before = text[start..span.start].rsplit(SEPARATOR).next();
        let after = text[span.end..end].split(SEPARATOR).next();

        let before = unescape_line_breaks(before.unwrap_or_default());
        let value = unescape_line_breaks(&text[span]);
        let after = unescape_line_breaks(after.unwrap_or_default());
        let text = [&*before, &value, &after].concat();
        let span = before.len()..before.len() + value.len();
        let sentence = sentence_around(span.clone(), &text);
        Self {
            sentence: one_line(&text[sentence.clone()]),
            value: one_line(&value),
            is_prose: is_in_prose(span, sentence, &text),
            text,
        }
    }
}

/// Whether a value stands by itself, and is not the end or the start of a longer name.
pub(crate) fn is_whole(span: &Range<usize>, text: &str) -> bool {
    let before = &text.as_bytes()[..span.start];
    let after = &text.as_bytes()[span.end..];
    let is_joined_before = match before {
        [.., b'w', b'w', b'w', b'.'] => false,
        [.., letter, b'-' | b'.' | b'_' | b'@'] => letter.is_ascii_alphanumeric(),
        _ => false,
    };
    let is_joined_after = match after {
        [b'-' | b'_' | b'@', letter, ..] => letter.is_ascii_alphanumeric(),
        _ => false,
    };
    !is_joined_before && !is_joined_after
}

/// Tools often print a line break as its escape.
fn unescape_line_breaks(text: &str) -> String {
    if text.contains('\\') {
        text.replace("\\\\n", "\n").replace("\\n", "\n")
    } else {
        text.into()
    }
}

fn sentence_around(span: Range<usize>, text: &str) -> Range<usize> {
    let is_boundary = |at: &usize| ends_sentence(text, *at);
    let start = (1..=span.start).rfind(is_boundary).unwrap_or(0);
    let end = (span.end..text.len())
        .find(is_boundary)
        .unwrap_or(text.len());
    start..end
}

/// Whether a sentence ends just before the byte at `at`.
fn ends_sentence(text: &str, at: usize) -> bool {
    // This runs on every byte, and nearly all fail here.
    let last_byte = text.as_bytes()[at - 1];
    if !matches!(last_byte, b'.' | b'!' | b'?' | b',' | b'\n' | 0x80..) {
        return false;
    }
    let Some((before, after)) = text.split_at_checked(at) else {
        return false;
    };
    match last_byte {
        b'\n' => line_break_ends_sentence(before, after),
        // A comma ends a field of a record, if a quoted key follows it.
        b',' => after
            .trim_start()
            .strip_prefix(['"', '\''])
            .is_some_and(starts_field),
        b'.' | b'!' | b'?' => {
            let next = after.trim_start_matches(['"', '\'', ')', ',']);
            let is_abbreviation = matches!(before.as_bytes(), [.., b'.', _, b'.']);
            next.starts_with(char::is_whitespace) && !is_abbreviation
        }
        _ => before.ends_with(['。', '！', '？']),
    }
}

/// A line may be wrapped in mid-sentence, or end in a colon that announces the next.
fn line_break_ends_sentence(before: &str, after: &str) -> bool {
    let next = after.trim_start();
    let is_list_item = next.starts_with(['-', '*', '#']);
    let looks_wrapped = after.starts_with([' ', '\t']) || next.starts_with(char::is_lowercase);
    if looks_wrapped && !is_list_item && !starts_field(next) {
        return false;
    }
    !before.trim_end().ends_with([':', '：'])
}

/// Whether `text` starts with a key and a colon, as each field of a printed record does.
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
