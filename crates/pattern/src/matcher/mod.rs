//! Exact matching of one pattern.
//!
//! A pattern compiles, in microseconds, to a [`graph`] whose edges are whole words and whole runs such as
//! `[^\n]{0,80}`. The [`sweep`] walks it in either direction in linear time, and decides where matches
//! start. Only backreferences, and the end of a match that is already known, need the [`backtrack`]er.

mod backtrack;
mod compile;
mod graph;
mod lookaround;
mod reader;
mod skip_table;
mod sweep;

pub(crate) use backtrack::Backtracker;
pub(crate) use compile::compile;
pub(crate) use graph::{GOAL, Graph, START, Traversal};
pub(crate) use sweep::{Interval, Scratch, Seed, Sweep};
