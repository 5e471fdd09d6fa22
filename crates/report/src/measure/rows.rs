//! Measurements as they are reported.

use std::collections::BTreeSet;
use std::time::Duration;

use atrx_logs::Excerpt;
use atrx_runner::{Corpus, Costs, Hit, Measurement};
use serde::Serialize;

use crate::rows::SpanRow;

#[derive(Serialize)]
pub(super) struct Row<'a> {
    pub(super) false_positives: usize,
    pub(super) rule: &'a str,
    pub(super) samples: usize,
    pub(super) ceiling: &'static str,
    pub(super) title: &'a str,
    file: &'a str,
    measured: bool,
    pub(super) not_measured: Option<&'a str>,
    pub(super) undecided: usize,
    pub(super) rate: Option<f64>,
    pub(super) upper_bound: Option<f64>,
    actions: &'a [String],
    pub(super) unearned_actions: &'a [&'a str],
    pub(super) time_share: Option<f64>,
    noisy_conditions: Vec<NoisyCondition<'a>>,
    pub(super) examples: Vec<Example<'a>>,
    #[serde(skip)]
    pub(super) measurement: &'a Measurement<'a>,
}

#[derive(Serialize)]
pub(super) struct Example<'a> {
    pub(super) file: &'a str,
    pub(super) line: u64,
    pub(super) presentation: &'static str,
    conditions: &'a [String],
    span: Option<SpanRow<'a>>,
    #[serde(skip)]
    pub(super) excerpt: Option<&'a Excerpt>,
}

#[derive(Serialize)]
struct NoisyCondition<'a> {
    condition: &'a str,
    line: usize,
    false_positives: usize,
}

#[derive(Serialize)]
pub(super) struct SummaryRow {
    pub(super) rules: usize,
    pub(super) samples: usize,
    pub(super) samples_flagged: usize,
    pub(super) rules_with_false_positives: usize,
    pub(super) rules_not_measured: usize,
    pub(super) rules_with_unearned_actions: usize,
    pub(super) samples_timed: Option<usize>,
    bound: &'static str,
    pub(super) complete: bool,
}

impl SummaryRow {
    pub(super) fn new(
        corpus: &Corpus,
        all: &[Measurement<'_>],
        costs: Option<&Costs>,
        complete: bool,
    ) -> Self {
        let count =
            |test: fn(&Measurement<'_>) -> bool| all.iter().filter(|rule| test(rule)).count();
        let flagged: BTreeSet<_> = all.iter().flat_map(|rule| &rule.flagged).collect();
        Self {
            rules: all.len(),
            samples: corpus.samples().len(),
            samples_flagged: flagged.len(),
            rules_with_false_positives: count(|rule| !rule.flagged.is_empty()),
            rules_not_measured: count(|rule| rule.not_measured.is_some()),
            rules_with_unearned_actions: count(|rule| !rule.unearned.is_empty()),
            samples_timed: costs.map(|costs| costs.samples),
            bound: "Clopper-Pearson, one-sided, 95%",
            complete,
        }
    }
}

/// A row for each measurement, with its first `limit` false positives.
pub(super) fn of<'a>(
    measurements: &'a [Measurement<'a>],
    costs: Option<&Costs>,
    limit: usize,
) -> Vec<Row<'a>> {
    let times = match costs {
        Some(costs) => costs.times.as_slice(),
        None => &[],
    };
    let total: Duration = times.iter().flatten().sum();
    // The shares are divided by the total, so it must not be zero.
    let total = total.max(Duration::from_nanos(1));
    let mut rows = Vec::new();
    for (index, measurement) in measurements.iter().enumerate() {
        let time = times.get(index).copied().flatten();
        let time_share = time.map(|time| time.div_duration_f64(total));
        rows.push(Row::new(measurement, time_share, limit));
    }
    rows
}

impl<'a> Row<'a> {
    fn new(measurement: &'a Measurement<'a>, time_share: Option<f64>, limit: usize) -> Self {
        let rule = measurement.rule;
        let mut noisy_conditions = Vec::new();
        for (condition, false_positives) in measurement.noisy_conditions() {
            let (line, _) = rule.source.position(condition.span.start);
            noisy_conditions.push(NoisyCondition {
                condition: &condition.name,
                line,
                false_positives,
            });
        }
        let round = |bound: f64| (bound * 1e9).round() / 1e9;
        let hits = measurement.hits.iter().take(limit);
        Self {
            false_positives: measurement.flagged.len(),
            rule: &rule.id,
            samples: measurement.samples,
            ceiling: measurement.ceiling.as_str(),
            title: &rule.title,
            file: rule.source.name(),
            measured: measurement.not_measured.is_none(),
            not_measured: measurement.not_measured.as_deref(),
            undecided: measurement.undecided.len(),
            rate: measurement.rate(),
            upper_bound: measurement.upper_bound().map(round),
            actions: &rule.actions,
            unearned_actions: &measurement.unearned,
            time_share,
            noisy_conditions,
            examples: hits.map(Example::new).collect(),
            measurement,
        }
    }
}

impl<'a> Example<'a> {
    fn new(hit: &'a Hit) -> Self {
        Self {
            file: &hit.file,
            line: hit.line,
            presentation: hit.presentation,
            conditions: &hit.conditions,
            span: hit.excerpt.as_ref().map(SpanRow::new),
            excerpt: hit.excerpt.as_ref(),
        }
    }
}
