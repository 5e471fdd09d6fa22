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
    /// More words on it, or none.
    pub(crate) note: &'a str,
    /// Its length, in hundredths of the chart's longest bar.
    pub(crate) length: usize,
    /// For each thing that it counts, the place of its row in the list.
    pub(crate) rows: Vec<usize>,
}

/// A bar's label, after its rank. Bars of one rank go longest first.
pub(crate) type Ranked<'a> = (usize, Label<'a>);

impl<'a> Chart<'a> {
    pub(crate) fn new(title: &'static str, unit: &'static str, mut bars: Vec<Bar<'a>>) -> Self {
        let longest = bars.iter().map(|bar| bar.rows.len()).fold(1, usize::max);
        bars.iter_mut()
            .for_each(|bar| bar.length = (bar.rows.len() * 100).div_ceil(longest));
        Self { title, unit, bars }
    }

    pub(crate) fn ranked(
        title: &'static str,
        unit: &'static str,
        items: impl Iterator<Item = (usize, Ranked<'a>)>,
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

pub(crate) fn severity(severity: Severity) -> Ranked<'static> {
    let worse = Severity::ALL
        .iter()
        .filter(|other| **other > severity)
        .count();
    (
        worse,
        Label {
            text: severity.as_str(),
            tone: severity.as_str(),
        },
    )
}
