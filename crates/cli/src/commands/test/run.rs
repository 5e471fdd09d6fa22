//! A finished run, and the judgement of it that every format shares.

use atrx_engine::{Diagnostic, Engine, Level};
use atrx_runner::{CaseResult, Outcome, Report};

use super::Evasions;
use crate::status::{Error, Status};
use crate::tested_packs::Packs;
use crate::words;

pub(super) struct TestRun<'a> {
    pub(super) engine: &'a Engine,
    pub(super) packs: &'a Packs,
    pub(super) report: Report<'a>,
    pub(super) evasions: Evasions,
}

impl TestRun<'_> {
    /// Whether `outcome` is a wrong label that `--evasions warn` lets by.
    pub(super) fn excuses(&self, outcome: Outcome) -> bool {
        outcome.is_wrong_label() && self.evasions == Evasions::Warn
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
        self.packs.diagnostics().chain(self.report.diagnostics())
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

    pub(super) fn status(&self) -> Status {
        let worst = self.report.cases().map(|result| self.status_of(result.outcome)).max();
        worst.filter(|_| self.errors() == 0 && !self.is_all_unevaluable()).unwrap_or(Status::Incomplete)
    }

    pub(super) fn is_all_unevaluable(&self) -> bool {
        self.report.cases().next().is_some()
            && self.report.cases().all(|it| it.outcome == Outcome::Unevaluable)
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
        self.diagnostics().filter(|diagnostic| diagnostic.level == Level::Error).count()
    }

    /// The error for a run of no cases, unless an error already told explains it.
    pub(super) fn nothing_ran(&self) -> Option<Error> {
        (self.report.cases().next().is_none() && self.errors() == 0).then(|| {
            Error::new("there is no test case to run")
                .with_advice("add cases under `test_cases`, or loosen --id, --category and --kind")
        })
    }

    /// The run in one sentence.
    pub(super) fn verdict(&self) -> String {
        let count = |outcome| self.report.count(outcome);
        let mut parts = vec![format!("{} passed", words::count(count(Outcome::Passed), "case"))];
        let mut add = |number: usize, part: String| parts.extend((number > 0).then_some(part));
        for (outcome, word) in [(Outcome::Missed, "missed"), (Outcome::Noisy, "noisy")] {
            add(count(outcome), format!("{} {word}", words::number(count(outcome))));
        }
        let (closed, reopened) = (count(Outcome::EvasionClosed), count(Outcome::EvasionReopened));
        let labels = words::count(closed + reopened, "evasion label");
        add(closed + reopened, format!("{labels} wrong ({closed} closed, {reopened} reopened)"));
        for (outcome, word) in
            [(Outcome::Unevaluable, "unevaluable"), (Outcome::OutOfBudget, "out of budget")]
        {
            add(count(outcome), format!("{} {word}", words::number(count(outcome))));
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
