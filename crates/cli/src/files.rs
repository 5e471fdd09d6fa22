//! The files that a command line names.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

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
