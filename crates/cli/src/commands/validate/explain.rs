//! `--explain CODE` and `--list`.

use std::io::Write;
use std::path::Path;

use atrx_engine::Level;
use atrx_runner::{Lint, lint_named, lints};

use crate::output::{Output, Palette};
use crate::status::{Error, Status};

/// Explains `code`, or lists them all.
pub(super) fn run(code: Option<&str>, output: Option<&Path>) -> Result<Status, Error> {
    let lint = code.map(lint_named).transpose().map_err(Error::new)?;
    let mut out = Output::open(output, None::<&Path>)?;
    let Palette { bold, .. } = out.palette();
    if let Some(lint @ Lint { code, summary, explanation, .. }) = lint {
        writeln!(out, "{bold}{code}{bold:#} ({}): {summary}\n\n{}", level(lint), explanation.trim_end())?;
    } else {
        let mut all = Vec::from_iter(lints());
        all.sort_by_key(|lint| lint.code);
        let width = all.iter().map(|lint| lint.code.len()).max().unwrap_or_default();
        for lint in all {
            writeln!(out, "{bold}{:width$}{bold:#}  {:7}  {}", lint.code, level(lint), lint.summary)?;
        }
    }
    Status::Clean.after(out.flush())
}

fn level(lint: &Lint) -> &'static str {
    if lint.level == Level::Error { "error" } else { "warning" }
}
