//! The syntax tree of an ECMAScript pattern, for tools that inspect patterns.
//!
//! [`parse()`] returns a [`Tree`], which is a list of alternatives. Each is a sequence of
//! [`Term`]s, and each term is an [`Atom`] with a count of repeats and its span in the pattern.
//!
//! ```
//! use atrx_pattern::syntax::{Atom, Flags, UNBOUNDED, parse};
//!
//! let tree = parse(r"key\s+|lock", Flags::default())?;
//! let spaces = &tree.alternatives[0][1];
//! assert!(matches!(spaces.atom, Atom::Set(_)));
//! assert_eq!((spaces.min, spaces.max), (1, UNBOUNDED));
//! assert_eq!(spaces.span, 3..6);
//! # Ok::<(), atrx_pattern::SyntaxError>(())
//! ```

mod charset;
mod class;
mod extent;
mod fold;
mod parse;

use std::ops::Range;

pub use charset::CharSet;
pub(crate) use charset::is_wide_space;
pub use extent::Extent;
pub(crate) use fold::same_ignoring_case;
pub use parse::parse;

/// The `max` of a repeat with no upper bound.
pub const UNBOUNDED: u32 = u32::MAX;

/// The ECMAScript flags that a rule's pattern can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    /// The `i` flag.
    pub ignore_case: bool,
    /// The `u` flag: a strict grammar, and code points in place of UTF-16 units.
    pub unicode: bool,
}

/// Why a pattern was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// The cause.
    pub message: &'static str,
    /// The bytes of the pattern that are at fault.
    pub span: Range<usize>,
}

/// A parsed pattern.
#[derive(Debug)]
#[non_exhaustive]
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
#[non_exhaustive]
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
