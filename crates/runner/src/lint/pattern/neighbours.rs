//! What can stand next to a position in a pattern. Every answer errs towards "possible".

use atrx_pattern::syntax::{Atom, CharSet, Sequence, Term};

use super::regex::Regex;

/// How many characters of a lookaround are compared with the text beside it.
const MAX_COMPARED: usize = 64;

/// The things that may be on one side of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Side {
    ascii: u128,
    /// Whether some character above ASCII may be there.
    wide: bool,
    /// Whether the start or the end of the text may be there.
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
    /// The members of `\w`.
    pub(super) const WORD: Self = Self::ascii(0x07FF_FFFE_87FF_FFFE_03FF_0000_0000_0000);
    /// The members of `\W`.
    pub(super) const NON_WORD: Self = Self {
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

    pub(super) fn intersects(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }
}

/// What a match can start with.
struct First {
    side: Side,
    can_be_empty: bool,
}

/// The characters that every match starts with.
struct Prefix {
    sides: Vec<Side>,
    /// Whether those characters are a whole match.
    is_exact: bool,
}

/// A pattern and the direction in which it is read. "First" and "starts with" mean in that
/// direction.
#[derive(Clone, Copy)]
pub(super) struct Direction<'a> {
    pub(super) regex: &'a Regex<'a>,
    pub(super) backward: bool,
}

impl Direction<'_> {
    pub(super) fn order<T>(self, items: &[T]) -> impl Iterator<Item = &T> {
        (0..items.len()).map(move |at| {
            let index = if self.backward {
                items.len() - 1 - at
            } else {
                at
            };
            &items[index]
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

    fn first(self, alternatives: &[Sequence]) -> First {
        let mut first = First {
            side: Side::NONE,
            can_be_empty: false,
        };
        'alternatives: for terms in alternatives {
            for term in self.order(terms) {
                let of_term = self.first_of_repeat(term);
                first.side = first.side.or(of_term.side);
                if !of_term.can_be_empty && term.min > 0 {
                    continue 'alternatives;
                }
            }
            first.can_be_empty = true;
        }
        first
    }

    fn first_of_repeat(self, term: &Term) -> First {
        match &term.atom {
            Atom::Text(_) | Atom::Set(_) => First {
                side: self.characters(term).next().unwrap_or(Side::ANY),
                can_be_empty: false,
            },
            Atom::Group { body, .. } => self.first(body),
            Atom::Backreference { .. } => First {
                side: Side::ANY,
                can_be_empty: true,
            },
            Atom::Assert(_) | Atom::Look { .. } => First {
                side: Side::NONE,
                can_be_empty: true,
            },
        }
    }

    /// Returns the characters of one repeat of a text or a set.
    pub(super) fn characters(self, term: &Term) -> impl Iterator<Item = Side> {
        let mut text: &[u8] = &[];
        let mut set = None;
        match &term.atom {
            Atom::Text(range) => text = &self.regex.tree.text[range.clone()],
            Atom::Set(members) => set = Some(self.side(members)),
            _ => {}
        }
        self.order(text)
            .map(move |&byte| Side::ascii(self.regex.cases(byte)))
            .chain(set)
    }

    fn prefix(self, terms: &[Term]) -> Prefix {
        let mut prefix = Prefix {
            sides: Vec::new(),
            is_exact: false,
        };
        for term in self.order(terms) {
            if term.min == 0 || !matches!(term.atom, Atom::Text(_) | Atom::Set(_)) {
                return prefix;
            }
            prefix
                .sides
                .extend(self.characters(term).take(MAX_COMPARED));
            if term.max != 1 || prefix.sides.len() >= MAX_COMPARED {
                return prefix;
            }
        }
        prefix.is_exact = true;
        prefix
    }

    /// Returns what a lookaround leaves possible on the side that it looks at.
    pub(super) fn allowed_by(self, body: &[Sequence], negated: bool) -> Side {
        if !negated {
            let first = self.first(body);
            return if first.can_be_empty {
                Side::ANY
            } else {
                first.side
            };
        }
        // A negative lookaround rules a character out only if that alone matches its body.
        let mut allowed = Side::ANY;
        for terms in body {
            let prefix = self.prefix(terms);
            if prefix.is_exact
                && let [only] = prefix.sides[..]
            {
                allowed.ascii &= !only.ascii;
            }
        }
        allowed
    }

    /// Whether a lookaround fails on whatever the terms that it looks at can match.
    pub(super) fn contradicts(self, body: &[Sequence], negated: bool, beside: &[Term]) -> bool {
        let text = self.prefix(beside).sides;
        let always_matches = |wanted: Prefix| {
            let mut pairs = wanted.sides.iter().zip(&text);
            wanted.is_exact
                && wanted.sides.len() <= text.len()
                && pairs.all(|(wanted, got)| !got.wide && got.ascii & !wanted.ascii == 0)
        };
        let never_matches = |wanted: Prefix| {
            let mut pairs = wanted.sides.iter().zip(&text);
            pairs.any(|(wanted, got)| !wanted.intersects(*got))
        };
        let mut alternatives = body.iter().map(|terms| self.prefix(terms));
        if negated {
            alternatives.any(always_matches)
        } else {
            alternatives.all(never_matches)
        }
    }
}
