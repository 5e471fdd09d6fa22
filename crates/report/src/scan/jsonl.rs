//! JSON Lines: a row for each alert as it is found, then a summary row.

use std::io::{self, Write};

use atrx_logs::{Alert, Sink, Summary};

use super::rows::{Row, SummaryRow};
use super::setup::Setup;
use crate::output::Output;

pub(super) struct JsonLinesWriter {
    out: Output,
    corpus_version: String,
}

impl JsonLinesWriter {
    pub(super) fn new(out: Output, setup: &Setup<'_>) -> Self {
        Self {
            out,
            corpus_version: setup.loaded.pack.version(),
        }
    }
}

impl Sink for JsonLinesWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        self.out
            .scanned_json_line(&Row::of(&alert, &self.corpus_version))
    }

    fn progress(&mut self, _: &Summary) -> io::Result<()> {
        self.out.flush()
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        self.out
            .json_line(&Row::Summary(SummaryRow { summary: &summary }))?;
        self.out.close()
    }
}
