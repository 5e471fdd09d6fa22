//! Bar charts. Each bar is also a filter for the list beside it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use atrx_engine::Severity;

/// A few words, and the style class that colours them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label<'a> {
    pub(crate) text: &'a str,
    pub(crate) tone: &'static str,
}

impl<'a> Label<'a> {
    pub(crate) fn plain(text: &'a str) -> Self {
        Self {
            text,
            tone: "plain",
        }
    }

    pub(crate) fn good(text: &'a str) -> Self {
        Self { text, tone: "good" }
    }

    pub(crate) fn warn(text: &'a str) -> Self {
        Self { text, tone: "warn" }
    }

    pub(crate) fn bad(text: &'a str) -> Self {
        Self { text, tone: "bad" }
    }
}

pub(crate) struct Chart<'a> {
    pub(crate) title: &'static str,
    /// What the bars count.
    pub(crate) unit: &'static str,
    pub(crate) bars: Vec<Bar<'a>>,
}

pub(crate) struct Bar<'a> {
    pub(crate) label: Label<'a>,
    /// Text that follows the label. It may be empty.
    pub(crate) note: &'a str,
    /// Its length, in hundredths of the chart's longest bar.
    pub(crate) length: usize,
    /// For each thing that it counts, the index of its row in the list.
    pub(crate) rows: Vec<usize>,
}

/// A bar's rank and its label. Bars are sorted by rank, and those of one rank longest first.
pub(crate) type Ranked<'a> = (usize, Label<'a>);

impl<'a> Chart<'a> {
    /// A chart of `bars` in their given order. It works out the length of each.
    pub(crate) fn new(title: &'static str, unit: &'static str, mut bars: Vec<Bar<'a>>) -> Self {
        let longest = bars.iter().map(|bar| bar.rows.len()).fold(1, usize::max);
        for bar in &mut bars {
            bar.length = (bar.rows.len() * 100).div_ceil(longest);
        }
        Self { title, unit, bars }
    }

    /// A chart with a bar for each distinct label. Each item is the index of a row, and its label.
    pub(crate) fn ranked(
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
pub(crate) fn severity(severity: Severity) -> Ranked<'static> {
    let worse = Severity::ALL.iter().filter(|other| **other > severity);
    let name = severity.as_str();
    let label = Label {
        text: name,
        tone: name,
    };
    (worse.count(), label)
}
