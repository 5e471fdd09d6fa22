//! One pattern, and its matches in a text.
//!
//! A search is two sweeps. The first runs forward from some seeds, and finds where matches could
//! end. The second runs backward from those ends over the whole pattern, and finds exactly where
//! matches start. The sweeps read a backreference loosely, so with one the backtracker has to
//! confirm each start.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::error::{OutOfBudget, SyntaxError};
use crate::matcher::{
    ACCEPT, Backtracker, Nfa, Record, START, Scratch, Seed, Sweep, Traversal, compile,
};
use crate::prefilter::{Branches, Entry, required_literals};
use crate::syntax::{Flags, parse};
use crate::text::{Interval, Text};

/// The backtracker's budget when it decides whether a pattern matches.
fn full_budget(text: &Text<'_>) -> u64 {
    5_000_000 + 400 * text.len_utf16() as u64
}

/// The backtracker's budget for a first try, which the sweep takes over from if it runs out.
fn first_try_budget(text: &Text<'_>) -> u64 {
    1_000 + 40 * text.len_utf16() as u64
}

/// The backtracker's budget for finding the end of a match that is already certain.
const SPAN_BUDGET: u64 = 200_000;

/// A checked ECMAScript pattern. It is compiled when it is first needed.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pattern {
    source: Box<str>,
    flags: Flags,
    branches: Branches,
    #[serde(skip)]
    nfa: OnceLock<Box<Nfa>>,
}

impl Pattern {
    /// Checks `source` as `new RegExp(source, flags)` would.
    pub fn new(source: &str, flags: Flags) -> Result<Self, SyntaxError> {
        let branches = Branches::new(required_literals(&parse(source, flags)?, flags));
        Ok(Self {
            source: source.into(),
            flags,
            branches,
            nfa: OnceLock::new(),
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

    /// Whether it has a backreference, which is what can make a search run out of budget.
    pub fn has_backreference(&self) -> bool {
        self.nfa().has_backreference
    }

    /// Searches the whole text, with no prefilter.
    pub fn search<'a>(&'a self, text: &'a Text<'a>) -> Result<Option<Matches<'a>>, OutOfBudget> {
        let everywhere = Interval {
            first: 0,
            last: text.len_utf16() as u32,
        };
        self.search_within(text, &[everywhere], &mut Scratch::default())
    }

    /// The bytes that its match at `start` reads, in lookarounds too, less any gap at either end.
    /// For `(?=.*a)(?=.*b)`, whose match is empty, they run from the `a` to the `b`.
    ///
    /// Returns `None` if no match starts there, if it reads nothing, or if the budget runs out.
    pub fn text_read_at(&self, text: &Text<'_>, start: usize) -> Option<Range<usize>> {
        if text.len_utf16() > Text::MAX_UNITS {
            return None;
        }
        let read = |record| {
            let budget = SPAN_BUDGET + first_try_budget(text);
            Backtracker::new(self.nfa(), text, budget).text_read_at(text.position(start), record)
        };
        let units = read(Record::Words).or_else(|| read(Record::Everything))?;
        let end = units.end + usize::from(text.splits_pair(units.end));
        Some(text.offset(units.start)..text.offset(end))
    }

    /// Describes the pattern to the prefilter, which will name it by `id`.
    pub(crate) fn entry(&self, id: u32) -> Entry<'_> {
        Entry {
            id,
            source: &self.source,
            flags: self.flags,
            branches: self.branches.all(),
        }
    }

    pub(crate) fn nfa(&self) -> &Nfa {
        self.nfa.get_or_init(|| {
            let tree =
                parse(&self.source, self.flags).expect("the pattern was parsed when it was made");
            Box::new(compile(tree, self.flags, self.branches.has_unfiltered))
        })
    }

    /// Finds every match, given that each starts in one of `starts`.
    pub(crate) fn search_within<'a>(
        &'a self,
        text: &'a Text<'a>,
        starts: &[Interval],
        scratch: &mut Scratch,
    ) -> Result<Option<Matches<'a>>, OutOfBudget> {
        let nfa = self.nfa();
        // Backtracking is usually cheaper than the sweep's loose reading of a backreference.
        if nfa.has_backreference && text.len_utf16() <= Text::MAX_UNITS {
            let mut matches = Matches {
                nfa,
                text,
                starts: Vec::new(),
                complete: true,
            };
            if matches.confirm(starts, first_try_budget(text)).is_ok() {
                return matches.into_result();
            }
        }
        let mut seeds = starts.iter().map(|&at| Seed::new(START, at));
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
        let nfa = self.nfa();
        let len = text.len_utf16() as u32;
        let mut sweep = Sweep::new(nfa, text, scratch);
        let ends = sweep.run(Traversal::TO_END, seeds)?;
        if ends.is_empty() {
            return Ok(None);
        }
        // Going back from the ends over the whole pattern is what makes the answer exact.
        let mut seeds = ends
            .iter()
            .rev()
            .map(|&end| Seed::new(ACCEPT, end).backward(len));
        let starts = sweep.run(Traversal::TO_START, &mut seeds)?;
        let mut matches = Matches {
            nfa,
            text,
            starts,
            complete: true,
        };
        if nfa.has_backreference {
            let candidates = std::mem::take(&mut matches.starts);
            matches.complete = matches.confirm(&candidates, full_budget(text)).is_ok();
        }
        matches.into_result()
    }
}

/// The matches of a pattern in a text. There is at least one.
#[derive(Clone, Debug)]
pub struct Matches<'a> {
    nfa: &'a Nfa,
    text: &'a Text<'a>,
    starts: Vec<Interval>,
    complete: bool,
}

impl Matches<'_> {
    /// The byte offset of every match's start, in order, whether the matches overlap or not.
    pub fn starts(&self) -> impl Iterator<Item = usize> + '_ {
        // Both halves of a surrogate pair have the same offset, which must be given only once.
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
        let budget = if self.nfa.has_backreference {
            full_budget(self.text)
        } else {
            SPAN_BUDGET
        };
        let end = match Backtracker::new(self.nfa, self.text, budget).match_at(at) {
            Ok(end) => end,
            Err(OutOfBudget) => self.longest_end(at),
        };
        let mut end = end.unwrap_or(at);
        if self.text.splits_pair(end) {
            end += 1;
        }
        start..self.text.offset(end)
    }

    /// Returns stretches of the text, in order and disjoint, such that each match ends in one.
    /// Returns `None` if the budget ran out before all were found.
    ///
    /// A pattern with a gap in it can reach several things from one start, as `"cmd":.*curl` does
    /// each `curl`. So ends that lie well apart get a stretch each, even where their matches
    /// overlap.
    pub fn stretches(&self) -> Option<Vec<Range<usize>>> {
        /// An end this close to the last one only adds an optional tail to its match.
        const TAIL: usize = 8;
        let ends = self.ends_from(&self.starts)?;
        if !self.complete {
            return None;
        }
        let mut starts = self.positions().peekable();
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for end in ends {
            let first = end.first as usize;
            let last = end.last as usize;
            let covered = stretches.last().map_or(0, |stretch| stretch.end);
            while starts.next_if(|&start| start < covered).is_some() {}
            if let Some(start) = starts.next_if(|&start| start <= first) {
                stretches.push(start..last);
            } else if let Some(stretch) = stretches.last_mut()
                && first <= covered + TAIL
            {
                stretch.end = last;
            } else {
                stretches.push(covered..last);
            }
            // An open tail, as in `curl.*`, may run over the start of the next match.
            while let Some(start) = starts.next_if(|&start| start < last) {
                if let Some(stretch) = stretches.last_mut()
                    && start >= first
                    && start > stretch.start + TAIL
                {
                    stretch.end = start;
                    stretches.push(start..last);
                }
            }
        }
        for stretch in &mut stretches {
            *stretch = self.text.offset(stretch.start)..self.text.offset(stretch.end);
        }
        Some(stretches)
    }

    /// Returns where the matches from `starts` can end, or `None` if the budget ran out.
    fn ends_from(&self, starts: &[Interval]) -> Option<Vec<Interval>> {
        let mut seeds = starts.iter().map(|&at| Seed::new(START, at));
        let mut scratch = Scratch::default();
        let mut sweep = Sweep::new(self.nfa, self.text, &mut scratch);
        sweep.run(Traversal::TO_END, &mut seeds).ok()
    }

    fn longest_end(&self, start: usize) -> Option<usize> {
        let here = Interval {
            first: start as u32,
            last: start as u32,
        };
        let ends = self.ends_from(&[here])?;
        ends.last().map(|end| end.last as usize)
    }

    /// Having no start means that there is no match only if the search was complete.
    fn into_result(self) -> Result<Option<Self>, OutOfBudget> {
        if self.positions().next().is_some() {
            Ok(Some(self))
        } else if self.complete {
            Ok(None)
        } else {
            Err(OutOfBudget)
        }
    }

    /// Returns the start of each match, in UTF-16 units.
    fn positions(&self) -> impl Iterator<Item = usize> + '_ {
        self.positions_from(0)
    }

    fn positions_from(&self, from: usize) -> impl Iterator<Item = usize> + '_ {
        let by_point = self.nfa.is_unicode();
        let all = self
            .starts
            .iter()
            .flat_map(move |starts| from.max(starts.first as usize)..=starts.last as usize);
        all.filter(move |&at| !(by_point && self.text.splits_pair(at)))
    }

    /// Adds to the starts those of `candidates` at which backtracking finds a match.
    fn confirm(&mut self, candidates: &[Interval], budget: u64) -> Result<(), OutOfBudget> {
        let mut backtracker = Backtracker::new(self.nfa, self.text, budget);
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
