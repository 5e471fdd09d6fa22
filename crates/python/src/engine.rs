//! Loading a pack, and scanning with it.

use std::fs::File;
use std::iter;
use std::path::PathBuf;

use atrx_engine::{Diagnostic, Options, Pack, SourceFile};
use atrx_logs::{Input, InputFilter, Report, Scanner};
use atrx_report::scan::Row;
use atrx_secrets::masked;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use serde_json::json;

use crate::error::value_error;
use crate::evaluation::{self, Event};
use crate::group::{FileTotals, GroupReport, next_input};

pyo3::import_exception!(atrx._errors, LoadError);

#[pyclass(frozen, module = "atrx._native")]
pub(crate) struct Engine {
    engine: atrx_engine::Engine,
    #[pyo3(get)]
    corpus_version: String,
}

#[pymethods]
impl Engine {
    /// Layers the packs at `paths`, or else reads the `sources` of a pickle, or else takes the
    /// built-in pack.
    #[new]
    fn new(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        sources: Vec<(String, String)>,
        compat: bool,
        lane: &str,
        show_secrets: bool,
    ) -> PyResult<Self> {
        let lane = lane.parse().map_err(value_error)?;
        let options = Options {
            compat,
            show_secrets,
            lane,
            ..Options::default()
        };
        py.detach(|| {
            // Rayon's global pool would have no threads in a forked child, which would wait for
            // ever.
            let pool = rayon::ThreadPoolBuilder::new()
                .stack_size(8 << 20)
                .build()
                .map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))?;
            pool.install(|| {
                let pack = load(&paths, sources)?;
                Ok(Self {
                    corpus_version: pack.version(),
                    engine: atrx_engine::Engine::new(pack, options),
                })
            })
        })
    }

    /// The name and text of each rule's file, from which a pickle builds the engine again.
    fn sources(&self) -> Vec<(&str, &str)> {
        self.engine
            .pack()
            .rules()
            .iter()
            .map(|rule| (rule.source.name(), rule.source.text()))
            .collect()
    }

    fn rule_ids(&self) -> Vec<&str> {
        self.engine
            .pack()
            .rules()
            .iter()
            .map(|rule| rule.id.as_str())
            .collect()
    }

    fn evaluate(&self, py: Python<'_>, event: Event) -> PyResult<String> {
        py.detach(|| evaluation::evaluate(&self.engine, &event))
    }

    fn scan_path(&self, py: Python<'_>, path: PathBuf, conversation: bool) -> Vec<String> {
        py.detach(|| self.rows(Input::find(path, InputFilter::Everything), conversation))
    }

    fn scan_file(
        &self,
        py: Python<'_>,
        path: PathBuf,
        name: &str,
        is_skill: bool,
        conversation: bool,
    ) -> PyResult<Vec<String>> {
        py.detach(|| {
            let input = Input::reader(name, File::open(path)?);
            Ok(self.rows_of_one(input, is_skill, conversation))
        })
    }

    fn scan_bytes(
        &self,
        py: Python<'_>,
        data: &[u8],
        name: &str,
        is_skill: bool,
        conversation: bool,
    ) -> Vec<String> {
        py.detach(|| self.rows_of_one(Input::reader(name, data), is_skill, conversation))
    }

    /// Scans the files of one log together, and takes each from `files` only when its turn comes.
    /// Returns the rows, and each file's name with its own totals.
    fn scan_group(
        &self,
        py: Python<'_>,
        files: Py<PyIterator>,
        conversation: bool,
    ) -> PyResult<(Vec<String>, FileTotals)> {
        py.detach(|| {
            let mut failure = Ok(());
            let inputs = iter::from_fn(|| {
                next_input(&files).unwrap_or_else(|error| {
                    failure = Err(error);
                    None
                })
            });
            let mut group = GroupReport::default();
            let Ok(()) = self
                .scanner(conversation)
                .with_file_totals(true)
                .scan(inputs, &mut group);
            failure.map(|()| (self.rows_of_report(&group.report), group.files))
        })
    }
}

impl Engine {
    fn scanner(&self, conversation: bool) -> Scanner<'_> {
        Scanner::new(&self.engine)
            .with_conversation(conversation)
            .with_time_from_environment()
    }

    fn rows(&self, inputs: Vec<Input<'_>>, conversation: bool) -> Vec<String> {
        self.rows_of_report(&self.scanner(conversation).report(inputs))
    }

    /// The rows of `atrx scan --format jsonl`, the summary last.
    fn rows_of_report(&self, report: &Report) -> Vec<String> {
        let mut rows = Vec::new();
        for alert in &report.alerts {
            rows.push(json!(Row::of(alert, &self.corpus_version)).to_string());
        }
        rows.push(json!(report.summary).to_string());
        rows
    }

    fn rows_of_one(&self, input: Input<'_>, is_skill: bool, conversation: bool) -> Vec<String> {
        let input = if is_skill { input.into_skill() } else { input };
        self.rows(vec![input], conversation)
    }
}

fn load(paths: &[PathBuf], sources: Vec<(String, String)>) -> PyResult<Pack> {
    let builder = Pack::builder();
    let loaded = if !paths.is_empty() {
        builder.packs(paths).build()
    } else if !sources.is_empty() {
        let files = sources
            .into_iter()
            .map(|(name, text)| SourceFile::new(name, text));
        builder.sources(files).build()
    } else {
        return Ok(Pack::builtin());
    };
    if loaded.diagnostics.is_empty() {
        return Ok(loaded.pack);
    }
    let errors: Vec<_> = loaded.diagnostics.iter().map(describe).collect();
    Err(LoadError::new_err((errors,)))
}

fn describe(diagnostic: &Diagnostic) -> String {
    let text = match &diagnostic.help {
        Some(help) => format!("{diagnostic}; {help}"),
        None => diagnostic.to_string(),
    };
    masked(&text).into_owned()
}
