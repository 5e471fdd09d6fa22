//! The texts that a piece of text encodes, each with the way back to the bytes that encode it.
//!
//! A quote may start or stop anywhere, so unlike a message's layers these are read at every alignment.

use std::ops::Range;

use atrx_source::decode_base64;

use crate::{offset, run};

/// The fewest digits of base64 or hex that are decoded.
const SHORTEST_RUN: usize = 10;
/// The fewest printable bytes in a row that count as text.
const SHORTEST_TEXT: usize = 7;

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
    let mut found = Vec::from_iter(unescape(text));
    let is_digit = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '-' | '_');
    for run in text
        .split(|c| !is_digit(c))
        .filter(|run| may_be_base64(run))
    {
        for digits in (0..4).map(|skipped| &run[skipped..]) {
            let bytes = decode_base64(digits.as_bytes()).unwrap_or_default();
            add_texts(&bytes, offset(text, digits), 6, &mut found);
        }
    }
    for run in text
        .split(|c: char| !c.is_ascii_hexdigit())
        .filter(|run| run.len() >= SHORTEST_RUN)
    {
        for digits in [run, &run[1..]] {
            let bytes = hex::decode(&digits[..digits.len() / 2 * 2]).unwrap_or_default();
            add_texts(&bytes, offset(text, digits), 4, &mut found);
        }
    }
    found
}

/// About half of the digits that encode a text are capitals, so a word or a long id with none is not worth decoding.
fn may_be_base64(run: &str) -> bool {
    let has = |class: fn(&u8) -> bool| run.as_bytes()[1..].iter().any(class);
    run.len() >= SHORTEST_RUN
        && (has(u8::is_ascii_uppercase) || run.len() < 24 && has(u8::is_ascii_digit))
}

/// Adds each stretch of text in `bytes`, which the digits from `start` on encode with so many `bits` each.
fn add_texts(bytes: &[u8], start: usize, bits: usize, found: &mut Vec<Decoded>) {
    let mut chunk_start = 0;
    for chunk in bytes.utf8_chunks() {
        let stretches = chunk
            .valid()
            .split(|c: char| c.is_control() && !c.is_ascii_whitespace());
        for text in stretches.filter(|text| text.len() >= SHORTEST_TEXT) {
            let first = chunk_start + offset(chunk.valid(), text);
            let origin =
                |byte: usize| start + byte * 8 / bits..start + ((byte + 1) * 8).div_ceil(bits);
            found.push(Decoded {
                text: text.into(),
                origins: (first..first + text.len()).map(origin).collect(),
            });
        }
        chunk_start += chunk.valid().len() + chunk.invalid().len();
    }
}

/// `text` with the escapes of JSON, URLs, HTML and terminals undone, if it has any.
pub(crate) fn unescape(text: &str) -> Option<Decoded> {
    let may_start_escape =
        |c: char| matches!(c, '\\' | '%' | '&' | '\x1b' | '\u{e0020}'..='\u{e007e}');
    if !text
        .match_indices(may_start_escape)
        .any(|(at, _)| escape(&text[at..]).is_some())
    {
        return None;
    }
    let mut decoded = Decoded {
        text: String::with_capacity(text.len()),
        origins: Vec::with_capacity(text.len()),
    };
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let (meant, length) = escape(&text[at..]).unwrap_or((Some(c), c.len_utf8()));
        decoded.text.extend(meant);
        decoded.origins.resize(decoded.text.len(), at..at + length);
        at += length;
    }
    (decoded.text != text).then_some(decoded)
}

/// The character that the escape at the start of `text` stands for, if any, and the escape's length.
fn escape(text: &str) -> Option<(Option<char>, usize)> {
    let number = |digits: Option<&str>| u32::from_str_radix(digits?, 16).ok();
    let (meant, length) = match text.as_bytes() {
        [b'\\', b'n' | b'r' | b't', ..] => ('\n', 2),
        [b'\\', b'u', ..] => (char::from_u32(number(text.get(2..6))?)?, 6),
        [b'\\', sign, ..] if sign.is_ascii_punctuation() => (char::from(*sign), 2),
        [b'%', ..] => {
            let escapes = text
                .as_bytes()
                .chunks_exact(3)
                .take(4)
                .take_while(|escape| escape[0] == b'%');
            let bytes = Vec::from_iter(
                escapes
                    .map_while(|escape| hex::decode(&escape[1..]).ok())
                    .flatten(),
            );
            let meant = bytes.utf8_chunks().next()?.valid().chars().next()?;
            (meant, 3 * meant.len_utf8())
        }
        [b'&', ..] => {
            let length = 2 + run(&text[1..], |byte| {
                byte.is_ascii_alphanumeric() || *byte == b'#'
            })
            .len();
            let entity = text.get(..length).filter(|entity| entity.ends_with(';'))?;
            let meant = htmlize::unescape(entity);
            (meant.chars().next().filter(|_| meant != entity)?, length)
        }
        [0x1b, b'[', ..] => {
            let length = 3 + run(&text[2..], |byte| byte.is_ascii_digit() || *byte == b';').len();
            return text.is_char_boundary(length).then_some((None, length));
        }
        // A Unicode tag character stands for an ASCII one.
        _ => {
            let code = u32::from(text.chars().next()?)
                .checked_sub(0xE0000)
                .filter(|code| *code < 0x80)?;
            (char::from_u32(code)?, 4)
        }
    };
    Some((Some(meant), length))
}
