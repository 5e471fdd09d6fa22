//! Tells apart branches that the prefilter's alphabet can't, such as a thousand that differ in a
//! number.
//!
//! All of `ticket\s+1`, `ticket\s+2` and so on have the cut `ticket 0`, so a text with any ticket
//! would be searched for each. When a literal triggers such a *crowd*, each branch is instead keyed
//! on an n-gram: up to four characters, exact but for case, that every match holds and few of the
//! crowd do. Where a branch forks, it has an n-gram for each alternative. Only a text with a
//! crowd's literal is searched for n-grams.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize, Serializer};

use super::required::branches_of;
use crate::syntax::{Atom, Flags, Sequence, parse};
use crate::text::{KELVIN, LONG_S};

/// A literal is a crowd's if it triggers this many branches. Fewer cost less to try than n-grams do
/// to find.
pub(super) const CROWD: usize = 128;
/// An n-gram is of use if the crowds' branches have it at most this often.
const MAX_SHARED: usize = CROWD / 4;
const NGRAM_LENGTH: usize = 4;

/// Up to four characters, with the last in the lowest byte. No character of a pattern's text is
/// zero, so n-grams of different lengths differ.
type Ngram = u32;

/// A branch that is in a crowd.
pub(super) struct CrowdBranch<'a> {
    pub(super) id: u32,
    /// The source of its pattern.
    pub(super) source: &'a str,
    pub(super) flags: Flags,
    /// Its index among the branches of its pattern.
    pub(super) place: usize,
}

/// The branches that are keyed on each n-gram.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct NgramIndex(#[serde(serialize_with = "in_order")] HashMap<Ngram, Vec<u32>>);

/// One pack always compiles to the same bytes.
fn in_order<S: Serializer>(map: &HashMap<Ngram, Vec<u32>>, to: S) -> Result<S::Ok, S::Error> {
    BTreeMap::from_iter(map).serialize(to)
}

impl NgramIndex {
    /// Keys those branches of `crowd` that have a rare n-gram, and leaves out the rest.
    pub(super) fn new(crowd: &[CrowdBranch<'_>]) -> Self {
        let mut counts = HashMap::new();
        let mut parsed = Vec::new();
        for branches in crowd.chunk_by(|a, b| std::ptr::eq(a.source, b.source)) {
            let tree = parse(branches[0].source, branches[0].flags)
                .expect("the pattern was parsed before");
            let sequences = branches_of(&tree.alternatives);
            for branch in branches {
                count(sequences[branch.place], &tree.text, &mut counts);
            }
            parsed.push((branches, tree));
        }

        let mut index = Self::default();
        for (branches, tree) in &parsed {
            let sequences = branches_of(&tree.alternatives);
            for branch in *branches {
                if let Some(ngrams) = rarest(sequences[branch.place], &tree.text, &counts)
                    && ngrams.iter().all(|ngram| counts[ngram] <= MAX_SHARED)
                {
                    for ngram in ngrams {
                        index.0.entry(ngram).or_default().push(branch.id);
                    }
                }
            }
        }
        index
    }

    pub(super) fn branches(&self) -> impl Iterator<Item = u32> {
        self.0.values().flatten().copied()
    }

    /// Returns the branches that have an n-gram in `bytes`, in order.
    pub(super) fn found_in(&self, bytes: &[u8]) -> Vec<u32> {
        let mut found = HashMap::new();
        let mut latest = 0;
        for &byte in bytes {
            latest = append(latest, byte);
            for dropped in 0..NGRAM_LENGTH {
                let ngram = latest & Ngram::MAX >> (8 * dropped);
                if let Some(branches) = self.0.get(&ngram) {
                    found.insert(ngram, branches);
                }
            }
        }
        let mut branches: Vec<u32> = found.into_values().flatten().copied().collect();
        branches.sort_unstable();
        branches.dedup();
        branches
    }
}

fn append(ngram: Ngram, byte: u8) -> Ngram {
    let folded = match byte {
        KELVIN => b'k',
        LONG_S => b's',
        other => other.to_ascii_lowercase(),
    };
    ngram << 8 | Ngram::from(folded)
}

fn ngrams_in(text: &[u8]) -> impl Iterator<Item = Ngram> {
    text.windows(NGRAM_LENGTH.min(text.len()))
        .map(|window| window.iter().copied().fold(0, append))
}

/// Counts the n-grams that [`rarest`] may choose from.
fn count(terms: &Sequence, text: &[u8], counts: &mut HashMap<Ngram, usize>) {
    for term in terms.iter().filter(|term| term.min > 0) {
        match &term.atom {
            Atom::Text(range) => {
                for ngram in ngrams_in(&text[range.clone()]) {
                    *counts.entry(ngram).or_default() += 1;
                }
            }
            Atom::Group { body, .. } => {
                for terms in body {
                    count(terms, text, counts);
                }
            }
            _ => {}
        }
    }
}

/// Returns the rarest n-grams of which every match of `terms` holds one.
fn rarest(terms: &Sequence, text: &[u8], counts: &HashMap<Ngram, usize>) -> Option<Vec<Ngram>> {
    // Of two that are as rare among the patterns, the longer is rarer in text.
    let cost = |ngram: &Ngram| (counts[ngram], ngram.leading_zeros());
    let of_atom = |atom: &Atom| match atom {
        Atom::Text(range) => Some(vec![ngrams_in(&text[range.clone()]).min_by_key(cost)?]),
        Atom::Group { body, .. } => {
            let mut ngrams = Vec::new();
            for terms in body {
                ngrams.extend(rarest(terms, text, counts)?);
            }
            Some(ngrams)
        }
        _ => None,
    };
    terms
        .iter()
        .filter(|term| term.min > 0)
        .filter_map(|term| of_atom(&term.atom))
        .min_by_key(|ngrams| ngrams.iter().map(cost).max())
}
