//! The layers that are a whole string written another way.

use std::borrow::Cow;

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};
use memchr::{memchr, memchr_iter};

/// Gives nothing, quickly, if there is nothing to undo. It works on each line by itself.
pub(super) type Rewrite = fn(&str) -> Option<String>;

pub(super) const REWRITES: [(&str, Rewrite); 5] = [
    ("percent", percent),
    ("entities", |text| {
        changed(htmlize::unescape_attribute(text))
    }),
    ("invisible", |text| visible(text, "")),
    ("invisible", |text| visible(text, " ")),
    // A terminal's escape can hold text, which a model reads all the same.
    ("invisible", |text| {
        has_escape(text).then(|| without_invisibles(text, ""))?
    }),
];

/// The start of the line of `text` from which `rewrite` made the byte at `offset`.
pub(super) fn line_of(rewrite: Rewrite, text: &str, offset: usize) -> usize {
    let (mut start, mut written) = (0, 0);
    for line in text.split_inclusive('\n') {
        written += rewrite(line).map_or(line.len(), |line| line.len());
        if written > offset {
            break;
        }
        start += line.len();
    }
    start
}

fn changed(text: Cow<'_, str>) -> Option<String> {
    if let Cow::Owned(text) = text {
        Some(text)
    } else {
        None
    }
}

fn percent(text: &str) -> Option<String> {
    let spaced = with_spaced_queries(text);
    let text = spaced.as_deref().unwrap_or(text);
    let bytes = memchr(b'%', text.as_bytes())
        .map(|_| Cow::from(percent_encoding::percent_decode_str(text)));
    if let Some(Cow::Owned(bytes)) = bytes {
        Some(String::from_utf8_lossy(&bytes).into())
    } else {
        spaced
    }
}

/// `text` with a space for each `+` in the query of a URL.
fn with_spaced_queries(text: &str) -> Option<String> {
    let (mut spaced, mut end) = (None::<String>, 0);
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

fn has_escape(text: &str) -> bool {
    memchr(0x1B, text.as_bytes()).is_some()
}

/// `text` as it looks on a screen, with `gap` for each run of zero-width characters.
fn visible(text: &str, gap: &str) -> Option<String> {
    if !has_escape(text) {
        return without_invisibles(text, gap);
    }
    // An escape that never ends takes only the rest of its line.
    let lines = Vec::from_iter(
        text.split('\n')
            .map(|line| anstream::adapter::strip_str(line).to_string()),
    );
    let plain = lines.join("\n");
    without_invisibles(&plain, gap).or(Some(plain))
}

fn is_zero_width(c: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

fn is_invisible(c: char) -> bool {
    // Every default-ignorable character is of one of these categories, or is a Hangul filler, and
    // they are quicker to ask.
    match CodePointMapData::<GeneralCategory>::new().get(c) {
        GeneralCategory::Format | GeneralCategory::Unassigned => is_zero_width(c),
        GeneralCategory::OtherLetter => {
            matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}')
        }
        category => GeneralCategoryGroup::Mark.contains(category),
    }
}

fn without_invisibles(text: &str, gap: &str) -> Option<String> {
    let (mut visible, mut copied, mut has_gap) = (String::new(), 0, false);
    for (at, c) in uncommon(text).filter(|&(_, c)| is_invisible(c)) {
        visible.push_str(&text[copied..at]);
        has_gap &= copied == at;
        if !has_gap && is_zero_width(c) {
            visible.push_str(gap);
            has_gap = true;
        }
        copied = at + c.len_utf8();
    }
    (copied > 0).then(|| visible + &text[copied..])
}

/// The characters that might be invisible, with their offsets. Most text has few, so it is passed
/// over in blocks.
fn uncommon(text: &str) -> impl Iterator<Item = (usize, char)> {
    const BLOCK: usize = 64;
    // The first bytes of U+00C0..U+0300, U+0380..U+0480 and U+4000..U+A000, which are all plain
    // letters and signs.
    let is_uncommon =
        |byte: u8| byte >= 0xC0 && !matches!(byte, 0xC3..=0xCB | 0xCE..=0xD1 | 0xE4..=0xE9);
    let has_any = move |block: &[u8]| {
        !block.is_ascii()
            && block
                .iter()
                .fold(false, |any, &byte| any | is_uncommon(byte))
    };
    let blocks = text
        .as_bytes()
        .chunks(BLOCK)
        .enumerate()
        .filter(move |(_, block)| has_any(block));
    let offsets = blocks.flat_map(|(index, block)| (index * BLOCK..).zip(block));
    offsets
        .filter(move |(_, byte)| is_uncommon(**byte))
        .filter_map(|(at, _)| Some((at, text[at..].chars().next()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_invisible_character_is_passed_over() {
        let all = String::from_iter('\0'..=char::MAX);
        let invisible = Vec::from_iter(all.char_indices().filter(|it| is_invisible(it.1)));
        assert!(uncommon(&all).filter(|it| is_invisible(it.1)).eq(invisible));
    }
}
