//! Takes out the escapes that colour a terminal. Any other escape may hold text, and is left.

use std::borrow::Cow;

use memchr::memchr;

/// No colour is written with more digits than this.
const MAX_DIGITS: usize = 64;

/// How many bytes of `text`, which starts with an escape, may be a colour, and whether they are a
/// whole one.
fn colour(text: &str) -> (usize, bool) {
    let Some(rest) = text[1..].strip_prefix('[') else {
        return (1, false);
    };
    let digits = rest
        .bytes()
        .take(MAX_DIGITS)
        .take_while(|byte| byte.is_ascii_digit() || b";:".contains(byte))
        .count();
    let is_whole = rest[digits..].starts_with(['m', 'K']);
    (2 + digits + usize::from(is_whole), is_whole)
}

pub(crate) fn without_colours(mut text: &str) -> Cow<'_, str> {
    if memchr(0x1B, text.as_bytes()).is_none() {
        return text.into();
    }
    let mut plain = String::new();
    while let Some(at) = memchr(0x1B, text.as_bytes()) {
        let (length, is_whole) = colour(&text[at..]);
        let kept = if is_whole { at } else { at + length };
        plain.push_str(&text[..kept]);
        text = &text[at + length..];
    }
    (plain + text).into()
}

/// Where a colour starts that the end of `text` may have cut, or else that end.
pub(crate) fn unfinished_start(text: &str) -> usize {
    let from = text.floor_char_boundary(text.len().saturating_sub(MAX_DIGITS + 2));
    let Some(found) = text[from..].rfind('\x1b') else {
        return text.len();
    };
    let start = from + found;
    let (length, is_whole) = colour(&text[start..]);
    if !is_whole && start + length == text.len() {
        start
    } else {
        text.len()
    }
}
