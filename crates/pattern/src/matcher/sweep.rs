//! Finds every position at which a graph's goal can be reached from some seeds, in one pass.
//!
//! The sweep moves through the text in one direction and keeps its pending work in a heap, by position.
//! So it visits no state twice at one position, and no run reads a character twice, whatever the pattern
//! and however many seeds there are. It jumps over text in which nothing is pending.
//!
//! A backreference is taken to match any text like its group's, so the result is then a superset.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Course, Edge, Graph, Label, State};
use super::reader::Reader;
use crate::OutOfBudget;
use crate::text::Text;

/// Edges that a search may try: this many, and [`WORK_PER_UNIT`] more for each unit of text.
const BASE_WORK: u64 = 20_000_000;
const WORK_PER_UNIT: u64 = 1_000;

/// The positions `first..=last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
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
        Self { first: len - self.last, last: len - self.first, ..self }
    }
}

type Pending = BinaryHeap<Reverse<Seed>>;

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

/// A lookaround is tried where it is needed, until that has cost as much as one pass for all positions.
enum Lookaround {
    Tried { work: u64 },
    Known(Vec<Stretch>),
}

pub(crate) struct Sweep<'a> {
    graph: &'a Graph,
    text: &'a Text<'a>,
    scratch: &'a mut Scratch,
    lookarounds: Vec<Lookaround>,
    work: u64,
    budget: u64,
}

/// One pass over the text.
struct Pass<'a, const BACKWARD: bool> {
    reader: Reader<'a, BACKWARD>,
    course: Course,
    epoch: u64,
    pending: Pending,
    reached: Vec<Stretch>,
}

impl<const BACKWARD: bool> Pass<'_, BACKWARD> {
    fn reach(&mut self, first: u32, last: u32) {
        match self.reached.last_mut() {
            Some(previous) if first <= previous.last + 1 => previous.last = previous.last.max(last),
            _ => self.reached.push(Stretch { first, last }),
        }
    }

    /// Queues `state` for the first step in `first..=last` that is worth a try.
    #[inline]
    fn offer(&mut self, graph: &Graph, state: State, first: usize, last: usize) {
        let first = match last.saturating_sub(first) >= 2 && state != self.course.goal {
            true => graph.lookout(state, self.course).next(&self.reader, first, last),
            false => (first <= last).then_some(first),
        };
        if let Some(first) = first {
            self.pending.push(Reverse(Seed { first: first as u32, state, last: last as u32 }));
        }
    }
}

/// The place of an edge in [`Scratch::offered`].
fn watermark(edge: usize, course: Course) -> usize {
    2 * edge + usize::from(course.against_edges)
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(graph: &'a Graph, text: &'a Text<'a>, scratch: &'a mut Scratch) -> Self {
        let (states, edges) = (graph.outgoing.starts.len(), graph.outgoing.all.len());
        scratch.visited.resize(scratch.visited.len().max(states), 0);
        scratch.offered.resize(scratch.offered.len().max(2 * edges), 0);
        scratch.stack.clear();
        let budget = BASE_WORK + WORK_PER_UNIT * text.len_utf16() as u64;
        Self { graph, text, scratch, lookarounds: Vec::new(), work: 0, budget }
    }

    /// The positions, in order, at which the course's goal is reached. `seeds` are in steps, and sorted.
    pub(crate) fn run(
        &mut self,
        course: Course,
        seeds: &mut dyn Iterator<Item = Seed>,
    ) -> Result<Vec<Stretch>, OutOfBudget> {
        if !course.backward {
            return self.pass::<false>(course, seeds, false);
        }
        let len = self.text.len_utf16() as u32;
        let mut reached = self.pass::<true>(course, seeds, false)?;
        reached.reverse();
        reached.iter_mut().for_each(|at| *at = Stretch { first: len - at.last, last: len - at.first });
        Ok(reached)
    }

    fn pass<const BACKWARD: bool>(
        &mut self,
        course: Course,
        seeds: &mut dyn Iterator<Item = Seed>,
        one_is_enough: bool,
    ) -> Result<Vec<Stretch>, OutOfBudget> {
        let mut pass = Pass::<BACKWARD> {
            reader: Reader::new(self.graph, self.text),
            course,
            epoch: self.scratch.clock + 1,
            pending: self.scratch.heaps.pop().unwrap_or_default(),
            reached: Vec::new(),
        };
        self.scratch.clock += pass.reader.len() as u64 + 3;
        let mut seed = seeds.next();
        while !one_is_enough || pass.reached.is_empty() {
            let next = match (seed, pass.pending.peek()) {
                (Some(next), top) if top.is_none_or(|top| next.first <= top.0.first) => {
                    seed = seeds.next();
                    next
                }
                _ => match pass.pending.pop() {
                    Some(Reverse(next)) => next,
                    None => break,
                },
            };
            if next.state == course.goal {
                pass.reach(next.first, next.last);
                continue;
            }
            if next.first < next.last && self.cross_run(&mut pass, next) {
                continue;
            }
            pass.offer(self.graph, next.state, next.first as usize + 1, next.last as usize);
            if pass.reader.can_stop_at(next.first as usize) {
                self.visit(&mut pass, next.state, next.first as usize)?;
            }
        }
        pass.pending.clear();
        self.scratch.heaps.push(pass.pending);
        Ok(pass.reached)
    }

    /// If the seed's state has only a run to go on by, takes it from many positions at once, so that a long
    /// stretch costs no more than reading it.
    fn cross_run<const BACKWARD: bool>(&mut self, pass: &mut Pass<'a, BACKWARD>, seed: Seed) -> bool {
        let (graph, reader, edges) = (self.graph, pass.reader, self.graph.edges(pass.course));
        let &[Edge { to, label: Label::Run { class, min, max, .. } }] = &edges.all[edges.of(seed.state)]
        else {
            return false;
        };
        if reader.counts_points() {
            return false;
        }
        let index = watermark(edges.of(seed.state).start, pass.course);
        let (first, last, fresh) = (seed.first as usize, seed.last as usize, self.fresh(pass, index));
        // A run that may be empty goes on from every position, and from none further than from the last.
        let from = if min == 0 { last } else { first }.max(fresh.saturating_sub(1));
        let end = reader.run_end(from, last.saturating_add(max as usize), &graph.classes[class as usize]);
        self.work += 1 + (end - from) as u64 / 8;
        self.scratch.offered[index] = pass.epoch + end as u64 + 1;
        pass.offer(graph, to, (first + min as usize).max(fresh), end);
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
        let (edges, now) = (graph.edges(pass.course), pass.epoch + step as u64);
        loop {
            if state == pass.course.goal {
                pass.reach(step as u32, step as u32);
            } else if std::mem::replace(&mut self.scratch.visited[state as usize], now) != now {
                self.work += edges.of(state).len() as u64;
                for index in edges.of(state) {
                    let (edge, index) = (&edges.all[index], watermark(index, pass.course));
                    let stays = match edge.label {
                        Label::Text { from, to } => {
                            if reader.has_text(step, from, to) {
                                let after = step + (to - from) as usize;
                                pass.offer(graph, edge.to, after, after);
                            }
                            false
                        }
                        Label::Run { class, min, max, .. } | Label::Backreference { class, min, max, .. } => {
                            let (class, fresh) = (&graph.classes[class as usize], self.fresh(pass, index));
                            let from = step.max(fresh.saturating_sub(1));
                            let end = reader.run_end(from, reader.after(step, class, max), class);
                            self.work += (end - from) as u64 / 8;
                            self.scratch.offered[index] = pass.epoch + end as u64 + 1;
                            pass.offer(graph, edge.to, reader.after(step, class, min).max(fresh), end);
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
                false => return if self.work > self.budget { Err(OutOfBudget) } else { Ok(()) },
            }
        }
    }

    /// The first step that the run on this edge has not offered yet.
    fn fresh<const BACKWARD: bool>(&self, pass: &Pass<'a, BACKWARD>, edge: usize) -> usize {
        self.scratch.offered[edge].saturating_sub(pass.epoch) as usize
    }

    #[inline(never)]
    fn lookaround(&mut self, index: usize, at: usize) -> Result<bool, OutOfBudget> {
        let (look, len) = (self.graph.looks[index], self.text.len_utf16());
        if look.has_backreference {
            return Ok(true);
        }
        self.lookarounds.resize_with(self.graph.looks.len(), || Lookaround::Tried { work: 0 });
        let found = match self.lookarounds[index] {
            Lookaround::Known(ref known) => {
                let next = known.partition_point(|stretch| (stretch.last as usize) < at);
                known.get(next).is_some_and(|stretch| stretch.first as usize <= at)
            }
            Lookaround::Tried { work } if work > len as u64 + 16 => {
                let course = Course { against_edges: true, backward: !look.behind, goal: look.start };
                let mut everywhere = [Seed { first: 0, state: look.goal, last: len as u32 }].into_iter();
                self.lookarounds[index] = Lookaround::Known(self.run(course, &mut everywhere)?);
                return self.lookaround(index, at);
            }
            Lookaround::Tried { work } => {
                let course = Course { against_edges: false, backward: look.behind, goal: look.goal };
                let (before, step) = (self.work, if look.behind { len - at } else { at } as u32);
                let mut here = [Seed { first: step, state: look.start, last: step }].into_iter();
                let reached = match look.behind {
                    true => self.pass::<true>(course, &mut here, true)?,
                    false => self.pass::<false>(course, &mut here, true)?,
                };
                self.lookarounds[index] = Lookaround::Tried { work: work + self.work - before };
                !reached.is_empty()
            }
        };
        Ok(found != look.negated)
    }
}
