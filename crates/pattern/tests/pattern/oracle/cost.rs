//! Decides whether a search is safe to give to regress, which backtracks with no budget.
//!
//! It walks every path that a backtracker could take, and more: each assertion and lookaround
//! holds, and a backreference matches any text like its group's. It only ever decides whether to
//! ask, never the answer.

use atrx_pattern::Flags;
use atrx_pattern::syntax::{Atom, Sequence, Term, Tree};

/// These are far below the matcher's own budgets, so a cheap search must be complete and its spans
/// exact.
const BASE_STEPS: usize = 20_000;
const STEPS_PER_CHARACTER: usize = 20;

pub fn is_cheap(tree: &Tree, flags: Flags, text: &[u32]) -> bool {
    let mut walk = Walk {
        tree,
        flags,
        text,
        steps_left: BASE_STEPS + STEPS_PER_CHARACTER * text.len(),
    };
    walk.alternatives(&tree.alternatives, &Vec::from_iter(0..=text.len()), 1)
        .is_some()
}

/// Each method returns a position for every path that gets through, or `None` once the steps are
/// used up. `direction` is 1, or -1 in a lookbehind.
struct Walk<'a> {
    tree: &'a Tree,
    flags: Flags,
    text: &'a [u32],
    steps_left: usize,
}

impl Walk<'_> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    fn alternatives(
        &mut self,
        body: &[Sequence],
        starts: &[usize],
        direction: isize,
    ) -> Option<Vec<usize>> {
        let mut ends = Vec::new();
        for terms in body {
            let mut paths = starts.to_vec();
            for nth in 0..terms.len() {
                let index = if direction < 0 {
                    terms.len() - 1 - nth
                } else {
                    nth
                };
                paths = self.term(&terms[index], paths, direction)?;
            }
            self.spend(paths.len())?;
            ends.append(&mut paths);
        }
        Some(ends)
    }

    fn term(&mut self, term: &Term, mut paths: Vec<usize>, direction: isize) -> Option<Vec<usize>> {
        let mut ends = Vec::new();
        for count in 0..term.max {
            if paths.is_empty() {
                break;
            }
            self.spend(paths.len())?;
            let is_optional = count >= term.min;
            if is_optional {
                ends.extend(&paths);
            }
            for at in std::mem::take(&mut paths) {
                // An optional repeat that consumes nothing fails.
                self.atom(&term.atom, at, direction, |end| {
                    if !is_optional || end != at {
                        paths.push(end);
                    }
                })?;
            }
        }
        ends.append(&mut paths);
        Some(ends)
    }

    fn atom(
        &mut self,
        atom: &Atom,
        at: usize,
        direction: isize,
        mut reach: impl FnMut(usize),
    ) -> Option<()> {
        let text = self.text;
        let flags = self.flags;
        let take = |count: usize| {
            let end = at.checked_add_signed(direction * count as isize)?;
            Some((end, text.get(at.min(end)..at.max(end))?))
        };
        match atom {
            Atom::Text(range) => {
                let could_be = |(&c, wanted): (&u32, &u8)| match u8::try_from(c) {
                    Ok(byte) => byte.eq_ignore_ascii_case(wanted),
                    Err(_) => flags.ignore_case,
                };
                let is_alike = |found: &[u32]| {
                    found
                        .iter()
                        .zip(&self.tree.text[range.clone()])
                        .all(could_be)
                };
                if let Some((end, found)) = take(range.len())
                    && is_alike(found)
                {
                    reach(end);
                }
            }
            Atom::Set(set) => {
                if let Some((end, found)) = take(1)
                    && set.contains(found[0])
                {
                    reach(end);
                }
            }
            Atom::Assert(_) => reach(at),
            Atom::Group { body, .. } => {
                for end in self.alternatives(body, &[at], direction)? {
                    reach(end);
                }
            }
            Atom::Look { behind, body, .. } => {
                self.alternatives(body, &[at], if *behind { -1 } else { 1 })?;
                reach(at);
            }
            Atom::Backreference { extent, .. } => {
                for (end, found) in (0..=extent.max as usize).map_while(take) {
                    if !found
                        .first()
                        .into_iter()
                        .chain(found.last())
                        .all(|&c| extent.set.contains(c))
                    {
                        break;
                    }
                    self.spend(1)?;
                    if found.len() >= extent.min as usize {
                        reach(end);
                    }
                }
            }
        }
        Some(())
    }
}
