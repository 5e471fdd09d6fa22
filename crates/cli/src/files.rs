//! The files that a command line names.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use atrx_logs::{Input, Wanted};

use crate::status::Error;

/// What there is to read at `paths`, of which `-` is standard input.
pub(crate) fn inputs(paths: &[PathBuf], wanted: Wanted) -> Result<Vec<Input<'static>>, Error> {
    let is_stdin = |path: &PathBuf| path == Path::new("-");
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::new("standard input can be read only once").with_advice("give - once"));
    }
    let stdin = || Input::reader("<stdin>", io::stdin());
    let inputs = paths.iter().flat_map(|path| match wanted {
        _ if !is_stdin(path) => Input::find(path, wanted),
        Wanted::Skills => vec![stdin().into_skill()],
        _ => vec![stdin()],
    });
    Ok(inputs.collect())
}

/// Writes all of `contents` or leaves the file as it was. A link stays a link, and a file keeps its permissions.
pub(crate) fn replace(path: &Path, mut contents: impl Read) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut write = || {
        let mut file = File::create(&draft)?;
        fs::metadata(&path).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        io::copy(&mut contents, &mut file)?;
        fs::rename(&draft, &path)
    };
    write().inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    })
}

/// Whether two paths name one file, even by hard links. It need not exist yet.
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    // Only files are opened, since opening a pipe may wait for ever.
    if one.is_file() && other.is_file() {
        return same_file::is_same_file(one, other).unwrap_or(false);
    }
    let resolve = |path: &Path| fs::canonicalize(path).or_else(|_| path::absolute(path)).ok();
    resolve(one).is_some_and(|one| Some(one) == resolve(other))
}
