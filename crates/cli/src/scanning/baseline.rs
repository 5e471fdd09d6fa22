//! `--baseline` and `--write-baseline`.

use std::io;
use std::path::{Path, PathBuf};

use atrx_logs::{Alert, Baseline};
use atrx_report::{files, output, safe};
use atrx_source::words;

use crate::error::Error;

pub(crate) fn read(path: &Path) -> Result<Baseline, Error> {
    let advice = "write a baseline with --write-baseline, or scan with --no-baseline";
    Ok(Baseline::read(path).map_err(|failure| failure.with_advice(advice))?)
}

/// Whether no baseline has been written at `path` yet.
pub(crate) fn is_unwritten(path: &Path) -> bool {
    match path.metadata() {
        Ok(file) => file.is_file() && file.len() == 0,
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}

/// Refuses, before a long scan, a place where writing would fail or destroy something else.
pub(crate) fn check_destination(path: &Path) -> Result<(), Error> {
    if !path.with_file_name(".").is_dir() {
        return Err(cannot_write(path, "there is no such folder"));
    }
    if is_unwritten(path) || (path.is_file() && Baseline::is_baseline_file(path)) {
        return Ok(());
    }
    Err(cannot_write(path, "it exists, and is not a baseline"))
}

/// The baseline that a scan is to write: what it started from, and each alert that it reports.
pub(super) struct Draft {
    baseline: Baseline,
    path: PathBuf,
    /// The scan started from the file at `path`, so to write that file loses nothing.
    extends_file: bool,
    total_at_start: u64,
}

impl Draft {
    /// `accepted` is the scan's baseline, and `source` the file that it came from.
    pub(super) fn new(path: PathBuf, accepted: &Baseline, source: Option<&Path>) -> Self {
        Self {
            baseline: accepted.clone(),
            extends_file: source.is_some_and(|source| files::is_same(source, &path)),
            total_at_start: accepted.total(),
            path,
        }
    }

    pub(super) fn add(&mut self, alert: &Alert) {
        self.baseline.add(alert);
    }

    pub(super) fn write(self, is_complete: bool) -> Result<(), Error> {
        let path = &self.path;
        if !is_complete && !self.extends_file && path.exists() {
            return Err(
                cannot_write(path, "an incomplete scan never replaces a baseline")
                    .with_advice("deal with the errors above, or delete the file first"),
            );
        }
        let total = self.baseline.total();
        let text = self
            .baseline
            .into_json()
            .map_err(|failure| cannot_write(path, &failure.message))?;
        files::replace(path, atrx_source::escape::json(&text).as_bytes())
            .map_err(|error| cannot_write(path, &error.to_string()))?;
        let done = if self.extends_file {
            format!(
                "Added {}",
                words::count(total - self.total_at_start, "finding")
            )
        } else {
            format!("Wrote {}", words::count(total, "finding"))
        };
        let name = path.to_string_lossy();
        output::note(format_args!("{done} to {}", safe::printable(&name)));
        Ok(())
    }

    /// The error that ends a draft whose findings did not all reach their reader. To accept them
    /// would hide them from every later scan.
    pub(super) fn abandon(self) -> Error {
        cannot_write(&self.path, "the scan's results could not all be written")
            .with_advice("send the results to a file with --output")
    }
}

pub(crate) fn cannot_write(path: &Path, cause: &str) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display()))
        .with_advice("give --write-baseline another file")
}
