//! One pattern, and its matches in a text.

use std::ops::Range;
use std::sync::OnceLock;

use crate::OutOfBudget;
use crate::matcher::{
    Backtracker, GOAL, Graph, Interval, START, Scratch, Seed, Sweep, Traversal, compile,
};
use crate::prefilter::{Branch, required_literals};
use crate::syntax::{Flags, SyntaxError, parse};
use crate::text::Text;

/// The steps that backtracking may take: this many, and [`STEPS_PER_UNIT`] more for each unit of text.
const BASE_STEPS: u64 = 5_000_000;
const STEPS_PER_UNIT: u64 = 400;
/// Finding the end of a match that is already certain is worth fewer.
const SPAN_STEPS: u64 = 200_000;

/// A checked ECMAScript pattern. It is compiled when it is first needed.
#[derive(Debug)]
pub struct Pattern {
    source: Box<str>,
    flags: Flags,
    pub(crate) branches: Vec<Branch>,
    graph: OnceLock<Box<Graph>>,
}

impl Pattern {
    /// Checks `source` as `new RegExp(source, flags)` would.
    pub fn new(source: &str, flags: Flags) -> Result<Self, SyntaxError> {
        let branches = required_literals(&parse(source, flags)?, flags);
        Ok(Self {
            source: source.into(),
            flags,
            branches,
            graph: OnceLock::new(),
        })
    }

    /// The pattern as it was given.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The flags that it was given.
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// Searches the whole text, with no prefilter.
    pub fn search<'a>(&'a self, text: &'a Text<'a>) -> Result<Option<Matches<'a>>, OutOfBudget> {
        self.search_within(
            text,
            &[Interval {
                first: 0,
                last: text.len_utf16() as u32,
            }],
            &mut Scratch::default(),
        )
    }

    pub(crate) fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| {
            let tree =
                parse(&self.source, self.flags).expect("the pattern was parsed when it was made");
            Box::new(compile(
                tree,
                self.flags,
                self.branches.iter().any(Branch::is_unfiltered),
            ))
        })
    }

    /// Finds every match, given that each starts in one of `starts`.
    pub(crate) fn search_within<'a>(
        &'a self,
        text: &'a Text<'a>,
        starts: &[Interval],
        scratch: &mut Scratch,
    ) -> Result<Option<Matches<'a>>, OutOfBudget> {
        let graph = self.graph();
        // Backtracking is usually cheaper than the sweep's loose reading of a backreference.
        if graph.has_backreference && text.len_utf16() <= Text::MAX_UNITS {
            let mut matches = Matches {
                graph,
                text,
                starts: Vec::new(),
                complete: true,
            };
            if matches
                .confirm(starts, 1_000 + 40 * text.len_utf16() as u64)
                .is_ok()
            {
                return matches.found();
            }
        }
        let mut seeds = starts.iter().map(|at| Seed {
            first: at.first,
            state: START,
            last: at.last,
        });
        self.search_from(text, &mut seeds, scratch)
    }

    /// Finds every match, given that each passes through one of `seeds`.
    pub(crate) fn search_from<'a>(
        &'a self,
        text: &'a Text<'a>,
        seeds: &mut dyn Iterator<Item = Seed>,
        scratch: &mut Scratch,
    ) -> Result<Option<Matches<'a>>, OutOfBudget> {
        if text.len_utf16() > Text::MAX_UNITS {
            return Err(OutOfBudget);
        }
        let (graph, len) = (self.graph(), text.len_utf16() as u32);
        let mut sweep = Sweep::new(graph, text, scratch);
        let ends = sweep.run(Traversal::TO_END, seeds)?;
        if ends.is_empty() {
            return Ok(None);
        }
        // Going back from the ends over the whole pattern is what makes the answer exact.
        let back = |end: &Interval| {
            Seed {
                first: end.first,
                state: GOAL,
                last: end.last,
            }
            .backward(len)
        };
        let starts = sweep.run(Traversal::TO_START, &mut ends.iter().rev().map(back))?;
        let mut matches = Matches {
            graph,
            text,
            starts,
            complete: true,
        };
        if graph.has_backreference {
            let candidates = std::mem::take(&mut matches.starts);
            matches.complete = matches.confirm(&candidates, full_budget(text)).is_ok();
        }
        matches.found()
    }
}

fn full_budget(text: &Text<'_>) -> u64 {
    BASE_STEPS + STEPS_PER_UNIT * text.len_utf16() as u64
}

/// The matches of a pattern in a text. There is at least one.
#[derive(Clone, Debug)]
pub struct Matches<'a> {
    graph: &'a Graph,
    text: &'a Text<'a>,
    starts: Vec<Interval>,
    complete: bool,
}

impl Matches<'_> {
    /// The byte offset of every match's start, in order, whether the matches overlap or not.
    pub fn starts(&self) -> impl Iterator<Item = usize> + '_ {
        let mut previous = None;
        self.positions()
            .map(|at| self.text.offset(at))
            .filter(move |&start| previous.replace(start) != Some(start))
    }

    /// Whether [`Self::starts`] has them all. A pattern with a backreference can run out of budget
    /// after its first matches.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The bytes that ECMAScript matches from one of [`Self::starts`], widened to whole characters.
    /// Where ECMAScript itself would backtrack for very long, it is the longest match from there.
    pub fn span_at(&self, start: usize) -> Range<usize> {
        let at = self.text.position(start);
        let at = self.positions_from(at).next().unwrap_or(at);
        let budget = if self.graph.has_backreference {
            full_budget(self.text)
        } else {
            SPAN_STEPS
        };
        let end = Backtracker::new(self.graph, self.text, budget)
            .match_at(at)
            .unwrap_or_else(|OutOfBudget| {
                let mut here = [Seed {
                    first: at as u32,
                    state: START,
                    last: at as u32,
                }]
                .into_iter();
                let ends = Sweep::new(self.graph, self.text, &mut Scratch::default())
                    .run(Traversal::TO_END, &mut here);
                ends.ok()?.last().map(|end| end.last as usize)
            });
        let end = end.unwrap_or(at);
        start
            ..self
                .text
                .offset(end + usize::from(self.text.splits_pair(end)))
    }

    /// Stretches of the text, in order and apart, such that each match ends in one. Nothing if they can't all be found.
    ///
    /// A pattern with a gap in it can reach several things from one start, as `"cmd":.*curl` does each `curl`.
    /// So ends that lie well apart get a stretch each, even where their matches overlap.
    pub fn stretches(&self) -> Option<Vec<Range<usize>>> {
        /// An end this close to the last one only adds an optional tail to its match.
        const TAIL: usize = 8;
        let mut seeds = self.starts.iter().map(|at| Seed {
            first: at.first,
            state: START,
            last: at.last,
        });
        let ends = Sweep::new(self.graph, self.text, &mut Scratch::default())
            .run(Traversal::TO_END, &mut seeds);
        let ends = ends.ok().filter(|_| self.complete)?;
        let mut starts = self.positions().peekable();
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for Interval { first, last } in ends {
            let (first, last) = (first as usize, last as usize);
            let done = stretches.last().map_or(0, |stretch| stretch.end);
            while starts.next_if(|start| *start < done).is_some() {}
            match (
                starts.next_if(|start| *start <= first),
                stretches.last_mut(),
            ) {
                (Some(start), _) => stretches.push(start..last),
                (None, Some(stretch)) if first <= done + TAIL => stretch.end = last,
                (None, _) => stretches.push(done..last),
            }
            // An open tail, as in `curl.*`, may run over the start of the next match.
            while let Some(start) = starts.next_if(|start| *start < last) {
                if let Some(stretch) = stretches
                    .last_mut()
                    .filter(|it| start >= first && start > it.start + TAIL)
                {
                    stretch.end = start;
                    stretches.push(start..last);
                }
            }
        }
        Some(
            stretches
                .into_iter()
                .map(|it| self.text.offset(it.start)..self.text.offset(it.end))
                .collect(),
        )
    }

    fn found(self) -> Result<Option<Self>, OutOfBudget> {
        let found = self.positions().next().is_some();
        if found || self.complete {
            Ok(found.then_some(self))
        } else {
            Err(OutOfBudget)
        }
    }

    fn positions(&self) -> impl Iterator<Item = usize> + '_ {
        self.positions_from(0)
    }

    fn positions_from(&self, from: usize) -> impl Iterator<Item = usize> + '_ {
        let by_point = self.graph.is_unicode();
        let all = self
            .starts
            .iter()
            .flat_map(move |starts| from.max(starts.first as usize)..=starts.last as usize);
        all.filter(move |&at| !(by_point && self.text.splits_pair(at)))
    }

    /// Keeps those of `candidates` at which backtracking finds a match.
    fn confirm(&mut self, candidates: &[Interval], budget: u64) -> Result<(), OutOfBudget> {
        let mut backtracker = Backtracker::new(self.graph, self.text, budget);
        for candidate in candidates {
            let mut first = candidate.first as usize;
            while let Some(start) = backtracker.next_start(first, candidate.last as usize)? {
                self.starts.push(Interval {
                    first: start as u32,
                    last: start as u32,
                });
                first = start + 1;
            }
        }
        Ok(())
    }
}
