//! Hostile text, made fit to show.
//!
//! Every format writes its text through here, so this also masks the credentials that no scan has met: those
//! in a rule's cases, a policy, a settings file or an error.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use atrx_secrets::Masker;

thread_local! {
    /// A host may run several commands at once, each on its own threads. A thread that was never told masks.
    static SHOWS_SECRETS: Cell<bool> = const { Cell::new(false) };
}

/// Says whether the command on this thread shows credentials.
pub(crate) fn set_shows_secrets(shows: bool) {
    SHOWS_SECRETS.set(shows);
}

pub(crate) fn shows_secrets() -> bool {
    SHOWS_SECRETS.get()
}

/// `text`, with its kind in place of each credential.
pub(crate) fn masked(text: &str) -> Cow<'_, str> {
    if shows_secrets() { text.into() } else { atrx_secrets::masked(text) }
}

/// The bytes of each credential in `text`, in order, with its kind.
pub(crate) fn secrets_in(text: &str) -> Vec<(Range<usize>, &'static str)> {
    Masker::new(shows_secrets()).knowing([("", text)]).spans(text)
}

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
    replace(masked(text), is_hostile, |c, shown| match c {
        '#' | ':' => shown.extend(c.escape_unicode()),
        _ => shown.extend(c.escape_default()),
    })
}

/// The first `limit` characters of `text`, printable, with an ellipsis if there were more.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    printable(&crate::words::abridged(&masked(text), limit)).into_owned()
}

/// As [`exact_json`], with each string masked.
pub(crate) fn json(json: &str) -> String {
    let (mut shown, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(quote) = rest.find('"') {
        let mut strings = serde_json::Deserializer::from_str(&rest[quote..]).into_iter::<String>();
        let string = strings.next().and_then(Result::ok).expect("serialised JSON has whole strings");
        let (through_string, after) = rest.split_at(quote + strings.byte_offset());
        // A key is one of the format's own names.
        match (!after.starts_with(':')).then(|| masked(&string)) {
            Some(Cow::Owned(masked)) => {
                shown.extend([&rest[..quote], &serde_json::Value::from(masked).to_string()])
            }
            _ => shown.push_str(through_string),
        }
        rest = after;
    }
    exact_json(&(shown + rest)).into_owned()
}

/// Serialised JSON with the same meaning, in which the hostile characters that JSON allows are escaped too.
/// Nothing is masked, so it is only for what is masked already, or must be read back as it is.
pub(crate) fn exact_json(json: &str) -> Cow<'_, str> {
    replace(
        json.into(),
        |c| c > '~' && is_hostile(c),
        |c, shown| shown.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
    )
}

/// `text` with a stand-in of the same length for each hostile character and credential, so that spans still hold.
pub(crate) fn same_length(text: &str) -> Cow<'_, str> {
    let mut starred = Cow::from(text);
    for (span, _) in secrets_in(text) {
        starred.to_mut().replace_range(span.clone(), &"*".repeat(span.len()));
    }
    replace(
        starred,
        |c| is_hostile(c) && c != '\t',
        |c, shown| shown.push(['?', '¿', '\u{fffd}', '\u{1fbc4}'][c.len_utf8() - 1]),
    )
}

/// A page in which a CI service finds no command, should it be printed to a log.
pub(crate) fn html(page: &str) -> String {
    let escape = |c, shown: &mut String| shown.push_str(&format!("&#{};", u32::from(c)));
    page.split_inclusive(['\n', '\r']).map(|line| replace(line.into(), |_| false, escape)).collect()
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
fn replace(
    text: Cow<'_, str>,
    unfit: impl Fn(char) -> bool,
    show: impl Fn(char, &mut String),
) -> Cow<'_, str> {
    let unfit = |(at, c)| unfit(c) || starts_command(&text, at);
    if !text.char_indices().any(unfit) {
        return text;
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
        assert_eq!(html("a ##[b]\n ::c::d"), "a &#35;#[b]\n &#58;:c::d");
    }

    #[test]
    fn credentials_are_masked_before_text_is_cut() {
        let text = "curl -u kim:plum-4417 a";
        assert_eq!(shortened(text, 15), "curl -u kim:<a …");
        assert_eq!(same_length(text), "curl -u kim:********* a");
        assert_eq!(
            json(&format!(r#"{{"a\"": [1, "{text}"]}}"#)),
            r#"{"a\"": [1, "curl -u kim:<a password> a"]}"#
        );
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
