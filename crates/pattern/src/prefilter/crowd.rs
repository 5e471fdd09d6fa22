//! Tells apart branches that the prefilter's alphabet can't, such as a thousand that differ in a number.
//!
//! All of `ticket\s+1`, `ticket\s+2` and so on have the cut `ticket 0`, so a text with any ticket would be searched
//! for each. When a literal triggers such a crowd, each branch is instead keyed on a *mark*: up to four characters,
//! exact but for case, that every match holds and few of the crowd do. Where a branch forks, it has a mark for each
//! way. Only a text with a crowd's literal is searched for marks.

use std::collections::HashMap;

use super::required::branches_of;
use crate::Pattern;
use crate::syntax::{Atom, Sequence, Term, parse};
use crate::text::{KELVIN, LONG_S};

/// A literal is a crowd's if it triggers this many branches. Fewer cost less to try than marks do to find.
pub(super) const CROWD: usize = 128;
/// A mark is of use if the crowds' branches have it at most this often.
const SHARED: usize = CROWD / 4;
const MARK_LENGTH: usize = 4;

/// Its characters from the highest byte down. None is zero, so marks of two lengths differ.
type Mark = u32;

/// The branches that have each mark.
#[derive(Debug, Default)]
pub(super) struct Marks(HashMap<Mark, Vec<u32>>);

impl Marks {
    /// Keys those of the `crowd` that have a rare mark. Each is its id, its pattern, and its place in that.
    pub(super) fn new(crowd: &[(u32, &Pattern, usize)]) -> Self {
        let of_patterns = Vec::from_iter(crowd.chunk_by(|a, b| std::ptr::eq(a.1, b.1)).map(
            |branches| {
                (
                    branches,
                    parse(branches[0].1.source(), branches[0].1.flags())
                        .expect("the pattern was parsed before"),
                )
            },
        ));
        let branches = Vec::from_iter(of_patterns.iter().flat_map(|(branches, tree)| {
            let all = branches_of(&tree.alternatives);
            branches
                .iter()
                .map(move |&(id, _, place)| (id, all[place], &tree.text[..]))
        }));
        let (mut counts, mut keyed) = (HashMap::new(), Self::default());
        branches
            .iter()
            .for_each(|(_, terms, text)| count(terms, text, &mut counts));
        for (id, terms, text) in branches {
            let rare = rarest(terms, text, &counts)
                .filter(|marks| marks.iter().all(|mark| counts[mark] <= SHARED));
            rare.into_iter()
                .flatten()
                .for_each(|mark| keyed.0.entry(mark).or_default().push(id));
        }
        keyed
    }

    pub(super) fn branches(&self) -> impl Iterator<Item = u32> {
        self.0.values().flatten().copied()
    }

    /// The branches whose mark is in a text.
    pub(super) fn found_in(&self, bytes: &[u8]) -> Vec<u32> {
        let (mut found, mut last) = (HashMap::new(), 0);
        for &byte in bytes {
            last = append(last, byte);
            let marks = (0..MARK_LENGTH).map(|dropped| last & Mark::MAX >> (8 * dropped));
            found.extend(marks.filter_map(|mark| self.0.get_key_value(&mark)));
        }
        let mut branches = Vec::from_iter(found.into_values().flatten().copied());
        branches.sort_unstable();
        branches.dedup();
        branches
    }
}

fn append(mark: Mark, byte: u8) -> Mark {
    let folded = match byte {
        KELVIN => b'k',
        LONG_S => b's',
        other => other.to_ascii_lowercase(),
    };
    mark << 8 | Mark::from(folded)
}

fn marks_in(text: &[u8]) -> impl Iterator<Item = Mark> {
    text.windows(MARK_LENGTH.min(text.len()))
        .map(|window| window.iter().copied().fold(0, append))
}

/// Counts the marks that [`rarest`] may choose from.
fn count(terms: &Sequence, text: &[u8], counts: &mut HashMap<Mark, usize>) {
    for Term { atom, .. } in terms.iter().filter(|term| term.min > 0) {
        match atom {
            Atom::Text(range) => marks_in(&text[range.clone()])
                .for_each(|mark| *counts.entry(mark).or_default() += 1),
            Atom::Group { body, .. } => body.iter().for_each(|terms| count(terms, text, counts)),
            _ => {}
        }
    }
}

/// Marks of which every match of `terms` holds one. Of two that are as rare among patterns, the longer is rarer in text.
fn rarest(terms: &Sequence, text: &[u8], counts: &HashMap<Mark, usize>) -> Option<Vec<Mark>> {
    let cost = |mark: &Mark| (counts[mark], mark.leading_zeros());
    let choices = terms
        .iter()
        .filter(|term| term.min > 0)
        .filter_map(|term| match &term.atom {
            Atom::Text(range) => Some(vec![marks_in(&text[range.clone()]).min_by_key(cost)?]),
            Atom::Group { body, .. } => body
                .iter()
                .map(|terms| rarest(terms, text, counts))
                .collect::<Option<Vec<_>>>()
                .map(|ways| ways.concat()),
            _ => None,
        });
    choices.min_by_key(|marks| marks.iter().map(cost).max())
}
