//! Alternatives that no text can match.
//!
//! The pattern is walked term by term, keeping for each position what can have been read last and
//! what can come next. An assertion or a lookaround narrows that, and a character must fit it. An
//! alternative is dead if nothing is left. A lookaround is compared in full only with the terms
//! that the walk has yet to read, so the pattern is walked once in each direction.

use std::cmp::Reverse;
use std::ops::Range;

use atrx_engine::Level;
use atrx_pattern::syntax::{Assertion, Atom, Sequence, Term};

use super::flaw::{Flaw, MAX_FLAWS};
use super::neighbours::{Direction, Side};
use super::regex::Regex;
use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Regex(check),
};

const LINT: Lint = Lint {
    code: "dead-branch",
    level: Level::Warning,
    summary: "an alternative, or a whole pattern, can never match",
    explanation: "\
The rule loads and its other alternatives work, so nothing else shows that this one is lost. \
Only what is certain is reported, up to 20 times in a pattern:

    \\s\\b(?:sh|/bin/sh)  `\\b` needs a letter, digit or `_` on exactly one side, and a space and `/` are
                        neither. Nor is any letter outside ASCII. Write `\\s(?:\\bsh|/bin/sh)`.
    end$\\s+more         `^` and `$` mean the whole field, never a line. Write `\\n`, or `\\$` for a dollar.
    a[]b                An empty class matches nothing.
    (?!rm)rm            The lookaround forbids the text beside it.

Fix the alternative and add a true positive for it, or remove it.",
};

/// The kinds of thing that can have been read last.
const KINDS: [Side; 3] = [Side::EDGE, Side::WORD, Side::NON_WORD];

/// A position in the pattern.
#[derive(Clone, Copy)]
struct Position<'a> {
    /// For each of [`KINDS`], what can come next.
    next: [Side; 3],
    /// The term that last narrowed it.
    cause: Option<&'a Term>,
}

impl<'a> Position<'a> {
    const ANYWHERE: Self = Self {
        next: [Side::ANY; 3],
        cause: None,
    };
    const NOWHERE: Self = Self {
        next: [Side::NONE; 3],
        cause: None,
    };

    fn dead(cause: Option<&'a Term>) -> Self {
        Self {
            cause,
            ..Self::NOWHERE
        }
    }

    /// Returns the position after one of `read`, where anything can come next.
    fn after(read: Side) -> Self {
        Self {
            next: KINDS.map(|kind| {
                if kind.intersects(read) {
                    Side::ANY
                } else {
                    Side::NONE
                }
            }),
            cause: None,
        }
    }

    fn is_dead(self) -> bool {
        self.next == Self::NOWHERE.next
    }

    fn or(self, other: Self) -> Self {
        let cause = if self.is_dead() {
            other.cause.or(self.cause)
        } else {
            self.cause.or(other.cause)
        };
        Self {
            next: [0, 1, 2].map(|kind| self.next[kind].or(other.next[kind])),
            cause,
        }
    }

    fn narrow(self, allowed: [Side; 3], cause: Option<&'a Term>) -> Self {
        let next = [0, 1, 2].map(|kind| self.next[kind].and(allowed[kind]));
        Self {
            next,
            cause: if next == self.next {
                self.cause
            } else {
                cause.or(self.cause)
            },
        }
    }

    fn read(self, side: Side) -> Self {
        let possible = self.next.into_iter().fold(Side::NONE, Side::or).and(side);
        if possible == Side::NONE {
            Self::dead(self.cause)
        } else {
            Self::after(possible)
        }
    }
}

struct DeadBranch<'a> {
    span: Range<usize>,
    cause: Option<&'a Term>,
}

struct Walk<'a> {
    direction: Direction<'a>,
    dead: Vec<DeadBranch<'a>>,
}

impl<'a> Walk<'a> {
    fn alternatives(&mut self, alternatives: &'a [Sequence], start: Position<'a>) -> Position<'a> {
        let mut end = Position::NOWHERE;
        for terms in alternatives {
            let position = self.sequence(terms, start);
            if position.is_dead()
                && let Some(first) = terms.first()
                && let Some(last) = terms.last()
            {
                self.dead.push(DeadBranch {
                    span: first.span.start..last.span.end,
                    cause: position.cause,
                });
            }
            if end.is_dead() || !position.is_dead() {
                end = end.or(position);
            }
        }
        end
    }

    fn sequence(&mut self, terms: &'a [Term], mut position: Position<'a>) -> Position<'a> {
        for (done, term) in self.direction.order(terms).enumerate() {
            let rest = if self.direction.backward {
                &terms[..terms.len() - 1 - done]
            } else {
                &terms[done + 1..]
            };
            let end = self.term(term, rest, position);
            position = match term.min {
                0 if end.is_dead() => position,
                0 => position.or(end),
                _ => end,
            };
            if position.is_dead() {
                break;
            }
        }
        position
    }

    /// Returns the position after one or more repeats of `term`, which the terms `rest` follow.
    fn term(&mut self, term: &'a Term, rest: &[Term], position: Position<'a>) -> Position<'a> {
        let direction = self.direction;
        let cause = Some(term);
        // This is the position here, or after any number of unknown characters.
        let later = position.or(Position::after(Side::WORD.or(Side::NON_WORD)));
        match &term.atom {
            Atom::Set(set) if direction.side(set) == Side::NONE => Position::dead(cause),
            Atom::Set(set) if term.max > 1 && !position.read(direction.side(set)).is_dead() => {
                Position::after(direction.side(set))
            }
            Atom::Set(_) | Atom::Text(_) => {
                direction.characters(term).fold(position, Position::read)
            }
            Atom::Assert(assertion) => position.narrow(self.allowed_by(*assertion), cause),
            Atom::Backreference { .. } => later,
            Atom::Group { body, .. } if term.max <= 1 => self.alternatives(body, position),
            Atom::Group { body, .. } => {
                // An alternative that can't come first may still match in a later repeat.
                let first = direction.allowed_by(body, false);
                let can_start = !position.narrow([first; 3], None).is_dead();
                self.alternatives(body, if can_start { later } else { position })
            }
            // This lookaround looks at what has yet to be read.
            Atom::Look {
                behind,
                negated,
                body,
            } if *behind == direction.backward => {
                let start = if *negated {
                    Position::ANYWHERE
                } else {
                    position
                };
                let end = self.alternatives(body, start);
                if !negated && end.is_dead() {
                    end
                } else if direction.contradicts(body, *negated, rest) {
                    Position::dead(cause)
                } else {
                    position.narrow([direction.allowed_by(body, *negated); 3], cause)
                }
            }
            // This one looks at what has been read already.
            Atom::Look {
                behind,
                negated,
                body,
            } => {
                let opposite = Direction {
                    backward: *behind,
                    ..direction
                };
                let allowed = opposite.allowed_by(body, *negated);
                position.narrow(Position::after(allowed).next, cause)
            }
        }
    }

    /// Returns what an assertion lets come next, after each of [`KINDS`].
    fn allowed_by(&self, assertion: Assertion) -> [Side; 3] {
        let no_word = Side::NON_WORD.or(Side::EDGE);
        match (assertion, self.direction.backward) {
            (Assertion::WordBoundary, _) => [Side::WORD, no_word, Side::WORD],
            (Assertion::NotWordBoundary, _) => [no_word, Side::WORD, no_word],
            (Assertion::Start, false) | (Assertion::End, true) => {
                [Side::ANY, Side::NONE, Side::NONE]
            }
            (Assertion::Start, true) | (Assertion::End, false) => [Side::EDGE; 3],
        }
    }
}

pub(super) fn check(regex: &Regex) -> Vec<Flaw> {
    let mut dead = Vec::new();
    for backward in [false, true] {
        let mut walk = Walk {
            direction: Direction { regex, backward },
            dead,
        };
        walk.alternatives(&regex.tree.alternatives, Position::ANYWHERE);
        dead = walk.dead;
    }
    // An alternative inside a dead one is not reported as well.
    dead.sort_by_key(|branch| (branch.span.start, Reverse(branch.span.end)));
    dead.dedup_by(|inner, outer| inner.span.end <= outer.span.end);
    dead.into_iter()
        .take(MAX_FLAWS)
        .map(|branch| describe(regex, branch))
        .collect()
}

fn describe(regex: &Regex, DeadBranch { span, cause }: DeadBranch) -> Flaw {
    let (reason, help) = match cause.map(|term| &term.atom) {
        Some(Atom::Assert(Assertion::WordBoundary)) => (
            "`\\b` needs an ASCII letter, digit or `_` on exactly one side",
            "remove the `\\b`, or move it into the alternatives that need it",
        ),
        Some(Atom::Assert(Assertion::NotWordBoundary)) => (
            "`\\B` stands where there is always a word boundary",
            "remove the `\\B`",
        ),
        Some(Atom::Assert(Assertion::Start)) => (
            "`^` is the start of the whole field, and text must come before it",
            "write `\\n` for the start of a later line or `\\^` for a caret, or remove it",
        ),
        Some(Atom::Assert(Assertion::End)) => (
            "`$` is the end of the whole field, and text must come after it",
            "write `\\n` for the end of a line or `\\$` for a dollar sign, or remove it",
        ),
        Some(Atom::Set(_)) => (
            "it needs a character from an empty class",
            "fill the class; for a bracket write `\\]`",
        ),
        _ => (
            "a lookaround contradicts the text beside it",
            "fix the lookaround, or remove this alternative",
        ),
    };
    let subject = if span.len() == regex.body.len() {
        "the pattern".into()
    } else {
        format!("the alternative {}", regex.excerpt(&span))
    };
    let marked = match cause {
        Some(term) if span.contains(&term.span.start) => term.span.clone(),
        _ => span,
    };
    Flaw::new(marked, format!("{subject} can never match: {reason}"), help)
}
