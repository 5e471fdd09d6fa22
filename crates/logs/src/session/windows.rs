//! Behavioural rules, on a window that slides over the calls of each group.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use atrx_engine::{Aggregation, CallAttributes, Rule, Window};
use atrx_traffic::Form;
use serde_json::Value;

use super::bounded::{Bounded, State, hash};
use super::step::Payload;
use super::timeline::{Timeline, time_of};
use super::{Verdicts, Visit};
use crate::{Evidence, Finding, fingerprint};

/// The most calls in one window.
const CALLS: usize = 100_000;

#[derive(Default)]
pub(super) struct Windows(Bounded<Group>);

#[derive(Default)]
struct Group {
    calls: Timeline<Counted>,
    /// How often each value is in the window. The key of a number sorts as the number does.
    values: BTreeMap<u64, (f64, usize)>,
    sum: f64,
    fired_at: Option<i128>,
}

struct Counted {
    line: u64,
    key: u64,
}

impl State for Group {
    const MOST: usize = 16_384;
    const MOST_BYTES: usize = 32 << 20;

    fn bytes(&self) -> usize {
        1024 + 96 * self.messages() + 48 * self.values.len()
    }

    fn messages(&self) -> usize {
        self.calls.items.len()
    }
}

impl Windows {
    /// Counts a call for each behavioural rule.
    pub(super) fn count(&mut self, visit: &Visit<'_>, call: &Payload, verdicts: &mut Verdicts<'_>) {
        let rules =
            visit.examiner.scanner.engine.session_rules().filter_map(|rule| Some((rule, rule.window()?)));
        let kept = &call.kept;
        let Some(time) = time_of(visit.step.context.time.as_deref(), verdicts.counts) else { return };
        let with_arguments = rules.clone().any(|(_, window)| window.reads_arguments());
        let attributes =
            CallAttributes::new([visit.session, visit.server, Some(&kept.tool)], &kept.json, with_arguments);
        for (rule, window) in rules {
            let is_admitted =
                window.admits(&attributes).inspect_err(|_| verdicts.undecided(visit, call, rule));
            let (Ok(true), Some((key, number))) = (is_admitted, measure(window, &attributes)) else {
                continue;
            };
            let id =
                hash((&rule.id, Vec::from_iter(window.group_by.iter().map(|path| attributes.get(path)))));
            let mut group = self.0.take(id).unwrap_or_default();
            let arrival = group.calls.add(time, Counted { line: call.line, key }, verdicts.counts);
            group.values.entry(key).or_insert((number, 0)).1 += 1;
            group.sum += number;
            verdicts.counts.evicted += group.slide(window);

            let value = group.value(window);
            let is_cooling =
                group.fired_at.is_some_and(|at| (time - at).unsigned_abs() < window.cooldown.as_nanos());
            if !is_cooling && window.fires(value, group.messages() as f64) {
                group.fired_at = Some(time);
                let others = group.calls.items.iter().filter(|(instant, _)| **instant != arrival);
                let lines = others.take(Evidence::MOST).map(|(_, counted)| counted.line);
                verdicts.findings.push(finding(visit, call, rule, window.details(value), lines));
            }
            self.0.put(id, group, &mut verdicts.counts.evicted);
        }
    }
}

/// What tells a call's value from others, and its number. Nothing if the call has no such value.
fn measure(window: &Window, call: &CallAttributes) -> Option<(u64, f64)> {
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    match (window.aggregation, window.measured.as_deref()) {
        (Aggregation::DistinctCount, path) => Some((hash(call.get(path.unwrap_or("tool.name"))?), 0.0)),
        (_, None) => Some((0, 1.0)),
        (Aggregation::Count | Aggregation::Rate, Some(path)) => call.get(path).map(|_| (0, 1.0)),
        (_, Some(path)) => {
            // A number so great would drown the others in the sum, even after it has left the window.
            let number = number(call.get(path)?).filter(|number| !number.is_nan())?.clamp(-1e15, 1e15);
            let bits = number.to_bits();
            Some((if number.is_sign_negative() { !bits } else { bits | 1 << 63 }, number))
        }
    }
}

impl Group {
    /// Returns how many calls went for want of room.
    fn slide(&mut self, window: &Window) -> u64 {
        while let Some(call) = self.calls.pop_outside(window.length) {
            self.forget(&call);
        }
        let extra = (self.messages() > CALLS).then(|| self.calls.items.pop_first()).flatten();
        extra.map(|(_, call)| self.forget(&call)).is_some().into()
    }

    fn forget(&mut self, call: &Counted) {
        if let Entry::Occupied(mut entry) = self.values.entry(call.key) {
            let (number, times) = entry.get_mut();
            (self.sum, *times) = (self.sum - *number, *times - 1);
            if *times == 0 {
                entry.remove();
            }
        }
    }

    fn value(&self, window: &Window) -> f64 {
        // Adding and taking away leaves a remainder, which must not pass a threshold.
        let (count, sum) = (self.messages() as f64, (self.sum * 1e6).round() / 1e6);
        match window.aggregation {
            Aggregation::Count => count,
            Aggregation::Rate => count / window.length.as_secs_f64(),
            Aggregation::DistinctCount => self.values.len() as f64,
            Aggregation::Sum => sum,
            Aggregation::Avg => sum / count,
            Aggregation::Max => self.values.last_key_value().map_or(0.0, |(_, (number, _))| *number),
        }
    }
}

fn finding(
    visit: &Visit<'_>,
    call: &Payload,
    rule: &Rule,
    details: Vec<(String, String)>,
    lines: impl Iterator<Item = u64>,
) -> Finding {
    let [event, _] = call.kept.events();
    let mut finding = visit.finding(call, rule, &event);
    finding.fingerprint = fingerprint::of_message(&finding, &event, None);
    let earlier = lines.map(|line| Evidence::new(visit.file, line, Form::Call, None, ""));
    finding.evidence = Evidence::story(earlier.collect(), || visit.evidence(call, &call.kept.json));
    finding.matched_conditions = rule.conditions.iter().map(|condition| condition.name.clone()).collect();
    Finding { details, confidence: 1.0, ..finding }
}
