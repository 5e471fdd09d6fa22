//! The layers that are a run of characters in a string: base64, hex and tag characters.

use std::borrow::Cow;

use atrx_source::{decode_base64, decode_lossy, next_run};
use memchr::memchr_iter;

use crate::json::MIN_ENCODED_DIGITS;

/// A run goes on to the next line only from a line with at least this many digits.
const MIN_LINE_DIGITS: usize = 16;

/// How far into a run its encoded part may start, as after the path of a URL.
const MAX_LEAD: usize = 256;

/// The shares of decoded bytes that must be printable for them to count as text.
const MOSTLY: f64 = 0.75;
const WHOLLY: f64 = 1.0;

static IS_DIGIT: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
        byte += 1;
    }
    table
};

fn is_digit(byte: u8) -> bool {
    IS_DIGIT[usize::from(byte)]
}

/// The digits that a run has on one line.
struct RunLine<'a> {
    start: usize,
    digits: &'a [u8],
}

/// Hands over the encoding, the start and the text of each run that is text.
pub(super) fn decode_runs(string: &str, mut take: impl FnMut(&'static str, usize, String)) {
    let bytes = string.as_bytes();
    let mut at = 0;
    while let Some(start) = next_run(bytes, at, MIN_LINE_DIGITS, is_digit) {
        let lines = lines_of_run(bytes, start);
        let last = lines.len() - 1;
        at = lines[last].start + lines[last].digits.len();
        let is_clean = decode_lines(&lines, MOSTLY, &mut take);
        if is_clean || last == 0 {
            continue;
        }
        // The first line and the last may be words above and below the run.
        for part in [&lines[1..], &lines[..last], &lines[1..last]] {
            if part.len() > 1 {
                decode_lines(part, MOSTLY, &mut take);
            }
        }
        // Each line may also be a run of its own.
        for line in lines.chunks(1) {
            decode_lines(line, WHOLLY, &mut take);
        }
    }
    decode_tags(string, take);
}

/// The text of a resource's base64, however short.
pub(super) fn decode_blob(encoded: &str, is_text: bool) -> Option<String> {
    let bytes = decode_base64(encoded.trim_end_matches('=').as_bytes())?;
    let text = decode_lossy(&bytes);
    if is_text || is_mostly_text(&text) {
        Some(text)
    } else {
        None
    }
}

/// The lines of the run at `start`, of which there is at least one. They may be indented, or quoted
/// with `>`.
fn lines_of_run(bytes: &[u8], mut start: usize) -> Vec<RunLine<'_>> {
    let mut lines = Vec::new();
    loop {
        let end = skip_while(bytes, start, is_digit);
        lines.push(RunLine {
            start,
            digits: &bytes[start..end],
        });
        let line_end = skip_while(bytes, end, |byte| b" \r".contains(&byte));
        if end - start < MIN_LINE_DIGITS || bytes.get(line_end) != Some(&b'\n') {
            return lines;
        }
        start = skip_while(bytes, line_end + 1, |byte| b" \t>".contains(&byte));
        if !bytes.get(start).copied().is_some_and(is_digit) {
            return lines;
        }
    }
}

fn skip_while(bytes: &[u8], from: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
    from + bytes[from..]
        .iter()
        .take_while(|&&byte| is_skipped(byte))
        .count()
}

fn decode_lines(
    lines: &[RunLine<'_>],
    min_share: f64,
    take: &mut impl FnMut(&'static str, usize, String),
) -> bool {
    let digits = match lines {
        [only] => Cow::from(only.digits),
        _ => lines.iter().flat_map(|line| line.digits).copied().collect(),
    };
    decode_digits(&digits, min_share, |name, text| {
        take(name, lines[0].start, text)
    })
}

/// Hands over the texts in `digits` of which at least `min_share` is printable. Returns whether one
/// was printable throughout.
fn decode_digits(
    digits: &[u8],
    min_share: f64,
    mut take: impl FnMut(&'static str, String),
) -> bool {
    if digits.len() < MIN_ENCODED_DIGITS {
        return false;
    }
    let mut offer = |name, bytes: Option<Vec<u8>>| {
        let Some(bytes) = bytes else { return false };
        let Some(unprintable) = count_unprintable(&bytes, min_share) else {
            return false;
        };
        take(name, String::from_utf8_lossy(&bytes).into());
        unprintable == 0
    };
    if offer("base64", decode_base64(digits)) {
        return true;
    }
    let mut is_clean = false;
    if let Some(rest) = after_lead(digits) {
        is_clean = offer("base64", decode_base64(rest));
    }
    for run in digits.split(|digit| !digit.is_ascii_hexdigit()) {
        if run.len() < MIN_ENCODED_DIGITS {
            continue;
        }
        // The first digit may be the last letter of a word.
        for shifted in [run, &run[1..]] {
            let pairs = &shifted[..shifted.len() - shifted.len() % 2];
            if pairs.len() >= MIN_ENCODED_DIGITS && offer("hex", hex::decode(pairs).ok()) {
                is_clean = true;
                break;
            }
        }
    }
    is_clean
}

/// The digits after the first separator from which base64 of a text starts.
fn after_lead(digits: &[u8]) -> Option<&[u8]> {
    for (at, digit) in digits.iter().enumerate().take(MAX_LEAD) {
        if digit.is_ascii_alphanumeric() {
            continue;
        }
        let rest = &digits[at + 1..];
        let head = rest.get(..MIN_ENCODED_DIGITS).and_then(decode_base64);
        // The head may end inside a character, so not all of it has to be printable.
        if head.is_some_and(|head| count_unprintable(&head, 0.8).is_some()) {
            return Some(rest);
        }
    }
    None
}

pub(crate) fn is_mostly_text(text: &str) -> bool {
    count_unprintable(text.as_bytes(), MOSTLY).is_some()
}

/// How many of `bytes` are not printable UTF-8, or `None` if less than `min_share` of them is.
/// White space and a terminal's escapes are printable.
fn count_unprintable(bytes: &[u8], min_share: f64) -> Option<usize> {
    let max_count = (bytes.len() as f64 * (1.0 - min_share)) as usize;
    if count_surely_unprintable(bytes) > max_count {
        return None;
    }
    let is_unprintable = |c: &char| {
        (c.is_control() && !c.is_ascii_whitespace() && *c != '\x1b')
            || *c == char::REPLACEMENT_CHARACTER
    };
    let mut count = 0;
    for chunk in bytes.utf8_chunks() {
        count += chunk
            .valid()
            .chars()
            .filter(is_unprintable)
            .map(char::len_utf8)
            .sum::<usize>();
        count += chunk.invalid().len();
        if count > max_count {
            return None;
        }
    }
    Some(count)
}

/// Counts the bytes that are unprintable whatever stands further off than their neighbour. It has no
/// branch, and is enough to reject nearly all names and paths that were read as base64.
fn count_surely_unprintable(bytes: &[u8]) -> usize {
    let is_continuation = |byte: u8| byte & 0xC0 == 0x80;
    let count_of = |&[byte, next]: &[u8; 2]| {
        let is_control = (byte < 9) | ((byte > 13) & (byte < 32) & (byte != 0x1B));
        let is_lone_lead = (byte >= 0xC0) & !is_continuation(next);
        let is_before_stray = (byte < 0x80) & is_continuation(next);
        usize::from(u8::from(is_control | is_lone_lead) + u8::from(is_before_stray))
    };
    bytes.array_windows().map(count_of).sum()
}

/// Hands over each run of Unicode tag characters, which are invisible copies of ASCII.
fn decode_tags(string: &str, mut take: impl FnMut(&'static str, usize, String)) {
    let to_ascii = |c: char| {
        u8::try_from((c as u32).checked_sub(0xE0000)?)
            .ok()
            .filter(u8::is_ascii)
    };
    let mut end = 0;
    for start in memchr_iter("\u{e0000}".as_bytes()[0], string.as_bytes()) {
        if start < end {
            continue;
        }
        let run: Vec<u8> = string[start..].chars().map_while(to_ascii).collect();
        end = start + 4 * run.len();
        // The tags that open and close a run stand for no character.
        let text: String = run
            .into_iter()
            .filter(|byte| ![1, 0x7F].contains(byte))
            .map(char::from)
            .collect();
        if !text.is_empty() {
            take("tags", start, text);
        }
    }
}
