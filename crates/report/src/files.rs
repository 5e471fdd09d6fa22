//! Replacing a file whole, and telling whether two paths name one file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

/// Writes all of `contents` or leaves the file as it was. A link stays a link, and a file keeps its
/// permissions.
pub fn replace(path: &Path, contents: impl Read) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let result = write_and_rename(&draft, &path, contents);
    if result.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    result
}

fn write_and_rename(draft: &Path, path: &Path, mut contents: impl Read) -> io::Result<()> {
    let mut file = File::create(draft)?;
    if let Ok(old) = fs::metadata(path) {
        file.set_permissions(old.permissions())?;
    }
    io::copy(&mut contents, &mut file)?;
    fs::rename(draft, path)
}

/// Whether two paths name one file, even by hard links. The file need not exist yet.
pub fn is_same(one: &Path, other: &Path) -> bool {
    // Only files are opened, since opening a pipe may wait for ever.
    if one.is_file() && other.is_file() {
        return same_file::is_same_file(one, other).unwrap_or(false);
    }
    match (resolve(one), resolve(other)) {
        (Ok(one), Ok(other)) => one == other,
        _ => false,
    }
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| path::absolute(path))
}
