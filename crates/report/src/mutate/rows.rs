//! Respellings as they are reported.

use atrx_runner::Mutant;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::rows::ids;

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
pub(super) struct Summary {
    pub(super) respellings: usize,
    pub(super) triggered: usize,
    pub(super) only_in_traffic: usize,
    pub(super) only_by_others: usize,
    pub(super) uncaught: usize,
    pub(super) complete: bool,
}

/// The best that can be said of a respelling.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Triggered,
    /// It fails as a test, but a scan undoes it for the rule.
    OnlyInTraffic,
    OnlyByOthers,
    Uncaught,
    Undecided,
}

impl Fate {
    pub(super) fn of(
        Mutant {
            result, caught_by, ..
        }: &Mutant,
    ) -> Self {
        match result.triggered() {
            None => Self::Undecided,
            Some(true) => Self::Triggered,
            Some(false) if !result.in_traffic.is_empty() => Self::OnlyInTraffic,
            Some(false) if caught_by.is_empty() => Self::Uncaught,
            Some(false) => Self::OnlyByOthers,
        }
    }
}

impl Summary {
    pub(super) fn new(mutants: &[Mutant<'_>], complete: bool) -> Self {
        let count = |fate| {
            mutants
                .iter()
                .filter(|mutant| Fate::of(mutant) == fate)
                .count()
        };
        Self {
            respellings: mutants.len(),
            triggered: count(Fate::Triggered),
            only_in_traffic: count(Fate::OnlyInTraffic),
            only_by_others: count(Fate::OnlyByOthers),
            uncaught: count(Fate::Uncaught),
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

pub(super) fn row<'a>(mutant: &'a Mutant) -> Row<'a> {
    let Mutant {
        mutation,
        payload,
        result,
        caught_by,
        is_withheld,
        ..
    } = mutant;
    Row {
        rule: &result.rule.id,
        index: result.case.index,
        mutation,
        text: text_of(mutant),
        triggered: result.triggered(),
        in_traffic: result
            .in_traffic
            .iter()
            .map(|delivery| delivery.as_str())
            .collect(),
        caught_by: ids(caught_by),
        case: if *is_withheld {
            Map::new()
        } else {
            payload.clone()
        },
    }
}
