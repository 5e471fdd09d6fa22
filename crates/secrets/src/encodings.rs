//! Decodes what a text encodes, and keeps the way back from each byte to those that encode it.
//!
//! A quote may start or stop anywhere, so base64 and hex are read at every alignment.

use std::ops::Range;

use atrx_source::{decode_base64, next_run};

use crate::text::{leading, offset_in};

/// The fewest digits of base64 or hex that are decoded.
const MIN_DIGITS: usize = 10;
/// The fewest printable bytes in a row that count as text.
const MIN_TEXT_BYTES: usize = 7;

const BITS_PER_BASE64_DIGIT: usize = 6;
const BITS_PER_HEX_DIGIT: usize = 4;

/// Unicode's tag characters are invisible copies of ASCII, from this code point on.
const FIRST_TAG: u32 = 0xE0000;

/// A text that was decoded from part of another.
pub(crate) struct Decoded {
    pub(crate) text: String,
    /// For each byte of the text, the bytes that encode it.
    origins: Vec<Range<usize>>,
}

impl Decoded {
    /// The bytes that encode `span`, which is not empty.
    pub(crate) fn origin(&self, span: Range<usize>) -> Range<usize> {
        self.origins[span.start].start..self.origins[span.end - 1].end
    }
}

/// Each text that is one step of decoding away from `text`.
pub(crate) fn decode(text: &str) -> Vec<Decoded> {
    let mut found: Vec<Decoded> = unescape(text).into_iter().collect();
    let is_base64 =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
    for run in long_runs(text, is_base64).filter(|run| may_be_base64(run)) {
        for skipped in 0..4 {
            let digits = &run[skipped..];
            let bytes = decode_base64(digits.as_bytes()).unwrap_or_default();
            add_texts(
                &bytes,
                offset_in(text, digits),
                BITS_PER_BASE64_DIGIT,
                &mut found,
            );
        }
    }
    for run in long_runs(text, |byte| byte.is_ascii_hexdigit()) {
        for digits in [run, &run[1..]] {
            let pairs = &digits[..digits.len() / 2 * 2];
            let bytes = hex::decode(pairs).unwrap_or_default();
            add_texts(
                &bytes,
                offset_in(text, digits),
                BITS_PER_HEX_DIGIT,
                &mut found,
            );
        }
    }
    found
}

/// Each run of at least [`MIN_DIGITS`] digits, all of which are ASCII.
fn long_runs(text: &str, is_digit: impl Fn(u8) -> bool) -> impl Iterator<Item = &str> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = next_run(text.as_bytes(), from, MIN_DIGITS, &is_digit)?;
        let run = leading(&text[start..], |&byte| is_digit(byte));
        from = start + run.len();
        Some(run)
    })
}

/// About half of the digits that encode a text are capitals, so a word or a long id with none is
/// not worth decoding.
fn may_be_base64(run: &str) -> bool {
    // The first letter says nothing, since any word may start with a capital.
    let rest = &run.as_bytes()[1..];
    rest.iter().any(u8::is_ascii_uppercase)
        || (run.len() < 24 && rest.iter().any(u8::is_ascii_digit))
}

/// Adds each stretch of text in `bytes`, which the digits from the offset `start` on encode.
fn add_texts(bytes: &[u8], start: usize, bits_per_digit: usize, found: &mut Vec<Decoded>) {
    let origin = |byte: usize| {
        let first_digit = byte * 8 / bits_per_digit;
        let end_digit = ((byte + 1) * 8).div_ceil(bits_per_digit);
        start + first_digit..start + end_digit
    };
    let mut chunk_start = 0;
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid();
        for text in valid.split(|c: char| c.is_control() && !c.is_ascii_whitespace()) {
            if text.len() >= MIN_TEXT_BYTES {
                let first = chunk_start + offset_in(valid, text);
                found.push(Decoded {
                    text: text.into(),
                    origins: (first..first + text.len()).map(origin).collect(),
                });
            }
        }
        chunk_start += valid.len() + chunk.invalid().len();
    }
}

/// `text` with the escapes of JSON, URLs, HTML and terminals undone, if it has any.
pub(crate) fn unescape(text: &str) -> Option<Decoded> {
    // Most texts have no escape, and this finds that out with nothing copied.
    let may_start_escape =
        |c: char| matches!(c, '\\' | '%' | '&' | '\x1b' | '\u{e0020}'..='\u{e007e}');
    let mut candidates = text.match_indices(may_start_escape);
    if !candidates.any(|(at, _)| Escape::read(&text[at..]).is_some()) {
        return None;
    }
    let mut decoded = Decoded {
        text: String::with_capacity(text.len()),
        origins: Vec::with_capacity(text.len()),
    };
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        if c.is_ascii() && !may_start_escape(c) {
            decoded.text.push(c);
            decoded.origins.push(at..at + 1);
            at += 1;
            continue;
        }
        let escape = Escape::read(&text[at..]).unwrap_or(Escape::new(c, c.len_utf8()));
        if let Some(character) = escape.character {
            decoded.text.push(character);
            decoded
                .origins
                .resize(decoded.text.len(), at..at + escape.len);
        }
        at += escape.len;
    }
    if decoded.text == text {
        return None;
    }
    Some(decoded)
}

/// An escape sequence.
struct Escape {
    /// What it stands for. A terminal's escape stands for no character.
    character: Option<char>,
    /// How many bytes it is written in.
    len: usize,
}

impl Escape {
    fn new(character: char, len: usize) -> Self {
        Self {
            character: Some(character),
            len,
        }
    }

    /// The escape that `text` starts with, if there is one.
    fn read(text: &str) -> Option<Self> {
        match text.as_bytes() {
            // Any white space will do, since it only has to end a word.
            [b'\\', b'n' | b'r' | b't', ..] => Some(Self::new('\n', 2)),
            [b'\\', b'u', ..] => {
                let code = u32::from_str_radix(text.get(2..6)?, 16).ok()?;
                Some(Self::new(char::from_u32(code)?, 6))
            }
            [b'\\', sign, ..] if sign.is_ascii_punctuation() => {
                Some(Self::new(char::from(*sign), 2))
            }
            [b'%', ..] => Self::read_percent(text),
            [b'&', ..] => Self::read_entity(text),
            [0x1b, b'[', ..] => Self::read_terminal(text),
            _ => Self::read_tag(text),
        }
    }

    /// Reads one character of a URL, which is up to four bytes written as `%XX`.
    fn read_percent(text: &str) -> Option<Self> {
        let mut bytes = Vec::new();
        for triple in text.as_bytes().chunks_exact(3).take(4) {
            let Some(digits) = triple.strip_prefix(b"%") else {
                break;
            };
            let Ok(byte) = hex::decode(digits) else {
                break;
            };
            bytes.extend(byte);
        }
        let character = bytes.utf8_chunks().next()?.valid().chars().next()?;
        Some(Self::new(character, 3 * character.len_utf8()))
    }

    /// Reads an HTML entity, such as `&amp;` or `&#38;`.
    fn read_entity(text: &str) -> Option<Self> {
        let name = leading(&text[1..], |byte| {
            byte.is_ascii_alphanumeric() || *byte == b'#'
        });
        let entity = text.get(..name.len() + "&;".len())?;
        if !entity.ends_with(';') {
            return None;
        }
        let unescaped = htmlize::unescape(entity);
        if unescaped == entity {
            return None;
        }
        Some(Self::new(unescaped.chars().next()?, entity.len()))
    }

    /// Reads a terminal's control sequence: `ESC [`, its parameters, and one final byte.
    fn read_terminal(text: &str) -> Option<Self> {
        let parameters = leading(&text[2..], |byte| byte.is_ascii_digit() || *byte == b';');
        let len = 2 + parameters.len() + 1;
        if !text.is_char_boundary(len) {
            return None;
        }
        Some(Self {
            character: None,
            len,
        })
    }

    fn read_tag(text: &str) -> Option<Self> {
        let tag = text.chars().next()?;
        let character = char::from_u32(u32::from(tag).checked_sub(FIRST_TAG)?)?;
        if !character.is_ascii() {
            return None;
        }
        Some(Self::new(character, tag.len_utf8()))
    }
}
