//! The layers that are a run of characters in a string: base64, hex and tag characters.

use std::borrow::Cow;

use atrx_source::{decode_base64, decode_lossy};
use memchr::memchr_iter;

/// The fewest digits that are decoded.
pub(super) const SHORTEST: usize = 24;

/// The fewest digits in a line from which a run goes on to the next.
const NARROWEST: usize = 16;

/// How far into a run its encoded part may start, as after the path of a URL.
const LEAD: usize = 256;

static IS_DIGIT: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128_u8 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
        byte += 1;
    }
    table
};

/// Hands over the encoding, the start and the text of each run that is text.
pub(super) fn each(string: &str, mut take: impl FnMut(&'static str, usize, String)) {
    let (bytes, mut at) = (string.as_bytes(), 0);
    while let Some(start) = next_run(bytes, at) {
        let lines = lines(bytes, start);
        at = lines
            .last()
            .map_or(start, |(start, line)| start + line.len());
        let mut decode_lines = |lines: &[(usize, &[u8])], least| {
            let digits = match lines {
                [(_, only)] => Cow::from(*only),
                _ => lines.iter().flat_map(|(_, line)| *line).copied().collect(),
            };
            decode(&digits, least, |name, text| take(name, lines[0].0, text))
        };
        // The first line and the last may be words above and below the run, or each line may be a
        // run.
        let last = lines.len() - 1;
        if !decode_lines(&lines, MOSTLY) && last > 0 {
            let parts = [&lines[1..], &lines[..last], &lines[1..last]]
                .into_iter()
                .filter(|part| part.len() > 1);
            parts.for_each(|part| _ = decode_lines(part, MOSTLY));
            lines
                .chunks(1)
                .for_each(|line| _ = decode_lines(line, WHOLLY));
        }
    }
    tags(string, take);
}

/// The text of a resource's base64, however short.
pub(super) fn blob(encoded: &str, is_text: bool) -> Option<String> {
    let bytes = decode_base64(encoded.trim_end_matches('=').as_bytes())?;
    let text = decode_lossy(&bytes);
    (is_text || is_mostly_text(&text)).then_some(text)
}

/// Where the next [`NARROWEST`] digits in a row start. Prose fails the test at its far end, so most
/// bytes are passed over.
fn next_run(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        match bytes
            .get(at..at + NARROWEST)?
            .iter()
            .rposition(|&byte| !IS_DIGIT[usize::from(byte)])
        {
            Some(other) => at += other + 1,
            None => return Some(at),
        }
    }
}

/// The start and the digits of each line of the run at `start`.
fn lines(bytes: &[u8], mut start: usize) -> Vec<(usize, &[u8])> {
    let count = |from: usize, is_counted: fn(&u8) -> bool| {
        bytes[from..]
            .iter()
            .take_while(|byte| is_counted(byte))
            .count()
    };
    let mut lines: Vec<(usize, &[u8])> = Vec::new();
    loop {
        let end = start + count(start, |&byte| IS_DIGIT[usize::from(byte)]);
        lines.push((start, &bytes[start..end]));
        let line_end = end + count(end, |byte| b" \r".contains(byte));
        if end - start < NARROWEST || bytes.get(line_end) != Some(&b'\n') {
            return lines;
        }
        start = line_end + 1 + count(line_end + 1, |byte| b" \t>".contains(byte));
        if count(start, |&byte| IS_DIGIT[usize::from(byte)]) == 0 {
            return lines;
        }
    }
}

const MOSTLY: f64 = 0.75;
const WHOLLY: f64 = 1.0;

/// Hands over the texts in `digits` of which at least a share is printable. Returns whether one had
/// nothing else.
fn decode(digits: &[u8], least: f64, mut take: impl FnMut(&'static str, String)) -> bool {
    let mut offer = |name, digits: &[u8], bytes: Option<Vec<u8>>| {
        let Some(bytes) = bytes.filter(|_| digits.len() >= SHORTEST) else {
            return false;
        };
        let Some(unprintable) = unprintable(&bytes, least) else {
            return false;
        };
        take(name, String::from_utf8_lossy(&bytes).into());
        unprintable == 0
    };
    if digits.len() < SHORTEST {
        return false;
    }
    if offer("base64", digits, decode_base64(digits)) {
        return true;
    }
    let starts_text = |rest: &&[u8]| {
        let head = rest.get(..SHORTEST).and_then(decode_base64);
        // The head may end inside a character.
        head.is_some_and(|head| unprintable(&head, 0.8).is_some())
    };
    let separators = (0..digits.len().min(LEAD)).filter(|&at| !digits[at].is_ascii_alphanumeric());
    let later = separators.map(|at| &digits[at + 1..]).find(starts_text);
    let mut is_clean = later.is_some_and(|rest| offer("base64", rest, decode_base64(rest)));
    for run in digits
        .split(|digit| !digit.is_ascii_hexdigit())
        .filter(|run| run.len() >= SHORTEST)
    {
        // The first digit may be the last letter of a word.
        let pairs = |skipped| &run[skipped..run.len() - (run.len() - skipped) % 2];
        is_clean |= [pairs(0), pairs(1)]
            .iter()
            .any(|pairs| offer("hex", pairs, hex::decode(pairs).ok()));
    }
    is_clean
}

pub(crate) fn is_mostly_text(text: &str) -> bool {
    unprintable(text.as_bytes(), MOSTLY).is_some()
}

/// How many of `bytes` are not printable UTF-8, unless that leaves less than a share of them.
/// Spaces and a terminal's escapes are printable.
fn unprintable(bytes: &[u8], least: f64) -> Option<usize> {
    let most = (bytes.len() as f64 * (1.0 - least)) as usize;
    let is_odd = |c: &char| {
        (c.is_control() && !c.is_ascii_whitespace() && *c != '\x1b')
            || *c == char::REPLACEMENT_CHARACTER
    };
    bytes.utf8_chunks().try_fold(0, |count, chunk| {
        let odd: usize = chunk
            .valid()
            .chars()
            .filter(is_odd)
            .map(char::len_utf8)
            .sum();
        Some(count + odd + chunk.invalid().len()).filter(|&count| count <= most)
    })
}

fn tags(string: &str, mut take: impl FnMut(&'static str, usize, String)) {
    let ascii = |c: char| {
        u8::try_from((c as u32).checked_sub(0xE0000)?)
            .ok()
            .filter(u8::is_ascii)
    };
    let mut end = 0;
    for start in memchr_iter("\u{e0000}".as_bytes()[0], string.as_bytes()) {
        if start >= end {
            let run = Vec::from_iter(string[start..].chars().map_while(ascii));
            end = start + 4 * run.len();
            // The tags that open and close a run stand for no character.
            let text = String::from_iter(
                run.into_iter()
                    .filter(|byte| ![1, 0x7F].contains(byte))
                    .map(char::from),
            );
            if !text.is_empty() {
                take("tags", start, text);
            }
        }
    }
}
