//! The options of a command that writes text, JSON or JSON Lines.

use std::io;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::output::Output;

const VERSION: u32 = 1;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct PlainFormat {
    /// How to write the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Write the results to this file
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Jsonl,
}

impl PlainFormat {
    /// Writes a row for each rule and a summary as data, or else calls `text`.
    pub(crate) fn write(
        &self,
        out: &mut Output,
        rules: &[impl Serialize],
        summary: &impl Serialize,
        text: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        match if self.json { Format::Json } else { self.format } {
            Format::Text => text(out),
            Format::Json => {
                out.json_document(&json!({"format_version": VERSION, "rules": rules, "summary": summary}))
            }
            Format::Jsonl => {
                rules.iter().try_for_each(|row| out.json_line(row))?;
                out.json_line(&json!({"format_version": VERSION, "summary": summary}))
            }
        }
    }
}
