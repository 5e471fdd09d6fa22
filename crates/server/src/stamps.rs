//! Noticing that files have changed.
//!
//! The server looks for itself, since many editors report no change that another program made.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The length and time of change of some files, at one moment. A missing file has neither.
#[derive(Default, PartialEq)]
pub(crate) struct Stamps(Vec<(PathBuf, Option<(u64, SystemTime)>)>);

impl Stamps {
    /// Take these before reading the files, so that a write in between is noticed later.
    pub(crate) fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut stamps = Vec::new();
        for file in files {
            let stamp = stamp(&file);
            stamps.push((file, stamp));
        }
        Self(stamps)
    }

    pub(crate) fn are_current(&self) -> bool {
        self.0.iter().all(|(file, seen)| stamp(file) == *seen)
    }
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
