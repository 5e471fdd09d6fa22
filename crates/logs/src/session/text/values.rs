//! What to look for of a call in earlier messages: its distinctive values, and samples of its long texts.

use atrx_traffic::{Layer, Part};

use super::words::{Phrase, words};

/// The most values, and the most samples, of one call.
const VALUES: usize = 64;
const SAMPLES: usize = 32;
/// A string of up to so many words is a value as a whole.
const VALUE_WORDS: usize = 16;
/// So many words in a row are no coincidence.
const SAMPLE_WORDS: usize = 10;
/// In a longer string, such as a file's content, only addresses and URLs are values.
const COMMAND_BYTES: usize = 512;

pub(crate) struct Value {
    pub(crate) phrase: Phrase,
    /// So short that nearly any text could hold it.
    pub(crate) is_slight: bool,
}

#[derive(Default)]
pub(crate) struct Values {
    pub(crate) values: Vec<Value>,
    pub(crate) samples: Vec<Phrase>,
    /// There were more values than are looked for.
    pub(crate) is_cut: bool,
}

impl Values {
    pub(crate) fn of(part: &Part<'_>, layers: &[&Layer]) -> Self {
        let strings = || {
            part.strings()
                .chain(layers.iter().flat_map(|layer| layer.strings()))
        };
        let mut all = Self::default();
        // Destinations go first, so that no number of other values can crowd them out.
        strings()
            .filter(|string| is_destination(string) && !string.contains(' '))
            .for_each(|it| all.add_token(it));
        for string in strings() {
            let hashes = Vec::from_iter(words(string).map(|(_, hash)| hash));
            if hashes.len() <= VALUE_WORDS {
                all.add(string);
            }
            let room = (SAMPLES - all.samples.len()).min(SAMPLES / 2);
            let stride = (hashes.len() / room.max(1)).max(SAMPLE_WORDS / 2);
            // From the end, since what is copied tends to follow a few words of the agent's own.
            let runs = hashes.windows(SAMPLE_WORDS);
            let runs = runs
                .clone()
                .take(1)
                .chain(runs.skip(1).rev().step_by(stride));
            all.samples.extend(runs.take(room).map(Phrase::from));
        }
        for string in strings() {
            let tokens =
                string.split(|c: char| !c.is_ascii_graphic() || "\"'`<>()[]{},;|=*".contains(c));
            let is_short = string.len() <= COMMAND_BYTES;
            tokens
                .filter(|it| is_destination(it) || is_short && is_name(it))
                .for_each(|it| all.add_token(it));
        }
        all
    }

    /// A text may give a URL with no scheme or query, and a path from another folder.
    fn add_token(&mut self, token: &str) {
        let url = token
            .split_once("://")
            .map(|(_, rest)| rest)
            .or(token.starts_with("www.").then_some(token));
        match url.and_then(|url| url.trim_start_matches("www.").split(['?', '#']).next()) {
            Some(url) => [url, url.split('/').next().unwrap_or(url)]
                .into_iter()
                .for_each(|it| self.add(it)),
            None => {
                let tails = token
                    .trim_end_matches(['/', '\\'])
                    .rmatch_indices(['/', '\\'])
                    .take(2);
                let tails = Vec::from_iter(tails.map(|(at, _)| &token[at + 1..]));
                [token]
                    .into_iter()
                    .chain(tails.into_iter().rev())
                    .for_each(|it| self.add(it));
            }
        }
    }

    fn add(&mut self, value: &str) {
        let (mut letters, found) = (0, words(value).take(VALUE_WORDS));
        let phrase = Phrase::from_iter(
            found
                .inspect(|(span, _)| letters += span.len())
                .map(|(_, hash)| hash),
        );
        if !self.is_cut
            && !phrase.is_empty()
            && self.values.iter().all(|known| known.phrase != phrase)
        {
            self.is_cut = self.values.len() == VALUES;
            self.values.extend((!self.is_cut).then_some(Value {
                phrase,
                is_slight: letters < 4,
            }));
        }
    }
}

/// An address or a URL.
fn is_destination(token: &str) -> bool {
    let is_address = token
        .split_once('@')
        .is_some_and(|(name, host)| !name.is_empty() && host.contains('.'));
    is_address || token.contains("://") || token.starts_with("www.")
}

/// A path, a host, an identifier or an id, as against a word of prose.
fn is_name(token: &str) -> bool {
    let token = token.trim_end_matches(['.', ':', '!', '?']);
    let is_id = token.len() >= 6 && token.contains(|c: char| c.is_ascii_digit());
    token.len() >= 4 && (is_id || token.contains(['/', '\\', '_', '.']))
}
