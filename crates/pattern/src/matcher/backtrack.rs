//! Matches at one position exactly as ECMAScript describes it, within a budget.
//!
//! The search is depth first. It takes the first edge out of each state, and pushes what it has not
//! tried on a stack of [`Frame`]s. When a path fails it pops frames, restoring the capture slots as
//! it goes, until it finds something else to try. That can take exponential time, hence the budget.

use std::ops::Range;

use super::class::Class;
use super::nfa::{ACCEPT, Edge, Label, Nfa, SLOTS_PER_GROUP, START, StateId, Traversal};
use super::reader::Reader;
use crate::error::OutOfBudget;
use crate::syntax::same_ignoring_case;
use crate::text::Text;

const UNSET: u32 = u32::MAX;
/// This bounds the memory of a search, at 16 bytes for each frame.
const MAX_FRAMES: usize = 4_000_000;

/// Something to go back to when the current path fails.
enum Frame {
    /// The edges `next..end` of a state, which are still to be tried at `step`.
    Edges { next: u32, end: u32, step: u32 },
    /// The steps at which a run may still end and go on to `to`, from `next` towards `last`.
    RunEnds { to: StateId, next: u32, last: u32 },
    /// The value that a slot had before the current path changed it.
    Undo { slot: u32, value: u32 },
}

/// Which of the text that a path reads is recorded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Record {
    Nothing,
    /// Literals, and runs that can't cross white space. That leaves out gaps such as `.*`.
    Words,
    Everything,
}

impl Record {
    fn takes(self, class: &Class) -> bool {
        match self {
            Self::Nothing => false,
            Self::Words => !class.possible.contains(b' ') && !class.possible.contains(b'\n'),
            Self::Everything => true,
        }
    }
}

pub(crate) struct Backtracker<'a> {
    nfa: &'a Nfa,
    text: &'a Text<'a>,
    slots: Vec<u32>,
    stack: Vec<Frame>,
    budget: u64,
    /// The recorded bounds are kept in two more slots, so that a failed path undoes them.
    record: Record,
}

impl<'a> Backtracker<'a> {
    pub(crate) fn new(nfa: &'a Nfa, text: &'a Text<'a>, budget: u64) -> Self {
        Self {
            nfa,
            text,
            slots: vec![UNSET; nfa.slots],
            stack: Vec::new(),
            budget,
            record: Record::Nothing,
        }
    }

    /// The end of the match that starts at `start`, if there is one.
    pub(crate) fn match_at(&mut self, start: usize) -> Result<Option<usize>, OutOfBudget> {
        let end = self.search::<false>(START, ACCEPT, start)?;
        self.undo_to(0);
        Ok(end)
    }

    /// The bounds of the text that the match at `start` reads, in its positive lookarounds too.
    pub(crate) fn text_read_at(mut self, start: usize, record: Record) -> Option<Range<usize>> {
        self.record = record;
        self.slots.extend([UNSET, 0]);
        self.search::<false>(START, ACCEPT, start).ok()??;
        let from = self.slots[self.nfa.slots];
        let to = self.slots[self.nfa.slots + 1];
        (from < to).then_some(from as usize..to as usize)
    }

    /// Widens the recorded bounds to hold the text between two positions, in either order.
    fn record_between(&mut self, one: usize, other: usize) {
        if one == other {
            return;
        }
        let slot = self.nfa.slots;
        let from = self.slots[slot].min(one.min(other) as u32);
        let to = self.slots[slot + 1].max(one.max(other) as u32);
        self.set_slot(slot as u32, from);
        self.set_slot(slot as u32 + 1, to);
    }

    /// The first position in `first..=last` at which a match starts.
    pub(crate) fn next_start(
        &mut self,
        mut first: usize,
        last: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let reader = self.nfa.reader::<false>(self.text);
        let skip_table = self.nfa.skip_table(START, Traversal::TO_END);
        while let Some(start) = skip_table.next(&reader, first, last) {
            if reader.can_stop_at(start) && self.match_at(start)?.is_some() {
                return Ok(Some(start));
            }
            first = start + 1;
        }
        Ok(None)
    }

    fn spend(&mut self, work: usize) -> Result<(), OutOfBudget> {
        self.budget = self.budget.checked_sub(work as u64).ok_or(OutOfBudget)?;
        if self.stack.len() > MAX_FRAMES {
            return Err(OutOfBudget);
        }
        Ok(())
    }

    fn set_slot(&mut self, slot: u32, value: u32) {
        let value = std::mem::replace(&mut self.slots[slot as usize], value);
        self.stack.push(Frame::Undo { slot, value });
    }

    fn undo_to(&mut self, floor: usize) {
        for frame in self.stack.drain(floor..).rev() {
            if let Frame::Undo { slot, value } = frame {
                self.slots[slot as usize] = value;
            }
        }
    }

    /// Returns the position at which the first path from `start` at `at` reaches `goal`. The frames
    /// of that path are left on the stack.
    fn search<const BACKWARD: bool>(
        &mut self,
        start: StateId,
        goal: StateId,
        at: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let reader = self.nfa.reader::<BACKWARD>(self.text);
        let edges = &self.nfa.outgoing;
        let floor = self.stack.len();
        // This is the state and the step to go on from, or `None` after a path has failed.
        let mut current = Some((start, reader.flip(at)));
        loop {
            self.spend(1)?;
            let (untried, step) = match current.take() {
                Some((state, step)) if state == goal => return Ok(Some(reader.flip(step))),
                Some((state, step)) => (edges.of(state), step),
                None if self.stack.len() == floor => return Ok(None),
                None => match self.stack.pop() {
                    Some(Frame::Edges { next, end, step }) => {
                        (next as usize..end as usize, step as usize)
                    }
                    Some(Frame::RunEnds { to, mut next, last }) => {
                        let after = |step: u32| if step < last { step + 1 } else { step - 1 };
                        // An assertion after a run, such as `\b`, rules out most of its ends.
                        if let [
                            Edge {
                                label: Label::Assert(assertion),
                                ..
                            },
                        ] = edges.all[edges.of(to)]
                        {
                            let first = next;
                            while next != last && !reader.holds(assertion, next as usize) {
                                next = after(next);
                            }
                            self.spend(first.abs_diff(next) as usize)?;
                        }
                        if next != last {
                            let next = after(next);
                            self.stack.push(Frame::RunEnds { to, next, last });
                        }
                        if reader.can_stop_at(next as usize) {
                            current = Some((to, next as usize));
                        }
                        continue;
                    }
                    Some(Frame::Undo { slot, value }) => {
                        self.slots[slot as usize] = value;
                        continue;
                    }
                    None => return Ok(None),
                },
            };
            if untried.len() > 1 {
                self.stack.push(Frame::Edges {
                    next: untried.start as u32 + 1,
                    end: untried.end as u32,
                    step: step as u32,
                });
            }
            let edge = edges.all[untried.start];
            current = self
                .follow(reader, edge.label, edge.to, step)?
                .map(|step| (edge.to, step));
        }
    }

    /// Returns the step after an edge, or `None` if it can't be followed. A run always returns
    /// `None`, having pushed its possible ends for the caller to pop.
    #[inline]
    fn follow<const BACKWARD: bool>(
        &mut self,
        reader: Reader<'a, BACKWARD>,
        label: Label,
        to: StateId,
        step: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let at = reader.flip(step) as u32;
        match label {
            Label::Empty => {}
            Label::Literal { from, to } => {
                if !reader.has_literal(step, self.nfa.literal(from, to)) {
                    return Ok(None);
                }
                let end = step + (to - from) as usize;
                if self.record != Record::Nothing {
                    self.record_between(at as usize, reader.flip(end));
                }
                return Ok(Some(end));
            }
            Label::Run {
                class,
                min,
                max,
                greedy,
            } => {
                let class = &self.nfa.classes[class as usize];
                let shortest = reader.after(step, class, min);
                let longest = reader.run_end(step, reader.after(step, class, max), class);
                let bytes_read = if class.is_everything {
                    0
                } else {
                    longest - step
                };
                self.spend(bytes_read)?;
                if shortest <= longest {
                    let (next, last) = if greedy {
                        (longest, shortest)
                    } else {
                        (shortest, longest)
                    };
                    // The end that is tried first stands for the one that the path will take.
                    if self.record.takes(class) {
                        self.record_between(at as usize, reader.flip(next));
                    }
                    self.stack.push(Frame::RunEnds {
                        to,
                        next: next as u32,
                        last: last as u32,
                    });
                }
                return Ok(None);
            }
            Label::Assert(assertion) => {
                if !reader.holds(assertion, step) {
                    return Ok(None);
                }
            }
            Label::Lookaround(index) => {
                if !self.lookaround(index as usize, at as usize)? {
                    return Ok(None);
                }
            }
            Label::Backreference { group, .. } => return self.backreference(reader, group, step),
            Label::Save(slot) => self.set_slot(slot, at),
            Label::Capture(group) => {
                // In a lookbehind a group is entered at its end.
                let slot = SLOTS_PER_GROUP * group;
                let entered = self.slots[slot as usize];
                self.set_slot(slot + 1, entered.min(at));
                self.set_slot(slot + 2, entered.max(at));
            }
            Label::ClearCaptures { from, to } => {
                self.spend((to - from) as usize)?;
                for group in from..to {
                    self.set_slot(SLOTS_PER_GROUP * group + 1, UNSET);
                }
            }
            Label::EmptyCheck(slot) => {
                if self.slots[slot as usize] == at {
                    return Ok(None);
                }
            }
        }
        Ok(Some(step))
    }

    fn lookaround(&mut self, index: usize, at: usize) -> Result<bool, OutOfBudget> {
        let look = self.nfa.lookarounds[index];
        let floor = self.stack.len();
        let end = if look.behind {
            self.search::<true>(look.start, look.accept, at)?
        } else {
            self.search::<false>(look.start, look.accept, at)?
        };
        if look.negated {
            self.undo_to(floor);
        } else {
            // A lookaround keeps its captures, but is never entered again for another choice.
            let is_choice = |frame: &mut Frame| !matches!(frame, Frame::Undo { .. });
            for _ in self.stack.extract_if(floor.., is_choice) {}
        }
        Ok(end.is_some() != look.negated)
    }

    /// Returns the step after a copy of what `group` captured. A group that has captured nothing
    /// matches the empty text.
    fn backreference<const BACKWARD: bool>(
        &mut self,
        reader: Reader<'a, BACKWARD>,
        group: u32,
        step: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let slot = (SLOTS_PER_GROUP * group) as usize;
        let from = self.slots[slot + 1];
        let to = self.slots[slot + 2];
        if from == UNSET {
            return Ok(Some(step));
        }
        let length = (to - from) as usize;
        if length > reader.len() - step {
            return Ok(None);
        }
        let captured = reader.flip(if BACKWARD { to } else { from } as usize);
        let flags = self.nfa.flags;
        let same = |nth: &usize| {
            let a = reader.point(captured + nth);
            let b = reader.point(step + nth);
            a == b || flags.ignore_case && same_ignoring_case(a, b, flags.unicode)
        };
        let matched = (0..length).take_while(same).count();
        self.spend(matched)?;
        if matched < length {
            return Ok(None);
        }
        Ok(Some(step + length))
    }
}
