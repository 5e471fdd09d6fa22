//! Loading a pack, and scanning with it.

use std::fs::File;
use std::path::PathBuf;

use atrx_engine::{Diagnostic, Loaded, Options, Pack, Source};
use atrx_logs::{Input, Wanted};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::evaluation::{self, Event};
use crate::value_error;

pyo3::import_exception!(atrx._errors, LoadError);

#[pyclass(frozen, module = "atrx._native")]
pub(crate) struct Engine {
    engine: atrx_engine::Engine,
    /// With the rules that the lane leaves out.
    pack: Pack,
    #[pyo3(get)]
    corpus_version: String,
}

#[pymethods]
impl Engine {
    /// Layers the packs at `paths`, or else reads the `sources` of a pickle, or else takes the built-in pack.
    #[new]
    fn new(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        sources: Vec<(String, String)>,
        compat: bool,
        lane: &str,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        options.compat = compat;
        options.lane = lane.parse().map_err(value_error)?;
        py.detach(|| {
            // Rayon's global pool would have no threads in a forked child, which would wait for ever.
            let pool = rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build();
            pool.map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))?.install(
                || {
                    let pack = load(&paths, sources)?;
                    let mut running = pack.clone();
                    running.retain(|rule| rule.is_active() && rule.is_in_lane(options.lane));
                    let engine = atrx_engine::Engine::new(running, options);
                    Ok(Self { engine, corpus_version: pack.version(), pack })
                },
            )
        })
    }

    fn sources(&self) -> Vec<(&str, &str)> {
        self.pack.rules().iter().map(|rule| (rule.source.name(), rule.source.text())).collect()
    }

    fn rule_ids(&self) -> Vec<&str> {
        self.pack.rules().iter().map(|rule| rule.id.as_str()).collect()
    }

    fn evaluate(&self, py: Python<'_>, event: Event) -> PyResult<String> {
        py.detach(|| evaluation::to_json(&self.engine, &event))
    }

    fn scan_path(&self, py: Python<'_>, path: PathBuf, conversation: bool) -> Vec<String> {
        py.detach(|| self.rows(Input::find(path, Wanted::Everything), conversation))
    }

    fn scan_file(
        &self,
        py: Python<'_>,
        path: PathBuf,
        name: &str,
        is_skill: bool,
        conversation: bool,
    ) -> PyResult<Vec<String>> {
        py.detach(|| Ok(self.rows(only(Input::reader(name, File::open(path)?), is_skill), conversation)))
    }

    fn scan_bytes(
        &self,
        py: Python<'_>,
        data: &[u8],
        name: &str,
        is_skill: bool,
        conversation: bool,
    ) -> Vec<String> {
        py.detach(|| self.rows(only(Input::reader(name, data), is_skill), conversation))
    }
}

impl Engine {
    fn rows(&self, inputs: Vec<Input<'_>>, conversation: bool) -> Vec<String> {
        atrx::scan_rows(&self.engine, self.pack.rules().len(), &self.corpus_version, conversation, inputs)
    }
}

fn only(input: Input<'_>, is_skill: bool) -> Vec<Input<'_>> {
    vec![if is_skill { input.into_skill() } else { input }]
}

fn load(paths: &[PathBuf], sources: Vec<(String, String)>) -> PyResult<Pack> {
    let sources = Vec::from_iter(sources.into_iter().map(|(name, text)| Source::new(name, text)));
    let Loaded { pack, diagnostics, .. } = match (paths, &sources[..]) {
        ([], []) => return Ok(Pack::builtin()),
        ([], _) => Loaded::from_sources(String::new(), sources),
        _ => Loaded::layered(paths),
    };
    if diagnostics.is_empty() {
        return Ok(pack);
    }
    let describe = |diagnostic: &Diagnostic| match &diagnostic.help {
        Some(help) => format!("{diagnostic}; {help}"),
        None => diagnostic.to_string(),
    };
    Err(LoadError::new_err((diagnostics.iter().map(describe).collect::<Vec<_>>(),)))
}
