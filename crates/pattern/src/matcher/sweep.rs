//! Finds every position at which a goal state can be reached from some seeds, in one pass.
//!
//! The sweep simulates an automaton, as a Pike VM does, but an edge may be many characters long. So
//! in place of a set of states for each position it keeps a heap of [`Seed`]s, each a state with an
//! interval of steps, and jumps over text in which nothing is pending. A step is a distance from
//! where reading begins, which is the end of the text when reading backward.
//!
//! # Invariants
//!
//! - Work is taken in order of step, and an edge never offers an earlier step than the current one.
//! - A state's edges are followed at most once at each step, however many seeds lead there.
//! - A run resumes reading where it last stopped, and offers each step to the next state at most
//!   once. With the rule above, that makes a pass linear in the text, whatever the run's bounds.
//! - The skip table drops only steps from which the goal can't be reached.
//! - Without a backreference the result is exact. With one it is a superset: the reference is read
//!   as a run of what its group could match, and a lookaround that holds one is taken to succeed.
//!
//! # Example
//!
//! `ab.{0,3}c` is `START --ab--> A --.{0,3}--> B --c--> ACCEPT`. In `ab-ab-c`, from `START` at 0
//! and at 3:
//!
//! ```text
//! step  state  edge
//! 0     START  reads `ab`, offers A at 2
//! 2     A      reads up to 5, offers B at 2..=5; the skip table drops 2..=4
//! 3     START  reads `ab`, offers A at 5
//! 5     A      resumes at 5 and reads up to 7, offers B at 6..=7, since 5 has been offered
//! 6     B      reads `c`, offers ACCEPT at 7; at 5 and 7 it fails
//! ```
//!
//! A match ends at 7, but the pass doesn't know from which seed. A second pass, against the edges
//! from `ACCEPT` at 7, reaches `START` only at position 3.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::nfa::{Edge, Label, Nfa, START, StateId, Traversal};
use super::reader::Reader;
use crate::error::OutOfBudget;
use crate::text::{Interval, Text};

/// A sweep may try this many edges, and [`WORK_PER_UNIT`] more for each unit of text. Reading eight
/// bytes of a run counts as trying one edge.
const BASE_WORK: u64 = 20_000_000;
const WORK_PER_UNIT: u64 = 1_000;

/// A state at which to start, at each of the steps `first..=last`. Seeds sort by `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seed {
    pub(crate) first: u32,
    pub(crate) state: StateId,
    pub(crate) last: u32,
}

impl Seed {
    pub(crate) fn new(state: StateId, Interval { first, last }: Interval) -> Self {
        Self { first, state, last }
    }

    /// The same positions, as steps back from the end of a text of `len` units.
    pub(crate) fn backward(self, len: u32) -> Self {
        Self {
            first: len - self.last,
            last: len - self.first,
            ..self
        }
    }

    /// Whether the three bytes before the seed could lead to its state. Most anchors fail this
    /// test, which is far cheaper than a sweep.
    pub(crate) fn may_be_reached(self, nfa: &Nfa, text: &Text<'_>) -> bool {
        if self.state == START {
            return true;
        }
        let reader = nfa.reader::<true>(text);
        let steps = self.backward(text.len_utf16() as u32);
        nfa.skip_table(self.state, Traversal::TO_START)
            .next(&reader, steps.first as usize, steps.last as usize)
            .is_some()
    }
}

/// A queue of seeds, earliest first. Each is packed into one number, so that the heap compares them
/// with no branch.
#[derive(Debug, Default)]
struct SeedHeap(BinaryHeap<Reverse<u128>>);

impl SeedHeap {
    fn push(&mut self, Seed { first, state, last }: Seed) {
        self.0.push(Reverse(
            u128::from(first) << 64 | u128::from(state) << 32 | u128::from(last),
        ));
    }

    fn pop(&mut self) -> Option<Seed> {
        self.0.pop().map(|Reverse(key)| Seed {
            first: (key >> 64) as u32,
            state: (key >> 32) as StateId,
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
    /// Each pass gets a stretch of this clock to itself, so what earlier ones left behind reads as
    /// long ago.
    clock: u64,
    /// The time on the clock at which each state was last visited.
    visited: Vec<u64>,
    /// For each run in each direction, the time of the first step that it has not yet offered to
    /// the state after it.
    offered: Vec<u64>,
    stack: Vec<StateId>,
    /// Empty heaps to reuse. A lookaround starts a pass inside another, so one is not enough.
    heaps: Vec<SeedHeap>,
}

/// How a sweep answers one lookaround. See [`Sweep::lookaround`].
enum LookaroundCache {
    /// The body is swept from each position that is asked about, which has cost `work` so far.
    OnDemand { work: u64 },
    /// The body matches at these positions, which are sorted and disjoint.
    Filled(Vec<Interval>),
}

/// The passes of one NFA over one text. They share a budget and the answers to lookarounds.
pub(crate) struct Sweep<'a> {
    nfa: &'a Nfa,
    text: &'a Text<'a>,
    scratch: &'a mut Scratch,
    lookarounds: Vec<LookaroundCache>,
    work: u64,
    budget: u64,
}

/// One pass over the text.
struct Pass<'a, const BACKWARD: bool> {
    reader: Reader<'a, BACKWARD>,
    traversal: Traversal,
    /// The time on [`Scratch::clock`] of step 0.
    epoch: u64,
    pending: SeedHeap,
    /// The steps at which the goal has been reached.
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
    fn offer(&mut self, nfa: &Nfa, state: StateId, first: usize, last: usize) {
        // For one or two steps the skip table costs more than it saves.
        let first = if last.saturating_sub(first) >= 2 && state != self.traversal.goal {
            nfa.skip_table(state, self.traversal)
                .next(&self.reader, first, last)
        } else if first <= last {
            Some(first)
        } else {
            None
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
    pub(crate) fn new(nfa: &'a Nfa, text: &'a Text<'a>, scratch: &'a mut Scratch) -> Self {
        let states = nfa.outgoing.starts.len();
        let edges = nfa.outgoing.all.len();
        scratch.visited.resize(scratch.visited.len().max(states), 0);
        scratch
            .offered
            .resize(scratch.offered.len().max(2 * edges), 0);
        scratch.stack.clear();
        let budget = BASE_WORK + WORK_PER_UNIT * text.len_utf16() as u64;
        Self {
            nfa,
            text,
            scratch,
            lookarounds: Vec::new(),
            work: 0,
            budget,
        }
    }

    /// Returns the positions, in order, at which the traversal's goal is reached. The `seeds` must
    /// be in steps, and sorted.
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
        for steps in &mut reached {
            *steps = Interval {
                first: len - steps.last,
                last: len - steps.first,
            };
        }
        Ok(reached)
    }

    /// Returns the steps at which the goal is reached. With `earliest` it stops at the first.
    fn pass<const BACKWARD: bool>(
        &mut self,
        traversal: Traversal,
        seeds: &mut dyn Iterator<Item = Seed>,
        earliest: bool,
    ) -> Result<Vec<Interval>, OutOfBudget> {
        let mut pass = Pass::<BACKWARD> {
            reader: self.nfa.reader(self.text),
            traversal,
            epoch: self.scratch.clock + 1,
            pending: self.scratch.heaps.pop().unwrap_or_default(),
            reached: Vec::new(),
        };
        self.scratch.clock += pass.reader.len() as u64 + 3;
        let mut seed = seeds.next();
        while !earliest || pass.reached.is_empty() {
            // The given seeds and those in the heap are merged in order of step.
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
            if next.first < next.last && self.follow_lone_run(&mut pass, next) {
                continue;
            }
            // Only the seed's first step is taken now, and the rest go back in the heap.
            pass.offer(
                self.nfa,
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

    /// If the only edge of the seed's state is a run, follows it from many steps at once, so that a
    /// long stretch costs no more than reading it. Returns whether it did.
    fn follow_lone_run<const BACKWARD: bool>(
        &mut self,
        pass: &mut Pass<'a, BACKWARD>,
        seed: Seed,
    ) -> bool {
        let nfa = self.nfa;
        let reader = pass.reader;
        let edges = nfa.edges(pass.traversal);
        let &[Edge { to, label }] = &edges.all[edges.of(seed.state)] else {
            return false;
        };
        let Label::Run {
            class, min, max, ..
        } = label
        else {
            return false;
        };
        if reader.counts_points() {
            return false;
        }
        let index = offered_index(edges.of(seed.state).start, pass.traversal);
        let first = seed.first as usize;
        let last = seed.last as usize;
        let unoffered = self.first_unoffered(pass, index);
        // A run that may be empty leads on from every step of the seed, and reaches furthest from
        // the last, so only that one needs reading from.
        let from = if min == 0 { last } else { first };
        let from = from.max(unoffered.saturating_sub(1));
        let class = &nfa.classes[class as usize];
        let end = reader.run_end(from, last.saturating_add(max as usize), class);
        self.work += 1 + (end - from) as u64 / 8;
        self.scratch.offered[index] = pass.epoch + end as u64 + 1;
        pass.offer(nfa, to, (first + min as usize).max(unoffered), end);
        pass.offer(nfa, seed.state, end + 1, last);
        true
    }

    /// Follows every edge of `state`, and of the states that it reaches without moving.
    #[inline]
    fn visit<const BACKWARD: bool>(
        &mut self,
        pass: &mut Pass<'a, BACKWARD>,
        mut state: StateId,
        step: usize,
    ) -> Result<(), OutOfBudget> {
        let nfa = self.nfa;
        let reader = pass.reader;
        let floor = self.scratch.stack.len();
        let edges = nfa.edges(pass.traversal);
        let now = pass.epoch + step as u64;
        loop {
            if state == pass.traversal.goal {
                pass.reach(step as u32, step as u32);
            } else if std::mem::replace(&mut self.scratch.visited[state as usize], now) != now {
                self.work += edges.of(state).len() as u64;
                for index in edges.of(state) {
                    let edge = &edges.all[index];
                    let index = offered_index(index, pass.traversal);
                    // An edge that consumes text offers its target at a later step.
                    let is_reached_now = match edge.label {
                        Label::Literal { from, to } => {
                            if reader.has_literal(step, nfa.literal(from, to)) {
                                let after = step + (to - from) as usize;
                                pass.offer(nfa, edge.to, after, after);
                            }
                            false
                        }
                        Label::Run {
                            class, min, max, ..
                        }
                        | Label::Backreference {
                            class, min, max, ..
                        } => {
                            let class = &nfa.classes[class as usize];
                            let unoffered = self.first_unoffered(pass, index);
                            let from = step.max(unoffered.saturating_sub(1));
                            let end = reader.run_end(from, reader.after(step, class, max), class);
                            self.work += (end - from) as u64 / 8;
                            self.scratch.offered[index] = pass.epoch + end as u64 + 1;
                            let first = reader.after(step, class, min).max(unoffered);
                            pass.offer(nfa, edge.to, first, end);
                            false
                        }
                        Label::Assert(assertion) => reader.holds(assertion, step),
                        Label::Lookaround(look) => {
                            self.lookaround(look as usize, reader.flip(step))?
                        }
                        _ => true,
                    };
                    if is_reached_now {
                        self.scratch.stack.push(edge.to);
                    }
                }
            }
            // The states below `floor` belong to an outer pass, which asked for a lookaround.
            if self.scratch.stack.len() <= floor {
                break;
            }
            state = self.scratch.stack.pop().unwrap_or(state);
        }
        if self.work > self.budget {
            return Err(OutOfBudget);
        }
        Ok(())
    }

    /// The first step that the run on this edge has not offered yet.
    fn first_unoffered<const BACKWARD: bool>(
        &self,
        pass: &Pass<'a, BACKWARD>,
        edge: usize,
    ) -> usize {
        self.scratch.offered[edge].saturating_sub(pass.epoch) as usize
    }

    /// Whether a lookaround holds at the position `at`.
    ///
    /// Sweeping a lookaround's body from one position is cheap if it is rarely asked, but quadratic
    /// if it is asked everywhere and reads far. One sweep the opposite way, from the body's
    /// accepting state at every position, finds all positions at which the body matches. Each
    /// lookaround starts with the first method, and changes to the second once it has cost about as
    /// much as that would.
    ///
    /// # Invariants
    ///
    /// - With no backreference in it, a body's answer depends on the position alone, so both
    ///   methods agree. A body with one is never swept: it passes, negated or not, and the
    ///   backtracker decides.
    /// - The cache holds sorted, disjoint intervals of positions, not steps, and is taken before
    ///   negation. So it serves a [`Sweep`] in both directions. It lasts as long as that does, for
    ///   one pattern and one text.
    /// - A lookaround changes method at most once. Until then it costs the text's length plus 16
    ///   and one last try, and after that one pass and a binary search for each question.
    /// - A body shares no state or edge with the rest of the NFA, so its pass can run in the middle
    ///   of another.
    ///
    /// # Example
    ///
    /// Take `(?=.*z)` on 1,000 `a`s followed by `zaaa`. Each try reads to the end of the text,
    /// which counts as some 130 units of work. After the tries at 0 to 8 the sum is over 1,004 +
    /// 16, so the question at 9 sweeps the body backward and caches `0..=1000`. That answers all
    /// the rest.
    #[inline(never)]
    fn lookaround(&mut self, index: usize, at: usize) -> Result<bool, OutOfBudget> {
        let look = self.nfa.lookarounds[index];
        let len = self.text.len_utf16();
        if look.has_backreference {
            return Ok(true);
        }
        self.lookarounds
            .resize_with(self.nfa.lookarounds.len(), || LookaroundCache::OnDemand {
                work: 0,
            });
        let found = match self.lookarounds[index] {
            LookaroundCache::Filled(ref cached) => {
                let next = cached.partition_point(|interval| (interval.last as usize) < at);
                cached
                    .get(next)
                    .is_some_and(|interval| interval.first as usize <= at)
            }
            LookaroundCache::OnDemand { work } if work > len as u64 + 16 => {
                let traversal = Traversal {
                    against_edges: true,
                    backward: !look.behind,
                    goal: look.start,
                };
                let everywhere = Seed {
                    first: 0,
                    state: look.accept,
                    last: len as u32,
                };
                let positions = self.run(traversal, &mut [everywhere].into_iter())?;
                self.lookarounds[index] = LookaroundCache::Filled(positions);
                return self.lookaround(index, at);
            }
            LookaroundCache::OnDemand { work } => {
                let traversal = Traversal {
                    against_edges: false,
                    backward: look.behind,
                    goal: look.accept,
                };
                let step = if look.behind { len - at } else { at };
                let here = Seed {
                    first: step as u32,
                    state: look.start,
                    last: step as u32,
                };
                let seeds = &mut [here].into_iter();
                let work_before = self.work;
                let reached = if look.behind {
                    self.pass::<true>(traversal, seeds, true)?
                } else {
                    self.pass::<false>(traversal, seeds, true)?
                };
                self.lookarounds[index] = LookaroundCache::OnDemand {
                    work: work + self.work - work_before,
                };
                !reached.is_empty()
            }
        };
        Ok(found != look.negated)
    }
}
