//! All that one payload says, plain and in its layers.

use atrx_secrets::{COOKIE, SETTING};
use atrx_traffic::{Layer, Part, PayloadForm};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::passage::SEPARATOR;
use super::words::{Phrase, first_words};

/// A shorter secret, such as the password `postgres`, would be found in any text.
const MIN_SECRET_LETTERS: usize = 10;
/// A secret is known by so many of its first words.
pub(crate) const SECRET_WORDS: usize = 8;
/// How far before a secret the start of its link is looked for.
const MAX_LINK_BYTES: usize = 2048;

#[derive(Serialize, Deserialize)]
pub(crate) struct PayloadText {
    pub(crate) text: String,
    /// A rule fired on it.
    pub(crate) is_flagged: bool,
    pub(crate) secrets: Vec<TrackedSecret>,
}

/// A credential in a result, which is looked for in later calls.
#[derive(Serialize, Deserialize)]
pub(crate) struct TrackedSecret {
    pub(crate) kind: String,
    /// Its first words.
    pub(crate) phrase: Phrase,
}

impl PayloadText {
    pub(crate) fn of(part: &Part<'_>, layers: &[&Layer], is_flagged: bool) -> Self {
        // Where the text is one JSON document, its layer says the same, and without the escapes.
        let is_document = part.strings().nth(1).is_none()
            && layers
                .iter()
                .any(|layer| layer.derivation.names == ["json"]);
        let mut text = String::new();
        if !is_document {
            append(&mut text, part.strings(), '\n');
        }
        append(
            &mut text,
            layers.iter().map(|layer| layer.text()),
            SEPARATOR,
        );

        let secrets = match part.form() {
            // A document's keys are not in its layer, and they are what gives some secrets away.
            PayloadForm::Result if is_document => secrets_in(&[&text, part.text()]),
            PayloadForm::Result => secrets_in(&[&text]),
            _ => Vec::new(),
        };
        Self {
            text,
            is_flagged,
            secrets,
        }
    }
}

fn append<'s>(text: &mut String, strings: impl Iterator<Item = &'s str>, separator: char) {
    for string in strings {
        if !text.is_empty() {
            text.push(separator);
        }
        text.push_str(string);
    }
}

/// The secrets in `texts` that a call should not send on, each once.
fn secrets_in(texts: &[&str]) -> Vec<TrackedSecret> {
    let mut secrets = Vec::new();
    let mut seen = HashSet::default();
    for text in texts {
        for found in atrx_secrets::find(text) {
            if found.is_certain
                && let Some(secret) = TrackedSecret::new(&found)
                && !seen.contains(&secret.phrase)
                && !is_given_for_use(text, &found)
            {
                seen.insert(secret.phrase.clone());
                secrets.push(secret);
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
            kind: secret.kind.into(),
            phrase,
        })
    }
}
