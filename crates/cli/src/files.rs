//! The small files that atrx keeps: settings and baselines.

use std::path::{self, Path};
use std::{fs, io};

/// Writes all of `text` or leaves the file as it was. A link stays a link.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    })
}

/// Whether two paths name one file, which need not exist yet.
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    let resolve = |path: &Path| fs::canonicalize(path).or_else(|_| path::absolute(path)).ok();
    resolve(one).is_some_and(|one| Some(one) == resolve(other))
}
