//! Gives facts to the rules that read them, and makes evidence of the messages behind the facts that they read.

use std::sync::Arc;

use atrx_engine::{Channels, Event, Fact};
use atrx_source::words::head;
use atrx_traffic::PayloadForm;

use super::memory::{ARGUMENT_CHARACTERS, Entry};
use crate::evidence::Evidence;
use crate::explain::PayloadEvents;
use crate::session::current::CurrentMessage;
use crate::session::payload::Payload;

/// Facts that rest on the same earlier messages.
#[derive(Default)]
pub(super) struct FactGroup<'m> {
    pub(super) texts: Vec<(Fact, String)>,
    pub(super) numbers: Vec<(Fact, f64)>,
    pub(super) evidence: Vec<EarlierMessage<'m>>,
}

/// It becomes [`Evidence`], which costs more to make, only if a rule fires.
pub(super) struct EarlierMessage<'m> {
    pub(super) file: &'m Arc<str>,
    pub(super) line: u64,
    pub(super) form: PayloadForm,
    pub(super) tool: Option<&'m str>,
    pub(super) text: String,
}

impl<'m> EarlierMessage<'m> {
    pub(super) fn of(entry: &'m Entry, file: &'m Arc<str>, text: impl Into<String>) -> Self {
        Self {
            file,
            line: entry.line,
            form: entry.form,
            tool: entry.tool.as_deref(),
            text: text.into(),
        }
    }

    pub(super) fn call(file: &'m Arc<str>, line: u64, tool: &'m str, arguments: &str) -> Self {
        Self {
            file,
            line,
            form: PayloadForm::Call,
            tool: Some(tool),
            text: head(arguments, ARGUMENT_CHARACTERS).into(),
        }
    }

    fn to_evidence(&self) -> Evidence {
        Evidence::new(self.file, self.line, self.form, self.tool, &self.text)
    }
}

impl FactGroup<'_> {
    fn has(&self, fact: Fact) -> bool {
        self.texts.iter().any(|(own, _)| *own == fact)
            || self.numbers.iter().any(|(own, _)| *own == fact)
    }

    pub(super) fn add_to<'e>(&'e self, mut event: Event<'e>) -> Event<'e> {
        for (fact, text) in &self.texts {
            event = event.with_metadata(fact.name(), text);
        }
        for (fact, number) in &self.numbers {
            event = event.with_metric(fact.name(), *number);
        }
        event
    }
}

/// Runs the rules with all the `shared` facts, and with each of the `passages` in turn, so that one
/// passage must meet all of a rule's conditions on it. `own_text` stands for the payload in evidence.
pub(super) fn run_rules(
    message: &mut CurrentMessage<'_>,
    payload: &Payload,
    own_text: &str,
    shared: &[FactGroup<'_>],
    passages: &[FactGroup<'_>],
) {
    let plan = message.plan;
    let with_shared = payload.kept.events().map(|event| {
        shared
            .iter()
            .fold(event, |event, group| group.add_to(event))
    });
    let mut events = Vec::new();
    for passage in passages {
        events.extend(with_shared.clone().map(|event| passage.add_to(event)));
    }
    if passages.is_empty() {
        events.extend(with_shared.clone());
    }
    message.summary.reach |= Channels::of_event(&events[0]);
    explain(message, payload, &events);

    let evaluation = plan.config.engine.evaluate_all(&events);
    for rule in evaluation.undecided {
        message.add_undecided(payload, rule);
    }
    for found in evaluation.findings {
        // A rule is reported once for a message, whichever of its payloads it fires on.
        if message
            .findings
            .iter()
            .any(|alert| alert.id() == found.rule.id)
        {
            continue;
        }
        let facts_read = facts_read(&found);
        let groups = shared
            .iter()
            .chain(passages.get(found.event / with_shared.len()));
        let earlier = groups
            .filter(|group| facts_read.iter().any(|fact| group.has(*fact)))
            .flat_map(|group| &group.evidence)
            .map(EarlierMessage::to_evidence);

        let event = &events[found.event];
        let mut finding = message.finding(payload, found.rule, &with_shared[0]);
        finding.evidence =
            Evidence::sequence(earlier.collect(), || message.evidence(payload, own_text));
        finding.every_match = plan.every_match(&finding.rule, &events);
        finding.set_match(found, event, None);
        message.add_finding(payload, finding.fingerprint(event, None), finding);
    }
}

/// The facts that a finding's matching conditions read.
fn facts_read(found: &atrx_engine::Finding<'_>) -> Vec<Fact> {
    let has_matched = |name: &str| {
        found
            .matches
            .iter()
            .any(|matched| matched.condition == name)
    };
    let conditions = found
        .rule
        .conditions
        .iter()
        .filter(|condition| has_matched(&condition.name));
    conditions
        .filter_map(|condition| condition.fact())
        .collect()
}

fn explain(message: &mut CurrentMessage<'_>, payload: &Payload, events: &[Event<'_>]) {
    // The message has already been explained without its facts, which gives its lines.
    let (Some(explainer), Some(without_facts)) =
        (&message.plan.explainer, message.explanations.first())
    else {
        return;
    };
    let with_facts = PayloadEvents {
        events,
        form: payload.kept.form,
        tool: Some(&payload.kept.tool),
        layers: &[],
        lines: payload.line..=payload.line,
        has_facts: true,
    };
    message
        .explanations
        .push(explainer.explain(without_facts.lines.clone(), vec![with_facts]));
}
