//! A finished run, and the judgement of it that every format shares.

use atrx_engine::{Diagnostic, Engine, Level};
use atrx_runner::{CaseResult, Outcome, TestReport};

use crate::status::Status;
use crate::words;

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
        match outcome {
            Outcome::Passed | Outcome::Unevaluable => Status::Clean,
            Outcome::OutOfBudget => Status::Incomplete,
            _ if self.excuses(outcome) => Status::Clean,
            _ => Status::Failed,
        }
    }

    /// A run in which no case could be evaluated is incomplete.
    pub fn status(&self) -> Status {
        if self.errors() > 0 || self.is_all_unevaluable() {
            return Status::Incomplete;
        }
        let statuses = self
            .report
            .cases()
            .map(|result| self.status_of(result.outcome));
        statuses.max().unwrap_or(Status::Incomplete)
    }

    pub(super) fn is_all_unevaluable(&self) -> bool {
        self.report.cases().next().is_some()
            && self
                .report
                .cases()
                .all(|result| result.outcome == Outcome::Unevaluable)
    }

    /// The rules that pass their true positives, and fire on no delivery of them.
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
        self.diagnostics()
            .filter(|diagnostic| diagnostic.level == Level::Error)
            .count()
    }

    /// Whether no case ran, and no error explains that.
    pub fn nothing_ran(&self) -> bool {
        self.report.cases().next().is_none() && self.errors() == 0
    }

    /// The run in a few sentences.
    pub(super) fn verdict(&self) -> String {
        let mut verdict = format!("{} {}.", self.headline(), self.counts().join(", "));
        let silent = self.not_in_traffic().count();
        if silent > 0 {
            let rules = words::count(silent, "rule");
            verdict += &format!(" {rules} fired on no real message.");
        }
        verdict
    }

    fn headline(&self) -> &'static str {
        let mut cases = self.report.cases();
        let has_wrong_label = cases.any(|result| result.outcome.is_wrong_label());
        match self.status() {
            Status::Incomplete if self.is_all_unevaluable() => "Nothing could be evaluated.",
            Status::Incomplete => "Could not finish.",
            Status::Failed => "Tests failed.",
            Status::Clean if has_wrong_label => "Passed with warnings.",
            // CI scripts written for the reference engine look for these words.
            Status::Clean => "All tests passed.",
        }
    }

    /// A phrase for the cases that passed, and one for each other count that is not zero.
    fn counts(&self) -> Vec<String> {
        let passed = self.report.count(Outcome::Passed);
        let mut parts = vec![format!("{} passed", words::count(passed, "case"))];
        self.add_count(&mut parts, Outcome::Missed, "missed");
        self.add_count(&mut parts, Outcome::Noisy, "noisy");
        let closed = self.report.count(Outcome::EvasionClosed);
        let reopened = self.report.count(Outcome::EvasionReopened);
        if closed + reopened > 0 {
            let labels = words::count(closed + reopened, "evasion label");
            parts.push(format!(
                "{labels} wrong ({closed} closed, {reopened} reopened)"
            ));
        }
        self.add_count(&mut parts, Outcome::Unevaluable, "unevaluable");
        self.add_count(&mut parts, Outcome::OutOfBudget, "out of budget");
        if self.errors() > 0 {
            parts.push(words::count(self.errors(), "error"));
        }
        parts
    }

    fn add_count(&self, parts: &mut Vec<String>, outcome: Outcome, label: &str) {
        let count = self.report.count(outcome);
        if count > 0 {
            parts.push(format!("{} {label}", words::number(count)));
        }
    }
}
