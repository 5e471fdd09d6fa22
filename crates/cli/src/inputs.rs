//! The files that a command line names.

use std::io;
use std::path::{Path, PathBuf};

use atrx_logs::{Input, InputFilter};

use crate::error::Error;

/// What there is to read at `paths`, of which `-` is standard input.
pub(crate) fn find(paths: &[PathBuf], wanted: InputFilter) -> Result<Vec<Input<'static>>, Error> {
    let is_stdin = |path: &PathBuf| path == Path::new("-");
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::new("standard input can be read only once").with_advice("give - once"));
    }
    let stdin = || Input::reader("<stdin>", io::stdin());
    let inputs = paths.iter().flat_map(|path| match wanted {
        _ if !is_stdin(path) => Input::find(path, wanted),
        InputFilter::Skills => vec![stdin().into_skill()],
        _ => vec![stdin()],
    });
    Ok(inputs.collect())
}
