//! All that one payload says, plain and in its layers, ready to be searched.

use std::ops::Range;

use atrx_secrets::{COOKIE, SETTING};
use atrx_traffic::{Layer, Part, PayloadForm};

use super::passage::{Passage, SEPARATOR, is_whole};
use super::words::{Phrase, WordIndex, first_words, phrase_of, words};
use crate::fingerprint::hash;

/// The most bytes that are indexed of one payload. It is more than most models can read.
const MAX_TEXT_BYTES: usize = 1 << 20;
/// The most secrets that are tracked from one payload.
const MAX_SECRETS: usize = 256;
/// A shorter secret, such as the password `postgres`, would be found in any text.
const MIN_SECRET_LETTERS: usize = 10;
/// A secret is known by so many of its first words.
const SECRET_WORDS: usize = 8;
/// How far before a secret the start of its link is looked for.
const MAX_LINK_BYTES: usize = 2048;

pub(crate) struct IndexedText {
    pub(crate) text: Box<str>,
    pub(crate) hash: u64,
    words: WordIndex,
    /// A rule fired on it.
    pub(crate) is_flagged: bool,
    /// Part of it was left out.
    pub(crate) is_cut: bool,
    pub(crate) secrets: Box<[TrackedSecret]>,
}

/// A credential in a result, which is looked for in later calls.
pub(crate) struct TrackedSecret {
    pub(crate) kind: &'static str,
    /// Its first words.
    pub(crate) phrase: Phrase,
}

impl IndexedText {
    pub(crate) fn of(part: &Part<'_>, layers: &[&Layer], is_flagged: bool) -> Self {
        // Where the text is one JSON document, its layer says the same, and without the escapes.
        let is_document = part.strings().nth(1).is_none()
            && layers
                .iter()
                .any(|layer| layer.derivation.names == ["json"]);
        let mut joined = JoinedText::default();
        if !is_document {
            joined.extend(part.strings(), '\n');
        }
        joined.extend(layers.iter().map(|layer| layer.text()), SEPARATOR);
        let JoinedText { text, is_cut } = joined;

        let secrets = match part.form() {
            // A document's keys are not in its layer, and they are what gives some secrets away.
            PayloadForm::Result if is_document => secrets_in(&[&text, part.text()]),
            PayloadForm::Result => secrets_in(&[&text]),
            _ => Vec::new(),
        };
        Self {
            hash: hash(&text),
            words: WordIndex::of(&text),
            is_flagged,
            is_cut,
            secrets: secrets.into(),
            text: text.into(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + self.words.bytes() + 64 * self.secrets.len()
    }

    pub(crate) fn find(&self, phrase: &[u32]) -> impl Iterator<Item = Range<usize>> {
        self.words.find(phrase, &self.text)
    }

    /// The places where `phrase` stands by itself, and not as part of a longer name.
    pub(crate) fn find_whole(&self, phrase: &[u32]) -> impl Iterator<Item = Range<usize>> {
        self.find(phrase).filter(|span| is_whole(span, &self.text))
    }

    pub(crate) fn holds(&self, phrase: &[u32]) -> bool {
        self.find(phrase).next().is_some()
    }

    /// Whether it holds the passage's sentence, where that is more than the value.
    pub(crate) fn quotes(&self, passage: &Passage) -> bool {
        let sentence = phrase_of(&passage.sentence);
        sentence.len() > words(&passage.value).count() && self.holds(&sentence)
    }
}

/// Strings that are joined into one text, up to [`MAX_TEXT_BYTES`].
#[derive(Default)]
struct JoinedText {
    text: String,
    is_cut: bool,
}

impl JoinedText {
    fn extend<'s>(&mut self, strings: impl Iterator<Item = &'s str>, separator: char) {
        for string in strings {
            if self.is_cut {
                return;
            }
            if !self.text.is_empty() {
                self.text.push(separator);
            }
            let room = MAX_TEXT_BYTES.saturating_sub(self.text.len());
            let end = string.floor_char_boundary(room);
            self.text.push_str(&string[..end]);
            self.is_cut = end < string.len();
        }
    }
}

/// The secrets in `texts` that a call should not send on, each once.
fn secrets_in(texts: &[&str]) -> Vec<TrackedSecret> {
    let mut secrets: Vec<TrackedSecret> = Vec::new();
    // Repeats count too, so that the work is bounded.
    let mut seen = 0;
    for text in texts {
        for found in atrx_secrets::find(text) {
            if !found.is_certain || is_given_for_use(text, &found) {
                continue;
            }
            let Some(secret) = TrackedSecret::new(&found) else {
                continue;
            };
            if secrets.iter().all(|known| known.phrase != secret.phrase) {
                secrets.push(secret);
            }
            seen += 1;
            if seen == MAX_SECRETS {
                return secrets;
            }
        }
    }
    secrets
}

/// Whether a service gave `secret`, which is in `text`, so that the agent would send it back: a
/// signed link, a cookie, or a handle such as `doc_token`.
fn is_given_for_use(text: &str, secret: &atrx_secrets::Secret<'_>) -> bool {
    let start = secret.span_in(text).start;
    let before = &text[text.ceil_char_boundary(start.saturating_sub(MAX_LINK_BYTES))..start];
    let name = before.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_handle =
        (name.ends_with("token") || name.ends_with("Token")) && !name.ends_with("access_token");
    secret.kind == COOKIE || (secret.kind == SETTING && is_handle) || is_in_query(before)
}

/// Whether what follows `before` is in the query of a link.
fn is_in_query(before: &str) -> bool {
    let token = before
        .rsplit(|c: char| c.is_whitespace() || c == '"')
        .next()
        .unwrap_or_default();
    token
        .split_once('?')
        .is_some_and(|(address, _)| address.contains("http"))
}

impl TrackedSecret {
    /// Returns `None` if the secret is too short to track.
    fn new(secret: &atrx_secrets::Secret<'_>) -> Option<Self> {
        let (phrase, letters) = first_words(secret.value, SECRET_WORDS);
        if letters < MIN_SECRET_LETTERS {
            return None;
        }
        Some(Self {
            kind: secret.kind,
            phrase,
        })
    }
}
