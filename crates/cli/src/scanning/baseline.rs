//! `--baseline` and `--write-baseline`.

use std::path::Path;

use atrx_logs::Baseline;
use atrx_report::{files, output, safe};
use atrx_source::words;

use crate::error::Error;

pub(crate) fn read(path: &Path) -> Result<Baseline, Error> {
    let advice = "write a baseline with --write-baseline, or scan with --no-baseline";
    Ok(Baseline::read(path).map_err(|failure| failure.with_advice(advice))?)
}

/// Refuses, before a long scan, a place where writing would fail or destroy something else.
pub(crate) fn check_destination(path: &Path) -> Result<(), Error> {
    if let Ok(existing) = path.metadata() {
        let is_replaceable =
            existing.is_file() && (existing.len() == 0 || Baseline::is_baseline_file(path));
        if !is_replaceable {
            return Err(cannot_write(path, "it exists, and is not a baseline"));
        }
    } else if !path.with_file_name(".").is_dir() {
        return Err(cannot_write(path, "there is no such folder"));
    }
    Ok(())
}

pub(crate) fn write(draft: Baseline, path: &Path, is_complete: bool) -> Result<(), Error> {
    if !is_complete && path.exists() {
        return Err(
            cannot_write(path, "an incomplete scan never replaces a baseline")
                .with_advice("deal with the errors above, or delete the file first"),
        );
    }
    let findings = words::count(draft.total(), "finding");
    let text = draft
        .into_json()
        .map_err(|failure| cannot_write(path, &failure.message))?;
    files::replace(path, atrx_source::escape::json(&text).as_bytes())
        .map_err(|error| cannot_write(path, &error.to_string()))?;
    output::note(format_args!(
        "Wrote {findings} to {}",
        safe::printable(&path.to_string_lossy())
    ));
    Ok(())
}

pub(crate) fn cannot_write(path: &Path, cause: &str) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display()))
        .with_advice("give --write-baseline another file")
}
