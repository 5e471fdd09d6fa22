//! Takes out the escapes that colour a terminal. Any other escape may hold text, and is left.

use std::borrow::Cow;

use memchr::memchr;

/// Longer than any colour is written.
const LONGEST: usize = 64;

/// How many bytes of `text`, which starts with an escape, may be a colour, and whether they are a
/// whole one.
fn colour(text: &str) -> (usize, bool) {
    let Some(rest) = text[1..].strip_prefix('[') else {
        return (1, false);
    };
    let digits = rest
        .bytes()
        .take(LONGEST)
        .take_while(|byte| byte.is_ascii_digit() || b";:".contains(byte))
        .count();
    let is_whole = rest[digits..].starts_with(['m', 'K']);
    (2 + digits + usize::from(is_whole), is_whole)
}

pub(crate) fn without_colours(mut text: &str) -> Cow<'_, str> {
    let mut plain = String::new();
    if memchr(0x1B, text.as_bytes()).is_none() {
        return text.into();
    }
    while let Some(at) = memchr(0x1B, text.as_bytes()) {
        let (length, is_whole) = colour(&text[at..]);
        plain.push_str(&text[..if is_whole { at } else { at + length }]);
        text = &text[at + length..];
    }
    (plain + text).into()
}

/// Where a colour starts that the end of `text` may have cut, or else that end.
pub(crate) fn unfinished_start(text: &str) -> usize {
    let from = text.floor_char_boundary(text.len().saturating_sub(LONGEST + 2));
    let last = text[from..].rfind('\x1b').map(|at| from + at);
    last.filter(|&at| colour(&text[at..]) == (text.len() - at, false))
        .unwrap_or(text.len())
}
