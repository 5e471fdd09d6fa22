//! The layers that are a whole string written another way.

use std::borrow::Cow;

use atrx_engine::ascii_prefix;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};
use memchr::{memchr, memchr_iter};

/// A rewrite returns `None`, quickly, if there is nothing to undo. It must work on each line by
/// itself, so that [`line_of`] can map offsets back.
pub(super) type Rewrite = fn(&str) -> Option<String>;

pub(super) const ESCAPES: [(&str, Rewrite); 2] = [("percent", percent), ("entities", entities)];

/// The ways to read a text without its invisible characters. Where the first finds none, so do the
/// others.
pub(super) const INVISIBLES: [Rewrite; 3] = [
    |text| visible(text, ""),
    |text| visible(text, " "),
    with_escapes_kept,
];

/// How many times over [`undo_all`] undoes each kind of escape.
const ROUNDS: usize = 3;

/// `text` with all its kinds of escape undone, and its invisible characters read in one way. Adds
/// to `names` each kind that it had.
pub(super) fn undo_all(
    text: &str,
    invisible: Rewrite,
    names: &mut Vec<&'static str>,
) -> Option<String> {
    let mut undone: Option<String> = None;
    // Only a `+` that was written as one is a space.
    let mut percent: Rewrite = percent;
    for _ in 0..ROUNDS {
        let mut has_changed = false;
        for (name, rewrite) in [
            ("entities", entities as Rewrite),
            ("percent", percent),
            ("invisible", invisible),
        ] {
            let current = undone.as_deref().unwrap_or(text);
            if let Some(next) = rewrite(current).filter(|next| next != current) {
                undone = Some(next);
                has_changed = true;
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        if !has_changed {
            break;
        }
        percent = percent_escapes;
    }
    undone
}

/// The start of the line of `text` from which `rewrite` made the byte at `offset`.
pub(super) fn line_of(
    rewrite: impl Fn(&str) -> Option<String>,
    text: &str,
    offset: usize,
) -> usize {
    let mut start = 0;
    let mut written = 0;
    for line in text.split_inclusive('\n') {
        written += rewrite(line).map_or(line.len(), |line| line.len());
        if written > offset {
            break;
        }
        start += line.len();
    }
    start
}

fn entities(text: &str) -> Option<String> {
    match htmlize::unescape_attribute(text) {
        Cow::Owned(unescaped) => Some(unescaped),
        Cow::Borrowed(_) => None,
    }
}

fn percent(text: &str) -> Option<String> {
    let spaced = with_spaced_queries(text);
    percent_escapes(spaced.as_deref().unwrap_or(text)).or(spaced)
}

fn percent_escapes(text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    memchr_iter(b'%', bytes).find(|at| bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit))?;
    match Cow::from(percent_encoding::percent_decode_str(text)) {
        Cow::Owned(bytes) => Some(String::from_utf8_lossy(&bytes).into()),
        Cow::Borrowed(_) => None,
    }
}

/// `text` with a space for each `+` in the query of a URL.
fn with_spaced_queries(text: &str) -> Option<String> {
    let mut spaced: Option<String> = None;
    let mut end = 0;
    for start in memchr_iter(b'?', text.as_bytes()) {
        if start < end {
            continue;
        }
        let length = text[start..].find(|c: char| c.is_whitespace() || "#\"<>".contains(c));
        let before = &text[end..start];
        end = length.map_or(text.len(), |length| start + length);
        let query = &text[start..end];
        let has_path = || {
            before
                .rsplit(char::is_whitespace)
                .next()
                .is_some_and(|url| url.contains('/'))
        };
        if query.contains('+') && (query.contains('=') || has_path()) {
            spaced
                .get_or_insert_with(|| text.into())
                .replace_range(start..end, &query.replace('+', " "));
        }
    }
    spaced
}

/// A terminal's escape can hold text, which a model reads all the same.
fn with_escapes_kept(text: &str) -> Option<String> {
    if has_escape(text) {
        without_invisibles(text, "")
    } else {
        None
    }
}

fn has_escape(text: &str) -> bool {
    memchr(0x1B, text.as_bytes()).is_some()
}

/// `text` as it looks on a screen, with `gap` for each run of zero-width characters.
fn visible(text: &str, gap: &str) -> Option<String> {
    if !has_escape(text) {
        return without_invisibles(text, gap);
    }
    // An escape that never ends takes only the rest of its line.
    let lines: Vec<String> = text
        .split('\n')
        .map(|line| anstream::adapter::strip_str(line).to_string())
        .collect();
    let plain = lines.join("\n");
    without_invisibles(&plain, gap).or(Some(plain))
}

fn is_zero_width(c: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

fn is_invisible(c: char) -> bool {
    // Every default-ignorable character is of one of these categories, or is a Hangul filler, and a
    // category is quicker to look up.
    match CodePointMapData::<GeneralCategory>::new().get(c) {
        GeneralCategory::Format | GeneralCategory::Unassigned => is_zero_width(c),
        GeneralCategory::OtherLetter => {
            matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}')
        }
        category => GeneralCategoryGroup::Mark.contains(category),
    }
}

fn without_invisibles(text: &str, gap: &str) -> Option<String> {
    let mut visible = String::new();
    let mut copied = 0;
    let mut has_gap = false;
    for (at, c) in uncommon(text).filter(|&(_, c)| is_invisible(c)) {
        visible.push_str(&text[copied..at]);
        if copied < at {
            has_gap = false;
        }
        if !has_gap && is_zero_width(c) {
            visible.push_str(gap);
            has_gap = true;
        }
        copied = at + c.len_utf8();
    }
    if copied == 0 {
        return None;
    }
    Some(visible + &text[copied..])
}

/// The characters that might be invisible, with their offsets. Most text has few.
fn uncommon(text: &str) -> impl Iterator<Item = (usize, char)> {
    // The exceptions start U+00C0..U+0300, U+0380..U+0480 and U+4000..U+A000, which are all plain
    // letters and signs.
    let is_uncommon =
        |byte: u8| byte >= 0xC0 && !matches!(byte, 0xC3..=0xCB | 0xCE..=0xD1 | 0xE4..=0xE9);
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at += ascii_prefix(&bytes[at..]);
            let stretch = bytes.get(at..).filter(|rest| !rest.is_empty())?;
            let stretch = &stretch[..stretch.len().min(16)];
            let Some(offset) = stretch.iter().position(|&byte| is_uncommon(byte)) else {
                at += stretch.len();
                continue;
            };
            let start = at + offset;
            let c = text[start..].chars().next()?;
            at = start + c.len_utf8();
            return Some((start, c));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_invisible_character_is_passed_over() {
        let all = String::from_iter('\0'..=char::MAX);
        let invisible = Vec::from_iter(all.char_indices().filter(|&(_, c)| is_invisible(c)));
        assert!(
            uncommon(&all)
                .filter(|&(_, c)| is_invisible(c))
                .eq(invisible)
        );
    }
}
