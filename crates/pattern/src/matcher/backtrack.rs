//! Matches at one position exactly as ECMAScript describes it, choice by choice, within a budget.

use super::graph::{GOAL, Graph, Label, START, State, Traversal};
use super::reader::Reader;
use crate::OutOfBudget;
use crate::syntax::same_ignoring_case;
use crate::text::Text;

const UNSET: u32 = u32::MAX;
/// Bounds memory, at 16 bytes each.
const MAX_CHOICES: usize = 4_000_000;

/// Something to go back to when the current path fails.
enum Choice {
    /// The edges from this index to the last of the state.
    Edges {
        next: u32,
        end: u32,
        step: u32,
    },
    /// The remaining lengths of a run, from `next` towards `last`.
    Lengths {
        to: State,
        next: u32,
        last: u32,
    },
    Undo {
        slot: u32,
        value: u32,
    },
}

pub(crate) struct Backtracker<'a> {
    graph: &'a Graph,
    text: &'a Text<'a>,
    slots: Vec<u32>,
    choices: Vec<Choice>,
    budget: u64,
}

impl<'a> Backtracker<'a> {
    pub(crate) fn new(graph: &'a Graph, text: &'a Text<'a>, budget: u64) -> Self {
        Self {
            graph,
            text,
            slots: vec![UNSET; graph.slots],
            choices: Vec::new(),
            budget,
        }
    }

    /// The end of the match that starts at `start`, if there is one.
    pub(crate) fn match_at(&mut self, start: usize) -> Result<Option<usize>, OutOfBudget> {
        let end = self.search::<false>(START, GOAL, start)?;
        self.undo_to(0);
        Ok(end)
    }

    /// The first position in `first..=last` at which a match starts.
    pub(crate) fn next_start(
        &mut self,
        mut first: usize,
        last: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let reader = Reader::<false>::new(self.graph, self.text);
        let skip_table = self.graph.skip_table(START, Traversal::TO_END);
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
        if self.choices.len() > MAX_CHOICES {
            Err(OutOfBudget)
        } else {
            Ok(())
        }
    }

    fn set(&mut self, slot: u32, value: u32) {
        let value = std::mem::replace(&mut self.slots[slot as usize], value);
        self.choices.push(Choice::Undo { slot, value });
    }

    fn undo_to(&mut self, floor: usize) {
        for choice in self.choices.drain(floor..).rev() {
            if let Choice::Undo { slot, value } = choice {
                self.slots[slot as usize] = value;
            }
        }
    }

    /// On success the choices that were made are left on the stack.
    fn search<const BACKWARD: bool>(
        &mut self,
        start: State,
        goal: State,
        at: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let reader = Reader::<BACKWARD>::new(self.graph, self.text);
        let (edges, floor) = (&self.graph.outgoing, self.choices.len());
        let mut current = Some((start, reader.flip(at)));
        loop {
            self.spend(1)?;
            let (untried, step) = match current.take() {
                Some((state, step)) if state == goal => return Ok(Some(reader.flip(step))),
                Some((state, step)) => (edges.of(state), step),
                None if self.choices.len() == floor => return Ok(None),
                None => match self.choices.pop() {
                    Some(Choice::Edges { next, end, step }) => {
                        (next as usize..end as usize, step as usize)
                    }
                    Some(Choice::Lengths { to, next, last }) => {
                        if next != last {
                            let next = if next < last { next + 1 } else { next - 1 };
                            self.choices.push(Choice::Lengths { to, next, last });
                        }
                        current = reader
                            .can_stop_at(next as usize)
                            .then_some((to, next as usize));
                        continue;
                    }
                    Some(Choice::Undo { slot, value }) => {
                        self.slots[slot as usize] = value;
                        continue;
                    }
                    None => return Ok(None),
                },
            };
            if untried.len() > 1 {
                let (next, end) = (untried.start as u32 + 1, untried.end as u32);
                self.choices.push(Choice::Edges {
                    next,
                    end,
                    step: step as u32,
                });
            }
            let edge = edges.all[untried.start];
            current = self
                .follow(reader, edge.label, edge.to, step)?
                .map(|step| (edge.to, step));
        }
    }

    /// The step after the edge. A run leaves its lengths as a choice instead.
    #[inline]
    fn follow<const BACKWARD: bool>(
        &mut self,
        reader: Reader<'a, BACKWARD>,
        label: Label,
        to: State,
        step: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let at = reader.flip(step) as u32;
        match label {
            Label::Empty => {}
            Label::Text { from, to } => {
                return Ok(reader
                    .has_text(step, from, to)
                    .then_some(step + (to - from) as usize));
            }
            Label::Run {
                class,
                min,
                max,
                greedy,
            } => {
                let class = &self.graph.classes[class as usize];
                let shortest = reader.after(step, class, min);
                let longest = reader.run_end(step, reader.after(step, class, max), class);
                self.spend(if class.is_everything {
                    0
                } else {
                    longest - step
                })?;
                if shortest <= longest {
                    let (next, last) = if greedy {
                        (longest, shortest)
                    } else {
                        (shortest, longest)
                    };
                    self.choices.push(Choice::Lengths {
                        to,
                        next: next as u32,
                        last: last as u32,
                    });
                }
                return Ok(None);
            }
            Label::Assert(assertion) => return Ok(reader.holds(assertion, step).then_some(step)),
            Label::Look(look) => {
                return Ok(self.lookaround(look as usize, at as usize)?.then_some(step));
            }
            Label::Backreference { group, .. } => {
                return self.backreference(reader, 3 * group as usize, step);
            }
            Label::Save(slot) => self.set(slot, at),
            Label::Capture(group) => {
                let begun = self.slots[3 * group as usize];
                self.set(3 * group + 1, begun.min(at));
                self.set(3 * group + 2, begun.max(at));
            }
            Label::ClearCaptures { from, to } => {
                self.spend((to - from) as usize)?;
                (from..to).for_each(|group| self.set(3 * group + 1, UNSET));
            }
            Label::EmptyCheck(slot) => return Ok((self.slots[slot as usize] != at).then_some(step)),
        }
        Ok(Some(step))
    }

    fn lookaround(&mut self, index: usize, at: usize) -> Result<bool, OutOfBudget> {
        let (look, floor) = (self.graph.looks[index], self.choices.len());
        let found = match look.behind {
            true => self.search::<true>(look.start, look.goal, at)?.is_some(),
            false => self.search::<false>(look.start, look.goal, at)?.is_some(),
        };
        if look.negated {
            self.undo_to(floor);
        } else {
            // A lookaround keeps its captures, but is never entered again for another choice.
            self.choices
                .extract_if(floor.., |choice| !matches!(choice, Choice::Undo { .. }))
                .for_each(drop);
        }
        Ok(found != look.negated)
    }

    fn backreference<const BACKWARD: bool>(
        &mut self,
        reader: Reader<'a, BACKWARD>,
        slot: usize,
        step: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let (from, to) = (self.slots[slot + 1], self.slots[slot + 2]);
        if from == UNSET {
            return Ok(Some(step));
        }
        let (length, flags) = ((to - from) as usize, self.graph.flags);
        if length > reader.len() - step {
            return Ok(None);
        }
        let captured = reader.flip(if BACKWARD { to } else { from } as usize);
        let same = |nth: &usize| {
            let (a, b) = (reader.point(captured + nth), reader.point(step + nth));
            a == b || flags.ignore_case && same_ignoring_case(a, b, flags.unicode)
        };
        let matched = (0..length).take_while(same).count();
        self.spend(matched)?;
        Ok((matched == length).then_some(step + length))
    }
}
