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

mod ast;
mod charset;
mod parse;
mod unicode;

pub use ast::{Assertion, Atom, Extent, Flags, Sequence, Term, Tree, UNBOUNDED};
pub use charset::CharSet;
pub(crate) use charset::is_wide_space;
pub use parse::parse;
pub(crate) use unicode::same_ignoring_case;

pub use crate::error::SyntaxError;
