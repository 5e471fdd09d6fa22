//! JSON Lines: a row for each alert as it is found, then a summary row.

use std::io;

use atrx_logs::{Account, Alert};

use super::Reporter;
use crate::output::Output;

pub(super) struct JsonLines {
    pub(super) corpus_version: String,
}

impl Reporter for JsonLines {
    fn alert(&mut self, alert: Alert, out: &mut Output) -> io::Result<()> {
        out.scanned_json_line(&alert.row(&self.corpus_version))
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        out.json_line(&account.to_json())
    }
}
