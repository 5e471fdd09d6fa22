//! All of a scan's alerts, counted over time in periods that widen to hold them.

use std::collections::BTreeMap;

use atrx_engine::Severity;
use atrx_logs::{Alert, time};
use jiff::{SignedDuration, Timestamp};

use crate::scan::describe;
use crate::scan::ranking::Session;
use crate::words;

/// The most bars.
const BARS: i64 = 48;
/// Each width of a period over the last, from one second: by way of a minute, an hour, a day and a week.
const STEPS: [i64; 13] = [5, 2, 3, 2, 5, 2, 3, 2, 3, 2, 2, 2, 7];

pub(super) struct Periods {
    seconds: i64,
    widenings: usize,
    /// By the period's number since 1970.
    counts: BTreeMap<i64, BTreeMap<Severity, usize>>,
    undated: usize,
}

pub(super) struct TimeChart {
    pub(super) bars: Vec<TimeBar>,
    /// What a bar stands for, and what has none.
    pub(super) note: String,
}

pub(super) struct TimeBar {
    pub(super) start: String,
    pub(super) total: usize,
    /// From the foot up: a severity, and its top and its height in hundredths.
    pub(super) parts: Vec<(Severity, f32, f32)>,
    /// The places in the list of the sessions that show an alert of this period.
    pub(super) rows: Vec<usize>,
}

impl Default for Periods {
    fn default() -> Self {
        Self {
            seconds: 1,
            widenings: 0,
            counts: BTreeMap::new(),
            undated: 0,
        }
    }
}

impl Periods {
    pub(super) fn add(&mut self, alert: &Alert) {
        let Some(period) = self.period(alert) else {
            self.undated += 1;
            return;
        };
        *self
            .counts
            .entry(period)
            .or_default()
            .entry(alert.severity())
            .or_default() += 1;
        while self
            .ends()
            .is_some_and(|(first, last)| last - first >= BARS)
        {
            let step = STEPS.get(self.widenings).copied().unwrap_or(4);
            (self.seconds, self.widenings) = (self.seconds * step, self.widenings + 1);
            for (period, counts) in std::mem::take(&mut self.counts) {
                let wider = self.counts.entry(period.div_euclid(step)).or_default();
                counts
                    .into_iter()
                    .for_each(|(severity, count)| *wider.entry(severity).or_default() += count);
            }
        }
    }

    fn period(&self, alert: &Alert) -> Option<i64> {
        Some(
            time::parse(alert.origin.time.as_deref()?)?
                .as_second()
                .div_euclid(self.seconds),
        )
    }

    fn ends(&self) -> Option<(i64, i64)> {
        Some((
            *self.counts.first_key_value()?.0,
            *self.counts.last_key_value()?.0,
        ))
    }

    /// None if no alert has a time.
    pub(super) fn chart(&self, shown: &[Session]) -> Option<TimeChart> {
        let ((first, last), none) = (self.ends()?, BTreeMap::new());
        let highest: usize = self
            .counts
            .values()
            .map(|counts| counts.values().sum())
            .max()?;
        let mut bars = Vec::from_iter((first..=last).map(|period| {
            let counts = self.counts.get(&period).unwrap_or(&none);
            let total: usize = counts.values().sum();
            // One alert beside thousands must still be seen.
            let (height, mut top) = ((100.0 * total as f32 / highest as f32).max(3.0), 100.0);
            let parts = counts.iter().rev().map(|(severity, count)| {
                let part = height * *count as f32 / total as f32;
                top -= part;
                (*severity, top, part)
            });
            let start = Timestamp::from_second(period * self.seconds).unwrap_or(Timestamp::MIN);
            TimeBar {
                start: describe::utc(start),
                total,
                parts: parts.collect(),
                rows: Vec::new(),
            }
        }));
        for (row, session) in shown.iter().enumerate() {
            let periods = session.kept().filter_map(|alert| self.period(alert));
            periods.for_each(|period| bars[(period - first) as usize].rows.push(row));
        }
        bars.iter_mut().for_each(|bar| bar.rows.dedup());
        let width = match self.seconds {
            86_400.. => words::count(self.seconds / 86_400, "day"),
            seconds => format!("{:#}", SignedDuration::from_secs(seconds)),
        };
        let undated = (self.undated > 0)
            .then(|| format!("; {} with no time left out", words::number(self.undated)));
        let note = format!(
            "UTC, {width} a bar, {} in the highest{}",
            words::number(highest),
            undated.unwrap_or_default()
        );
        Some(TimeChart { bars, note })
    }
}
