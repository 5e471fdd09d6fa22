//! What makes two findings the same one: the rule and the text, never the file or the place in it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use atrx_engine::{Engine, Event, Rule};
use sha2::{Digest, Sha256};

/// How many matches in a document are looked for. Past them, all the rest of it is hashed.
const MATCHES: usize = 16;

/// The shortest run of base64 that the engine decodes.
const ENCODED_BYTES: usize = 32;

/// How many runs of base64 in a document are tried with the rule. Later ones are all hashed.
const ENCODED_RUNS: usize = 64;

struct Fingerprint(Sha256);

impl Fingerprint {
    fn of_rule(rule: &Rule) -> Self {
        let mut fingerprint = Self(Sha256::new());
        fingerprint.add(&rule.id);
        fingerprint
    }

    /// The length keeps one text's end from passing for the next one's start.
    fn add(&mut self, text: &str) {
        self.0.update((text.len() as u64).to_le_bytes());
        self.0.update(text);
    }

    fn add_lines(&mut self, text: &str) {
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            self.add(line);
        }
    }

    fn finish(self) -> String {
        hex::encode(&self.0.finalize()[..16])
    }
}

/// A hash that is the same in every run of one build, so that results are. It is never stored.
pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A fingerprint that covers these texts, in order.
pub(crate) fn of_texts(texts: &[&str]) -> String {
    let mut fingerprint = Fingerprint(Sha256::new());
    for text in texts {
        fingerprint.add(text);
    }
    fingerprint.finish()
}

/// For a match in a layer. Any change could have encoded a second attack, so every line is covered.
pub(crate) fn of_whole_document(rule: &Rule, document: &str) -> String {
    let mut fingerprint = Fingerprint::of_rule(rule);
    fingerprint.add_lines(document);
    fingerprint.finish()
}

/// Covers each line that the rule matches, so that a second attack below a known one changes it.
pub(crate) fn of_document(rule: &Rule, engine: &Engine, document: &str) -> String {
    let mut fingerprint = Fingerprint::of_rule(rule);
    // The engine explains a plain match in preference to an encoded one, so the search below can pass these.
    let runs = document.split(|c: char| !(c.is_ascii_alphanumeric() || c == '+' || c == '/'));
    for (tried, run) in runs.filter(|run| run.len() >= ENCODED_BYTES).enumerate() {
        if tried >= ENCODED_RUNS
            || engine
                .explain_case(rule, &Event::skill(run))
                .decoded
                .is_some()
        {
            fingerprint.add(run);
        }
    }
    let mut rest = document;
    for found in 0..MATCHES {
        let explanation = engine.explain_case(rule, &Event::skill(rest));
        let spans = explanation
            .conditions
            .iter()
            .filter_map(|result| result.matched().cloned());
        let encoded = explanation.decoded.map(|decoded| decoded.span);
        let Some(span) = encoded.or_else(|| spans.min_by_key(|span| span.start)) else {
            // A rule with no place in the text, such as a hash of it, is about the whole document.
            rest = if found == 0 { rest } else { "" };
            break;
        };
        let start = rest[..rest.floor_char_boundary(span.start)]
            .rfind('\n')
            .map_or(0, |at| at + 1);
        let last = rest.floor_char_boundary(span.end.saturating_sub(1).max(span.start));
        let end = rest[last..]
            .find('\n')
            .map_or(rest.len(), |at| last + at + 1);
        fingerprint.add_lines(&rest[start..end]);
        rest = &rest[end..];
    }
    fingerprint.add_lines(rest);
    fingerprint.finish()
}
