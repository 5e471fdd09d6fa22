//! Tells apart branches that the prefilter's alphabet can't, such as a thousand that differ in a number.
//!
//! All of `ticket\s+1`, `ticket\s+2` and so on have the cut `ticket 0`, so a text with any ticket would be searched
//! for each. When a literal triggers such a crowd, each branch is instead keyed on a *mark*: up to four characters,
//! exact but for case, that every match holds and few of the crowd do. Only a text with a crowd's literal is searched
//! for marks.

use std::collections::HashMap;

use super::required::branches_of;
use crate::Pattern;
use crate::syntax::{Atom, Sequence, Term, parse};
use crate::text::{KELVIN, LONG_S};

/// A literal is a crowd's if it triggers this many branches. Fewer cost less to try than marks do to find.
pub(super) const CROWD: usize = 128;
/// A mark is of use if at most this many of the crowds' branches have it.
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
        let mut marks = Vec::new();
        for of_pattern in crowd.chunk_by(|a, b| std::ptr::eq(a.1, b.1)) {
            let tree = parse(of_pattern[0].1.source(), of_pattern[0].1.flags())
                .expect("the pattern was parsed before");
            let branches = branches_of(&tree.alternatives);
            marks
                .extend(of_pattern.iter().map(|&(id, _, place)| (id, marks_of(branches[place], &tree.text))));
        }
        let mut counts = HashMap::<Mark, usize>::new();
        marks.iter().flat_map(|(_, own)| own).for_each(|mark| *counts.entry(*mark).or_default() += 1);
        let mut keyed = Self::default();
        for (id, own) in marks {
            let rarest = own.into_iter().min_by_key(|mark| (counts[mark], mark.leading_zeros()));
            rarest
                .into_iter()
                .filter(|mark| counts[mark] <= SHARED)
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

/// The distinct marks in the texts that every match of `terms` holds.
fn marks_of(terms: &Sequence, text: &[u8]) -> Vec<Mark> {
    let mut marks = Vec::new();
    for Term { atom, .. } in terms.iter().filter(|term| term.min > 0) {
        match atom {
            Atom::Text(range) => {
                let windows = text[range.clone()].windows(MARK_LENGTH.min(range.len()));
                marks.extend(windows.map(|window| window.iter().copied().fold(0, append)));
            }
            Atom::Group { body, .. } if body.len() == 1 => marks.extend(marks_of(&body[0], text)),
            _ => {}
        }
    }
    marks.sort_unstable();
    marks.dedup();
    marks
}
