//! Exact matching of one pattern.
//!
//! A pattern [compiles](mod@compile), in microseconds, to an [`nfa`] whose edges are whole literals
//! and whole runs such as `[^\n]{0,80}`. The [`sweep`] walks it in either direction in linear time,
//! and decides where matches start. Only backreferences, and the end of a match that is already
//! known, need the [`backtrack`]er.

mod backtrack;
mod class;
mod compile;
mod nfa;
mod reader;
mod skip_table;
mod sweep;

pub(crate) use backtrack::{Backtracker, Record};
pub(crate) use compile::compile;
pub(crate) use nfa::{ACCEPT, Nfa, START, Traversal};
pub(crate) use sweep::{Scratch, Seed, Sweep};
