//! The escapes inside JSON strings.

use std::borrow::Cow;
use std::fmt::Write;

use memchr::memchr;

enum Escape {
    Char(char),
    LoneSurrogate(u16),
}

/// The escape that `text` starts with, and its length. A backslash that starts none stands for
/// itself.
#[inline]
fn read_escape(text: &[u8]) -> (Escape, usize) {
    let character = match text.get(1) {
        Some(b'n') => '\n',
        Some(b't') => '\t',
        Some(b'r') => '\r',
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{c}',
        Some(&byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
        _ => return read_unicode(text).unwrap_or((Escape::Char('\\'), 1)),
    };
    (Escape::Char(character), 2)
}

fn read_unicode(text: &[u8]) -> Option<(Escape, usize)> {
    let first = read_unit(text)?;
    let units = std::iter::once(first).chain(read_unit(&text[6..]));
    Some(match char::decode_utf16(units).next()? {
        Ok(character) => (Escape::Char(character), 6 * character.len_utf16()),
        Err(_) => (Escape::LoneSurrogate(first), 6),
    })
}

fn read_unit(text: &[u8]) -> Option<u16> {
    let digits = text.strip_prefix(b"\\u")?.get(..4)?;
    digits.iter().try_fold(0, |unit, &digit| {
        Some(unit << 4 | char::from(digit).to_digit(16)? as u16)
    })
}

/// The text that the inside of a JSON string stands for. A lone surrogate becomes U+FFFD.
pub(crate) fn unescape(raw: &str) -> Cow<'_, str> {
    let Some(mut at) = memchr(b'\\', raw.as_bytes()) else {
        return Cow::Borrowed(raw);
    };
    let mut out = String::with_capacity(raw.len());
    let mut rest = raw;
    loop {
        out.push_str(&rest[..at]);
        let (escape, length) = read_escape(&rest.as_bytes()[at..]);
        out.push(match escape {
            Escape::Char(character) => character,
            Escape::LoneSurrogate(_) => char::REPLACEMENT_CHARACTER,
        });
        rest = &rest[at + length..];
        let Some(next) = memchr(b'\\', rest.as_bytes()) else {
            break;
        };
        at = next;
    }
    out.push_str(rest);
    Cow::Owned(out)
}

/// Writes a string, quotes included, with the escapes that `JSON.stringify` would choose.
pub(super) fn write_quoted(raw: &str, out: &mut String) {
    let bytes = raw.as_bytes();
    // A fold with no early exit compiles to vector instructions.
    let has_controls = bytes
        .iter()
        .fold(false, |found, &byte| found | (byte < b' '));
    let find_special = |rest: &[u8]| {
        if has_controls {
            rest.iter().position(|&byte| byte < b' ' || byte == b'\\')
        } else {
            memchr(b'\\', rest)
        }
    };
    out.reserve(raw.len() + 2);
    out.push('"');
    let mut copied = 0;
    let mut at = 0;
    while let Some(found) = find_special(&bytes[at..]) {
        at += found;
        let (escape, length) = match bytes[at..] {
            [b'\\', b'n' | b't' | b'r' | b'b' | b'f' | b'"' | b'\\', ..] => {
                at += 2;
                continue;
            }
            [b'\\', ..] => read_escape(&bytes[at..]),
            _ => (Escape::Char(char::from(bytes[at])), 1),
        };
        out.push_str(&raw[copied..at]);
        write_escape(escape, out);
        at += length;
        copied = at;
    }
    out.push_str(&raw[copied..]);
    out.push('"');
}

fn write_escape(escape: Escape, out: &mut String) {
    match escape {
        Escape::Char('\n') => out.push_str("\\n"),
        Escape::Char('\t') => out.push_str("\\t"),
        Escape::Char('\r') => out.push_str("\\r"),
        Escape::Char('\u{8}') => out.push_str("\\b"),
        Escape::Char('\u{c}') => out.push_str("\\f"),
        Escape::Char(character @ ('"' | '\\')) => out.extend(['\\', character]),
        Escape::Char(character @ ' '..) => out.push(character),
        Escape::Char(control) => write_unit(control as u16, out),
        Escape::LoneSurrogate(unit) => write_unit(unit, out),
    }
}

fn write_unit(unit: u16, out: &mut String) {
    let _ = write!(out, "\\u{unit:04x}");
}
