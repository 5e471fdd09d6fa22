//! Measurements as they are reported.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use atrx_engine::{Engine, Rule};
use atrx_runner::{BenignSample, Corpus, Costs, Measurement, Sample};
use rayon::prelude::*;
use serde::Serialize;

use crate::marked::Marked;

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
    pub(super) examples: Vec<Example<'a>>,
    #[serde(skip)]
    pub(super) measurement: &'a Measurement<'a>,
}

#[derive(Serialize)]
pub(super) struct Example<'a> {
    pub(super) file: &'a str,
    pub(super) line: u64,
    pub(super) presentation: &'static str,
    pub(super) span: Option<Marked>,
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
            samples_flagged: all.iter().flat_map(|one| &one.flagged).collect::<BTreeSet<_>>().len(),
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
    engine: &'a Engine,
    corpus: &'a Corpus,
    measurements: &'a [Measurement<'a>],
    costs: Option<&Costs>,
    limit: usize,
) -> Vec<Row<'a>> {
    let shown = |measurement: &'a Measurement<'a>| measurement.flagged.iter().copied().take(limit);
    let wanted: BTreeSet<_> = measurements.iter().flat_map(shown).collect();
    let mut found: HashMap<_, _> = (wanted.into_par_iter())
        .flat_map_iter(|index| {
            let examples = examples(engine, &corpus.samples()[index]).into_iter();
            examples.map(move |(rule, example)| ((rule.id.as_str(), index), example))
        })
        .collect();
    let times = costs.map_or(&[][..], |costs| &costs.times);
    let total = times.iter().flatten().sum::<Duration>().max(Duration::from_nanos(1));
    let rows = measurements.iter().enumerate().map(|(index, measurement)| {
        let Measurement { rule, samples, flagged, not_measured, .. } = measurement;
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
            upper_bound: measurement.upper_bound().map(|bound| (bound * 1e9).round() / 1e9),
            actions: &rule.actions,
            unearned_actions: &measurement.unearned,
            time_share: times.get(index).copied().flatten().map(|time| time.div_duration_f64(total)),
            examples: shown(measurement).filter_map(|at| found.remove(&(rule.id.as_str(), at))).collect(),
            measurement,
        }
    });
    rows.collect()
}

/// Where each rule that flags a sample does so.
fn examples<'a>(engine: &'a Engine, benign: &'a BenignSample) -> Vec<(&'a Rule, Example<'a>)> {
    let sample = Sample::new(&benign.text);
    let events = sample.events();
    let examples = engine.evaluate_all(&events).findings.into_iter().map(|finding| {
        let event = &events[finding.event];
        let span = Marked::first(&finding, event);
        // Only a span of the text itself, and not of its JSON, tells a line.
        let field = finding.matches.first().and_then(|first| event.field(first.field.as_deref()?));
        let offset = match (&finding.decoded, &span) {
            (Some(decoded), _) => decoded.span.start,
            (None, Some(span)) if field == Some(&benign.text) => span.start,
            _ => 0,
        };
        let presentation = Sample::PRESENTATIONS[finding.event];
        (finding.rule, Example { file: &benign.file, line: benign.line_of(offset), presentation, span })
    });
    examples.collect()
}
