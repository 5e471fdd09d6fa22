//! Cuts words and quoted strings out of a text, whether it is plain or stands inside JSON.
//!
//! Every result is a slice of the text, so that [`offset_in`] can say where it was found.

/// The longest quoted value. The bound keeps the search for a closing quote linear.
const MAX_QUOTED_BYTES: usize = 8 << 10;

/// Where `part`, a slice of `text`, starts in it.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The start of `text`, as far as its bytes are of one ASCII `class`.
pub(crate) fn leading(text: &str, class: impl Fn(&u8) -> bool) -> &str {
    &text[..text.bytes().take_while(class).count()]
}

/// Whether a word starts after `before`. An escape such as `\n` or `%20` ends a word too.
pub(crate) fn is_word_start(before: &str) -> bool {
    let before = before.as_bytes();
    matches!(before, [.., b'\\', _] | [.., b'%', _, _])
        || !before.last().is_some_and(u8::is_ascii_alphanumeric)
}

/// A quotation mark, with the backslashes that JSON has put before it.
#[derive(Clone, Copy)]
struct QuoteMark {
    backslashes: usize,
    mark: u8,
}

impl QuoteMark {
    /// The mark that `text` starts with, and what follows it.
    fn split(text: &str) -> Option<(Self, &str)> {
        let backslashes = text
            .bytes()
            .take(8)
            .take_while(|byte| *byte == b'\\')
            .count();
        let mark = *text.as_bytes().get(backslashes)?;
        if !matches!(mark, b'"' | b'\'' | b'`') {
            return None;
        }
        Some((Self { backslashes, mark }, &text[backslashes + 1..]))
    }

    /// The start of `text`, up to the mark that closes this one on the same line.
    fn enclosed(self, text: &str) -> Option<&str> {
        let bytes = &text.as_bytes()[..text.len().min(MAX_QUOTED_BYTES)];
        for at in memchr::memchr2_iter(self.mark, b'\n', bytes) {
            if bytes[at] == b'\n' {
                break;
            }
            let before = bytes[..at].iter().rev();
            let backslashes = before.take_while(|byte| **byte == b'\\').count();
            // Each level of JSON doubles the backslashes, so any other count is a mark inside the
            // value.
            if backslashes % (2 * (self.backslashes + 1)) == self.backslashes {
                return Some(&text[..at - self.backslashes]);
            }
        }
        None
    }
}

/// What follows the quotation mark that `text` starts with, if it starts with one.
pub(crate) fn strip_quote(text: &str) -> Option<&str> {
    QuoteMark::split(text).map(|(_, rest)| rest)
}

pub(crate) fn starts_with_quote(text: &str) -> bool {
    QuoteMark::split(text).is_some()
}

/// `text` without a leading quotation mark.
pub(crate) fn skip_quote(text: &str) -> &str {
    strip_quote(text).unwrap_or(text)
}

/// The content of the string that `text` starts with, if it opens one and closes it.
pub(crate) fn quoted(text: &str) -> Option<&str> {
    let (mark, rest) = QuoteMark::split(text)?;
    if follows_string(rest) {
        return None;
    }
    mark.enclosed(rest)
}

/// Whether the mark before `rest` ends a string, as after the prompt in `input("Password: ")`.
pub(crate) fn follows_string(rest: &str) -> bool {
    rest.starts_with([',', ')', '}', ']', ';', ' '])
}

/// The start of `text`, up to white space or a quotation mark, either of which may be escaped.
pub(crate) fn first_word(text: &str) -> &str {
    first_word_until(text, |_, _| false)
}

/// As [`first_word`], or up to a character that `is_end`, given the text after it.
pub(crate) fn first_word_until(text: &str, is_end: impl Fn(char, &str) -> bool) -> &str {
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let ends_word = match c {
            '\\' => rest.starts_with(['n', 'r', 't']) || starts_with_quote(rest),
            '\'' => !rest.starts_with(char::is_alphanumeric),
            '<' => rest.starts_with('/'),
            '"' | '`' | '…' | '«' | '»' | '、' | '。' | '，' | '；' => true,
            _ => c.is_whitespace() || c.is_control() || is_end(c, rest),
        };
        if ends_word {
            return &text[..at];
        }
    }
    text
}

/// Whether `text` starts at the end of a line or of a string.
pub(crate) fn is_line_end(text: &str) -> bool {
    let text = text.trim_start_matches(' ');
    text.is_empty() || text.starts_with(['\n', '\r', '\\', '"', '#'])
}
