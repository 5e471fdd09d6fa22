//! All of a scan's alerts, counted over time in periods that widen to hold them.

use std::collections::BTreeMap;

use atrx_engine::Severity;
use atrx_logs::{Alert, time};
use jiff::{SignedDuration, Timestamp};

use crate::scan::describe;
use crate::scan::ranking::RankedSession;
use crate::words;

/// When the alerts span more periods than this, the periods are widened.
const MAX_BARS: i64 = 48;
/// The factor of each widening. From one second, they lead through a minute, an hour and a day to a
/// week.
const WIDENING_FACTORS: [i64; 13] = [5, 2, 3, 2, 5, 2, 3, 2, 3, 2, 2, 2, 7];
/// The factor of each widening beyond a week.
const LATER_FACTOR: i64 = 4;
/// The least height of a bar, in hundredths, so that one alert beside thousands can still be seen.
const MIN_HEIGHT: f32 = 3.0;
const SECONDS_PER_DAY: i64 = 86_400;

pub(super) struct Histogram {
    /// The width of a period.
    seconds: i64,
    widenings: usize,
    /// The alerts of each period, by its number since 1970.
    counts: BTreeMap<i64, BTreeMap<Severity, usize>>,
    undated: usize,
}

pub(super) struct TimeChart {
    pub(super) bars: Vec<TimeBar>,
    /// The scale of the bars, and how many alerts are left out for having no time.
    pub(super) note: String,
}

pub(super) struct TimeBar {
    pub(super) start: String,
    pub(super) total: usize,
    /// The worst severity comes first, and is drawn at the foot.
    pub(super) parts: Vec<BarPart>,
    /// The indices in the list of the sessions that show an alert of this period.
    pub(super) rows: Vec<usize>,
}

/// The part of a bar that stands for one severity, measured in hundredths of the chart's height.
pub(super) struct BarPart {
    pub(super) severity: Severity,
    pub(super) top: f32,
    pub(super) height: f32,
}

impl Default for Histogram {
    fn default() -> Self {
        Self {
            seconds: 1,
            widenings: 0,
            counts: BTreeMap::new(),
            undated: 0,
        }
    }
}

impl Histogram {
    pub(super) fn add(&mut self, alert: &Alert) {
        let Some(period) = self.period(alert) else {
            self.undated += 1;
            return;
        };
        let counts = self.counts.entry(period).or_default();
        *counts.entry(alert.severity()).or_default() += 1;
        while let Some((first, last)) = self.ends()
            && last - first >= MAX_BARS
        {
            self.widen();
        }
    }

    fn widen(&mut self) {
        let factor = WIDENING_FACTORS.get(self.widenings).copied();
        let factor = factor.unwrap_or(LATER_FACTOR);
        self.seconds *= factor;
        self.widenings += 1;
        for (period, counts) in std::mem::take(&mut self.counts) {
            let wider = self.counts.entry(period.div_euclid(factor)).or_default();
            for (severity, count) in counts {
                *wider.entry(severity).or_default() += count;
            }
        }
    }

    fn period(&self, alert: &Alert) -> Option<i64> {
        let time = time::parse(alert.origin.time.as_deref()?)?;
        Some(time.as_second().div_euclid(self.seconds))
    }

    /// The first and the last period that have an alert.
    fn ends(&self) -> Option<(i64, i64)> {
        let (first, _) = self.counts.first_key_value()?;
        let (last, _) = self.counts.last_key_value()?;
        Some((*first, *last))
    }

    /// There is no chart if no alert has a time.
    pub(super) fn chart(&self, shown: &[RankedSession]) -> Option<TimeChart> {
        let (first, last) = self.ends()?;
        let totals = self.counts.values().map(|counts| counts.values().sum());
        let highest: usize = totals.max()?;
        let mut bars = Vec::new();
        for period in first..=last {
            bars.push(self.bar(period, highest));
        }
        for (row, session) in shown.iter().enumerate() {
            for period in session.kept().filter_map(|alert| self.period(alert)) {
                let rows = &mut bars[(period - first) as usize].rows;
                if rows.last() != Some(&row) {
                    rows.push(row);
                }
            }
        }
        Some(TimeChart {
            bars,
            note: self.note(highest),
        })
    }

    fn bar(&self, period: i64, highest: usize) -> TimeBar {
        let start = Timestamp::from_second(period * self.seconds).unwrap_or(Timestamp::MIN);
        let mut bar = TimeBar {
            start: describe::utc(start),
            total: 0,
            parts: Vec::new(),
            rows: Vec::new(),
        };
        let Some(counts) = self.counts.get(&period) else {
            return bar;
        };
        bar.total = counts.values().sum();
        let bar_height = (100.0 * bar.total as f32 / highest as f32).max(MIN_HEIGHT);
        let mut top = 100.0;
        for (&severity, &count) in counts.iter().rev() {
            let height = bar_height * count as f32 / bar.total as f32;
            top -= height;
            bar.parts.push(BarPart {
                severity,
                top,
                height,
            });
        }
        bar
    }

    fn note(&self, highest: usize) -> String {
        let width = if self.seconds >= SECONDS_PER_DAY {
            words::count(self.seconds / SECONDS_PER_DAY, "day")
        } else {
            format!("{:#}", SignedDuration::from_secs(self.seconds))
        };
        let highest = words::number(highest);
        let mut note = format!("UTC, {width} a bar, {highest} in the highest");
        if self.undated > 0 {
            note += &format!("; {} with no time left out", words::number(self.undated));
        }
        note
    }
}
