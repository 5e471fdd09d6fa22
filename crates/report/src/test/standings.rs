//! The latest results of each rule under `--watch`, and how a run changes them.

use std::collections::{BTreeMap, BTreeSet};

use atrx_engine::Pack;
use atrx_runner::{CaseKind, CaseResult, Outcome, RuleReport};

use super::run::TestRun;
use super::tally::{self, Tally, count_errors};
use crate::status::Status;
use crate::words;

/// The latest results of each rule, which outlive the run that gave them.
#[derive(Default)]
pub struct Standings {
    /// A rule that is gone stays here, so that once its broken file is fixed it is not new.
    rules: BTreeMap<String, Standing>,
    /// The ids of the rules that count now.
    selected: BTreeSet<String>,
}

/// One rule's results.
#[derive(Default)]
struct Standing {
    cases: Vec<(CaseKey, Outcome)>,
    errors: usize,
    is_not_in_traffic: bool,
}

/// A case is known by its kind and payload, since an edit moves lines and numbers.
type CaseKey = (CaseKind, String);

/// What a run changed, and how all the rules stand after it.
pub struct Update {
    /// The worst come first.
    pub(super) changes: Vec<Change>,
    /// The ids of the rules with a failed case or an error, whenever they were tested.
    pub(super) failing: Vec<String>,
    pub(super) tally: Tally,
}

/// One difference from the earlier results.
pub(super) struct Change {
    pub(super) kind: ChangeKind,
    pub(super) rule: String,
    pub(super) detail: String,
}

/// The worst sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ChangeKind {
    Fails,
    /// An evasion's label is wrong, and that is excused.
    Warns,
    NoVerdict,
    Passes,
    Gone,
    Added,
}

impl Standings {
    /// Takes in a `run` of some of the `selected` rules. The others keep their results.
    pub fn update(&mut self, run: &TestRun<'_>, selected: &Pack) -> Update {
        let mut changes = Vec::new();
        let selected: BTreeSet<_> = selected
            .rules()
            .iter()
            .map(|rule| rule.id.clone())
            .collect();
        for id in self.selected.difference(&selected) {
            changes.push(Change::new(
                ChangeKind::Gone,
                id,
                "is no longer tested".into(),
            ));
        }
        for tested in &run.report.rules {
            let id = &tested.rule.id;
            let standing = Standing::new(tested);
            if !self.selected.contains(id) {
                changes.push(Change::new(ChangeKind::Added, id, "is now tested".into()));
            }
            let earlier = self.rules.remove(id).unwrap_or_default();
            changes.extend(compare(run, tested, &standing, earlier));
            self.rules.insert(id.clone(), standing);
        }
        self.selected = selected;
        changes.sort_by_key(|change| change.kind);

        let mut tally = Tally {
            outcomes: Vec::new(),
            errors: count_errors(run.load_errors.iter().copied()),
            not_in_traffic: 0,
            excuses_labels: run.excuses_labels,
        };
        let mut failing = Vec::new();
        for (id, standing) in &self.rules {
            if !self.selected.contains(id) {
                continue;
            }
            tally.outcomes.extend(standing.outcomes());
            tally.errors += standing.errors;
            tally.not_in_traffic += usize::from(standing.is_not_in_traffic);
            if standing.fails(run.excuses_labels) {
                failing.push(id.clone());
            }
        }
        Update {
            changes,
            failing,
            tally,
        }
    }
}

impl Standing {
    fn new(tested: &RuleReport<'_>) -> Self {
        let mut cases = Vec::new();
        for result in &tested.cases {
            let payload = serde_json::Value::Object(tested.rule.payload_of(&result.case));
            cases.push(((result.case.kind, payload.to_string()), result.outcome));
        }
        Self {
            cases,
            errors: count_errors(&tested.diagnostics),
            is_not_in_traffic: tested.fires_in_traffic() == Some(false),
        }
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.cases.iter().map(|(_, outcome)| *outcome)
    }

    fn fails(&self, excuses_labels: bool) -> bool {
        let is_failure = |outcome| tally::status_of(outcome, excuses_labels) != Status::Clean;
        self.errors > 0 || self.outcomes().any(is_failure)
    }

    /// Removes the first case with this key, and returns its outcome.
    fn take(&mut self, key: &CaseKey) -> Option<Outcome> {
        let position = self.cases.iter().position(|(own, _)| own == key)?;
        Some(self.cases.remove(position).1)
    }
}

/// How the results of `tested`, which stands as `now`, differ from its `earlier` ones.
fn compare(
    run: &TestRun<'_>,
    tested: &RuleReport<'_>,
    now: &Standing,
    mut earlier: Standing,
) -> Vec<Change> {
    let id = &tested.rule.id;
    let mut changes = Vec::new();
    let mut new_passes = 0;
    for (result, (key, _)) in tested.cases.iter().zip(&now.cases) {
        match earlier.take(key) {
            None if result.outcome == Outcome::Passed => new_passes += 1,
            Some(outcome) if outcome == result.outcome => {}
            outcome => changes.push(Change::of_case(run, result, outcome)),
        }
    }
    if new_passes > 0 {
        let detail = format!("{} passed", words::count(new_passes, "new case"));
        changes.push(Change::new(ChangeKind::Added, id, detail));
    }
    for outcome in Outcome::ALL {
        let gone = earlier.outcomes().filter(|&own| own == outcome).count();
        if gone > 0 {
            let detail = format!("{} ({})", words::count(gone, "case"), describe(outcome));
            changes.push(Change::new(ChangeKind::Gone, id, detail));
        }
    }
    if now.errors != earlier.errors {
        let kind = if now.errors > 0 {
            ChangeKind::Fails
        } else {
            ChangeKind::Passes
        };
        let detail = format!(
            "{}, was {}",
            words::count(now.errors, "error"),
            earlier.errors
        );
        changes.push(Change::new(kind, id, detail));
    }
    changes
}

impl Change {
    fn new(kind: ChangeKind, rule: &str, detail: String) -> Self {
        Self {
            kind,
            rule: rule.into(),
            detail,
        }
    }

    /// A case with no `earlier` outcome is new.
    fn of_case(run: &TestRun<'_>, result: &CaseResult<'_>, earlier: Option<Outcome>) -> Self {
        let kind = match result.outcome {
            Outcome::Passed => ChangeKind::Passes,
            Outcome::Unevaluable => ChangeKind::NoVerdict,
            outcome if run.excuses(outcome) => ChangeKind::Warns,
            _ => ChangeKind::Fails,
        };
        let before = match earlier {
            Some(outcome) => format!("was {}", describe(outcome)),
            None => "a new case".into(),
        };
        let (line, _) = result.position();
        let name = result.case.name();
        let detail = format!(
            "line {line}, {name}: {}, {before}",
            describe(result.outcome)
        );
        Self::new(kind, &result.rule.id, detail)
    }
}

impl Update {
    /// The status of a run of all the rules.
    pub fn status(&self) -> Status {
        self.tally.status()
    }

    /// Whether none of the rules has a case that ran, and no error explains that.
    pub fn nothing_ran(&self) -> bool {
        self.tally.nothing_ran()
    }

    /// Whether the results of the rule with this id changed.
    pub fn has_changed(&self, id: &str) -> bool {
        self.changes.iter().any(|change| change.rule == id)
    }
}

fn describe(outcome: Outcome) -> String {
    outcome.as_str().replace('_', " ")
}
