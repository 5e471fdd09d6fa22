//! ECMAScript patterns, matched exactly and many at once.
//!
//! Matching takes time linear in the text, lookaround included. Only a backreference needs backtracking.
//!
//! ```
//! use atrx_pattern::{Flags, Pattern, Text};
//!
//! let pattern = Pattern::new(r"(?<!no )purple\s+walrus", Flags { ignore_case: true, unicode: false })?;
//! let text = Text::new("No purple walrus; a Purple  walrus.");
//! let matches = pattern.search(&text)?.expect("the second one matches");
//! assert_eq!(matches.starts().map(|start| matches.span_at(start)).collect::<Vec<_>>(), [20..34]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod matcher;
mod pattern;
mod prefilter;
mod set;
pub mod syntax;
mod text;

pub use pattern::{Matches, Pattern};
pub use set::{Candidates, PatternSet};
pub use syntax::{Flags, SyntaxError};
pub use text::{Text, ascii_prefix};

/// A search was given up, so it is not known whether the pattern matches. The budget counts work, not
/// time: the same search always ends the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the match ran out of budget")]
pub struct OutOfBudget;
