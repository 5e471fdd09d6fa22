//! Patterns that stall a backtracking engine.
//!
//! The pattern is walked once in search of three shapes: a repeated group that can match one text
//! in two ways, two unbounded classes in a row that share a character, and a lookahead that reads
//! to the end of the text from every position. A shape only raises a suspicion. For each, a
//! [`Witness`] is built and a short form of it is run in a [`Backtracker`], and the shape is
//! reported only if that trial really is slow.

use std::cell::{Cell, OnceCell};

use atrx_engine::{Diagnostic, Level};
use atrx_pattern::syntax::{Atom, CharSet, Sequence, Term, UNBOUNDED};
use atrx_pattern::{Pattern, Text};

use super::backtracker::Backtracker;
use super::flaw::Flaw;
use super::regex::{Regex, body_of};
use super::registration::{Check, Registration};
use super::witness::{MAX_SAMPLE, Sampler, Witness, common_member, pumps};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Regex(check),
};

const LINT: Lint = Lint {
    code: "slow-pattern",
    level: Level::Warning,
    summary: "a crafted text stalls the backtracking engines that run this pattern elsewhere",
    explanation: "\
atrx doesn't backtrack on such patterns, but JavaScript and Python do, and there an attacker can \
stall the scanner with one message. The warning gives such a text as a JavaScript expression, \
which you can pass to `/pattern/i.test(…)` in Node.

    (?:\\w+\\s?)+!     Exponential: the repeats can divide a word in many ways. Write `\\w+(?:\\s\\w+)*\\s?!`.
    (?=[\\s\\S]*key)   Quadratic: the rest of the text is read again from each position. Put `^` first.
    key\\s*:?\\s*x     Quadratic or worse: both repeats take the same spaces. Write `key\\s*(?::\\s*)?x`,
                     or bound them, as in `\\s{0,20}`.

The reference engine also refuses `(\\w+)+`, `(a|a)+` and `.*.*.*` on sight, and such a pattern \
never matches there.

Only the worst place in a pattern is reported. The search is limited to these shapes and to a \
fixed number of steps, so no warning doesn't prove that a pattern is fast.",
};

const EXPONENTIAL: &str =
    "this group can match the same text in many ways, so backtracking takes exponential time";

/// Whether `lint` is the worst kind of this one.
pub(crate) fn is_exponential(lint: &Diagnostic) -> bool {
    lint.code == LINT.code && lint.message.starts_with(EXPONENTIAL)
}

/// The steps that all trials of one pattern may take.
const FUEL: usize = 300_000;

/// The characters of pump in the text that is shown. The reference scans fields of up to 100,000
/// characters.
const SHOWN_LENGTH: usize = 90_000;
/// From this bound on, the choices of a repeated group are as good as endless.
const MANY: u32 = 30;

/// A short run of a witness, and what it has to show.
#[derive(Clone, Copy)]
struct Trial {
    /// How many times the pump is in the text.
    pumps: usize,
    /// How often the suspected term must repeat.
    repeats: usize,
    /// From how many positions the search starts.
    starts: usize,
}

impl Trial {
    const EXPONENTIAL: Self = Self {
        pumps: 12,
        repeats: 1 << 10,
        starts: 1,
    };
    const QUADRATIC: Self = Self {
        pumps: 24,
        repeats: 24 * 24 / 4,
        starts: 1,
    };
    /// Here the cost comes from starting again at every position.
    const RESCAN: Self = Self {
        starts: usize::MAX,
        ..Self::QUADRATIC
    };
}

/// An unbounded class after which nothing has had to match yet, so that a later one may compete
/// with it for the same characters.
#[derive(Clone, Copy)]
struct OpenRun<'a> {
    term: &'a Term,
    /// How much of [`Walk::prefix`] leads to it.
    prefix_len: usize,
}

struct Walk<'a> {
    regex: &'a Regex<'a>,
    pattern: OnceCell<Option<Pattern>>,
    fuel: Cell<usize>,
    /// A text that leads to the current term.
    prefix: String,
    /// The suffixes to try, so that the match fails.
    suffixes: [&'static str; 5],
    exponential: Option<Flaw>,
    polynomial: Option<Flaw>,
}

fn check(regex: &Regex) -> Vec<Flaw> {
    let terms = regex.terms();
    // On a Latin-1 text, V8 drops the paths that need any other character before it starts.
    let is_wide =
        |term: &&Term| matches!(&term.atom, Atom::Set(set) if set.members().next() > Some(0xFF));
    let suffixes = if terms.iter().any(is_wide) {
        ["…", "!…", "\n…", "\n!…", "…a"]
    } else {
        ["", "!", "\n", "\n!", "a"]
    };
    let mut walk = Walk {
        regex,
        pattern: OnceCell::new(),
        fuel: Cell::new(FUEL),
        prefix: String::new(),
        suffixes,
        exponential: None,
        polynomial: None,
    };
    if terms.iter().any(|term| term.max >= MANY) {
        walk.alternatives(&regex.tree.alternatives, &[], false);
    }
    let mut flaw = walk.exponential.or(walk.polynomial);
    if let Some(span) = atrx_engine::refused_by_reference(regex.body) {
        let refusal =
            "the reference engine refuses this shape of repeat, so there the pattern never matches";
        match &mut flaw {
            Some(flaw) => flaw.message = format!("{}; {refusal}", flaw.message),
            None => {
                let help = "write one repeat: `\\w+` for `(\\w+)+`";
                flaw = Some(Flaw::new(span, refusal, help));
            }
        }
    }
    Vec::from_iter(flaw)
}

fn unbounded_set(term: &Term) -> Option<&CharSet> {
    match &term.atom {
        Atom::Set(set) if term.max == UNBOUNDED => Some(set),
        _ => None,
    }
}

impl<'a> Walk<'a> {
    /// Walks `alternatives`, before which the runs `open` are open, and returns those that are open
    /// after them.
    fn alternatives(
        &mut self,
        alternatives: &'a [Sequence],
        open: &[OpenRun<'a>],
        in_lookahead: bool,
    ) -> Vec<OpenRun<'a>> {
        let length = self.prefix.len();
        let mut still_open = Vec::new();
        for (index, terms) in alternatives.iter().enumerate() {
            let mut open = open.to_vec();
            for term in terms {
                if self.exponential.is_some()
                    || self.fuel.get() == 0
                    || self.prefix.len() > MAX_SAMPLE
                {
                    break;
                }
                self.term(term, &mut open, in_lookahead);
            }
            // The text that leads past a group takes its first alternative.
            if index == 0 {
                still_open = open;
            }
            self.prefix.truncate(length);
        }
        still_open
    }

    fn term(&mut self, term: &'a Term, open: &mut Vec<OpenRun<'a>>, in_lookahead: bool) {
        match &term.atom {
            Atom::Set(set) if term.max == UNBOUNDED => {
                if self.polynomial.is_none() {
                    let mut overlaps = open
                        .iter()
                        .filter_map(|&earlier| self.overlap(earlier, term, None));
                    self.polynomial = overlaps
                        .next()
                        .or_else(|| self.rescan(term, set, in_lookahead));
                }
                if term.min > 0 {
                    open.clear();
                } else {
                    // Only the latest three are kept, which bounds the trials for each term.
                    open.drain(..open.len().saturating_sub(3));
                }
                open.push(self.open_run(term));
            }
            Atom::Group { body, .. } => {
                if term.max >= MANY {
                    self.exponential = self.ambiguous_group(term);
                }
                if term.max > 1 && self.polynomial.is_none() {
                    self.polynomial = body
                        .iter()
                        .find_map(|terms| self.overlap_with_itself(terms));
                }
                let inner = self.alternatives(body, open, in_lookahead);
                if term.min > 0 {
                    *open = inner;
                }
            }
            // V8 checks what follows a negative lookahead first, and so seldom rescans for one.
            Atom::Look {
                behind: false,
                negated,
                body,
            } => {
                self.alternatives(body, open, !negated);
            }
            _ if term.can_be_empty() => {}
            _ => open.clear(),
        }
        let sampler = Sampler {
            regex: self.regex,
            favourite: ' ',
            takes_optional: false,
        };
        sampler.write(term, &mut self.prefix);
    }

    fn open_run(&self, term: &'a Term) -> OpenRun<'a> {
        OpenRun {
            term,
            prefix_len: self.prefix.len(),
        }
    }

    fn spend(&self, steps: usize) {
        self.fuel.set(self.fuel.get().saturating_sub(steps));
    }

    /// A group whose repeats can match one text in two ways can match n copies of it in 2^n.
    fn ambiguous_group(&self, term: &Term) -> Option<Flaw> {
        self.spend(term.span.len() * 10);
        let witness = pumps(self.regex, body_of(term)).iter().find_map(|pump| {
            let is_ambiguous =
                |text: &String| Backtracker::new(self.regex, text, term, &self.fuel).is_ambiguous();
            let pump = (1..=3).map(|times| pump.repeat(times)).find(is_ambiguous)?;
            let times = 40
                .max(term.min as usize)
                .min(term.max as usize)
                .min(MAX_SAMPLE);
            self.confirm(term, &self.prefix, &pump, times, Trial::EXPONENTIAL)
        })?;
        let message = format!("{EXPONENTIAL} on {witness}");
        let help = "leave one way to match: make the separator required, remove the inner \
            repeat, or keep the alternatives apart";
        Some(Flaw::new(term.span.clone(), message, help))
    }

    /// Two runs that can take the same characters can divide n of them in n ways, and each way
    /// reads them again.
    fn overlap(&self, earlier: OpenRun, term: &Term, pump: Option<char>) -> Option<Flaw> {
        let common = common_member(unbounded_set(earlier.term)?, unbounded_set(term)?)?;
        let pump = pump.unwrap_or(common).to_string();
        let prefix = self.prefix.get(..earlier.prefix_len)?;
        let witness = self.confirm(term, prefix, &pump, SHOWN_LENGTH, Trial::QUADRATIC)?;
        let pair = if std::ptr::eq(earlier.term, term) {
            "each repeat of the group around it".into()
        } else {
            self.regex.excerpt(&earlier.term.span)
        };
        let message = format!(
            "{} takes the same characters as {pair}, so backtracking takes at least quadratic \
             time on {witness}",
            self.regex.excerpt(&term.span)
        );
        let help = "bound the repeats, as in `\\s{0,20}`, or require something between them that \
            neither can match";
        Some(Flaw::new(
            earlier.term.span.start..term.span.end,
            message,
            help,
        ))
    }

    /// Looks for a run that competes with its own copy in the next repeat of `terms`, as in
    /// `(?:\w+\s?){1,5}` or `(?:.*,){5}`.
    fn overlap_with_itself(&self, terms: &'a [Term]) -> Option<Flaw> {
        if let [term, separator] = terms
            && let Atom::Text(range) = &separator.atom
            && let &[byte] = &self.regex.tree.text[range.clone()]
            && unbounded_set(term).is_some_and(|set| set.contains(byte.into()))
        {
            return self.overlap(self.open_run(term), term, Some(byte.into()));
        }
        let mut required = terms.iter().filter(|term| term.min > 0);
        let term = required.next()?;
        if required.next().is_some() {
            return None;
        }
        self.overlap(self.open_run(term), term, None)
    }

    /// Looks for a lookahead that reads to the end of the text, before anything has had to match.
    fn rescan(&self, term: &Term, set: &CharSet, in_lookahead: bool) -> Option<Flaw> {
        if !in_lookahead || !self.prefix.is_empty() || set.ascii().count_ones() < 120 {
            return None;
        }
        let witness = ["a", "a "].iter().find_map(|pump| {
            let times = SHOWN_LENGTH / pump.len();
            self.confirm(term, "", pump, times, Trial::RESCAN)
        })?;
        let message = format!(
            "this lookahead reads on from every position, so backtracking takes quadratic time \
             on {witness}"
        );
        let help = "anchor it, as in `^(?=[\\s\\S]*…)`, or use one condition for each part with \
            `condition: all`";
        Some(Flaw::new(term.span.clone(), message, help))
    }

    /// Returns the witness to show, with the pump in it this many `times`. It must pass `trial`,
    /// and have no match that would cut the search short.
    fn confirm(
        &self,
        term: &Term,
        prefix: &str,
        pump: &str,
        times: usize,
        trial: Trial,
    ) -> Option<String> {
        for suffix in self.suffixes {
            if self.fuel.get() == 0 {
                break;
            }
            let witness = Witness {
                prefix,
                pump,
                times,
                suffix,
            };
            let text = witness.text(trial.pumps);
            let backtracker = Backtracker::new(self.regex, &text, term, &self.fuel);
            if backtracker.repeats(trial.repeats, trial.starts)
                && self.fails_on(witness.text(times.min(MAX_SAMPLE)))
            {
                return Some(witness.to_string());
            }
        }
        None
    }

    fn fails_on(&self, text: String) -> bool {
        self.spend(FUEL / 30);
        let pattern = self
            .pattern
            .get_or_init(|| Pattern::new(self.regex.body, self.regex.flags).ok());
        pattern
            .as_ref()
            .is_some_and(|pattern| matches!(pattern.search(&Text::new(text)), Ok(None)))
    }
}
