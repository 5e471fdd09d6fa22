//! `--explain CODE` and `--list`.

use std::io::Write;
use std::path::Path;

use atrx_runner::{Lint, lint_named, lints};

use crate::output::{Output, Palette};
use crate::status::{Error, Status};
use crate::words;

/// Explains `code`, or lists them all.
pub(super) fn run(code: Option<&str>, output: Option<&Path>) -> Result<Status, Error> {
    let lint = code.map(lint_named).transpose().map_err(Error::new)?;
    let mut out = Output::open(output, None::<&Path>)?;
    let Palette { bold, .. } = out.palette();
    if let Some(lint @ Lint { code, summary, explanation, .. }) = lint {
        writeln!(
            out,
            "{bold}{code}{bold:#} ({}): {summary}\n\n{}",
            words::level(lint.level),
            explanation.trim_end()
        )?;
    } else {
        let mut all = Vec::from_iter(lints());
        all.sort_by_key(|lint| lint.code);
        let width = all.iter().map(|lint| lint.code.len()).max().unwrap_or_default();
        for lint in all {
            writeln!(
                out,
                "{bold}{:width$}{bold:#}  {:7}  {}",
                lint.code,
                words::level(lint.level),
                lint.summary
            )?;
        }
    }
    Status::Clean.after(out.close())
}
