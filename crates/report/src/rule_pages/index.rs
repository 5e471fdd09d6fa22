//! The front page: totals, charts, and the list of rules.

use askama::Template;
use atrx_runner::{CaseKind, Coverage, Outcome, RuleReport, TestReport};

use super::chart::{Chart, Ranked};
use super::folder::PAGES;
use super::health;
use super::link::RuleLink;
use super::sample;
use crate::html::Assets;
use crate::{safe, words};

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
    /// The indices in the list of the rules that have such cases.
    rows: Vec<usize>,
}

struct Row<'a> {
    link: RuleLink<'a>,
    health: Vec<Ranked<'static>>,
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
        let tile = |name, outcomes: &[Outcome]| Tile::new(name, outcomes, report);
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

impl Tile {
    /// Counts the cases that have one of the `outcomes`.
    fn new(name: &'static str, outcomes: &[Outcome], report: &TestReport) -> Self {
        let mut total = 0;
        let mut rows = Vec::new();
        for (row, tested) in report.rules.iter().enumerate() {
            let cases = tested.cases.iter();
            let count = cases
                .filter(|case| outcomes.contains(&case.outcome))
                .count();
            if count > 0 {
                total += count;
                rows.push(row);
            }
        }
        Self { name, total, rows }
    }
}

impl<'a> Row<'a> {
    fn new(tested: &RuleReport<'a>) -> Self {
        let mut attacks = 0;
        let mut own_attacks = 0;
        for result in &tested.cases {
            if result.case.kind == CaseKind::TruePositive {
                attacks += 1;
                if result.coverage() == Some(Coverage::Only) {
                    own_attacks += 1;
                }
            }
        }
        let is_known = tested.has_own_attack().is_some();
        Self {
            link: RuleLink::new(tested.rule),
            health: health::labels(tested),
            own_attacks: if is_known { Some(own_attacks) } else { None },
            attacks,
            keywords: keywords(tested),
        }
    }
}

/// The rule's description, its references, and the texts of its cases.
fn keywords(tested: &RuleReport) -> String {
    let metadata = tested.rule.metadata();
    let mut keywords = Vec::new();
    keywords.extend(metadata.description.iter().map(|text| text.value.clone()));
    for (catalogue, entries) in &metadata.references {
        for entry in entries {
            keywords.push(format!("{catalogue} {}", entry.value));
        }
    }
    for result in &tested.cases {
        keywords.extend(sample::texts(&result.case));
    }
    let masked: Vec<_> = keywords.iter().map(|text| safe::masked(text)).collect();
    masked.join(" ")
}
