//! The results of `atrx mutate`.

mod rows;
mod text;
mod yaml;

use std::io;

use atrx_runner::Mutant;
use clap::ValueEnum;

use self::rows::{Row, SummaryRow};
use crate::output::Output;
use crate::rows::{json, json_lines};

/// The formats of `mutate`.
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
    /// What gets past, as `evasion_tests` to paste
    Yaml,
}

/// Writes what became of each respelling. With `verbose`, the text lists each one that gets past.
pub fn write(
    out: &mut Output,
    format: Format,
    mutants: &[Mutant<'_>],
    is_complete: bool,
    verbose: bool,
) -> io::Result<()> {
    let summary = SummaryRow::new(mutants, is_complete);
    let rows: Vec<_> = mutants.iter().map(Row::new).collect();
    match format {
        Format::Text => text::write(out, mutants, &summary, verbose),
        Format::Json => json(out, "respellings", &rows, &summary),
        Format::Jsonl => json_lines(out, &rows, &summary),
        Format::Yaml => yaml::write(out, mutants),
    }
}
