//! Patterns that stall a backtracking engine. A shape raises the suspicion, and a trial must bear it out.

use std::cell::{Cell, OnceCell};

use atrx_engine::Level;
use atrx_pattern::syntax::{Atom, CharSet, Sequence, Term, UNBOUNDED};
use atrx_pattern::{Pattern, Text};

use super::Flaw;
use super::backtracker::Backtracker;
use super::regex::{Regex, body_of};
use super::witness::{MAX_SAMPLE, Sampler, Witness, pumps, shared};
use crate::lint::Lint;

pub(super) const LINT: Lint = Lint {
    code: "slow-pattern",
    level: Level::Warning,
    summary: "a crafted text stalls the backtracking engines that run this pattern elsewhere",
    explanation: "atrx doesn't backtrack on such patterns, but JavaScript and Python do, and there an \
attacker can stall the scanner with one message. The warning gives such a text as a JavaScript expression, \
which you can pass to `/pattern/i.test(…)` in Node.

    (?:\\w+\\s?)+!     Exponential: the repeats can divide a word in many ways. Write `\\w+(?:\\s\\w+)*\\s?!`.
    (?=[\\s\\S]*key)   Quadratic: the rest of the text is read again from each position. Put `^` first.
    key\\s*:?\\s*x     Quadratic or worse: both repeats take the same spaces. Write `key\\s*(?::\\s*)?x`,
                     or bound them, as in `\\s{0,20}`.

The reference engine also refuses `(\\w+)+`, `(a|a)+` and `.*.*.*` on sight, and such a pattern never matches there.

Only the worst place in a pattern is reported. The search is limited to these shapes and to a fixed number \
of steps, so no warning doesn't prove that a pattern is fast.",
};

/// The steps that all trials of one pattern may take.
const FUEL: usize = 300_000;
/// The repeats in a trial of a polynomial shape.
const TRIAL_LENGTH: usize = 24;
/// The repeats in the text that is shown. The reference scans fields of up to 100,000 characters.
const SHOWN_LENGTH: usize = 90_000;
/// From this bound on, the choices of a repeated group are as good as endless.
const MANY: u32 = 30;

struct Search<'a> {
    regex: &'a Regex<'a>,
    pattern: OnceCell<Option<Pattern>>,
    fuel: Cell<usize>,
    /// A text that leads to the current term.
    start: String,
    /// The ends to try, so that the match fails.
    ends: [&'static str; 5],
    exponential: Option<Flaw>,
    polynomial: Option<Flaw>,
}

pub(super) fn check(regex: &Regex) -> Vec<Flaw> {
    let terms = regex.terms();
    // On a Latin-1 text, V8 drops the paths that need any other character before it starts.
    let is_wide =
        |term: &&Term| matches!(&term.atom, Atom::Set(set) if set.members().next() > Some(0xFF));
    let ends = match terms.iter().any(is_wide) {
        true => ["…", "!…", "\n…", "\n!…", "…a"],
        false => ["", "!", "\n", "\n!", "a"],
    };
    let (pattern, fuel) = (OnceCell::new(), Cell::new(FUEL));
    let mut search = Search {
        regex,
        pattern,
        fuel,
        start: String::new(),
        ends,
        exponential: None,
        polynomial: None,
    };
    if terms.iter().any(|term| term.max >= MANY) {
        search.alternatives(&regex.tree.alternatives, &[], false);
    }
    let mut flaw = search.exponential.or(search.polynomial);
    if let Some(span) = atrx_engine::refused_by_reference(regex.body) {
        let refusal =
            "the reference engine refuses this shape of repeat, so there the pattern never matches";
        match &mut flaw {
            Some(flaw) => flaw.message = format!("{}; {refusal}", flaw.message),
            None => {
                flaw = Some(Flaw::new(
                    span,
                    refusal,
                    "write one repeat: `\\w+` for `(\\w+)+`",
                ))
            }
        }
    }
    Vec::from_iter(flaw)
}

fn endless_set(term: &Term) -> Option<&CharSet> {
    match &term.atom {
        Atom::Set(set) if term.max == UNBOUNDED => Some(set),
        _ => None,
    }
}

/// An endless set that nothing need follow yet, and the length of the text that leads to it.
type Open<'a> = (&'a Term, usize);

impl<'a> Search<'a> {
    fn alternatives(
        &mut self,
        alternatives: &'a [Sequence],
        open: &[Open<'a>],
        in_look: bool,
    ) -> Vec<Open<'a>> {
        let (length, mut still_open) = (self.start.len(), Vec::new());
        for terms in alternatives {
            let mut open = open.to_vec();
            for term in terms {
                if self.exponential.is_some()
                    || self.fuel.get() == 0
                    || self.start.len() > MAX_SAMPLE
                {
                    break;
                }
                self.term(term, &mut open, in_look);
            }
            // The text that leads past a group takes its first alternative.
            if std::ptr::eq(terms, &alternatives[0]) {
                still_open = open;
            }
            self.start.truncate(length);
        }
        still_open
    }

    fn term(&mut self, term: &'a Term, open: &mut Vec<Open<'a>>, in_look: bool) {
        match &term.atom {
            Atom::Set(set) if term.max == UNBOUNDED => {
                if self.polynomial.is_none() {
                    let mut overlaps = open
                        .iter()
                        .filter_map(|&earlier| self.overlap(earlier, term, None));
                    self.polynomial = overlaps.next().or_else(|| self.rescan(term, set, in_look));
                }
                open.drain(
                    ..if term.min > 0 {
                        open.len()
                    } else {
                        open.len().saturating_sub(3)
                    },
                );
                open.push((term, self.start.len()));
            }
            Atom::Group { body, .. } => {
                if term.max >= MANY {
                    self.exponential = self.nested(term);
                }
                if term.max > 1 && self.polynomial.is_none() {
                    self.polynomial = body
                        .iter()
                        .find_map(|terms| self.overlap_with_itself(terms));
                }
                let inner = self.alternatives(body, open, in_look);
                if term.min > 0 {
                    *open = inner;
                }
            }
            // V8 checks what follows a negative lookahead first, and so seldom rescans for one.
            Atom::Look {
                behind: false,
                negated,
                body,
            } => drop(self.alternatives(body, open, !negated)),
            _ if term.can_be_empty() => {}
            _ => open.clear(),
        }
        Sampler {
            regex: self.regex,
            favourite: ' ',
            is_full: false,
        }
        .write(term, &mut self.start);
    }

    /// A group whose repeats can match one text in two ways can match n copies of it in 2^n.
    fn nested(&self, term: &Term) -> Option<Flaw> {
        self.fuel
            .set(self.fuel.get().saturating_sub(term.span.len() * 10));
        let witness = pumps(self.regex, body_of(term)).iter().find_map(|pump| {
            let is_ambiguous =
                |text: &String| Backtracker::new(self.regex, text, term, &self.fuel).is_ambiguous();
            let pump = (1..=3).map(|times| pump.repeat(times)).find(is_ambiguous)?;
            let times = 40
                .max(term.min as usize)
                .min(term.max as usize)
                .min(MAX_SAMPLE);
            self.confirm(term, (&self.start, &pump, times), (12, 1 << 10, 1))
        })?;
        let message = format!(
            "this group can match the same text in many ways, so backtracking takes exponential time on {witness}"
        );
        let help = "leave one way to match: make the separator required, remove the inner repeat, or keep the alternatives apart";
        Some(Flaw::new(term.span.clone(), message, help))
    }

    fn overlap(&self, (earlier, length): Open, term: &Term, pump: Option<char>) -> Option<Flaw> {
        let pump = pump
            .unwrap_or(shared(endless_set(earlier)?, endless_set(term)?)?)
            .to_string();
        let witness = self.confirm_quadratic(term, self.start.get(..length)?, &pump, 1)?;
        let pair = match std::ptr::eq(earlier, term) {
            true => "each repeat of the group around it".into(),
            false => self.regex.excerpt(&earlier.span),
        };
        let message = format!(
            "{} takes the same characters as {pair}, so backtracking takes at least quadratic time on {witness}",
            self.regex.excerpt(&term.span)
        );
        let help = "bound the repeats, as in `\\s{0,20}`, or require something between them that neither can match";
        Some(Flaw::new(earlier.span.start..term.span.end, message, help))
    }

    /// `terms` are repeated a few times, as in `(?:\w+\s?){1,5}` or `(?:.*,){5}`.
    fn overlap_with_itself(&self, terms: &[Term]) -> Option<Flaw> {
        if let [
            term,
            Term {
                atom: Atom::Text(separator),
                ..
            },
        ] = terms
            && let &[byte] = &self.regex.tree.text[separator.clone()]
            && endless_set(term).is_some_and(|set| set.contains(byte.into()))
        {
            return self.overlap((term, self.start.len()), term, Some(byte.into()));
        }
        let mut required = terms.iter().filter(|term| term.min > 0);
        let term = required.next().filter(|_| required.next().is_none())?;
        self.overlap((term, self.start.len()), term, None)
    }

    /// A lookahead that reads to the end of the text, before anything has had to match.
    fn rescan(&self, term: &Term, set: &CharSet, in_look: bool) -> Option<Flaw> {
        if !in_look || !self.start.is_empty() || set.ascii().count_ones() < 120 {
            return None;
        }
        let witness = ["a", "a "]
            .iter()
            .find_map(|pump| self.confirm_quadratic(term, "", pump, usize::MAX))?;
        let message = format!(
            "this lookahead reads on from every position, so backtracking takes quadratic time on {witness}"
        );
        let help = "anchor it, as in `^(?=[\\s\\S]*…)`, or use one condition for each part with `condition: all`";
        Some(Flaw::new(term.span.clone(), message, help))
    }

    fn confirm_quadratic(
        &self,
        term: &Term,
        start: &str,
        pump: &str,
        starts: usize,
    ) -> Option<String> {
        let trial = (TRIAL_LENGTH, TRIAL_LENGTH * TRIAL_LENGTH / 4, starts);
        self.confirm(
            term,
            (start, pump, SHOWN_LENGTH / pump.chars().count()),
            trial,
        )
    }

    /// The text to show, if a short form of it makes `term` repeat that often and no match cuts the search short.
    fn confirm(
        &self,
        term: &Term,
        (start, pump, times): (&str, &str, usize),
        (trial_times, repeats, starts): (usize, usize, usize),
    ) -> Option<String> {
        let mut witnesses = self.ends.into_iter().map(|end| Witness {
            start,
            pump,
            times,
            end,
        });
        let is_slow = |witness: &Witness| {
            self.fuel.get() > 0
                && Backtracker::new(self.regex, &witness.text(trial_times), term, &self.fuel)
                    .repeats(repeats, starts)
                && self.fails_on(witness.text(times.min(MAX_SAMPLE)))
        };
        witnesses.find(is_slow).map(|witness| witness.to_string())
    }

    fn fails_on(&self, text: String) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(FUEL / 30));
        let pattern = self
            .pattern
            .get_or_init(|| Pattern::new(self.regex.body, self.regex.flags).ok());
        pattern
            .as_ref()
            .is_some_and(|pattern| matches!(pattern.search(&Text::new(text)), Ok(None)))
    }
}
