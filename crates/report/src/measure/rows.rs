//! Measurements as they are reported.

use std::collections::BTreeSet;
use std::time::Duration;

use atrx_logs::Excerpt;
use atrx_runner::{Corpus, Costs, Hit, Measurement};
use serde::Serialize;

use crate::marked::SpanRow;

#[derive(Serialize)]
pub(super) struct Row<'a> {
    pub(super) false_positives: usize,
    pub(super) rule: &'a str,
    samples: usize,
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
pub(super) struct Summary {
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

impl Summary {
    pub(super) fn new(
        corpus: &Corpus,
        all: &[Measurement<'_>],
        costs: Option<&Costs>,
        complete: bool,
    ) -> Self {
        let count = |test: fn(&Measurement<'_>) -> bool| all.iter().filter(|one| test(one)).count();
        Self {
            rules: all.len(),
            samples: corpus.samples().len(),
            samples_flagged: all
                .iter()
                .flat_map(|one| &one.flagged)
                .collect::<BTreeSet<_>>()
                .len(),
            rules_with_false_positives: count(|one| !one.flagged.is_empty()),
            rules_not_measured: count(|one| one.not_measured.is_some()),
            rules_with_unearned_actions: count(|one| !one.unearned.is_empty()),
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
    let times = costs.map_or(&[][..], |costs| &costs.times);
    let total = times
        .iter()
        .flatten()
        .sum::<Duration>()
        .max(Duration::from_nanos(1));
    let rows = measurements.iter().enumerate().map(|(index, measurement)| {
        let Measurement {
            rule,
            samples,
            flagged,
            not_measured,
            ..
        } = measurement;
        let noisy =
            measurement
                .noisy_conditions()
                .into_iter()
                .map(|(condition, false_positives)| {
                    let line = rule.source.position(condition.span.start).0;
                    NoisyCondition {
                        condition: &condition.name,
                        line,
                        false_positives,
                    }
                });
        Row {
            false_positives: flagged.len(),
            rule: &rule.id,
            samples: *samples,
            ceiling: measurement.ceiling.as_str(),
            title: &rule.title,
            file: rule.source.name(),
            measured: not_measured.is_none(),
            not_measured: not_measured.as_deref(),
            undecided: measurement.undecided.len(),
            rate: measurement.rate(),
            upper_bound: measurement
                .upper_bound()
                .map(|bound| (bound * 1e9).round() / 1e9),
            actions: &rule.actions,
            unearned_actions: &measurement.unearned,
            time_share: times
                .get(index)
                .copied()
                .flatten()
                .map(|time| time.div_duration_f64(total)),
            noisy_conditions: noisy.collect(),
            examples: measurement.hits.iter().take(limit).map(example).collect(),
            measurement,
        }
    });
    rows.collect()
}

fn example(
    Hit {
        file,
        line,
        presentation,
        conditions,
        excerpt,
    }: &Hit,
) -> Example<'_> {
    Example {
        file,
        line: *line,
        presentation,
        conditions,
        span: excerpt.as_ref().map(SpanRow::new),
        excerpt: excerpt.as_ref(),
    }
}
