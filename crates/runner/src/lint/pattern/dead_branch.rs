//! Alternatives that no text can match.
//!
//! The pattern is read once in each direction, keeping what can be on either side of each position.

use std::cmp::Reverse;
use std::ops::Range;

use atrx_engine::Level;
use atrx_pattern::syntax::{Assertion, Atom, Sequence, Term};

use super::neighbours::{Reading, Side};
use super::regex::Regex;
use super::{Flaw, MAX_FLAWS};
use crate::lint::Lint;

pub(super) const LINT: Lint = Lint {
    code: "dead-branch",
    level: Level::Warning,
    summary: "an alternative, or a whole pattern, can never match",
    explanation:
        "The rule loads and its other alternatives work, so nothing else shows that this one is lost. \
Only what is certain is reported, up to 20 times in a pattern:

    \\s\\b(?:sh|/bin/sh)  `\\b` needs a letter, digit or `_` on exactly one side, and a space and `/` are
                        neither. Nor is any letter outside ASCII. Write `\\s(?:\\bsh|/bin/sh)`.
    end$\\s+more         `^` and `$` mean the whole field, never a line. Write `\\n`, or `\\$` for a dollar.
    a[]b                An empty class matches nothing.
    (?!rm)rm            The lookaround forbids the text beside it.

Mend the alternative and add a true positive for it, or remove it.",
};

/// The kinds of thing that can have been read last.
const KINDS: [Side; 3] = [Side::EDGE, Side::WORD, Side::OTHER];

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

    fn after(read: Side) -> Self {
        Self {
            next: KINDS.map(|kind| {
                if kind.meets(read) {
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
            Self {
                cause: self.cause,
                ..Self::NOWHERE
            }
        } else {
            Self::after(possible)
        }
    }
}

struct Search<'a> {
    reading: Reading<'a>,
    /// Each dead alternative, with its cause.
    dead: Vec<(Range<usize>, Option<&'a Term>)>,
}

impl<'a> Search<'a> {
    fn alternatives(&mut self, alternatives: &'a [Sequence], start: Position<'a>) -> Position<'a> {
        let mut end = Position::NOWHERE;
        for terms in alternatives {
            let position = self.sequence(terms, start);
            if let (true, Some(first), Some(last)) =
                (position.is_dead(), terms.first(), terms.last())
            {
                self.dead
                    .push((first.span.start..last.span.end, position.cause));
            }
            if end.is_dead() || !position.is_dead() {
                end = end.or(position);
            }
        }
        end
    }

    fn sequence(&mut self, terms: &'a [Term], mut position: Position<'a>) -> Position<'a> {
        for (done, term) in self.reading.order(terms).enumerate() {
            let rest = if self.reading.backwards {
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

    /// The position after one or more repeats of `term`.
    fn term(&mut self, term: &'a Term, rest: &[Term], position: Position<'a>) -> Position<'a> {
        let (reading, cause) = (self.reading, Some(term));
        let later = position.or(Position::after(Side::WORD.or(Side::OTHER)));
        match &term.atom {
            Atom::Set(set) if reading.side(set) == Side::NONE => Position {
                cause,
                ..Position::NOWHERE
            },
            Atom::Set(set) if term.max > 1 && !position.read(reading.side(set)).is_dead() => {
                Position::after(reading.side(set))
            }
            Atom::Set(_) | Atom::Text(_) => reading.characters(term).fold(position, Position::read),
            Atom::Assert(assertion) => position.narrow(self.allowed_by(*assertion), cause),
            Atom::Backreference { .. } => later,
            Atom::Group { body, .. } if term.max <= 1 => self.alternatives(body, position),
            Atom::Group { body, .. } => {
                let can_start = !position
                    .narrow([reading.allowed_by(body, false); 3], None)
                    .is_dead();
                self.alternatives(body, if can_start { later } else { position })
            }
            Atom::Look {
                behind,
                negated,
                body,
            } if *behind == reading.backwards => {
                let end = self.alternatives(
                    body,
                    if *negated {
                        Position::ANYWHERE
                    } else {
                        position
                    },
                );
                if !negated && end.is_dead() {
                    end
                } else if reading.contradicts(body, *negated, rest) {
                    Position {
                        cause,
                        ..Position::NOWHERE
                    }
                } else {
                    position.narrow([reading.allowed_by(body, *negated); 3], cause)
                }
            }
            Atom::Look {
                behind,
                negated,
                body,
            } => {
                let allowed = Reading {
                    backwards: *behind,
                    ..reading
                }
                .allowed_by(body, *negated);
                position.narrow(Position::after(allowed).next, cause)
            }
        }
    }

    fn allowed_by(&self, assertion: Assertion) -> [Side; 3] {
        let no_word = Side::OTHER.or(Side::EDGE);
        match (assertion, self.reading.backwards) {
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
    for backwards in [false, true] {
        let mut search = Search {
            reading: Reading { regex, backwards },
            dead,
        };
        search.alternatives(&regex.tree.alternatives, Position::ANYWHERE);
        dead = search.dead;
    }
    // An alternative inside a dead one is not worth a word.
    dead.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    dead.dedup_by(|inner, outer| inner.0.end <= outer.0.end);
    dead.into_iter()
        .take(MAX_FLAWS)
        .map(|(span, cause)| describe(regex, span, cause))
        .collect()
}

fn describe(regex: &Regex, span: Range<usize>, cause: Option<&Term>) -> Flaw {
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
            "mend the lookaround, or remove this alternative",
        ),
    };
    let subject = match span.len() == regex.body.len() {
        true => "the pattern".into(),
        false => format!("the alternative {}", regex.excerpt(&span)),
    };
    let inside = cause
        .map(|term| term.span.clone())
        .filter(|cause| span.contains(&cause.start));
    Flaw::new(
        inside.unwrap_or(span),
        format!("{subject} can never match: {reason}"),
        help,
    )
}
