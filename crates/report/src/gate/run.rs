//! One run of the gate, and what every format says of it.

use atrx_engine::Loaded;
use atrx_runner::{GateFinding, GateKind, GateReport, GateWeight};

use crate::status::Status;
use crate::words;

pub(super) const NO_CORPUS: &str =
    "The checks of false positives and of earned actions were not run: they need --benign CORPUS.";
pub(super) const PARTIAL_CORPUS: &str = "Part of the benign corpus could not be read.";

/// The gate's findings, and what it ran on.
pub struct GateRun<'a> {
    /// What it found.
    pub report: GateReport,
    /// The pack before the change.
    pub base: &'a Loaded,
    /// The pack after it.
    pub head: &'a Loaded,
    /// The size of the benign corpus, if there is one.
    pub samples: Option<usize>,
    /// It is `Incomplete` if part of the corpus could not be read.
    pub corpus_status: Status,
}

impl GateRun<'_> {
    pub(super) fn count(&self, weight: GateWeight) -> usize {
        self.report
            .findings
            .iter()
            .filter(|found| found.kind.weight == weight)
            .count()
    }

    pub(super) fn of_kind(&self, kind: &'static GateKind) -> impl Iterator<Item = &GateFinding> {
        self.report
            .findings
            .iter()
            .filter(move |found| found.kind == kind)
    }

    pub(super) fn was_checked(&self, kind: &GateKind) -> bool {
        self.samples.is_some() || !kind.needs_corpus
    }

    /// A check that could not be decided leaves the run incomplete.
    pub fn status(&self) -> Status {
        let status = match (
            self.count(GateWeight::Undecided),
            self.count(GateWeight::Regression),
        ) {
            (0, 0) => Status::Clean,
            (0, _) => Status::Failed,
            _ => Status::Incomplete,
        };
        status.max(self.corpus_status)
    }

    /// What the run could not look at.
    pub(super) fn caveat(&self) -> Option<&'static str> {
        match self.samples {
            None => Some(NO_CORPUS),
            Some(_) => (self.corpus_status != Status::Clean).then_some(PARTIAL_CORPUS),
        }
    }

    pub(super) fn changes(&self) -> String {
        let GateReport {
            added,
            changed,
            removed,
            ..
        } = self.report;
        let [added, changed, removed] = [added, changed, removed].map(words::number);
        let corpus = self
            .samples
            .map(|size| format!(" Measured on {}.", words::count(size, "benign sample")));
        format!(
            "Rules: {added} new, {changed} changed, {removed} removed.{}",
            corpus.unwrap_or_default()
        )
    }

    pub(super) fn verdict(&self) -> String {
        let ending = match self.status() {
            Status::Clean => "passed",
            Status::Failed => "failed",
            Status::Incomplete => "could not finish",
        };
        let regressions = words::count(self.count(GateWeight::Regression), "regression");
        format!(
            "The gate {ending}: {regressions}, {}.",
            words::count(self.count(GateWeight::Note), "note")
        )
    }
}
