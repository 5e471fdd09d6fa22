//! Behavioural rules, on a window that slides over the calls of each group.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use atrx_engine::{Aggregation, CallAttributes, Rule, Window};
use atrx_traffic::PayloadForm;

use super::bounded::{Bounded, Evictable};
use super::current::CurrentMessage;
use super::payload::ToolPayload;
use super::time_order::{TimeKey, TimeOrdered, time_of};
use crate::evidence::Evidence;
use crate::fingerprint::hash;
use crate::summary::SessionCounts;

/// The most calls in one window.
const MAX_CALLS: usize = 100_000;
/// A greater number would drown the others in the sum, even after it had left the window.
const MAX_NUMBER: f64 = 1e15;

#[derive(Default)]
pub(super) struct Windows {
    /// The groups, by their rule and their values of its `group_by`.
    groups: Bounded<Group>,
}

/// The calls of one group that are now in a rule's window.
#[derive(Default)]
struct Group {
    calls: TimeOrdered<WindowCall>,
    /// The distinct measurements of those calls, by their keys.
    tallies: BTreeMap<u64, Tally>,
    sum: f64,
    /// When the rule last fired on this group, in nanoseconds since 1970.
    fired_at: Option<i128>,
}

struct WindowCall {
    line: u64,
    /// The key of its measurement.
    key: u64,
}

/// What a rule measures of one call.
#[derive(Clone, Copy)]
struct Measurement {
    /// It is the same for equal values. The key of a number sorts as the number does.
    key: u64,
    /// What the call adds to the sum.
    number: f64,
}

/// A measurement's number, and how many calls in the window have it.
struct Tally {
    number: f64,
    calls: usize,
}

impl Evictable for Group {
    const MAX_KEYS: usize = 16_384;
    const MAX_BYTES: usize = 32 << 20;

    fn bytes(&self) -> usize {
        1024 + 96 * self.messages() + 48 * self.tallies.len()
    }

    fn messages(&self) -> usize {
        self.calls.items.len()
    }
}

impl Windows {
    /// Counts a call for each behavioural rule.
    pub(super) fn add_call(&mut self, message: &mut CurrentMessage<'_>, call: &ToolPayload) {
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
            Some(&call.part.tool),
        ];
        let attributes = CallAttributes::new(names, &call.part.json, with_arguments);

        for (rule, window) in rules {
            match window.admits(&attributes) {
                Ok(true) => {}
                Ok(false) => continue,
                Err(_) => {
                    message.add_undecided(call, rule);
                    continue;
                }
            }
            let Some(measurement) = measure(window, &attributes) else {
                continue;
            };
            let key = group_key(rule, window, &attributes);
            let mut group = self.groups.take(key).unwrap_or_default();
            let counts = &mut message.summary.sessions;
            let own_key = group.add(time, call.line, measurement, counts);
            group.slide(window, counts);

            let aggregate = group.aggregate(window);
            if !group.is_cooling_down(window, time)
                && window.fires(aggregate, group.messages() as f64)
            {
                group.fired_at = Some(time);
                let details = window.details(aggregate);
                report(message, call, rule, details, group.other_lines(own_key));
            }
            self.groups
                .put(key, group, &mut message.summary.sessions.evicted);
        }
    }
}

fn group_key(rule: &Rule, window: &Window, call: &CallAttributes) -> u64 {
    let values: Vec<_> = window.group_by.iter().map(|path| call.get(path)).collect();
    hash((&rule.id, values))
}

/// Returns `None` if the call lacks the value that the window measures.
fn measure(window: &Window, call: &CallAttributes) -> Option<Measurement> {
    const ONE_CALL: Measurement = Measurement {
        key: 0,
        number: 1.0,
    };
    let path = window.measured.as_deref();
    if matches!(window.aggregation, Aggregation::DistinctCount) {
        let value = call.get(path.unwrap_or("tool.name"))?;
        return Some(Measurement {
            key: hash(value),
            number: 0.0,
        });
    }
    let Some(path) = path else {
        return Some(ONE_CALL);
    };
    let value = call.get(path)?;
    if matches!(window.aggregation, Aggregation::Count | Aggregation::Rate) {
        return Some(ONE_CALL);
    }
    let number: f64 = match value.as_str() {
        Some(text) => text.trim().parse().ok()?,
        None => value.as_f64()?,
    };
    if number.is_nan() {
        return None;
    }
    let number = number.clamp(-MAX_NUMBER, MAX_NUMBER);
    Some(Measurement {
        key: sort_key(number),
        number,
    })
}

/// An integer that sorts as `number` does.
fn sort_key(number: f64) -> u64 {
    let bits = number.to_bits();
    if number.is_sign_negative() {
        !bits
    } else {
        bits | (1 << 63)
    }
}

impl Group {
    fn add(
        &mut self,
        time: i128,
        line: u64,
        measurement: Measurement,
        counts: &mut SessionCounts,
    ) -> TimeKey {
        let Measurement { key, number } = measurement;
        let tally = self
            .tallies
            .entry(key)
            .or_insert(Tally { number, calls: 0 });
        tally.calls += 1;
        self.sum += number;
        self.calls.add(time, WindowCall { line, key }, counts)
    }

    /// Drops the calls that have left the window, and the oldest if there are still too many.
    fn slide(&mut self, window: &Window, counts: &mut SessionCounts) {
        while let Some(call) = self.calls.pop_outside(window.length) {
            self.forget(&call);
        }
        if self.messages() > MAX_CALLS
            && let Some((_, oldest)) = self.calls.items.pop_first()
        {
            self.forget(&oldest);
            counts.evicted += 1;
        }
    }

    fn forget(&mut self, call: &WindowCall) {
        if let Entry::Occupied(mut entry) = self.tallies.entry(call.key) {
            let tally = entry.get_mut();
            self.sum -= tally.number;
            tally.calls -= 1;
            if tally.calls == 0 {
                entry.remove();
            }
        }
    }

    /// The number that is compared with the rule's threshold.
    fn aggregate(&self, window: &Window) -> f64 {
        let count = self.messages() as f64;
        // Adding and taking away leaves a rounding error, which must not pass a threshold.
        let sum = (self.sum * 1e6).round() / 1e6;
        match window.aggregation {
            Aggregation::Count => count,
            Aggregation::Rate => count / window.length.as_secs_f64(),
            Aggregation::DistinctCount => self.tallies.len() as f64,
            Aggregation::Sum => sum,
            Aggregation::Avg => sum / count,
            Aggregation::Max => match self.tallies.last_key_value() {
                Some((_, greatest)) => greatest.number,
                None => 0.0,
            },
        }
    }

    fn is_cooling_down(&self, window: &Window, time: i128) -> bool {
        self.fired_at
            .is_some_and(|at| (time - at).unsigned_abs() < window.cooldown.as_nanos())
    }

    /// The lines of the earliest calls besides the one at `own_key`, as many as a finding can list.
    fn other_lines(&self, own_key: TimeKey) -> impl Iterator<Item = u64> {
        let calls = self.calls.items.iter();
        let others = calls.filter(move |(key, _)| **key != own_key);
        others
            .take(Evidence::MAX_PER_FINDING)
            .map(|(_, call)| call.line)
    }
}

/// `earlier_lines` are those of the other calls in the window.
fn report(
    message: &mut CurrentMessage<'_>,
    call: &ToolPayload,
    rule: &Rule,
    details: Vec<(String, String)>,
    earlier_lines: impl Iterator<Item = u64>,
) {
    let [event, _] = call.part.events();
    let mut finding = message.finding(call, rule, &event);
    // The details hold the window's count, so the fingerprint is taken without them.
    let fingerprint = finding.fingerprint(&event, None);
    let earlier = earlier_lines
        .map(|line| Evidence::new(&message.origin.file, line, PayloadForm::Call, None, ""));
    finding.evidence = Evidence::sequence(earlier.collect(), || {
        message.evidence(call, &call.part.json)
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
