//! The results of `atrx gate`.

mod json;
mod list;
pub mod markdown;
mod run;
mod text;

use std::io::{self, Write};

use clap::ValueEnum;

pub use self::run::GateRun;
use crate::diagnostics::{github, junit, sarif};
use crate::output::Output;

/// The formats of `gate`.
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
    Sarif,
    Github,
    Markdown,
}

/// Writes the gate's findings and its verdict.
pub fn write(out: &mut Output, format: Format, run: &GateRun<'_>) -> io::Result<()> {
    match format {
        Format::Text => text::write(out, run),
        Format::Json => json::write_document(out, run),
        Format::Jsonl => json::write_lines(out, run),
        Format::Junit => junit::write(out, &list::of(run)),
        Format::Sarif => sarif::write(out, &list::of(run)),
        Format::Github => github::write(out, &list::of(run)),
        Format::Markdown => out.write_all(markdown::render(run).as_bytes()),
    }
}
