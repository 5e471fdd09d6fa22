//! Behavioural rules, on a window that slides over the calls of each group.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use atrx_engine::{Aggregation, CallAttributes, Rule, Window};
use atrx_traffic::PayloadForm;
use serde_json::Value;

use super::bounded::{Bounded, State};
use super::current::CurrentMessage;
use super::payload::Payload;
use super::time_order::{TimeOrdered, time_of};
use crate::evidence::Evidence;
use crate::fingerprint::hash;

/// The most calls in one window.
const CALLS: usize = 100_000;

#[derive(Default)]
pub(super) struct Windows(Bounded<Group>);

#[derive(Default)]
struct Group {
    calls: TimeOrdered<Counted>,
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
    pub(super) fn add_call(&mut self, message: &mut CurrentMessage<'_>, call: &Payload) {
        let origin = message.origin;
        let Some(time) = time_of(origin.time.as_deref(), &mut message.summary.sessions) else {
            return;
        };
        let engine = message.plan.config.engine;
        let rules = engine
            .session_rules()
            .filter_map(|rule| Some((rule, rule.window()?)));
        let with_arguments = rules.clone().any(|(_, window)| window.reads_arguments());
        let names = [
            origin.session.as_deref(),
            origin.server.as_deref(),
            Some(&call.kept.tool),
        ];
        let attributes = CallAttributes::new(names, &call.kept.json, with_arguments);

        for (rule, window) in rules {
            let Ok(is_admitted) = window.admits(&attributes) else {
                message.add_undecided(call, rule);
                continue;
            };
            if !is_admitted {
                continue;
            }
            let Some((key, number)) = measure(window, &attributes) else {
                continue;
            };
            let group_values: Vec<_> = window
                .group_by
                .iter()
                .map(|path| attributes.get(path))
                .collect();
            let group_key = hash((&rule.id, group_values));
            let mut group = self.0.take(group_key).unwrap_or_default();
            let arrival = group.calls.add(
                time,
                Counted {
                    line: call.line,
                    key,
                },
                &mut message.summary.sessions,
            );
            group.values.entry(key).or_insert((number, 0)).1 += 1;
            group.sum += number;
            message.summary.sessions.evicted += group.slide(window);

            let value = group.value(window);
            let is_cooling = group
                .fired_at
                .is_some_and(|at| (time - at).unsigned_abs() < window.cooldown.as_nanos());
            if !is_cooling && window.fires(value, group.messages() as f64) {
                group.fired_at = Some(time);
                let others = group
                    .calls
                    .items
                    .iter()
                    .filter(|(instant, _)| **instant != arrival);
                let lines = others.take(Evidence::MOST).map(|(_, counted)| counted.line);
                report(message, call, rule, window.details(value), lines);
            }
            self.0
                .put(group_key, group, &mut message.summary.sessions.evicted);
        }
    }
}

/// What tells a call's value from others, and its number. Nothing if the call has no such value.
fn measure(window: &Window, call: &CallAttributes) -> Option<(u64, f64)> {
    let number = |value: &Value| {
        value
            .as_f64()
            .or_else(|| value.as_str()?.trim().parse().ok())
    };
    match (window.aggregation, window.measured.as_deref()) {
        (Aggregation::DistinctCount, path) => {
            Some((hash(call.get(path.unwrap_or("tool.name"))?), 0.0))
        }
        (_, None) => Some((0, 1.0)),
        (Aggregation::Count | Aggregation::Rate, Some(path)) => call.get(path).map(|_| (0, 1.0)),
        (_, Some(path)) => {
            // A number so great would drown the others in the sum, even after it has left the window.
            let number = number(call.get(path)?)
                .filter(|number| !number.is_nan())?
                .clamp(-1e15, 1e15);
            let bits = number.to_bits();
            Some((
                if number.is_sign_negative() {
                    !bits
                } else {
                    bits | 1 << 63
                },
                number,
            ))
        }
    }
}

impl Group {
    /// Returns how many calls went for want of room.
    fn slide(&mut self, window: &Window) -> u64 {
        while let Some(call) = self.calls.pop_outside(window.length) {
            self.forget(&call);
        }
        if self.messages() > CALLS
            && let Some((_, oldest)) = self.calls.items.pop_first()
        {
            self.forget(&oldest);
            return 1;
        }
        0
    }

    fn forget(&mut self, call: &Counted) {
        if let Entry::Occupied(mut entry) = self.values.entry(call.key) {
            let (number, times) = entry.get_mut();
            self.sum -= *number;
            *times -= 1;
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
            Aggregation::Max => self
                .values
                .last_key_value()
                .map_or(0.0, |(_, (number, _))| *number),
        }
    }
}

/// `earlier_lines` are those of the other calls in the window.
fn report(
    message: &mut CurrentMessage<'_>,
    call: &Payload,
    rule: &Rule,
    details: Vec<(String, String)>,
    earlier_lines: impl Iterator<Item = u64>,
) {
    let [event, _] = call.kept.events();
    let mut finding = message.finding(call, rule, &event);
    // The details hold the window's count, so the fingerprint is taken without them.
    let fingerprint = finding.fingerprint(&event, None);
    let earlier = earlier_lines
        .map(|line| Evidence::new(&message.origin.file, line, PayloadForm::Call, None, ""));
    finding.evidence = Evidence::sequence(earlier.collect(), || {
        message.evidence(call, &call.kept.json)
    });
    finding.matched_conditions = rule
        .conditions
        .iter()
        .map(|condition| condition.name.clone())
        .collect();
    finding.confidence = 1.0;
    finding.details = details;
    message.add_finding(call, fingerprint, finding);
}
