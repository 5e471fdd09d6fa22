//! Writes the results of atrx's commands. There is a module for the results of each command, and in
//! it a file for each format.
//!
//! Scanned text is hostile, so every format writes it through [`safe`].

pub mod coverage;
mod destination;
pub mod diagnostics;
pub mod explanations;
pub mod files;
pub mod gate;
mod html;
pub mod lints;
mod marked;
mod markers;
pub mod measure;
pub mod mutate;
pub mod output;
mod packs;
pub mod pins;
mod rows;
pub mod rule_pages;
pub mod safe;
mod sarif;
pub mod scan;
pub mod schema;
pub mod stats;
mod status;
pub mod test;
pub mod validate;

use atrx_source::words;

pub use markers::is_report;
pub use packs::describe_pack;
pub use rows::Format;
pub use status::Status;
