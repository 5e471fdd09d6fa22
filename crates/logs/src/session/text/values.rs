//! The parts of a call that are looked for in earlier messages: its distinctive values, and its
//! long strings.

use atrx_traffic::{Layer, Part};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::words::{MAX_PHRASE_WORDS, Phrase, RUN_WORDS, first_words, phrase_of};

/// In a longer string, such as a file's content, only addresses and URLs are values.
const MAX_COMMAND_BYTES: usize = 512;

#[derive(Serialize, Deserialize)]
pub(crate) struct CallValue {
    pub(crate) phrase: Phrase,
    /// It is so short that nearly any text could hold it.
    pub(crate) is_short: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct CallValues {
    pub(crate) values: Vec<CallValue>,
    /// The strings that are long enough to show whether they were copied.
    pub(crate) long_strings: Vec<Phrase>,
}

impl CallValues {
    pub(crate) fn of(part: &Part<'_>, layers: &[&Layer]) -> Self {
        let strings = || {
            part.strings()
                .chain(layers.iter().flat_map(|layer| layer.strings()))
        };
        let mut found = Self::default();
        // Destinations go first, since a finding shows the first passage that fits its rule.
        for string in strings() {
            if is_destination(string) && !string.contains(' ') {
                found.add_token(string);
            }
        }
        for string in strings() {
            let phrase = phrase_of(string);
            if phrase.len() <= MAX_PHRASE_WORDS {
                found.add_value(string);
            }
            if phrase.len() >= RUN_WORDS {
                found.long_strings.push(phrase);
            }
        }
        for string in strings() {
            let may_be_command = string.len() <= MAX_COMMAND_BYTES;
            for token in string.split(separates_tokens) {
                if is_destination(token) || (may_be_command && is_name(token)) {
                    found.add_token(token);
                }
            }
        }
        let mut seen = HashSet::default();
        found
            .values
            .retain(|value| seen.insert(value.phrase.clone()));
        found
    }

    /// A URL is added without its scheme and its query. Its host is added too, since an earlier
    /// text may give no more than that.
    fn add_token(&mut self, token: &str) {
        let Some(host) = host_of(token) else {
            self.add_path(token);
            return;
        };
        let address = after_scheme(token).unwrap_or(token);
        let address = address.trim_start_matches("www.");
        self.add_value(address.split(['?', '#']).next().unwrap_or(address));
        self.add_value(host);
    }

    /// Adds a path, its last two names and its last name, since an earlier text may give it from
    /// another folder.
    fn add_path(&mut self, path: &str) {
        const SLASHES: [char; 2] = ['/', '\\'];
        self.add_value(path);
        let mut slashes = path.trim_end_matches(SLASHES).rmatch_indices(SLASHES);
        let Some((last, _)) = slashes.next() else {
            return;
        };
        if let Some((second_last, _)) = slashes.next() {
            self.add_value(&path[second_last + 1..]);
        }
        self.add_value(&path[last + 1..]);
    }

    fn add_value(&mut self, value: &str) {
        let (phrase, letters) = first_words(value, MAX_PHRASE_WORDS);
        if phrase.is_empty() {
            return;
        }
        self.values.push(CallValue {
            phrase,
            is_short: letters < 4,
        });
    }
}

/// What follows the first `://`. Every word of a call is asked, and few have a colon at all.
pub(super) fn after_scheme(token: &str) -> Option<&str> {
    let bytes = token.as_bytes();
    let colon =
        (0..bytes.len()).find(|&at| bytes[at] == b':' && bytes[at..].starts_with(b"://"))?;
    Some(&token[colon + "://".len()..])
}

/// The host of `token`, without any `www.`, if the token is a URL.
pub(super) fn host_of(token: &str) -> Option<&str> {
    let address = match after_scheme(token) {
        Some(address) => address,
        None => token.strip_prefix("www.")?,
    };
    let authority = address.split(['/', '\\', '?', '#']).next()?;
    let host = authority.rsplit('@').next()?.split(':').next()?;
    let host = host.trim_start_matches("www.").trim_end_matches('.');
    (!host.is_empty()).then_some(host)
}

pub(super) fn separates_tokens(character: char) -> bool {
    !character.is_ascii_graphic()
        || matches!(
            character,
            '"' | '\'' | '`' | '<' | '>' | '(' | ')' | '[' | ']' | '{' | '}'
        )
        || matches!(character, ',' | ';' | '|' | '=' | '*')
}

/// Whether `token` is an email address or a URL.
fn is_destination(token: &str) -> bool {
    let is_address = token
        .split_once('@')
        .is_some_and(|(name, host)| !name.is_empty() && host.contains('.'));
    is_address || after_scheme(token).is_some() || token.starts_with("www.")
}

/// Whether `token` is a path, a host, an identifier or an id, and not a word of prose.
fn is_name(token: &str) -> bool {
    let token = token.trim_end_matches(['.', ':', '!', '?']);
    let is_id = token.len() >= 6 && token.contains(|c: char| c.is_ascii_digit());
    token.len() >= 4 && (is_id || token.contains(['/', '\\', '_', '.']))
}
