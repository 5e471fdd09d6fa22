//! The files of one log, which Spark gives to one task so that their sessions stay whole.

use std::convert::Infallible;
use std::io::Cursor;
use std::path::Path;

use atrx_logs::{Alert, Input, Report, Sink, Summary};
use atrx_traffic::{Rotation, SavedResult};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyIterator;

/// The log that a file belongs to, by its name. Claude Code's saved results and the transcripts of
/// its sub-agents belong to the session's transcript.
#[pyfunction]
pub(crate) fn log_of(file: &str) -> String {
    let path = Path::new(file);
    let is_of_sub_agent = path
        .parent()
        .is_some_and(|folder| folder.ends_with("subagents"));
    match path.ancestors().nth(2) {
        Some(session) if is_of_sub_agent || is_saved_result(file) => {
            Rotation::of(&format!("{}.jsonl", session.display())).log
        }
        _ => Rotation::of(file).log,
    }
}

/// Whether a file of this name is read as one result.
#[pyfunction]
pub(crate) fn is_saved_result(file: &str) -> bool {
    SavedResult::at(Path::new(file)).is_some()
}

/// The next of `files`, each a name, its bytes and whether it lies in a skill, as it would be found
/// in a folder.
pub(crate) fn next_input(files: &Py<PyIterator>) -> PyResult<Option<Input<'static>>> {
    Python::attach(|py| {
        let Some(file) = files.bind(py).clone().next() else {
            return Ok(None);
        };
        let (name, data, in_skill): (String, PyBackedBytes, bool) = file?.extract()?;
        let bytes = data.len() as u64;
        let mut input = Input::reader(&name, Cursor::new(data));
        input.is_named = false;
        Ok(Some(if in_skill {
            input.in_skill(bytes)
        } else {
            input
        }))
    })
}

/// Each file's name, and its totals as JSON.
pub(crate) type FileTotals = Vec<(String, String)>;

/// A scan's alerts and summary, with the totals of each of its files.
#[derive(Default)]
pub(crate) struct GroupReport {
    pub(crate) report: Report,
    pub(crate) files: FileTotals,
}

impl Sink for GroupReport {
    type Error = Infallible;

    fn alert(&mut self, alert: Alert) -> Result<(), Infallible> {
        self.report.alert(alert)
    }

    fn file_totals(&mut self, file: &str, summary: &Summary) {
        self.files
            .push((file.into(), serde_json::json!(summary).to_string()));
    }

    fn finish(&mut self, summary: Summary) -> Result<(), Infallible> {
        self.report.finish(summary)
    }
}
