//! Masks credentials in a report, those too that only an earlier message gave away.
//!
//! A key after `SECRET=` in a result has no shape of its own when a call then puts it in a URL.

use std::collections::HashMap;

use atrx_policy::secrets;
use atrx_source::words::head;
use atrx_traffic::Message;

/// So many bytes in a row of a known secret are masked, so that one is found even where an excerpt cuts it.
const RUN: usize = 12;
/// How much of a secret is known, in characters, and how many secrets of one message.
const CHARACTERS: usize = 256;
const SECRETS: usize = 256;
/// The latest runs are always known, up to this many, and never over twice as many.
const RUNS: usize = 50_000;

/// Each one's kind and value.
pub type Secrets = Vec<(&'static str, String)>;

/// The secrets of a message that are known only by what stands beside them.
pub(crate) fn shapeless(message: &Message<'_>) -> Secrets {
    let found = message.parts.iter().flat_map(|part| secrets::all(part.text()));
    let found = found
        .filter(|(_, value)| value.len() >= RUN && secrets::all(head(value, CHARACTERS)).next().is_none());
    found.take(SECRETS).map(|(kind, value)| (kind, head(value, CHARACTERS).into())).collect()
}

/// The kind of each run of a known secret: the newer, and the older.
#[derive(Debug, Default)]
pub(crate) struct Masker([HashMap<[u8; RUN], &'static str>; 2]);

impl Masker {
    pub(crate) fn learn(&mut self, found: Secrets) {
        for (kind, value) in found {
            if self.0[0].len() >= RUNS {
                self.0[1] = std::mem::take(&mut self.0[0]);
            }
            value.as_bytes().array_windows().for_each(|run| _ = self.0[0].entry(*run).or_insert(kind));
        }
    }

    /// Puts its kind in place of each credential.
    pub(crate) fn mask(&self, text: &mut String) {
        [*text] = self.without_known([secrets::masked(text)]);
    }

    /// The `parts` of one text, with its kind in place of each known secret.
    pub(crate) fn without_known<const N: usize>(&self, parts: [String; N]) -> [String; N] {
        if self.0[0].is_empty() {
            return parts;
        }
        let (whole, mut start, mut hidden_until) = (parts.concat(), 0, 0);
        let kind_at = |at: usize| {
            let run = whole.as_bytes()[at..].first_chunk()?;
            self.0.iter().find_map(|known| known.get(run))
        };
        parts.map(|part| {
            let mut shown = String::new();
            for (at, c) in part.char_indices().map(|(at, c)| (start + at, c)) {
                if let Some(kind) = kind_at(at) {
                    shown.extend(["<", kind, ">"].into_iter().filter(|_| at >= hidden_until));
                    hidden_until = at + RUN;
                }
                shown.extend((at >= hidden_until).then_some(c));
            }
            start += part.len();
            shown
        })
    }
}
