//! Hostile text, made fit to show.
//!
//! Every format writes its text through here, so this also masks the credentials that no scan has
//! met: those in a rule's cases, a policy, a settings file or an error.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use atrx_secrets::Masker;
use atrx_source::escape;

thread_local! {
    /// A host may run several commands at once, each on its own threads. A thread masks credentials
    /// until it is told otherwise.
    static SHOWS_SECRETS: Cell<bool> = const { Cell::new(false) };
}

/// Says whether the command on this thread shows credentials.
pub fn set_shows_secrets(shows: bool) {
    SHOWS_SECRETS.set(shows);
}

/// Whether the command on this thread shows credentials.
pub fn shows_secrets() -> bool {
    SHOWS_SECRETS.get()
}

/// `text`, with its kind in place of each credential.
pub fn masked(text: &str) -> Cow<'_, str> {
    if shows_secrets() {
        text.into()
    } else {
        atrx_secrets::masked(text)
    }
}

/// The bytes of each credential in `text`, in order, with its kind.
pub(crate) fn secrets_in(text: &str) -> Vec<(Range<usize>, &'static str)> {
    Masker::new(shows_secrets())
        .knowing([("", text)])
        .spans(text)
}

/// `text` on one line, with each hostile character written as an escape such as `\n` or `\u{202e}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape::printable(masked(text))
}

/// The first `limit` characters of `text`, printable, with an ellipsis if there were more.
pub fn shortened(text: &str, limit: usize) -> String {
    printable(&crate::words::abridged(&masked(text), limit)).into_owned()
}

/// Masks each string in serialised JSON, and then escapes it as [`escape::json`] does.
pub(crate) fn json(json: &str) -> String {
    let mut shown = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(quote) = rest.find('"') {
        let (string, length) = leading_string(&rest[quote..]);
        let (through_string, after) = rest.split_at(quote + length);
        // A key is one of the format's own names, so it needs no masking.
        let is_key = after.starts_with(':');
        if !is_key && let Cow::Owned(masked) = masked(&string) {
            shown.push_str(&rest[..quote]);
            shown.push_str(&serde_json::Value::from(masked).to_string());
        } else {
            shown.push_str(through_string);
        }
        rest = after;
    }
    shown.push_str(rest);
    escape::json(&shown).into_owned()
}

/// The value of the string that `json` starts with, and how many bytes it takes up there.
fn leading_string(json: &str) -> (String, usize) {
    let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
    let string = strings.next().and_then(Result::ok);
    let string = string.expect("serialised JSON has whole strings");
    (string, strings.byte_offset())
}

/// `text` with a stand-in of the same length for each hostile character and credential, so that
/// spans still hold.
pub(crate) fn same_length(text: &str) -> Cow<'_, str> {
    let mut starred = Cow::from(text);
    for (span, _) in secrets_in(text) {
        starred
            .to_mut()
            .replace_range(span.clone(), &"*".repeat(span.len()));
    }
    escape::same_length(starred)
}

#[cfg(test)]
mod tests {
    use atrx_source::escape::is_hostile;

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
        assert_eq!(escape::page("a ##[b]\n ::c::d"), "a &#35;#[b]\n &#58;:c::d");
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
        assert_eq!(
            serde_json::from_str::<String>(&json(&plain)).unwrap(),
            HOSTILE
        );
    }

    #[test]
    fn stand_ins_keep_offsets() {
        let offsets = |text: &str| text.char_indices().map(|(at, _)| at).collect::<Vec<_>>();
        assert_eq!(offsets(&same_length(HOSTILE)), offsets(HOSTILE));
        assert!(!same_length(HOSTILE).contains(is_hostile));
    }
}
