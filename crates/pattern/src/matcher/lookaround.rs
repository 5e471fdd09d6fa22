//! Answers the sweep's lookarounds, and caches those that turn out to be costly.
//!
//! Sweeping a lookaround's body from one position is cheap if it is rarely asked, but quadratic if it is asked
//! everywhere and reads far. One sweep the opposite way, from the body's goal at every position, finds all
//! positions at which the body matches. Each lookaround starts with the first method, and changes to the
//! second once it has cost about as much as that would.
//!
//! # Invariants
//!
//! - With no backreference in it, a body's answer depends on the position alone, so both methods agree. A body
//!   with one is never swept: it passes, negated or not, and the backtracker decides.
//! - The cache holds sorted, disjoint intervals of positions, not steps, and is taken before negation. So it
//!   serves a [`Sweep`] in both directions. It lasts as long as that does, for one pattern and one text.
//! - A lookaround changes method at most once. Until then it costs the text's length plus 16 and one last try,
//!   and after that one pass and a binary search for each question.
//! - A body shares no state or edge with the rest of the graph, so its pass can run in the middle of another.
//!
//! # Example
//!
//! Take `(?=.*z)` on 1,000 `a`s followed by `zaaa`. Each try reads to the end of the text, which counts as
//! some 130 units of work. After the tries at 0 to 8 the sum is over 1,004 + 16, so the question at 9 sweeps
//! the body backward and caches `0..=1000`. That answers all the rest.

use super::graph::Traversal;
use super::sweep::{Interval, Seed, Sweep};
use crate::OutOfBudget;

pub(super) enum Lookaround {
    OnDemand { work: u64 },
    Cached(Vec<Interval>),
}

impl Sweep<'_> {
    #[inline(never)]
    pub(super) fn lookaround(&mut self, index: usize, at: usize) -> Result<bool, OutOfBudget> {
        let (look, len) = (self.graph.looks[index], self.text.len_utf16());
        if look.has_backreference {
            return Ok(true);
        }
        self.lookarounds
            .resize_with(self.graph.looks.len(), || Lookaround::OnDemand { work: 0 });
        let found = match self.lookarounds[index] {
            Lookaround::Cached(ref cached) => {
                let next = cached.partition_point(|interval| (interval.last as usize) < at);
                cached
                    .get(next)
                    .is_some_and(|interval| interval.first as usize <= at)
            }
            Lookaround::OnDemand { work } if work > len as u64 + 16 => {
                let traversal = Traversal {
                    against_edges: true,
                    backward: !look.behind,
                    goal: look.start,
                };
                let mut everywhere = [Seed {
                    first: 0,
                    state: look.goal,
                    last: len as u32,
                }]
                .into_iter();
                self.lookarounds[index] = Lookaround::Cached(self.run(traversal, &mut everywhere)?);
                return self.lookaround(index, at);
            }
            Lookaround::OnDemand { work } => {
                let traversal = Traversal {
                    against_edges: false,
                    backward: look.behind,
                    goal: look.goal,
                };
                let (before, step) = (self.work, if look.behind { len - at } else { at } as u32);
                let mut here = [Seed {
                    first: step,
                    state: look.start,
                    last: step,
                }]
                .into_iter();
                let reached = match look.behind {
                    true => self.pass::<true>(traversal, &mut here, true)?,
                    false => self.pass::<false>(traversal, &mut here, true)?,
                };
                self.lookarounds[index] = Lookaround::OnDemand {
                    work: work + self.work - before,
                };
                !reached.is_empty()
            }
        };
        Ok(found != look.negated)
    }
}
