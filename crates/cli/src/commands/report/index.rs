//! The front page: totals, charts, and the list of rules.

use askama::Template;
use atrx_engine::{Diagnostic, Loaded};
use atrx_runner::{CaseKind, Coverage, Outcome, Report, RuleReport};

use super::assets::Assets;
use super::chart::{self, Chart, Label};
use super::folder::PAGES;
use super::link::RuleLink;
use crate::words;

#[derive(Template)]
#[template(path = "report/index.html")]
pub(super) struct Index<'a> {
    assets: &'a Assets,
    name: &'a str,
    version: String,
    compat: bool,
    errors: &'a [&'a Diagnostic],
    totals: Vec<(String, &'static str)>,
    charts: Vec<Chart<'a>>,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    link: RuleLink<'a>,
    health: Label<'static>,
    /// How many of its attacks it alone catches, if that is known.
    own_attacks: Option<usize>,
    attacks: usize,
    /// What the search reads besides the row's own text.
    keywords: String,
}

impl<'a> Index<'a> {
    pub(super) fn new(
        loaded: &'a Loaded,
        report: &Report<'a>,
        errors: &'a [&'a Diagnostic],
        compat: bool,
        assets: &'a Assets,
    ) -> Self {
        let count = |outcomes: &[Outcome]| outcomes.iter().map(|outcome| report.count(*outcome)).sum();
        let totals = [
            (report.rules.len(), "Rules"),
            (report.cases().count(), "Test cases"),
            (count(&[Outcome::Passed]), "Passed"),
            (count(&[Outcome::Missed, Outcome::Noisy]), "Missed or noisy"),
            (count(&[Outcome::EvasionClosed, Outcome::EvasionReopened]), "Wrong evasion labels"),
            (count(&[Outcome::Unevaluable, Outcome::OutOfBudget]), "No verdict"),
        ];
        Self {
            assets,
            name: &loaded.name,
            version: loaded.pack.version(),
            compat,
            errors,
            totals: totals.map(|(total, name)| (words::number(total), name)).into(),
            charts: chart::charts(&report.rules),
            rows: report.rules.iter().map(Row::new).collect(),
        }
    }
}

impl<'a> Row<'a> {
    fn new(tested: &RuleReport<'a>) -> Self {
        let attacks = || tested.cases.iter().filter(|result| result.case.kind == CaseKind::TruePositive);
        let own = attacks().filter(|result| result.coverage() == Some(Coverage::Only)).count();
        let metadata = tested.rule.metadata();
        let references = metadata.references.iter().flat_map(|(_, entries)| entries);
        let keywords = Vec::from_iter(metadata.description.iter().chain(references).map(|text| &*text.value));
        Self {
            link: RuleLink::new(tested.rule),
            health: chart::health(tested).1,
            own_attacks: tested.has_own_attack().map(|_| own),
            attacks: attacks().count(),
            keywords: keywords.join(" "),
        }
    }
}
