//! The results of `atrx test`.

mod cases;
mod json;
mod list;
mod run;
mod standings;
mod tally;
mod text;
mod totals;
mod update;

use std::io;

use clap::ValueEnum;

pub use self::json::{document_schema, row_schema};
pub use self::run::TestRun;
pub use self::standings::{Standings, Update};
use crate::diagnostics::{github, junit};
use crate::output::Output;

/// The formats of `test`.
#[derive(Clone, Copy, Default, ValueEnum)]
#[expect(
    missing_docs,
    reason = "a variant's comment would be shown in the command's help"
)]
pub enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
    Junit,
    Github,
}

impl Format {
    /// Whether, in a run on this many `rules`, the format lists each case with all the other rules
    /// that match it.
    pub fn lists_cases(self, rules: usize, verbose: bool) -> bool {
        match self {
            Self::Text => verbose || rules <= text::MAX_LISTED_RULES,
            Self::Github => false,
            Self::Json | Self::Jsonl | Self::Junit => true,
        }
    }
}

/// Writes what became of the cases, and the verdict.
pub fn write(out: &mut Output, format: Format, run: &TestRun<'_>, verbose: bool) -> io::Result<()> {
    match format {
        Format::Text => {
            let lists_cases = format.lists_cases(run.report.rules.len(), verbose);
            text::write(out, run, lists_cases, verbose)
        }
        Format::Json => json::write_document(out, run),
        Format::Jsonl => json::write_lines(out, run),
        Format::Junit => junit::write(out, &list::of(run)),
        Format::Github => github::write(out, &list::of(run)),
    }
}
