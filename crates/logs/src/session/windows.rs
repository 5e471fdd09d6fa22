//! Behavioural rules, on a window that slides over the calls of each group.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use atrx_engine::{Aggregation, CallAttributes, Rule, Window};
use atrx_traffic::PayloadForm;
use serde::{Deserialize, Serialize};

use super::current::CurrentMessage;
use super::note::{Content, GroupMember};
use super::payload::ToolPayload;
use super::time_order::{TimeKey, TimeOrdered};
use crate::evidence::Evidence;
use crate::fingerprint::hash;

/// A greater number would drown the others in the sum, even after it had left the window.
const MAX_NUMBER: f64 = 1e15;

/// A call that one behavioural rule counts.
#[derive(Serialize, Deserialize)]
pub(super) struct CountedCall {
    #[serde(with = "crate::spool::rule_by_id")]
    rule: Arc<Rule>,
    call: ToolPayload,
    time: i128,
    measurement: Measurement,
}

/// The calls of one group that are now in a rule's window.
#[derive(Default)]
pub(super) struct WindowCalls {
    calls: TimeOrdered<WindowCall>,
    /// The distinct measurements of those calls, by their keys.
    tallies: BTreeMap<u64, Tally>,
    sum: f64,
    /// When the rule last fired on this group, in nanoseconds since 1970.
    fired_at: Option<i128>,
}

struct WindowCall {
    file: Arc<str>,
    line: u64,
    /// The key of its measurement.
    key: u64,
}

/// What a rule measures of one call.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Measurement {
    /// It is the same for equal values. The key of a number sorts as the number does.
    pub(super) key: u64,
    /// What the call adds to the sum.
    pub(super) number: f64,
}

/// A measurement's number, and how many calls in the window have it.
struct Tally {
    number: f64,
    calls: usize,
}

impl CountedCall {
    pub(super) fn note(&self, group: u64) -> Content {
        let Measurement { key, number } = self.measurement;
        let member = Box::new(GroupMember {
            group,
            rule: self.rule.id.clone(),
            time: self.time,
        });
        Content::Counted {
            member,
            key,
            number,
        }
    }

    /// The `call` for each behavioural rule that counts it, with the key of its group.
    pub(super) fn all_of(message: &mut CurrentMessage<'_>, call: &ToolPayload) -> Vec<(u64, Self)> {
        let Some(time) = message.time_for_window() else {
            return Vec::new();
        };
        let origin = &message.envelope.origin;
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

        let mut counted = Vec::new();
        for (rule, window) in rules {
            match window.admits(&attributes) {
                Ok(true) => {}
                Ok(false) => continue,
                Err(_) => {
                    message.add_undecided(call, rule);
                    continue;
                }
            }
            if let Some(measurement) = measure(window, &attributes) {
                let key = group_key(rule, window, &attributes, origin.session_key);
                let rule = rule.clone();
                let call = call.clone();
                counted.push((
                    key,
                    Self {
                        rule,
                        call,
                        time,
                        measurement,
                    },
                ));
            }
        }
        counted
    }
}

fn group_key(rule: &Rule, window: &Window, call: &CallAttributes, session_key: u64) -> u64 {
    let values: Vec<_> = window.group_by.iter().map(|path| call.get(path)).collect();
    // Sessions that have no id are still told apart by their logs.
    let is_by_session = window.group_by.iter().any(|path| path == "session.id");
    hash((&rule.id, values, is_by_session.then_some(session_key)))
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

impl WindowCalls {
    pub(super) fn len(&self) -> usize {
        self.calls.items.len()
    }

    pub(super) fn bytes(&self) -> usize {
        128 * self.len() + 48 * self.tallies.len()
    }

    /// Slides the window to a call, and reports it if its rule then fires.
    pub(super) fn add(&mut self, message: &mut CurrentMessage<'_>, counted: &CountedCall) {
        let CountedCall {
            rule,
            call,
            time,
            measurement,
        } = counted;
        let Some(window) = rule.window() else {
            return;
        };
        if let Some(own_key) = self.slide(message, window, *time, *measurement, call.line) {
            let details = window.details(self.aggregate(window));
            report(message, call, rule, details, self.other_calls(own_key));
        }
    }

    /// Slides the window to a call on this `line`. Returns the call's key if the rule then fires.
    pub(super) fn slide(
        &mut self,
        message: &mut CurrentMessage<'_>,
        window: &Window,
        time: i128,
        Measurement { key, number }: Measurement,
        line: u64,
    ) -> Option<TimeKey> {
        let tally = self
            .tallies
            .entry(key)
            .or_insert(Tally { number, calls: 0 });
        tally.calls += 1;
        self.sum += number;
        let file = message.envelope.origin.file.clone();
        let own_key = self
            .calls
            .add(time, WindowCall { file, line, key }, message);
        while let Some((_, left)) = self.calls.pop_outside(window.length) {
            self.forget(&left);
        }

        let fires = window.fires(self.aggregate(window), self.len() as f64);
        if !fires || self.is_cooling_down(window, time) {
            return None;
        }
        self.fired_at = Some(time);
        Some(own_key)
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
        let count = self.len() as f64;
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

    /// The earliest calls besides the one at `own_key`, as many as a finding can list.
    fn other_calls(&self, own_key: TimeKey) -> Vec<Evidence> {
        let others = self.calls.items.iter().filter(|(key, _)| **key != own_key);
        others
            .take(Evidence::MAX_PER_FINDING)
            .map(|(_, call)| Evidence::new(&call.file, call.line, PayloadForm::Call, None, ""))
            .collect()
    }
}

fn report(
    message: &mut CurrentMessage<'_>,
    call: &ToolPayload,
    rule: &Rule,
    details: Vec<(String, String)>,
    earlier: Vec<Evidence>,
) {
    let [event, _] = call.part.events();
    let mut finding = message.finding(call, rule, &event);
    // The details hold the window's count, so the fingerprint is taken without them.
    let fingerprint = finding.fingerprint(&event, None);
    finding.evidence = Evidence::sequence(earlier, || message.evidence(call, &call.part.json));
    finding.matched_conditions = rule
        .conditions
        .iter()
        .map(|condition| condition.name.clone())
        .collect();
    finding.confidence = 1.0;
    finding.details = details;
    message.add_finding(call, fingerprint, finding);
}
