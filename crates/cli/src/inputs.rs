//! The files that a command line names.

use std::io;
use std::path::{Path, PathBuf};

use atrx_logs::{Input, InputFilter};

use crate::error::Error;

/// What there is to read at `paths`, of which `-` is standard input.
pub(crate) fn find(paths: &[PathBuf], filter: InputFilter) -> Result<Vec<Input<'static>>, Error> {
    let is_stdin = |path: &PathBuf| path == Path::new("-");
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::new("standard input can be read only once").with_advice("give - once"));
    }
    let mut inputs = Vec::new();
    for path in paths {
        if !is_stdin(path) {
            inputs.extend(Input::find(path, filter));
        } else if filter == InputFilter::Skills {
            inputs.push(Input::reader("<stdin>", io::stdin()).into_skill());
        } else {
            inputs.push(Input::stream("<stdin>", io::stdin()));
        }
    }
    Input::drop_repeated_results(&mut inputs);
    Ok(inputs)
}
