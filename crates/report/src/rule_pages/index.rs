//! The front page: totals, charts, and the list of rules.

use askama::Template;
use atrx_runner::{CaseKind, Coverage, Outcome, RuleReport, TestReport};

use super::chart;
use super::folder::PAGES;
use super::link::RuleLink;
use crate::html::Assets;
use crate::html::chart::{Chart, Label};
use crate::words;

#[derive(Template)]
#[template(path = "report/index.html")]
pub(super) struct Index<'a> {
    assets: &'a Assets,
    heading: Heading,
    tiles: Vec<Tile>,
    charts: Vec<Chart<'a>>,
    rows: Vec<Row<'a>>,
}

/// What the report is of.
pub(super) struct Heading {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) compat: bool,
    pub(super) errors: Vec<String>,
}

/// A count of cases, which is also a filter.
struct Tile {
    name: &'static str,
    total: usize,
    /// The places in the list of the rules that have such cases.
    rows: Vec<usize>,
}

struct Row<'a> {
    link: RuleLink<'a>,
    health: Vec<(usize, Label<'static>)>,
    /// How many of its attacks it alone catches, if that is known.
    own_attacks: Option<usize>,
    attacks: usize,
    /// What the search reads besides the row's own text.
    keywords: String,
}

impl<'a> Index<'a> {
    pub(super) fn new(
        heading: Heading,
        report: &TestReport<'a>,
        charts: Vec<Chart<'a>>,
        assets: &'a Assets,
    ) -> Self {
        let tile = |name, outcomes: &[Outcome]| {
            let has_one = |row: &usize| {
                report.rules[*row]
                    .cases
                    .iter()
                    .any(|it| outcomes.contains(&it.outcome))
            };
            let total = outcomes.iter().map(|outcome| report.count(*outcome)).sum();
            Tile {
                name,
                total,
                rows: (0..report.rules.len()).filter(has_one).collect(),
            }
        };
        let tiles = vec![
            tile("Test cases", &Outcome::ALL),
            tile("Passed", &[Outcome::Passed]),
            tile("Missed or noisy", &[Outcome::Missed, Outcome::Noisy]),
            tile(
                "Wrong evasion labels",
                &[Outcome::EvasionClosed, Outcome::EvasionReopened],
            ),
            tile("No verdict", &[Outcome::Unevaluable, Outcome::OutOfBudget]),
        ];
        Self {
            assets,
            heading,
            tiles,
            charts,
            rows: report.rules.iter().map(Row::new).collect(),
        }
    }
}

impl<'a> Row<'a> {
    fn new(tested: &RuleReport<'a>) -> Self {
        let attacks = || {
            tested
                .cases
                .iter()
                .filter(|result| result.case.kind == CaseKind::TruePositive)
        };
        let own = attacks()
            .filter(|result| result.coverage() == Some(Coverage::Only))
            .count();
        let metadata = tested.rule.metadata();
        let references = metadata.references.iter().flat_map(|(catalogue, entries)| {
            entries
                .iter()
                .flat_map(move |entry| [catalogue.as_str(), &entry.value])
        });
        let keywords = Vec::from_iter(
            metadata
                .description
                .iter()
                .map(|text| &*text.value)
                .chain(references),
        );
        Self {
            link: RuleLink::new(tested.rule),
            health: chart::health(tested),
            own_attacks: tested.has_own_attack().map(|_| own),
            attacks: attacks().count(),
            keywords: keywords.join(" "),
        }
    }
}
