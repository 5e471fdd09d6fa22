//! One run of the gate, and what every format says of it.

use atrx_engine::LoadedPack;
use atrx_runner::{EditKind, Figure, GateFinding, GateKind, GateReport, GateWeight, Needs};

use crate::status::Status;
use crate::words;

const NO_CORPUS: &str =
    "The checks of false positives and of earned actions were not run: they need --benign CORPUS.";
pub(super) const PARTIAL_CORPUS: &str = "Part of the benign corpus could not be read.";

/// The gate's findings, and what it ran on.
pub struct GateRun<'a> {
    /// What it found.
    pub report: GateReport,
    /// The pack before the change.
    pub base: &'a LoadedPack,
    /// The pack after it.
    pub head: &'a LoadedPack,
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
            .filter(|finding| finding.weight == weight)
            .count()
    }

    pub(super) fn of_kind(&self, kind: &'static GateKind) -> impl Iterator<Item = &GateFinding> {
        self.report
            .findings
            .iter()
            .filter(move |finding| finding.kind == kind)
    }

    pub(super) fn why_not_checked(&self, kind: &GateKind) -> Option<&'static str> {
        match kind.needs {
            Needs::Corpus if self.samples.is_none() => Some(NO_CORPUS),
            Needs::AttackLogs if self.report.sessions_found.is_none() => {
                Some("It needs --attacks LOGS.")
            }
            _ => None,
        }
    }

    pub(super) fn count_edits(&self, kind: EditKind) -> usize {
        self.report
            .edits
            .iter()
            .filter(|edit| edit.kind == kind)
            .count()
    }

    /// A check that could not be decided leaves the run incomplete.
    pub fn status(&self) -> Status {
        let status = if self.count(GateWeight::Undecided) > 0 {
            Status::Incomplete
        } else if self.count(GateWeight::Regression) > 0 {
            Status::Failed
        } else {
            Status::Clean
        };
        status.max(self.corpus_status)
    }

    /// What the run could not look at.
    pub(super) fn caveat(&self) -> Option<&'static str> {
        if self.samples.is_none() {
            Some(NO_CORPUS)
        } else if self.corpus_status != Status::Clean {
            Some(PARTIAL_CORPUS)
        } else {
            None
        }
    }

    /// How many rules changed, and what they were measured on, in a sentence or two.
    pub(super) fn changes(&self) -> String {
        let kinds = [EditKind::Added, EditKind::Changed, EditKind::Removed];
        let [added, changed, removed] = kinds.map(|kind| words::number(self.count_edits(kind)));
        let mut text = format!("Rules: {added} new, {changed} changed, {removed} removed");
        match self.count_edits(EditKind::Broken) {
            0 => text += ".",
            broken => text += &format!(", {} no longer loading.", words::number(broken)),
        }
        if let Some(samples) = self.samples {
            text += &format!(" Measured on {}.", words::count(samples, "benign sample"));
        }
        if let Some(found) = self.report.sessions_found {
            let after = words::count(found.after, "recorded attack");
            let before = words::number(found.before);
            text += &format!(" It finds {after}, and the base {before}.");
        }
        text
    }

    pub(super) fn verdict(&self) -> String {
        let outcome = match self.status() {
            Status::Clean => "passed",
            Status::Failed => "failed",
            Status::Incomplete => "could not finish",
        };
        let regressions = words::count(self.count(GateWeight::Regression), "regression");
        format!(
            "The gate {outcome}: {regressions}, {}.",
            words::count(self.count(GateWeight::Note), "note")
        )
    }
}

/// Writes a figure as `205 to 27`.
pub(super) fn from_to(figure: Figure) -> String {
    format!(
        "{} to {}",
        words::number(figure.before),
        words::number(figure.after)
    )
}
