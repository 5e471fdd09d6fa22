//! Which samples a rule could have fired on. The others say nothing about its false positives.

use std::collections::{BTreeMap, BTreeSet};

use atrx_engine::{CallFact, Condition, Engine, Rule};
use atrx_logs::{EventOutline, ExplainedMessage, Summary};

use crate::sample::Sample;

/// The events of one message. A log has only a few distinct shapes.
type Shape = BTreeSet<EventOutline>;

/// All that decides which messages of a log give a rule a chance.
pub(super) struct LogOutline {
    /// How many messages have each shape.
    shapes: BTreeMap<Shape, usize>,
    summary: Summary,
}

impl LogOutline {
    pub(super) fn new(explanations: Vec<ExplainedMessage>, summary: Summary) -> Self {
        let mut messages: Vec<Shape> = Vec::new();
        for explained in explanations {
            let is_repeat = explained.payloads.iter().any(|payload| payload.has_facts);
            let events = explained
                .payloads
                .into_iter()
                .flat_map(|payload| payload.events);
            match messages.last_mut() {
                Some(message) if is_repeat => message.extend(events),
                _ => messages.push(events.collect()),
            }
        }
        let mut shapes = BTreeMap::new();
        for shape in messages {
            *shapes.entry(shape).or_default() += 1;
        }
        Self { shapes, summary }
    }

    /// How many of the messages `rule` could have fired on.
    pub(super) fn chances(&self, engine: &Engine, rule: &Rule) -> usize {
        if !self.summary.has_run(engine, rule) {
            return 0;
        }
        // A correlation fires on a message on which one of its sources does.
        let mut deciding = vec![rule];
        if rule.correlation().is_some() {
            deciding = engine.pack().picked_by(rule);
        }
        let mut chances = 0;
        for (shape, count) in &self.shapes {
            // A trace is made of all its messages.
            if rule.detection.is_trace()
                || deciding
                    .iter()
                    .any(|rule| could_fire_on(engine, rule, shape))
            {
                chances += count;
            }
        }
        chances
    }

    /// Whether the log has enough of the facts that `rule` reads for it to have fired.
    pub(super) fn has_facts_for(&self, rule: &Rule) -> bool {
        rule.could_fire(|condition| {
            let mut events = self.shapes.keys().flatten();
            condition.fact().is_none() || events.any(|event| fills(event, condition))
        })
    }
}

/// Every call is a sample for a rule on facts. To count only the calls that have a fact would give
/// a rule that fires on one call in a million a rate of 100%.
fn could_fire_on(engine: &Engine, rule: &Rule, message: &Shape) -> bool {
    message.iter().any(|event| {
        engine.applies(rule, event.channels)
            && rule.could_fire(|condition| {
                engine.may_have_fact(condition, event.channels) || fills(event, condition)
            })
    })
}

fn fills(event: &EventOutline, condition: &Condition) -> bool {
    match condition.field.as_deref() {
        Some(field) => event.fields.iter().any(|filled| **filled == *field),
        None => true,
    }
}

/// Whether `rule` could fire on a bare text.
pub(super) fn could_fire_on_texts(engine: &Engine, rule: &Rule) -> bool {
    why_idle(engine, rule).is_none()
        && rule.could_fire(|condition| condition.field.as_deref().is_some_and(holds_the_text))
}

/// Whether some presentation of a text fills `field` with it, or with what it does as a command.
fn holds_the_text(field: &str) -> bool {
    field == "content" || Sample::FIELDS.contains(&field) || CallFact::named(field).is_some()
}

/// Why `rule` fires on no text at all.
pub(super) fn why_idle(engine: &Engine, rule: &Rule) -> Option<String> {
    if let Some(reason) = engine.why_not_run(rule) {
        Some(reason.to_string())
    } else if rule.needs_session() {
        Some("it needs a session, and no log has what it reads".to_owned())
    } else if !rule.detection.matches_text() {
        Some("its method does not match text".to_owned())
    } else {
        None
    }
}

/// Why a corpus of this many `samples` can't try all of `rule`. Without `has_texts`, all of
/// them are messages of logs.
pub(super) fn why_untried(rule: &Rule, samples: usize, has_texts: bool) -> Option<String> {
    // Another engine may fire on what atrx can't evaluate.
    if let Some(reason) = rule.partly_unevaluable() {
        return Some(format!("it ran without {reason}"));
    }
    if samples > 0 && !has_texts {
        return Some("no message that it runs on fills its fields".to_owned());
    }
    for condition in &rule.conditions {
        let Some(field) = condition.field.as_deref() else {
            return Some("one of its conditions reads no text".to_owned());
        };
        if !holds_the_text(field) {
            return Some(format!("it reads `{field}`, which no sample fills"));
        }
    }
    if samples == 0 {
        return Some("the corpus is empty".to_owned());
    }
    None
}
