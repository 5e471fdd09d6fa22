//! The types of the syntax tree, and the bounds that can be read off it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::charset::CharSet;
use super::unicode::add_cases;

/// The `max` of a repeat with no upper bound.
pub const UNBOUNDED: u32 = u32::MAX;

/// The ECMAScript flags that a rule's pattern can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags {
    /// The `i` flag.
    pub ignore_case: bool,
    /// The `u` flag: a strict grammar, and code points in place of UTF-16 units.
    pub unicode: bool,
}

/// A parsed pattern.
#[derive(Debug)]
pub struct Tree {
    /// The top-level alternatives.
    pub alternatives: Vec<Sequence>,
    /// How many capturing groups there are.
    pub groups: u32,
    /// Whether any term is a backreference.
    pub has_backreference: bool,
    /// The characters of every [`Atom::Text`], in lower case under the `i` flag.
    pub text: Vec<u8>,
}

/// Terms that match one after another.
pub type Sequence = Vec<Term>;

/// An atom and how often it repeats.
#[derive(Debug)]
pub struct Term {
    /// What is repeated.
    pub atom: Atom,
    /// The fewest repeats.
    pub min: u32,
    /// The most repeats, or [`UNBOUNDED`].
    pub max: u32,
    /// Whether more repeats are tried first.
    pub greedy: bool,
    /// The term's bytes in the pattern, with its quantifier. No two terms start at the same byte.
    pub span: Range<usize>,
}

/// One element of a pattern.
#[derive(Debug)]
pub enum Atom {
    /// Visible ASCII characters, as a range of [`Tree::text`]. Never repeated.
    Text(Range<usize>),
    /// One character of a set, which already holds both cases under the `i` flag.
    Set(CharSet),
    /// A test of the position.
    Assert(Assertion),
    /// A group.
    Group {
        /// The group's number, if it captures.
        capture: Option<u32>,
        /// The numbers of this group and of all those inside it.
        captures: Range<u32>,
        /// The alternatives.
        body: Vec<Sequence>,
    },
    /// A lookahead or lookbehind.
    Look {
        /// Whether it looks at the text before the position.
        behind: bool,
        /// Whether the body must fail.
        negated: bool,
        /// The alternatives.
        body: Vec<Sequence>,
    },
    /// The text that a group matched.
    Backreference {
        /// The group's number.
        group: u32,
        /// What that text can be.
        extent: Box<Extent>,
    },
}

/// A test that consumes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assertion {
    /// `^`
    Start,
    /// `$`
    End,
    /// `\b`
    WordBoundary,
    /// `\B`
    NotWordBoundary,
}

impl Term {
    /// Whether the term can match without consuming a character.
    pub fn can_be_empty(&self) -> bool {
        self.min == 0 || self.atom.can_be_empty()
    }
}

impl Atom {
    /// Whether one repeat can match without consuming a character.
    pub fn can_be_empty(&self) -> bool {
        match self {
            Self::Text(_) | Self::Set(_) => false,
            Self::Group { body, .. } => body
                .iter()
                .any(|terms| terms.iter().all(Term::can_be_empty)),
            Self::Assert(_) | Self::Look { .. } | Self::Backreference { .. } => true,
        }
    }
}

/// Bounds on a part of a pattern. Every match of it consumes from `min` to `max` characters, all of
/// them in `set`.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    /// The characters that a match can consist of.
    pub set: CharSet,
    /// The fewest characters in a match.
    pub min: u32,
    /// The most characters in a match, or [`UNBOUNDED`].
    pub max: u32,
}

impl Extent {
    pub(super) const ANYTHING: Self = Self {
        set: CharSet::ANY,
        min: 0,
        max: UNBOUNDED,
    };

    /// Works out the extent of `alternatives`. `text` is the [`Tree::text`] of their tree.
    pub fn of(alternatives: &[Sequence], text: &[u8], flags: Flags) -> Self {
        let mut whole = Self {
            min: UNBOUNDED,
            ..Self::default()
        };
        for terms in alternatives {
            let mut min = 0_u32;
            let mut max = 0_u32;
            for term in terms {
                let once = Self::of_atom(&term.atom, text, flags);
                min = min.saturating_add(once.min.saturating_mul(term.min));
                max = max.saturating_add(once.max.saturating_mul(term.max));
                whole.set.add_set(once.set);
            }
            whole.min = whole.min.min(min);
            whole.max = whole.max.max(max);
        }
        whole
    }

    fn of_atom(atom: &Atom, text: &[u8], flags: Flags) -> Self {
        match atom {
            Atom::Text(range) => {
                let mut set = CharSet::default();
                for &byte in &text[range.clone()] {
                    set.add(byte.into(), byte.into());
                }
                if flags.ignore_case {
                    add_cases(&mut set, flags.unicode);
                }
                Self {
                    set,
                    min: range.len() as u32,
                    max: range.len() as u32,
                }
            }
            Atom::Set(set) => Self {
                set: set.clone(),
                min: 1,
                max: 1,
            },
            Atom::Group { body, .. } => Self::of(body, text, flags),
            Atom::Backreference { extent, .. } => Self::clone(extent),
            Atom::Assert(_) | Atom::Look { .. } => Self::default(),
        }
    }
}
