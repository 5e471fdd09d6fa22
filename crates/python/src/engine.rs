//! Loading a pack, and scanning with it.

use std::fs::File;
use std::path::PathBuf;

use atrx_engine::{Diagnostic, Options, Pack, SourceFile};
use atrx_logs::{Input, InputFilter, Scanner};
use atrx_report::scan::Row;
use atrx_secrets::masked;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use serde_json::json;

use crate::error::value_error;
use crate::evaluation::{self, Event};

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

    /// Scans a file that lies in a skill's folder.
    fn scan_in_skill(
        &self,
        py: Python<'_>,
        data: &[u8],
        name: &str,
        conversation: bool,
    ) -> Vec<String> {
        py.detach(|| {
            let input = Input::reader(name, data).in_skill(data.len() as u64);
            self.rows(vec![input], conversation)
        })
    }
}

impl Engine {
    /// The rows of `atrx scan --format jsonl`, the summary last.
    fn rows(&self, inputs: Vec<Input<'_>>, conversation: bool) -> Vec<String> {
        let scanner = Scanner::new(&self.engine)
            .with_conversation(conversation)
            .with_time_from_environment();
        let report = scanner.report(inputs);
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
