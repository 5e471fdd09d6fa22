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
    /// An evasion test with a wrong label is a warning, and doesn't fail the run.
    pub excuses_labels: bool,
}

impl TestRun<'_> {
    /// Whether `outcome` is a wrong label that `--evasions warn` lets by.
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
        let worst = self
            .report
            .cases()
            .map(|result| self.status_of(result.outcome))
            .max();
        worst
            .filter(|_| self.errors() == 0 && !self.is_all_unevaluable())
            .unwrap_or(Status::Incomplete)
    }

    pub(super) fn is_all_unevaluable(&self) -> bool {
        self.report.cases().next().is_some()
            && self
                .report
                .cases()
                .all(|it| it.outcome == Outcome::Unevaluable)
    }

    /// The rules that pass their true positives, and fire on no delivery of them.
    pub(super) fn not_in_traffic(&self) -> impl Iterator<Item = &str> {
        self.report
            .rules
            .iter()
            .filter(|it| it.fires_in_traffic() == Some(false))
            .map(|it| it.rule.id.as_str())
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

    /// The run in one sentence.
    pub(super) fn verdict(&self) -> String {
        let count = |outcome| self.report.count(outcome);
        let mut parts = vec![format!(
            "{} passed",
            words::count(count(Outcome::Passed), "case")
        )];
        let mut add = |number: usize, part: String| parts.extend((number > 0).then_some(part));
        for (outcome, word) in [(Outcome::Missed, "missed"), (Outcome::Noisy, "noisy")] {
            add(
                count(outcome),
                format!("{} {word}", words::number(count(outcome))),
            );
        }
        let (closed, reopened) = (
            count(Outcome::EvasionClosed),
            count(Outcome::EvasionReopened),
        );
        let labels = words::count(closed + reopened, "evasion label");
        add(
            closed + reopened,
            format!("{labels} wrong ({closed} closed, {reopened} reopened)"),
        );
        for (outcome, word) in [
            (Outcome::Unevaluable, "unevaluable"),
            (Outcome::OutOfBudget, "out of budget"),
        ] {
            add(
                count(outcome),
                format!("{} {word}", words::number(count(outcome))),
            );
        }
        add(self.errors(), words::count(self.errors(), "error"));
        let headline = match self.status() {
            Status::Incomplete if self.is_all_unevaluable() => "Nothing could be evaluated.",
            Status::Incomplete => "Could not finish.",
            Status::Failed => "Tests failed.",
            Status::Clean if closed + reopened > 0 => "Passed with warnings.",
            // CI scripts written for the reference look for these words.
            Status::Clean => "All tests passed.",
        };
        let silent = match self.not_in_traffic().count() {
            0 => String::new(),
            rules => format!(" {} fired on no real message.", words::count(rules, "rule")),
        };
        format!("{headline} {}.{silent}", parts.join(", "))
    }
}
