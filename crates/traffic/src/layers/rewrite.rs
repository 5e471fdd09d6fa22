//! The layers that are a whole string written another way.

use std::borrow::Cow;

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};
use memchr::{memchr, memchr_iter};

/// Gives nothing, quickly, if there is nothing to undo. It works on each line by itself.
pub(super) type Rewrite = fn(&str) -> Option<String>;

pub(super) const REWRITES: [(&str, Rewrite); 5] = [
    ("percent", percent),
    ("entities", |text| changed(htmlize::unescape_attribute(text))),
    ("invisible", |text| visible(text, "")),
    ("invisible", |text| visible(text, " ")),
    // A terminal's escape can hold text, which a model reads all the same.
    ("invisible", |text| has_escape(text).then(|| without_invisibles(text, ""))?),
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
    if let Cow::Owned(text) = text { Some(text) } else { None }
}

fn percent(text: &str) -> Option<String> {
    let spaced = with_spaced_queries(text);
    let text = spaced.as_deref().unwrap_or(text);
    let bytes = memchr(b'%', text.as_bytes()).map(|_| Cow::from(percent_encoding::percent_decode_str(text)));
    if let Some(Cow::Owned(bytes)) = bytes { Some(String::from_utf8_lossy(&bytes).into()) } else { spaced }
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
        let has_path = || before.rsplit(char::is_whitespace).next().is_some_and(|url| url.contains('/'));
        if query.contains('+') && (query.contains('=') || has_path()) {
            spaced.get_or_insert_with(|| text.into()).replace_range(start..end, &query.replace('+', " "));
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
    let lines = Vec::from_iter(text.split('\n').map(|line| anstream::adapter::strip_str(line).to_string()));
    let plain = lines.join("\n");
    without_invisibles(&plain, gap).or(Some(plain))
}

fn without_invisibles(text: &str, gap: &str) -> Option<String> {
    let is_zero_width = |c| CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c);
    let category = |c| CodePointMapData::<GeneralCategory>::new().get(c);
    // Every default-ignorable character is of one of these categories, or is a Hangul filler, and they are quicker to ask.
    let is_invisible = |c: char| match category(c) {
        GeneralCategory::Format | GeneralCategory::Unassigned => is_zero_width(c),
        GeneralCategory::OtherLetter => matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}'),
        category => GeneralCategoryGroup::Mark.contains(category),
    };
    let (mut visible, mut copied, mut has_gap) = (String::new(), 0, false);
    for (at, c) in beyond_ascii(text).filter(|&(_, c)| is_invisible(c)) {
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

/// The characters that are not ASCII, with their offsets. Most text has few, so it is passed over in blocks.
fn beyond_ascii(text: &str) -> impl Iterator<Item = (usize, char)> {
    const BLOCK: usize = 64;
    let blocks = text.as_bytes().chunks(BLOCK).enumerate().filter(|(_, block)| !block.is_ascii());
    let offsets = blocks.flat_map(|(index, block)| (index * BLOCK..).zip(block));
    offsets.filter(|(_, byte)| **byte >= 0xC0).filter_map(|(at, _)| Some((at, text[at..].chars().next()?)))
}
