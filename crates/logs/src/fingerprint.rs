//! What makes two findings the same one: the rule and the text, never the file or the place in it.

use std::hash::Hasher;
use std::io;
use std::ops::Range;

use atrx_engine::{Engine, Event, Rule};
use serde::Serialize;
use sha2::{Digest, Sha256};
use siphasher::sip::SipHasher13;

/// How many matches in a document are looked for. Past them, all the rest of it is hashed.
const MAX_MATCHES: usize = 16;

/// The shortest run of base64 that the engine decodes.
const MIN_ENCODED_BYTES: usize = 32;

/// How many runs of base64 in a document are tried with the rule. Later ones are all hashed.
const MAX_ENCODED_RUNS: usize = 64;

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

/// A hash that is the same in every build, since a session's journal stores some. Both the encoding
/// and the function have a fixed definition, which those of `std::hash` lack.
pub(crate) fn hash(value: impl Serialize) -> u64 {
    let hashing = postcard::to_io(&value, Hashing(SipHasher13::new()));
    hashing.expect("each list has a length").0.finish()
}

struct Hashing(SipHasher13);

impl io::Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A fingerprint that covers these texts, in order.
pub(crate) fn of_texts(texts: &[&str]) -> String {
    let mut fingerprint = Fingerprint(Sha256::new());
    for text in texts {
        fingerprint.add(text);
    }
    fingerprint.finish()
}

/// The fingerprint of a match in a layer. Any change could have encoded a second attack, so every
/// line is covered.
pub(crate) fn of_whole_document(rule: &Rule, document: &str) -> String {
    let mut fingerprint = Fingerprint::of_rule(rule);
    fingerprint.add_lines(document);
    fingerprint.finish()
}

/// Covers each line that the rule matches, so that a second attack below a known one changes it.
pub(crate) fn of_document(rule: &Rule, engine: &Engine, document: &str) -> String {
    let mut fingerprint = Fingerprint::of_rule(rule);
    // The engine explains a plain match in preference to an encoded one, so the search for lines
    // can skip these.
    add_encoded_matches(&mut fingerprint, rule, engine, document);

    let mut rest = document;
    for matches_before in 0..MAX_MATCHES {
        let Some(span) = first_match(rule, engine, rest) else {
            // A rule with no place in the text, such as a hash of it, is about the whole document.
            if matches_before == 0 {
                fingerprint.add_lines(document);
            }
            return fingerprint.finish();
        };
        let lines = whole_lines(rest, span);
        fingerprint.add_lines(&rest[lines.clone()]);
        rest = &rest[lines.end..];
    }
    fingerprint.add_lines(rest);
    fingerprint.finish()
}

/// Adds each run of base64 in which the rule matches.
fn add_encoded_matches(
    fingerprint: &mut Fingerprint,
    rule: &Rule,
    engine: &Engine,
    document: &str,
) {
    let matches_decoded = |run| {
        engine
            .explain_case(rule, &Event::skill(run))
            .decoded
            .is_some()
    };
    let runs = document.split(|c: char| !(c.is_ascii_alphanumeric() || c == '+' || c == '/'));
    for (tried, run) in runs
        .filter(|run| run.len() >= MIN_ENCODED_BYTES)
        .enumerate()
    {
        if tried >= MAX_ENCODED_RUNS || matches_decoded(run) {
            fingerprint.add(run);
        }
    }
}

/// The bytes of the rule's first match in `text`, or of the base64 that holds its match.
fn first_match(rule: &Rule, engine: &Engine, text: &str) -> Option<Range<usize>> {
    let explanation = engine.explain_case(rule, &Event::skill(text));
    if let Some(decoded) = explanation.decoded {
        return Some(decoded.span);
    }
    let spans = explanation
        .conditions
        .iter()
        .filter_map(|result| result.matched());
    spans.min_by_key(|span| span.start).cloned()
}

/// The bytes of the lines that `span` touches, with the last one's line break.
fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let first = text.floor_char_boundary(span.start);
    let last = text.floor_char_boundary(span.end.saturating_sub(1).max(span.start));
    let start = text[..first].rfind('\n').map_or(0, |at| at + 1);
    let end = text[last..]
        .find('\n')
        .map_or(text.len(), |at| last + at + 1);
    start..end
}
