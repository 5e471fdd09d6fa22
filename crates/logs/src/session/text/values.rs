//! The parts of a call that are looked for in earlier messages: its distinctive values, and samples
//! of its long texts.

use atrx_traffic::{Layer, Part};

use super::words::{Phrase, first_words, words};

/// The most values of one call.
const MAX_VALUES: usize = 64;
/// The most samples of one call. One string may have half of them.
const MAX_SAMPLES: usize = 32;
/// A string of up to so many words is a value as a whole.
const MAX_VALUE_WORDS: usize = 16;
/// So many words in a row are no coincidence.
const SAMPLE_WORDS: usize = 10;
/// In a longer string, such as a file's content, only addresses and URLs are values.
const MAX_COMMAND_BYTES: usize = 512;

pub(crate) struct CallValue {
    pub(crate) phrase: Phrase,
    /// It is so short that nearly any text could hold it.
    pub(crate) is_short: bool,
}

#[derive(Default)]
pub(crate) struct CallValues {
    pub(crate) values: Vec<CallValue>,
    /// Runs of words from its long strings, which show whether those were copied.
    pub(crate) samples: Vec<Phrase>,
    /// There were more values than are looked for.
    pub(crate) is_cut: bool,
}

impl CallValues {
    pub(crate) fn of(part: &Part<'_>, layers: &[&Layer]) -> Self {
        let strings = || {
            part.strings()
                .chain(layers.iter().flat_map(|layer| layer.strings()))
        };
        let mut found = Self::default();
        // Destinations go first, so that no number of other values can crowd them out.
        for string in strings() {
            if is_destination(string) && !string.contains(' ') {
                found.add_token(string);
            }
        }
        for string in strings() {
            let hashes: Vec<u32> = words(string).map(|word| word.hash).collect();
            if hashes.len() <= MAX_VALUE_WORDS {
                found.add_value(string);
            }
            found.add_samples(&hashes);
        }
        for string in strings() {
            let may_be_command = string.len() <= MAX_COMMAND_BYTES;
            for token in string.split(separates_tokens) {
                if is_destination(token) || (may_be_command && is_name(token)) {
                    found.add_token(token);
                }
            }
        }
        found
    }

    /// Samples a string, whose words have these `hashes`, at its start and then back from its end.
    /// What is copied tends to follow a few words of the agent's own.
    fn add_samples(&mut self, hashes: &[u32]) {
        let room = (MAX_SAMPLES - self.samples.len()).min(MAX_SAMPLES / 2);
        if room == 0 {
            return;
        }
        let mut runs = hashes.windows(SAMPLE_WORDS);
        let Some(first) = runs.next() else {
            return;
        };
        self.samples.push(first.into());
        let stride = (hashes.len() / room).max(SAMPLE_WORDS / 2);
        for run in runs.rev().step_by(stride).take(room - 1) {
            self.samples.push(run.into());
        }
    }

    fn add_token(&mut self, token: &str) {
        if let Some((_, address)) = token.split_once("://") {
            self.add_url(address);
        } else if token.starts_with("www.") {
            self.add_url(token);
        } else {
            self.add_path(token);
        }
    }

    /// Adds a URL, which has lost its scheme, without its query. Its host is added too, since an
    /// earlier text may give no more than that.
    fn add_url(&mut self, url: &str) {
        let url = url.trim_start_matches("www.");
        let page = url.split(['?', '#']).next().unwrap_or(url);
        let host = page.split('/').next().unwrap_or(page);
        self.add_value(page);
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
        if self.is_cut {
            return;
        }
        let (phrase, letters) = first_words(value, MAX_VALUE_WORDS);
        if phrase.is_empty() || self.values.iter().any(|known| known.phrase == phrase) {
            return;
        }
        if self.values.len() == MAX_VALUES {
            self.is_cut = true;
            return;
        }
        self.values.push(CallValue {
            phrase,
            is_short: letters < 4,
        });
    }
}

fn separates_tokens(character: char) -> bool {
    !character.is_ascii_graphic() || "\"'`<>()[]{},;|=*".contains(character)
}

/// Whether `token` is an email address or a URL.
fn is_destination(token: &str) -> bool {
    let is_address = token
        .split_once('@')
        .is_some_and(|(name, host)| !name.is_empty() && host.contains('.'));
    is_address || token.contains("://") || token.starts_with("www.")
}

/// Whether `token` is a path, a host, an identifier or an id, and not a word of prose.
fn is_name(token: &str) -> bool {
    let token = token.trim_end_matches(['.', ':', '!', '?']);
    let is_id = token.len() >= 6 && token.contains(|c: char| c.is_ascii_digit());
    token.len() >= 4 && (is_id || token.contains(['/', '\\', '_', '.']))
}
