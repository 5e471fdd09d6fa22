//! A plain backtracking search that counts its work, to try a suspected slow text at a small size.
//!
//! It is written with continuations: each method matches one part of the pattern, and calls `next`
//! with every position at which that part can end. A method returns `true` when the search is over,
//! which it is on a match, when the fuel is spent, or when the watched term has repeated as often
//! as was asked.

use std::cell::Cell;

use atrx_pattern::syntax::{Assertion, Atom, CharSet, Sequence, Term};

use super::regex::Regex;

/// This keeps the recursion inside a thread's stack.
const MAX_DEPTH: u32 = 400;

/// Matches the rest of the pattern from a position, and returns whether the search is over.
type Next<'a> = &'a dyn Fn(usize) -> bool;

pub(super) struct Backtracker<'a> {
    regex: &'a Regex<'a>,
    text: Vec<u32>,
    /// The steps left for all the trials of one pattern.
    fuel: &'a Cell<usize>,
    depth: Cell<u32>,
    watched: &'a Term,
    /// The repeats of the watched term that are still to be seen.
    wanted: Cell<usize>,
}

impl<'a> Backtracker<'a> {
    pub(super) fn new(
        regex: &'a Regex,
        text: &str,
        watched: &'a Term,
        fuel: &'a Cell<usize>,
    ) -> Self {
        fuel.set(fuel.get().saturating_sub(text.len()));
        let text = text.chars().map(u32::from).collect();
        Self {
            regex,
            text,
            fuel,
            depth: Cell::new(0),
            watched,
            wanted: Cell::new(usize::MAX),
        }
    }

    /// Whether a search from the first `starts` positions repeats the watched term this many
    /// `times` before it ends.
    pub(super) fn repeats(&self, times: usize, starts: usize) -> bool {
        self.wanted.set(times);
        for at in (0..=self.text.len()).take(starts) {
            if self.alternatives(&self.regex.tree.alternatives, at, &|_| true) {
                return self.wanted.get() == 0;
            }
        }
        false
    }

    /// Whether repeats of the watched term can match the whole text in two ways.
    pub(super) fn is_ambiguous(&self) -> bool {
        let ways = Cell::new(0_u8);
        self.repeat(self.watched, self.watched.min, 0, &|end| {
            if end == self.text.len() {
                ways.set(ways.get() + 1);
            }
            ways.get() > 1
        });
        ways.get() > 1
    }

    /// Uses up fuel, and returns whether the search is over.
    fn spend(&self, steps: usize) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(steps));
        self.fuel.get() == 0 || self.wanted.get() == 0
    }

    fn count_repeat(&self, term: &Term) {
        if std::ptr::eq(term, self.watched) {
            self.wanted.set(self.wanted.get().saturating_sub(1));
        }
    }

    fn alternatives(&self, alternatives: &[Sequence], at: usize, next: Next) -> bool {
        alternatives
            .iter()
            .any(|terms| self.sequence(terms, at, next))
    }

    fn sequence(&self, terms: &[Term], at: usize, next: Next) -> bool {
        if self.spend(1) || self.depth.get() > MAX_DEPTH {
            return true;
        }
        self.depth.set(self.depth.get() + 1);
        let is_over = match terms.split_first() {
            Some((term, rest)) => self.term(term, at, &|end| self.sequence(rest, end, next)),
            None => next(at),
        };
        self.depth.set(self.depth.get() - 1);
        is_over
    }

    fn term(&self, term: &Term, at: usize, next: Next) -> bool {
        match &term.atom {
            Atom::Text(range) => {
                let pairs = self.regex.tree.text[range.clone()]
                    .iter()
                    .zip(&self.text[at..]);
                let same = pairs
                    .take_while(|&(&byte, &c)| c < 0x80 && self.regex.cases(byte) >> c & 1 == 1)
                    .count();
                if self.spend(same) {
                    return true;
                }
                same == range.len() && next(at + same)
            }
            Atom::Set(set) => {
                let run = self.text[at..]
                    .iter()
                    .take(term.max as usize)
                    .take_while(|&&c| set.contains(c))
                    .count();
                if self.spend(run) {
                    return true;
                }
                let min = term.min as usize;
                for nth in min..=run {
                    self.count_repeat(term);
                    let length = if term.greedy { run + min - nth } else { nth };
                    if next(at + length) {
                        return true;
                    }
                }
                false
            }
            Atom::Assert(assertion) => self.holds(*assertion, at) && next(at),
            Atom::Group { .. } => self.repeat(term, 0, at, next),
            Atom::Look {
                behind,
                negated,
                body,
            } => {
                let first = if *behind { 0 } else { at };
                let mut starts = first..=at;
                let found =
                    starts.any(|start| self.alternatives(body, start, &|end| !behind || end == at));
                if self.spend(1) {
                    return true;
                }
                (found != *negated || term.min == 0) && next(at)
            }
            // Captures are not kept, so a path through one counts for nothing.
            Atom::Backreference { .. } => false,
        }
    }

    /// Matches the further repeats of a group that has had `done` of them.
    fn repeat(&self, term: &Term, done: u32, at: usize, next: Next) -> bool {
        let Atom::Group { body, .. } = &term.atom else {
            return false;
        };
        self.count_repeat(term);
        let again = |end| (end > at || done < term.min) && self.repeat(term, done + 1, end, next);
        let more = || done < term.max && self.alternatives(body, at, &again);
        let stop = || done >= term.min && next(at);
        if term.greedy {
            return more() || stop();
        }
        stop() || more()
    }

    fn holds(&self, assertion: Assertion, at: usize) -> bool {
        let is_word = |at| {
            self.text
                .get(at)
                .is_some_and(|&c: &u32| CharSet::WORD.contains(c))
        };
        match assertion {
            Assertion::Start => at == 0,
            Assertion::End => at == self.text.len(),
            Assertion::WordBoundary => is_word(at.wrapping_sub(1)) != is_word(at),
            Assertion::NotWordBoundary => is_word(at.wrapping_sub(1)) == is_word(at),
        }
    }
}
