//! Hostile text, rewritten so that it stays text in a terminal, a document or the log of a CI
//! service.

use std::borrow::Cow;

/// Whether `c` can steer a terminal, reorder or hide text, or break an XML document.
pub fn is_hostile(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}'
            | '\u{e0000}'..='\u{e01ef}')
}

/// `text` on one line, with each hostile character written as an escape such as `\n` or `\u{202e}`.
pub fn printable<'t>(text: impl Into<Cow<'t, str>>) -> Cow<'t, str> {
    replace(
        text.into(),
        is_hostile,
        |character, shown| match character {
            '#' | ':' => shown.extend(character.escape_unicode()),
            _ => shown.extend(character.escape_default()),
        },
    )
}

/// Serialised JSON with the same meaning, in which the hostile characters that JSON allows are
/// escaped too.
pub fn json(json: &str) -> Cow<'_, str> {
    // A test that never stops early is vectorised, and most rows have nothing to escape.
    let may_be_unfit = |byte: u8| (byte > b'~') | (byte == b'#');
    if !json
        .bytes()
        .fold(false, |any, byte| any | may_be_unfit(byte))
    {
        return json.into();
    }
    json_without(json, |character| character > '~' && is_hostile(character))
}

/// Serialised JSON with the same meaning, and an escape for each character that `is_unfit`. None of
/// those may be a part of JSON's own syntax.
pub fn json_without(json: &str, is_unfit: impl Fn(char) -> bool) -> Cow<'_, str> {
    replace(json.into(), is_unfit, |character, shown| {
        for unit in character.encode_utf16(&mut [0; 2]) {
            shown.push_str(&format!("\\u{unit:04x}"));
        }
    })
}

/// `text` with a stand-in of the same length for each hostile character, so that spans still hold.
pub fn same_length<'t>(text: impl Into<Cow<'t, str>>) -> Cow<'t, str> {
    const STAND_INS: [char; 4] = ['?', '¿', '\u{fffd}', '\u{1fbc4}'];
    let is_unfit = |character| is_hostile(character) && character != '\t';
    replace(text.into(), is_unfit, |character, shown| {
        shown.push(STAND_INS[character.len_utf8() - 1])
    })
}

/// The same web page, in which a CI service finds no command, should it be printed to a log.
pub fn page(html: &str) -> String {
    let as_reference =
        |character, shown: &mut String| shown.push_str(&format!("&#{};", u32::from(character)));
    let lines = html.split_inclusive(['\n', '\r']);
    lines
        .map(|line| replace(line.into(), |_| false, as_reference))
        .collect()
}

/// Whether a CI service would take a command to start at `at`: `##[`, `##vso[` or the like
/// anywhere, or `::` first in a line.
fn starts_command(text: &str, at: usize) -> bool {
    match text.as_bytes()[at..] {
        [b'#', b'#', ref rest @ ..] => {
            rest.iter()
                .take(16)
                .find(|byte| !byte.is_ascii_alphabetic())
                == Some(&b'[')
        }
        [b':', b':', ..] => text[..at].trim_end().is_empty(),
        _ => false,
    }
}

/// Has `show` write each character that is unfit, and the first of each command.
fn replace(
    text: Cow<'_, str>,
    is_unfit: impl Fn(char) -> bool,
    show: impl Fn(char, &mut String),
) -> Cow<'_, str> {
    let must_change = |at, character| is_unfit(character) || starts_command(&text, at);
    if !text
        .char_indices()
        .any(|(at, character)| must_change(at, character))
    {
        return text;
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for (at, character) in text.char_indices() {
        if must_change(at, character) {
            show(character, &mut shown);
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}
