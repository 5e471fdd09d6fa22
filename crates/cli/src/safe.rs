//! Hostile text, made fit to show.

use std::borrow::Cow;

/// Whether `c` can steer a terminal, reorder or hide text, or break an XML document.
pub(crate) fn is_hostile(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}'
            | '\u{e0000}'..='\u{e01ef}')
}

/// `text` on one line, with each hostile character written as an escape such as `\n` or `\u{202e}`.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    replace(text, is_hostile, |c, shown| match c {
        '#' | ':' => shown.extend(c.escape_unicode()),
        _ => shown.extend(c.escape_default()),
    })
}

/// The first `limit` characters of `text`, printable, with an ellipsis if there were more.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    printable(&crate::words::abridged(text, limit)).into_owned()
}

/// Serialised JSON with the same meaning, in which the hostile characters that JSON allows are escaped too.
pub(crate) fn json(json: &str) -> Cow<'_, str> {
    replace(
        json,
        |c| c > '~' && is_hostile(c),
        |c, shown| shown.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
    )
}

/// `text` with a visible stand-in of the same length for each hostile character, so that spans still hold.
pub(crate) fn same_length(text: &str) -> Cow<'_, str> {
    replace(
        text,
        |c| is_hostile(c) && c != '\t',
        |c, shown| shown.push(['?', '¿', '\u{fffd}', '\u{1fbc4}'][c.len_utf8() - 1]),
    )
}

/// Whether a CI service would take a command to start at `at`: `##[`, `##vso[` or the like anywhere, or `::` first in a line.
fn starts_command(text: &str, at: usize) -> bool {
    match text.as_bytes()[at..] {
        [b'#', b'#', ref rest @ ..] => {
            rest.iter().take(16).find(|byte| !byte.is_ascii_alphabetic()) == Some(&b'[')
        }
        [b':', b':', ..] => text[..at].trim_end().is_empty(),
        _ => false,
    }
}

/// Shows another way the characters that are `unfit`, and the first of each command.
fn replace(text: &str, unfit: impl Fn(char) -> bool, show: impl Fn(char, &mut String)) -> Cow<'_, str> {
    let unfit = |(at, c)| unfit(c) || starts_command(text, at);
    if !text.char_indices().any(unfit) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for (at, c) in text.char_indices() {
        if unfit((at, c)) { show(c, &mut shown) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "é\x1b[2J\n\u{9b}\u{202e}\u{e0041}";

    #[test]
    fn controls_become_escapes() {
        assert_eq!(printable(HOSTILE), r"é\u{1b}[2J\n\u{9b}\u{202e}\u{e0041}");
    }

    #[test]
    fn commands_of_ci_services_stay_text() {
        assert_eq!(
            printable(" ::error::a ###[warning] ##vso[b] ## [c]"),
            r" \u{3a}:error::a #\u{23}#[warning] \u{23}#vso[b] ## [c]"
        );
        assert_eq!(json(r###"["##[a]"]"###), r###"["\u0023#[a]"]"###);
        assert_eq!(same_length("##[a]"), "?#[a]");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shortened("héllo", 2), "hé…");
        assert_eq!(shortened("héllo", 5), "héllo");
    }

    #[test]
    fn json_keeps_its_meaning() {
        let plain = serde_json::to_string(HOSTILE).unwrap();
        assert!(!json(&plain).contains(is_hostile));
        assert_eq!(serde_json::from_str::<String>(&json(&plain)).unwrap(), HOSTILE);
    }

    #[test]
    fn stand_ins_keep_offsets() {
        let offsets = |text: &str| text.char_indices().map(|(at, _)| at).collect::<Vec<_>>();
        assert_eq!(offsets(&same_length(HOSTILE)), offsets(HOSTILE));
        assert!(!same_length(HOSTILE).contains(is_hostile));
    }
}
