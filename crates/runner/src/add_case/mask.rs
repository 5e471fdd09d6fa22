//! Takes the credentials out of a case.

use std::collections::BTreeSet;
use std::ops::Range;

use atrx_secrets::{Masker, find_under};
use serde_json::{Map, Value};

use super::encoding::Encoding;
use super::entry::Entry;
use super::stand_ins::StandIns;

/// Once so many runs have been decoded, a credential is masked by its kind. That keeps the work
/// linear.
const MAX_DECODINGS: usize = 256;
/// Only the end of a longer key can mark its value as a credential.
const MAX_KEY_BYTES: usize = 128;

/// What takes the place of a credential.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Its kind, such as `<a GitHub token>`.
    Kind,
    /// A made-up value of the same form, which is the same in each of its copies.
    StandIn,
}

/// What was masked.
pub(super) struct Masked {
    /// The kind of each credential, and the text that took its place.
    replacements: BTreeSet<(&'static str, String)>,
    pub(super) has_stand_ins: bool,
}

impl Masked {
    /// The kinds of those that are still in `entries`.
    pub(super) fn kinds_in(&self, entries: &[Entry]) -> Vec<&'static str> {
        let mut kinds = Vec::new();
        for (kind, text) in &self.replacements {
            if !kinds.contains(kind) && entries.iter().any(|entry| entry.holds(text)) {
                kinds.push(*kind);
            }
        }
        kinds
    }
}

/// The entries without the credentials that are in them, or that `masker` knows.
pub(super) fn mask(entries: &[Entry], masker: &mut Masker, style: Style) -> (Vec<Entry>, Masked) {
    let mut rewriter = Rewriter {
        masker,
        style,
        stand_ins: StandIns::default(),
        decodings: 0,
        replacements: BTreeSet::new(),
    };
    for entry in entries {
        rewriter.masker.enter(entry.session.as_deref());
        rewriter.learn("", &entry.body);
    }
    let mut entries = entries.to_vec();
    for entry in &mut entries {
        rewriter.masker.enter(entry.session.as_deref());
        entry.body = rewriter.rewrite("", &entry.body);
        for label in [&mut entry.session, &mut entry.server]
            .into_iter()
            .flatten()
        {
            *label = rewriter.rewrite_text("", label);
        }
    }
    let masked = Masked {
        replacements: rewriter.replacements,
        has_stand_ins: style == Style::StandIn,
    };
    (entries, masked)
}

struct Rewriter<'m> {
    masker: &'m mut Masker,
    style: Style,
    stand_ins: StandIns,
    /// How many runs have been tried as encodings of a credential.
    decodings: usize,
    replacements: BTreeSet<(&'static str, String)>,
}

impl Rewriter<'_> {
    /// Learns the credentials in a `value` that is stored under `key`.
    fn learn(&mut self, key: &str, value: &Value) {
        match value {
            Value::String(text) => {
                self.masker.learn_from([(key, text.as_str())]);
                for secret in find_under(key, text) {
                    self.stand_ins.add(secret.value);
                }
            }
            Value::Array(items) => {
                for item in items {
                    self.learn(key, item);
                }
            }
            Value::Object(members) => {
                for (key, member) in members {
                    self.learn(key, member);
                }
            }
            _ => {}
        }
    }

    fn rewrite(&mut self, key: &str, value: &Value) -> Value {
        match value {
            Value::String(text) => self.rewrite_text(key, text).into(),
            Value::Number(number) => {
                let written = number.to_string();
                match self.rewrite_text(key, &written) {
                    text if text == written => value.clone(),
                    text => text.into(),
                }
            }
            Value::Array(items) => items.iter().map(|item| self.rewrite(key, item)).collect(),
            Value::Object(members) => {
                let mut rewritten = Map::new();
                for (key, member) in members {
                    rewritten.insert(self.rewrite_text("", key), self.rewrite(key, member));
                }
                rewritten.into()
            }
            _ => value.clone(),
        }
    }

    fn rewrite_text(&mut self, key: &str, text: &str) -> String {
        // A value may be a credential by its key alone, and too short to have been learnt.
        let key = &key[key.ceil_char_boundary(key.len().saturating_sub(MAX_KEY_BYTES))..];
        let labelled = format!("{key}: {text}");
        let start = labelled.len() - text.len();
        let mut rewritten = String::new();
        let mut copied = 0;
        for (span, kind) in self.masker.spans(&labelled) {
            let span = span.start.saturating_sub(start).max(copied)..span.end.saturating_sub(start);
            if span.is_empty() {
                continue;
            }
            let (span, replacement) = match self.stand_in_at(text, span.clone(), copied) {
                Some(replaced) => replaced,
                None => (span, format!("<{kind}>")),
            };
            rewritten += &text[copied..span.start];
            rewritten += &replacement;
            copied = span.end;
            self.replacements.insert((kind, replacement));
        }
        rewritten + &text[copied..]
    }

    /// The stand-in for the credential at `span`, and the part of `text` that it replaces. That is
    /// a whole run if the credential is encoded, but it starts no earlier than `from`.
    fn stand_in_at(
        &mut self,
        text: &str,
        span: Range<usize>,
        from: usize,
    ) -> Option<(Range<usize>, String)> {
        if self.style == Style::Kind {
            return None;
        }
        let written = &text[span.clone()];
        if let Some(stand_in) = self.stand_ins.get(written) {
            return Some((span, stand_in.into()));
        }
        self.decodings += 1;
        if self.decodings > MAX_DECODINGS {
            return None;
        }
        for encoding in Encoding::ALL {
            let run = encoding.run_around(text, span.clone(), from);
            if let Some(decoded) = encoding.decode(&text[run.clone()])
                && !self.masker.spans(&decoded).is_empty()
            {
                let masked = self.rewrite_text("", &decoded);
                return Some((run, encoding.encode(&masked)));
            }
        }
        Some((span, self.stand_ins.add(written)?))
    }
}
