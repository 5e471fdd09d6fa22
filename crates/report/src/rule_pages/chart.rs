//! Bar charts. Each bar is also a filter for the list beside it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use atrx_engine::Severity;

/// A few words, and the style class that colours them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label<'a> {
    pub(super) text: &'a str,
    pub(super) tone: &'static str,
}

impl<'a> Label<'a> {
    pub(super) fn plain(text: &'a str) -> Self {
        Self {
            text,
            tone: "plain",
        }
    }

    pub(super) fn good(text: &'a str) -> Self {
        Self { text, tone: "good" }
    }

    pub(super) fn warn(text: &'a str) -> Self {
        Self { text, tone: "warn" }
    }

    pub(super) fn bad(text: &'a str) -> Self {
        Self { text, tone: "bad" }
    }
}

pub(super) struct Chart<'a> {
    pub(super) title: &'static str,
    /// What the bars count.
    pub(super) unit: &'static str,
    pub(super) bars: Vec<Bar<'a>>,
}

pub(super) struct Bar<'a> {
    pub(super) label: Label<'a>,
    /// Text that follows the label. It may be empty.
    pub(super) note: &'a str,
    /// Its length, in hundredths of the chart's longest bar.
    pub(super) length: usize,
    /// For each thing that it counts, the index of its row in the list.
    pub(super) rows: Vec<usize>,
}

/// A bar's rank and its label. Bars are sorted by rank, and those of one rank longest first.
pub(super) type Ranked<'a> = (usize, Label<'a>);

impl<'a> Chart<'a> {
    /// A chart of `bars` in their given order. It works out the length of each.
    pub(super) fn new(title: &'static str, unit: &'static str, mut bars: Vec<Bar<'a>>) -> Self {
        let longest = bars.iter().map(|bar| bar.rows.len()).fold(1, usize::max);
        for bar in &mut bars {
            bar.length = (bar.rows.len() * 100).div_ceil(longest);
        }
        Self { title, unit, bars }
    }

    /// A chart with a bar for each distinct label. Each item is the index of a row, and its label.
    pub(super) fn ranked(
        title: &'static str,
        unit: &'static str,
        items: impl IntoIterator<Item = (usize, Ranked<'a>)>,
    ) -> Self {
        let mut groups = BTreeMap::<Ranked, Vec<usize>>::new();
        for (row, ranked) in items {
            groups.entry(ranked).or_default().push(row);
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|((rank, _), rows)| (*rank, Reverse(rows.len())));
        let bars = groups.into_iter().map(|((_, label), rows)| Bar {
            label,
            note: "",
            length: 0,
            rows,
        });
        Self::new(title, unit, bars.collect())
    }
}

/// The label of a severity, ranked so that the worst comes first.
pub(super) fn severity(severity: Severity) -> Ranked<'static> {
    let worse = Severity::ALL.iter().filter(|other| **other > severity);
    let name = severity.as_str();
    let label = Label {
        text: name,
        tone: name,
    };
    (worse.count(), label)
}
