//! Respellings as they are reported.

use atrx_runner::Mutant;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::rows::{deliveries, ids};

/// What stands in for the text of a respelling that may not be shown.
pub(super) const WITHHELD: &str =
    "<withheld: the case holds a credential; --show-secrets shows it>";

#[derive(Serialize)]
pub(super) struct Row<'a> {
    rule: &'a str,
    index: usize,
    mutation: &'static str,
    text: &'a str,
    triggered: Option<bool>,
    in_traffic: Vec<&'static str>,
    caught_by: Vec<&'a str>,
    case: Map<String, Value>,
}

#[derive(Serialize)]
pub(super) struct SummaryRow {
    pub(super) respellings: usize,
    pub(super) triggered: usize,
    pub(super) only_in_traffic: usize,
    pub(super) only_by_others: usize,
    pub(super) uncaught: usize,
    pub(super) complete: bool,
}

/// What caught a respelling. The first variant that applies is the one that counts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MutantOutcome {
    Triggered,
    /// It gets past the rule as a test case, but a scan decodes it, and then the rule fires.
    OnlyInTraffic,
    OnlyByOthers,
    Uncaught,
    Undecided,
}

impl MutantOutcome {
    pub(super) fn of(mutant: &Mutant) -> Self {
        match mutant.result.triggered() {
            None => Self::Undecided,
            Some(true) => Self::Triggered,
            Some(false) if !mutant.result.in_traffic.is_empty() => Self::OnlyInTraffic,
            Some(false) if mutant.caught_by.is_empty() => Self::Uncaught,
            Some(false) => Self::OnlyByOthers,
        }
    }
}

impl SummaryRow {
    pub(super) fn new(mutants: &[Mutant<'_>], complete: bool) -> Self {
        let count = |outcome| {
            mutants
                .iter()
                .filter(|mutant| MutantOutcome::of(mutant) == outcome)
                .count()
        };
        Self {
            respellings: mutants.len(),
            triggered: count(MutantOutcome::Triggered),
            only_in_traffic: count(MutantOutcome::OnlyInTraffic),
            only_by_others: count(MutantOutcome::OnlyByOthers),
            uncaught: count(MutantOutcome::Uncaught),
            complete,
        }
    }
}

pub(super) fn text_of<'a>(mutant: &'a Mutant) -> &'a str {
    if mutant.is_withheld {
        WITHHELD
    } else {
        mutant.result.case.text()
    }
}

impl<'a> Row<'a> {
    pub(super) fn new(mutant: &'a Mutant) -> Self {
        let result = &mutant.result;
        let case = if mutant.is_withheld {
            Map::new()
        } else {
            mutant.payload.clone()
        };
        Self {
            rule: &result.rule.id,
            index: result.case.index,
            mutation: mutant.mutation,
            text: text_of(mutant),
            triggered: result.triggered(),
            in_traffic: deliveries(result),
            caught_by: ids(&mutant.caught_by),
            case,
        }
    }
}
