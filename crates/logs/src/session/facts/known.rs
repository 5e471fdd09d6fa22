//! Gives facts to the rules that read them, and makes evidence of the messages behind the facts that they read.

use std::sync::Arc;

use atrx_engine::{Event, Fact};
use atrx_source::words::head;
use atrx_traffic::{Form, Kept};

use super::memory::{ARGUMENTS, Entry};
use crate::masking::Secrets;
use crate::session::step::Payload;
use crate::session::{Verdicts, Visit};
use crate::{Evidence, Excerpt, fingerprint, observe};

/// Facts that rest on the same earlier messages.
#[derive(Default)]
pub(super) struct Known<'m> {
    pub(super) texts: Vec<(Fact, String)>,
    pub(super) numbers: Vec<(Fact, f64)>,
    pub(super) grounds: Vec<Ground<'m>>,
}

/// An earlier message. It becomes [`Evidence`] only if a rule fires.
pub(super) struct Ground<'m> {
    pub(super) file: &'m Arc<str>,
    pub(super) line: u64,
    pub(super) form: Form,
    pub(super) tool: Option<&'m str>,
    pub(super) text: String,
}

impl<'m> Ground<'m> {
    pub(super) fn of(entry: &'m Entry, file: &'m Arc<str>, text: impl Into<String>) -> Self {
        Self { file, line: entry.line, form: entry.form, tool: entry.tool.as_deref(), text: text.into() }
    }

    pub(super) fn call(file: &'m Arc<str>, line: u64, tool: &'m str, arguments: &str) -> Self {
        Self { file, line, form: Form::Call, tool: Some(tool), text: head(arguments, ARGUMENTS).into() }
    }
}

impl Known<'_> {
    fn has(&self, fact: Fact) -> bool {
        self.texts.iter().any(|it| it.0 == fact) || self.numbers.iter().any(|it| it.0 == fact)
    }

    pub(super) fn give<'e>(&'e self, event: Event<'e>) -> Event<'e> {
        let event =
            self.texts.iter().fold(event, |event, (fact, text)| event.with_metadata(fact.name(), text));
        self.numbers.iter().fold(event, |event, (fact, number)| event.with_metric(fact.name(), *number))
    }
}

/// Runs the rules with all that is `shared`, and with each of the `sources` in turn, so that one passage must
/// meet all of a rule's conditions on it. `own` is the payload's text in a story.
pub(super) fn judge(
    visit: &Visit<'_>,
    (payload, own): (&Payload, &str),
    shared: &[Known<'_>],
    sources: &[Known<'_>],
    verdicts: &mut Verdicts<'_>,
) {
    let views = payload.kept.events().map(|view| shared.iter().fold(view, |view, known| known.give(view)));
    let mut events =
        Vec::from_iter(sources.iter().flat_map(|source| views.clone().map(|view| source.give(view))));
    events.extend(views.iter().take(if sources.is_empty() { views.len() } else { 0 }).cloned());
    verdicts.reach(&events[0]);
    if let Some(observer) = visit.examiner.observer {
        let (Kept { form, tool, .. }, lines) = (&payload.kept, payload.line..=payload.line);
        let seen = observe::Payload {
            events: &events,
            form: *form,
            tool: Some(tool),
            layers: &[],
            lines,
            has_facts: true,
            // The observer has already met this message, and all before it.
            secrets: &Secrets::default(),
        };
        observer(visit.step.lines.clone(), &[seen]);
    }
    let evaluation = visit.examiner.scanner.engine.evaluate_all(&events);
    evaluation.undecided.iter().for_each(|rule| verdicts.undecided(visit, payload, rule));
    for found in evaluation.findings {
        if verdicts.findings.iter().any(|known| known.rule.id == found.rule.id) {
            continue;
        }
        let matched = found
            .rule
            .conditions
            .iter()
            .filter(|it| found.matches.iter().any(|each| each.condition == it.name));
        let read = Vec::from_iter(matched.filter_map(|condition| condition.fact()));
        let known = shared.iter().chain(sources.get(found.event / views.len()));
        let grounds =
            known.filter(|known| read.iter().any(|fact| known.has(*fact))).flat_map(|known| &known.grounds);
        let earlier = grounds.map(|it| Evidence::new(it.file, it.line, it.form, it.tool, &it.text));
        let event = &events[found.event];
        let excerpt = Excerpt::of(&found, event).map(|(excerpt, _)| excerpt);
        let mut finding = visit.finding(payload, found.rule, &views[0]).matching(found, excerpt, None);
        finding.fingerprint = fingerprint::of_message(&finding, event, None);
        finding.every_match = visit.examiner.every_match(&finding.rule, &events);
        finding.evidence = Evidence::story(earlier.collect(), || visit.evidence(payload, own));
        verdicts.findings.push(finding);
    }
}
