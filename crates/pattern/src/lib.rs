//! ECMAScript patterns, matched exactly and many at once.
//!
//! Matching takes time linear in the text, lookaround included. Only a backreference needs
//! backtracking.
//!
//! ```
//! use atrx_pattern::{Flags, Pattern, Text};
//!
//! let flags = Flags { ignore_case: true, unicode: false };
//! let pattern = Pattern::new(r"(?<!no )purple\s+walrus", flags)?;
//! let text = Text::new("No purple walrus; a Purple  walrus.");
//! let matches = pattern.search(&text)?.expect("the second one matches");
//! let spans: Vec<_> = matches.starts().map(|start| matches.span_at(start)).collect();
//! assert_eq!(spans, [20..34]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod matcher;
mod pattern;
mod prefilter;
mod set;
pub mod syntax;
mod text;

pub use error::{OutOfBudget, SyntaxError};
pub use pattern::{Matches, Pattern};
pub use set::{Candidates, PatternSet, SavedIndexes};
pub use syntax::Flags;
pub use text::{Text, ascii_prefix};
