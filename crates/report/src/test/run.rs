//! A finished run, and the judgement of it that every format shares.

use atrx_engine::{Diagnostic, Engine, Level};
use atrx_runner::{CaseResult, Outcome, TestReport};

use super::tally::{self, Tally};
use crate::status::Status;

/// The results of a test run, and what it ran on.
pub struct TestRun<'a> {
    /// It has the tested rules, and those that their cases were matched against.
    pub engine: &'a Engine,
    /// What was wrong with the files of those rules.
    pub load_errors: Vec<&'a Diagnostic>,
    /// What became of each case.
    pub report: TestReport<'a>,
    /// Whether an evasion test with a wrong label is only a warning, which doesn't fail the run.
    pub excuses_labels: bool,
}

impl TestRun<'_> {
    /// Whether `outcome` is a wrong label that `--evasions warn` lets pass.
    pub(super) fn excuses(&self, outcome: Outcome) -> bool {
        outcome.is_wrong_label() && self.excuses_labels
    }

    /// What is wrong with a case, as a warning if it is excused.
    pub(super) fn failure(&self, result: &CaseResult) -> Option<Diagnostic> {
        let mut failure = result.failure()?;
        if self.excuses(result.outcome) {
            failure.level = Level::Warning;
        }
        Some(failure)
    }

    /// What loading and running had to say, apart from failed cases.
    pub(super) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.load_errors
            .iter()
            .copied()
            .chain(self.report.diagnostics())
    }

    pub(super) fn rules_loaded(&self) -> usize {
        self.engine.pack().rules().len()
    }

    /// Whether there was any other rule to match the cases against.
    pub(super) fn uniqueness_checked(&self) -> bool {
        self.rules_loaded() > 1
    }

    pub(super) fn status_of(&self, outcome: Outcome) -> Status {
        tally::status_of(outcome, self.excuses_labels)
    }

    /// A run in which no case could be evaluated is incomplete.
    pub fn status(&self) -> Status {
        self.tally().status()
    }

    pub(super) fn is_all_unevaluable(&self) -> bool {
        self.tally().is_all_unevaluable()
    }

    /// The rules that pass their true positives, and fire on none of them in traffic.
    pub(super) fn not_in_traffic(&self) -> impl Iterator<Item = &str> {
        self.report
            .rules
            .iter()
            .filter(|tested| tested.fires_in_traffic() == Some(false))
            .map(|tested| tested.rule.id.as_str())
    }

    /// The rules that ran without some of their conditions.
    pub(super) fn partly_unevaluable(&self) -> impl Iterator<Item = &str> {
        self.report
            .rules
            .iter()
            .filter(|tested| tested.rule.partly_unevaluable().is_some())
            .map(|tested| tested.rule.id.as_str())
    }

    pub(super) fn errors(&self) -> usize {
        tally::count_errors(self.diagnostics())
    }

    /// Whether no case ran, and no error explains that.
    pub fn nothing_ran(&self) -> bool {
        self.tally().nothing_ran()
    }

    /// The run in a few sentences.
    pub(super) fn verdict(&self) -> String {
        self.tally().verdict()
    }

    fn tally(&self) -> Tally {
        Tally {
            outcomes: self.report.cases().map(|result| result.outcome).collect(),
            errors: self.errors(),
            not_in_traffic: self.not_in_traffic().count(),
            excuses_labels: self.excuses_labels,
        }
    }
}
