//! What can stand next to a position in a pattern. Every answer errs towards "possible".

use atrx_pattern::syntax::{Atom, CharSet, Sequence, Term};

use super::regex::Regex;

/// How many characters of a lookaround are compared with the text beside it.
const MAX_COMPARED: usize = 64;

/// The things that may be on one side of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Side {
    ascii: u128,
    /// Some character above ASCII.
    wide: bool,
    /// The start or end of the text.
    edge: bool,
}

impl Side {
    pub(super) const NONE: Self = Self::ascii(0);
    pub(super) const ANY: Self = Self {
        ascii: u128::MAX,
        wide: true,
        edge: true,
    };
    pub(super) const EDGE: Self = Self {
        edge: true,
        ..Self::NONE
    };
    pub(super) const WORD: Self = Self::ascii(0x07FF_FFFE_87FF_FFFE_03FF_0000_0000_0000);
    pub(super) const OTHER: Self = Self {
        ascii: !Self::WORD.ascii,
        wide: true,
        edge: false,
    };

    pub(super) const fn ascii(ascii: u128) -> Self {
        Self {
            ascii,
            wide: false,
            edge: false,
        }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            ascii: self.ascii | other.ascii,
            wide: self.wide | other.wide,
            edge: self.edge | other.edge,
        }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self {
            ascii: self.ascii & other.ascii,
            wide: self.wide & other.wide,
            edge: self.edge & other.edge,
        }
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }
}

/// Reads a pattern forwards or backwards.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) regex: &'a Regex<'a>,
    pub(super) backwards: bool,
}

impl Reading<'_> {
    pub(super) fn order<T>(self, items: &[T]) -> impl Iterator<Item = &T> {
        (0..items.len()).map(move |at| {
            &items[if self.backwards {
                items.len() - 1 - at
            } else {
                at
            }]
        })
    }

    pub(super) fn side(self, set: &CharSet) -> Side {
        // Under `iu` the long s and the Kelvin sign are `s` and `k` in every respect.
        let folds = self.regex.flags.ignore_case && self.regex.flags.unicode;
        let is_folded =
            |range: &(u32, u32)| folds && matches!(range, (0x17F, 0x17F) | (0x212A, 0x212A));
        Side {
            ascii: set.ascii(),
            wide: !set.wide().iter().all(is_folded),
            edge: false,
        }
    }

    /// What a match can start with, and whether it can be empty.
    pub(super) fn first(self, alternatives: &[Sequence]) -> (Side, bool) {
        let (mut first, mut can_be_empty) = (Side::NONE, false);
        for terms in alternatives {
            can_be_empty |= self.order(terms).all(|term| {
                let (side, is_empty) = match &term.atom {
                    Atom::Text(_) | Atom::Set(_) => {
                        (self.characters(term).next().unwrap_or(Side::ANY), false)
                    }
                    Atom::Group { body, .. } => self.first(body),
                    Atom::Backreference { .. } => (Side::ANY, true),
                    Atom::Assert(_) | Atom::Look { .. } => (Side::NONE, true),
                };
                first = first.or(side);
                is_empty || term.min == 0
            });
        }
        (first, can_be_empty)
    }

    /// The characters of one repeat of a text or a set.
    pub(super) fn characters(self, term: &Term) -> impl Iterator<Item = Side> {
        let (text, set) = match &term.atom {
            Atom::Text(range) => (&self.regex.tree.text[range.clone()], None),
            Atom::Set(set) => (&[][..], Some(self.side(set))),
            _ => (&[][..], None),
        };
        self.order(text)
            .map(move |&byte| Side::ascii(self.regex.cases(byte)))
            .chain(set)
    }

    /// The characters that every match starts with, and whether they are enough for a match.
    fn fixed(self, terms: &[Term]) -> (Vec<Side>, bool) {
        let mut sides = Vec::new();
        let is_whole = self.order(terms).all(|term| {
            let is_plain = term.min > 0 && matches!(term.atom, Atom::Text(_) | Atom::Set(_));
            sides.extend(
                self.characters(term)
                    .take(if is_plain { MAX_COMPARED } else { 0 }),
            );
            is_plain && term.max == 1 && sides.len() < MAX_COMPARED
        });
        (sides, is_whole)
    }

    /// What a lookaround leaves possible on the side that it looks at.
    pub(super) fn allowed_by(self, body: &[Sequence], negated: bool) -> Side {
        if !negated {
            let (first, can_be_empty) = self.first(body);
            return if can_be_empty { Side::ANY } else { first };
        }
        let single = |terms: &Sequence| match self.fixed(terms) {
            (sides, true) if sides.len() == 1 => sides[0].ascii,
            _ => 0,
        };
        Side {
            ascii: !body.iter().map(single).fold(0, |all, one| all | one),
            ..Side::ANY
        }
    }

    /// Whether a lookaround fails on whatever the terms that it looks at can match.
    pub(super) fn contradicts(self, body: &[Sequence], negated: bool, beside: &[Term]) -> bool {
        let (text, _) = self.fixed(beside);
        let mut wanted = body.iter().map(|terms| self.fixed(terms));
        if negated {
            let holds = |(wanted, got): (&Side, &Side)| !got.wide && got.ascii & !wanted.ascii == 0;
            wanted.any(|(sides, is_whole)| {
                is_whole && sides.len() <= text.len() && sides.iter().zip(&text).all(holds)
            })
        } else {
            wanted.all(|(sides, _)| {
                sides
                    .iter()
                    .zip(&text)
                    .any(|(wanted, got)| !wanted.meets(*got))
            })
        }
    }
}
