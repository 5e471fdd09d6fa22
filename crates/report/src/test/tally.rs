//! The verdict on some rules' results, whether they come from one run or from several.

use atrx_engine::{Diagnostic, Level};
use atrx_runner::Outcome;

use crate::status::Status;
use crate::words;

/// All that the verdict rests on.
pub(super) struct Tally {
    /// There is one for each case.
    pub(super) outcomes: Vec<Outcome>,
    pub(super) errors: usize,
    /// How many rules pass their true positives, and fire on none of them in traffic.
    pub(super) not_in_traffic: usize,
    /// Whether an evasion test with a wrong label is only a warning.
    pub(super) excuses_labels: bool,
}

pub(super) fn status_of(outcome: Outcome, excuses_labels: bool) -> Status {
    match outcome {
        Outcome::Passed | Outcome::Unevaluable => Status::Clean,
        Outcome::OutOfBudget => Status::Incomplete,
        _ if excuses_labels && outcome.is_wrong_label() => Status::Clean,
        _ => Status::Failed,
    }
}

impl Tally {
    /// With no case that could be evaluated, it is incomplete.
    pub(super) fn status(&self) -> Status {
        if self.errors > 0 || self.is_all_unevaluable() {
            return Status::Incomplete;
        }
        let outcomes = self.outcomes.iter();
        let statuses = outcomes.map(|&outcome| status_of(outcome, self.excuses_labels));
        statuses.max().unwrap_or(Status::Incomplete)
    }

    pub(super) fn is_all_unevaluable(&self) -> bool {
        !self.outcomes.is_empty() && self.count(Outcome::Unevaluable) == self.outcomes.len()
    }

    /// Whether no case ran, and no error explains that.
    pub(super) fn nothing_ran(&self) -> bool {
        self.outcomes.is_empty() && self.errors == 0
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.outcomes.iter().filter(|&&own| own == outcome).count()
    }

    /// The results in a few sentences.
    pub(super) fn verdict(&self) -> String {
        let mut verdict = format!("{} {}.", self.headline(), self.counts().join(", "));
        if self.not_in_traffic > 0 {
            let rules = words::count(self.not_in_traffic, "rule");
            verdict += &format!(" {rules} fired on no real message.");
        }
        verdict
    }

    fn headline(&self) -> &'static str {
        let has_wrong_label = self.outcomes.iter().any(|outcome| outcome.is_wrong_label());
        match self.status() {
            Status::Incomplete if self.is_all_unevaluable() => "Nothing could be evaluated.",
            Status::Incomplete => "Could not finish.",
            Status::Failed => "Tests failed.",
            Status::Clean if self.count(Outcome::Unevaluable) > 0 => "Passed in part.",
            Status::Clean if has_wrong_label => "Passed with warnings.",
            // CI scripts written for the reference engine look for these words.
            Status::Clean => "All tests passed.",
        }
    }

    /// A phrase for the cases that passed, and one for each other count that is not zero.
    fn counts(&self) -> Vec<String> {
        let passed = self.count(Outcome::Passed);
        let mut parts = vec![format!("{} passed", words::count(passed, "case"))];
        self.add_count(&mut parts, Outcome::Missed, "missed");
        self.add_count(&mut parts, Outcome::Noisy, "noisy");
        let closed = self.count(Outcome::EvasionClosed);
        let reopened = self.count(Outcome::EvasionReopened);
        if closed + reopened > 0 {
            let labels = words::count(closed + reopened, "evasion label");
            parts.push(format!(
                "{labels} wrong ({closed} closed, {reopened} reopened)"
            ));
        }
        self.add_count(&mut parts, Outcome::Unevaluable, "unevaluable");
        self.add_count(&mut parts, Outcome::OutOfBudget, "out of budget");
        if self.errors > 0 {
            parts.push(words::count(self.errors, "error"));
        }
        parts
    }

    fn add_count(&self, parts: &mut Vec<String>, outcome: Outcome, label: &str) {
        let count = self.count(outcome);
        if count > 0 {
            parts.push(format!("{} {label}", words::number(count)));
        }
    }
}

pub(super) fn count_errors<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> usize {
    let diagnostics = diagnostics.into_iter();
    diagnostics
        .filter(|each| each.level == Level::Error)
        .count()
}
