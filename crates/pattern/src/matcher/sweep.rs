//! Finds every position at which a graph's goal can be reached from some seeds, in one pass.
//!
//! The sweep simulates an automaton, as a Pike VM does, but an edge may be many characters long. So in place
//! of a set of states for each position it keeps a heap of [`Seed`]s, each a state with an interval of steps,
//! and jumps over text in which nothing is pending. A step is a distance from where reading begins, which
//! is the end of the text when reading backward.
//!
//! # Invariants
//!
//! - Work is taken in order of step, and an edge never offers an earlier step than the current one.
//! - A state's edges are followed at most once at each step, however many seeds lead there.
//! - A run resumes reading where it last stopped, and offers each step to the next state at most once. With
//!   the rule above, that makes a pass linear in the text, whatever the run's bounds.
//! - The skip table drops only steps from which the goal can't be reached.
//! - Without a backreference the result is exact. With one it is a superset: the reference is read as a run
//!   of what its group could match, and a lookaround that holds one is taken to succeed.
//!
//! # Example
//!
//! `ab.{0,3}c` is `START --ab--> A --.{0,3}--> B --c--> GOAL`. In `ab-ab-c`, from `START` at 0 and at 3:
//!
//! ```text
//! step  state  edge
//! 0     START  reads `ab`, offers A at 2
//! 2     A      reads up to 5, offers B at 2..=5; the skip table drops 2..=4
//! 3     START  reads `ab`, offers A at 5
//! 5     A      resumes at 5 and reads up to 7, offers B at 6..=7, since 5 has been offered
//! 6     B      reads `c`, offers GOAL at 7; at 5 and 7 it fails
//! ```
//!
//! A match ends at 7, but the pass doesn't know from which seed. A second pass, against the edges from `GOAL`
//! at 7, reaches `START` only at position 3.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Edge, Graph, Label, State, Traversal};
use super::lookaround::Lookaround;
use super::reader::Reader;
use crate::OutOfBudget;
use crate::text::Text;

/// Edges that a search may try: this many, and [`WORK_PER_UNIT`] more for each unit of text.
const BASE_WORK: u64 = 20_000_000;
const WORK_PER_UNIT: u64 = 1_000;

/// The positions `first..=last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) first: u32,
    pub(crate) last: u32,
}

/// A state at which to start, at each of the steps `first..=last`. Sorts by `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seed {
    pub(crate) first: u32,
    pub(crate) state: State,
    pub(crate) last: u32,
}

impl Seed {
    /// The same positions, as steps back from the end of a text of `len` units.
    pub(crate) fn backward(self, len: u32) -> Self {
        Self {
            first: len - self.last,
            last: len - self.first,
            ..self
        }
    }
}

/// Seeds, earliest first. Each is one number, so that the heap compares them with no branch.
#[derive(Debug, Default)]
struct Pending(BinaryHeap<Reverse<u128>>);

impl Pending {
    fn push(&mut self, Seed { first, state, last }: Seed) {
        self.0.push(Reverse(
            u128::from(first) << 64 | u128::from(state) << 32 | u128::from(last),
        ));
    }

    fn pop(&mut self) -> Option<Seed> {
        self.0.pop().map(|Reverse(key)| Seed {
            first: (key >> 64) as u32,
            state: (key >> 32) as State,
            last: key as u32,
        })
    }

    fn first_step(&self) -> Option<u32> {
        self.0.peek().map(|Reverse(key)| (key >> 64) as u32)
    }
}

/// Memory that any number of searches can share, with no clearing in between.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// Each pass gets a stretch of this clock to itself, so what earlier ones left behind reads as long ago.
    clock: u64,
    /// When each state was last visited.
    visited: Vec<u64>,
    /// For each run in each direction, the first step that it has not yet offered to the state after it.
    offered: Vec<u64>,
    stack: Vec<State>,
    heaps: Vec<Pending>,
}

pub(crate) struct Sweep<'a> {
    pub(super) graph: &'a Graph,
    pub(super) text: &'a Text<'a>,
    scratch: &'a mut Scratch,
    pub(super) lookarounds: Vec<Lookaround>,
    pub(super) work: u64,
    budget: u64,
}

/// One pass over the text.
struct Pass<'a, const BACKWARD: bool> {
    reader: Reader<'a, BACKWARD>,
    traversal: Traversal,
    epoch: u64,
    pending: Pending,
    reached: Vec<Interval>,
}

impl<const BACKWARD: bool> Pass<'_, BACKWARD> {
    fn reach(&mut self, first: u32, last: u32) {
        match self.reached.last_mut() {
            Some(previous) if first <= previous.last + 1 => previous.last = previous.last.max(last),
            _ => self.reached.push(Interval { first, last }),
        }
    }

    /// Queues `state` for the first step in `first..=last` that is worth a try.
    #[inline]
    fn offer(&mut self, graph: &Graph, state: State, first: usize, last: usize) {
        let first = match last.saturating_sub(first) >= 2 && state != self.traversal.goal {
            true => graph
                .skip_table(state, self.traversal)
                .next(&self.reader, first, last),
            false => (first <= last).then_some(first),
        };
        if let Some(first) = first {
            self.pending.push(Seed {
                first: first as u32,
                state,
                last: last as u32,
            });
        }
    }
}

/// The place of an edge in [`Scratch::offered`].
fn offered_index(edge: usize, traversal: Traversal) -> usize {
    2 * edge + usize::from(traversal.against_edges)
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(graph: &'a Graph, text: &'a Text<'a>, scratch: &'a mut Scratch) -> Self {
        let (states, edges) = (graph.outgoing.starts.len(), graph.outgoing.all.len());
        scratch.visited.resize(scratch.visited.len().max(states), 0);
        scratch
            .offered
            .resize(scratch.offered.len().max(2 * edges), 0);
        scratch.stack.clear();
        let budget = BASE_WORK + WORK_PER_UNIT * text.len_utf16() as u64;
        Self {
            graph,
            text,
            scratch,
            lookarounds: Vec::new(),
            work: 0,
            budget,
        }
    }

    /// The positions, in order, at which the traversal's goal is reached. `seeds` are in steps, and sorted.
    pub(crate) fn run(
        &mut self,
        traversal: Traversal,
        seeds: &mut dyn Iterator<Item = Seed>,
    ) -> Result<Vec<Interval>, OutOfBudget> {
        if !traversal.backward {
            return self.pass::<false>(traversal, seeds, false);
        }
        let len = self.text.len_utf16() as u32;
        let mut reached = self.pass::<true>(traversal, seeds, false)?;
        reached.reverse();
        reached.iter_mut().for_each(|at| {
            *at = Interval {
                first: len - at.last,
                last: len - at.first,
            }
        });
        Ok(reached)
    }

    pub(super) fn pass<const BACKWARD: bool>(
        &mut self,
        traversal: Traversal,
        seeds: &mut dyn Iterator<Item = Seed>,
        one_is_enough: bool,
    ) -> Result<Vec<Interval>, OutOfBudget> {
        let mut pass = Pass::<BACKWARD> {
            reader: Reader::new(self.graph, self.text),
            traversal,
            epoch: self.scratch.clock + 1,
            pending: self.scratch.heaps.pop().unwrap_or_default(),
            reached: Vec::new(),
        };
        self.scratch.clock += pass.reader.len() as u64 + 3;
        let mut seed = seeds.next();
        while !one_is_enough || pass.reached.is_empty() {
            let next = match (seed, pass.pending.first_step()) {
                (Some(next), top) if top.is_none_or(|top| next.first <= top) => {
                    seed = seeds.next();
                    next
                }
                _ => match pass.pending.pop() {
                    Some(next) => next,
                    None => break,
                },
            };
            if next.state == traversal.goal {
                pass.reach(next.first, next.last);
                continue;
            }
            if next.first < next.last && self.cross_run(&mut pass, next) {
                continue;
            }
            pass.offer(
                self.graph,
                next.state,
                next.first as usize + 1,
                next.last as usize,
            );
            if pass.reader.can_stop_at(next.first as usize) {
                self.visit(&mut pass, next.state, next.first as usize)?;
            }
        }
        pass.pending.0.clear();
        self.scratch.heaps.push(pass.pending);
        Ok(pass.reached)
    }

    /// If the seed's state has only a run to go on by, takes it from many positions at once, so that a long
    /// stretch costs no more than reading it.
    fn cross_run<const BACKWARD: bool>(
        &mut self,
        pass: &mut Pass<'a, BACKWARD>,
        seed: Seed,
    ) -> bool {
        let (graph, reader, edges) = (self.graph, pass.reader, self.graph.edges(pass.traversal));
        let &[
            Edge {
                to,
                label: Label::Run {
                    class, min, max, ..
                },
            },
        ] = &edges.all[edges.of(seed.state)]
        else {
            return false;
        };
        if reader.counts_points() {
            return false;
        }
        let index = offered_index(edges.of(seed.state).start, pass.traversal);
        let (first, last, unoffered) = (
            seed.first as usize,
            seed.last as usize,
            self.first_unoffered(pass, index),
        );
        // A run that may be empty goes on from every position, and from none further than from the last.
        let from = if min == 0 { last } else { first }.max(unoffered.saturating_sub(1));
        let end = reader.run_end(
            from,
            last.saturating_add(max as usize),
            &graph.classes[class as usize],
        );
        self.work += 1 + (end - from) as u64 / 8;
        self.scratch.offered[index] = pass.epoch + end as u64 + 1;
        pass.offer(graph, to, (first + min as usize).max(unoffered), end);
        pass.offer(graph, seed.state, end + 1, last);
        true
    }

    /// Follows every edge of `state`, and of the states that it reaches without moving.
    #[inline]
    fn visit<const BACKWARD: bool>(
        &mut self,
        pass: &mut Pass<'a, BACKWARD>,
        mut state: State,
        step: usize,
    ) -> Result<(), OutOfBudget> {
        let (graph, reader, floor) = (self.graph, pass.reader, self.scratch.stack.len());
        let (edges, now) = (graph.edges(pass.traversal), pass.epoch + step as u64);
        loop {
            if state == pass.traversal.goal {
                pass.reach(step as u32, step as u32);
            } else if std::mem::replace(&mut self.scratch.visited[state as usize], now) != now {
                self.work += edges.of(state).len() as u64;
                for index in edges.of(state) {
                    let (edge, index) = (&edges.all[index], offered_index(index, pass.traversal));
                    let stays = match edge.label {
                        Label::Text { from, to } => {
                            if reader.has_text(step, from, to) {
                                let after = step + (to - from) as usize;
                                pass.offer(graph, edge.to, after, after);
                            }
                            false
                        }
                        Label::Run {
                            class, min, max, ..
                        }
                        | Label::Backreference {
                            class, min, max, ..
                        } => {
                            let (class, unoffered) = (
                                &graph.classes[class as usize],
                                self.first_unoffered(pass, index),
                            );
                            let from = step.max(unoffered.saturating_sub(1));
                            let end = reader.run_end(from, reader.after(step, class, max), class);
                            self.work += (end - from) as u64 / 8;
                            self.scratch.offered[index] = pass.epoch + end as u64 + 1;
                            pass.offer(
                                graph,
                                edge.to,
                                reader.after(step, class, min).max(unoffered),
                                end,
                            );
                            false
                        }
                        Label::Assert(assertion) => reader.holds(assertion, step),
                        Label::Look(look) => self.lookaround(look as usize, reader.flip(step))?,
                        _ => true,
                    };
                    if stays {
                        self.scratch.stack.push(edge.to);
                    }
                }
            }
            match self.scratch.stack.len() > floor {
                true => state = self.scratch.stack.pop().unwrap_or(state),
                false => {
                    return if self.work > self.budget {
                        Err(OutOfBudget)
                    } else {
                        Ok(())
                    };
                }
            }
        }
    }

    /// The first step that the run on this edge has not offered yet.
    fn first_unoffered<const BACKWARD: bool>(
        &self,
        pass: &Pass<'a, BACKWARD>,
        edge: usize,
    ) -> usize {
        self.scratch.offered[edge].saturating_sub(pass.epoch) as usize
    }
}
