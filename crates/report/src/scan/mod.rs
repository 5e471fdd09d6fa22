//! The results of `atrx scan` and `atrx timeline`. Each format is a [`Sink`] in a file of its own.
//!
//! To add a format, write its file and give it a variant of [`Format`] and an arm in
//! [`Format::writer`]. The command line and the settings file both take their names from that enum.

mod call_rows;
mod csv;
mod describe;
mod html;
mod json;
mod jsonl;
mod ranking;
mod rows;
mod sarif;
mod setup;
mod summary_text;
mod tally;
mod text;
pub mod timeline;

use std::io;

use atrx_logs::Sink;
use clap::ValueEnum;
use serde::Deserialize;

pub use self::json::document_schema;
pub use self::rows::{Row, row_schema};
pub use self::setup::{GroupBy, ScanScope, Setup};
use crate::output::Output;

/// A format that writes a scan's results as they come, and closes its output when the scan ends.
pub type Writer = Box<dyn Sink<Error = io::Error> + Send>;

/// The formats of `scan`.
#[derive(Clone, Copy, PartialEq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(
    missing_docs,
    reason = "a variant's comment would be shown in the command's help"
)]
pub enum Format {
    Text,
    Json,
    Jsonl,
    Sarif,
    Html,
    Csv,
}

impl Format {
    /// A writer of this format to `out`.
    pub fn writer(self, out: Output, setup: &Setup<'_>) -> io::Result<Writer> {
        Ok(match self {
            Self::Text => Box::new(text::TextWriter::new(out, setup)),
            Self::Json => Box::new(json::JsonWriter::new(out, setup)),
            Self::Jsonl => Box::new(jsonl::JsonLinesWriter::new(out, setup)),
            Self::Sarif => Box::new(sarif::SarifWriter::new(out, setup)),
            Self::Html => Box::new(html::HtmlWriter::new(out, setup)?),
            Self::Csv => Box::new(csv::CsvWriter::new(out)),
        })
    }

    /// Whether its writer needs the scan to [list calls](atrx_logs::Scanner::with_calls).
    pub fn needs_calls(self) -> bool {
        self == Self::Html
    }
}
