//! The parallel stage: a batch of records to findings.

use std::sync::Arc;

use atrx_engine::{Engine, Evaluation, Event};
use atrx_policy::PolicySet;
use atrx_source::words::head;
use memchr::memchr_iter;

use crate::feed::{Batch, Ending, Work};
use crate::finding::{Excerpt, Finding, Subject};
use crate::fingerprint;
use crate::limits::{Limit, Limits};
use crate::message::Message;
use crate::pairing::Turn;
use crate::policing::{self, Checked};
use crate::problem::Cause;
use crate::reach::Reach;
use crate::report::Counts;
use crate::sources::otel::Telemetry;
use crate::sources::{Place, Search, Sink};
use crate::split::Record;
use crate::traces::{Needs, Note};

mod traces;

pub(crate) use traces::Judged;

/// What came of a batch.
pub(crate) struct Examined {
    pub(crate) file: Arc<str>,
    pub(crate) items: Vec<Item>,
    pub(crate) counts: Counts,
    pub(crate) ending: Option<Ending>,
}

pub(crate) enum Item {
    /// The findings' `message` counts from the start of the batch.
    Message {
        turn: Option<Turn>,
        findings: Vec<Finding>,
    },
    Problem {
        line: u64,
        cause: Cause,
    },
    Note(Note),
    Call(Box<Checked>),
}

pub(crate) fn examine(
    engine: &Engine,
    policies: Option<&PolicySet>,
    limits: Limits,
    conversation: bool,
    started: &Arc<str>,
    batch: Batch,
) -> Examined {
    let Batch { file, work, mut counts, ending } = batch;
    let mut examiner = Examiner {
        engine,
        policies,
        conversation,
        started,
        file,
        items: Vec::new(),
        messages: 0,
        needs: None,
        reach: Reach::default(),
    };
    match work {
        Work::Skill(document) if document.trim().is_empty() => {}
        Work::Skill(document) => {
            counts.skills += 1;
            examiner.skill(&document);
        }
        Work::Records(records) => {
            counts.records += records.len() as u64;
            for Record { line, text, resumed } in records {
                if let Some(text) = text {
                    Search::record(&text, line, &resumed, limits, &mut counts, &mut examiner);
                } else {
                    counts.refused += 1;
                    examiner.problem(line, Cause::Refused(Limit::Size(limits.bytes())));
                }
            }
        }
    }
    counts.reach |= examiner.reach;
    Examined { file: examiner.file, items: examiner.items, counts, ending }
}

struct Examiner<'e> {
    conversation: bool,
    engine: &'e Engine,
    policies: Option<&'e PolicySet>,
    started: &'e Arc<str>,
    file: Arc<str>,
    items: Vec<Item>,
    messages: u64,
    /// Worked out when the first span is seen.
    needs: Option<Option<Needs>>,
    reach: Reach,
}

impl Examiner<'_> {
    fn skill(&mut self, document: &str) {
        let event = Event::skill(document);
        self.reach.add_skill();
        let evaluation = self.engine.evaluate(&event);
        self.undecided(&evaluation, || 1);
        let (mut findings, mut subject) = (Vec::new(), None);
        for found in evaluation.findings {
            let (excerpt, offset) = Excerpt::of(&found, &event).unzip();
            let before = document.as_bytes().get(..offset.unwrap_or(0)).unwrap_or_default();
            let subject = subject.get_or_insert_with(|| Arc::new(Subject::new(&event, true, None)));
            let finding =
                self.finding(found, subject, excerpt, 1 + memchr_iter(b'\n', before).count() as u64);
            let fingerprint = fingerprint::of_document(&finding, self.engine, document);
            findings.push(Finding { fingerprint, ..finding });
        }
        self.items.push(Item::Message { turn: None, findings });
    }

    fn undecided(&mut self, evaluation: &Evaluation<'_>, mut line: impl FnMut() -> u64) {
        for rule in &evaluation.undecided {
            self.problem(line(), Cause::Undecided(rule.id.clone()));
        }
    }

    /// A finding with what the engine knows of it.
    fn finding(
        &self,
        found: atrx_engine::Finding<'_>,
        subject: &Arc<Subject>,
        excerpt: Option<Excerpt>,
        line: u64,
    ) -> Finding {
        Finding {
            message: self.messages,
            matched_conditions: found.matches.into_iter().map(|each| each.condition).collect(),
            excerpt,
            confidence: found.confidence,
            suppressed: found.suppressed,
            details: found.details,
            ..Finding::new(self.engine, &found.rule.id, (&self.file, line), self.started, subject.clone())
        }
    }
}

impl Sink for Examiner<'_> {
    fn message(&mut self, message: &Message<'_>, place: &mut Place<'_>) {
        let (mut events, mut parts) = (Vec::with_capacity(2), Vec::with_capacity(2));
        for part in &message.parts {
            part.events(|event| events.push(event));
            parts.resize(events.len(), part);
        }
        events.iter().for_each(|event| self.reach.add(event));
        let evaluation = self.engine.evaluate_all(&events);
        self.undecided(&evaluation, || place.line(message.value.offset()));
        // An event is hashed when it first has a finding.
        let mut subjects = vec![None; if evaluation.findings.is_empty() { 0 } else { events.len() }];
        let mut findings = Vec::with_capacity(evaluation.findings.len());
        for found in evaluation.findings {
            let (event, part, context) = (&events[found.event], parts[found.event], &message.context);
            let subject = subjects[found.event]
                .get_or_insert_with(|| Arc::new(Subject::new(event, false, part.fields())));
            let excerpt = Excerpt::of(&found, event).map(|(excerpt, _)| excerpt);
            let label = |text: Option<&str>| text.map(|text| head(text, 256).to_owned());
            let finding = self.finding(found, subject, excerpt, place.line(part.at.offset()));
            findings.push(Finding {
                fingerprint: fingerprint::of_message(&finding, event),
                path: Some(place.path(message, part.at)),
                time: label(context.time.as_deref()),
                session: label(context.session.as_deref()),
                server: label(context.server.as_deref()),
                tool: label(part.tool_name().or(context.tool.as_deref())),
                call_id: label(context.call_id.as_deref()),
                ..finding
            });
        }
        self.messages += 1;
        let turn = Turn::of(message);
        if turn.is_some() || !findings.is_empty() {
            self.items.push(Item::Message { turn, findings });
        }
        if let Some(checked) = self.policies.and_then(|set| policing::check(set, &self.file, message, place))
        {
            self.items.push(Item::Call(Box::new(checked)));
        }
    }

    fn start_session(&mut self, id: &str) {
        self.items.push(Item::Message { turn: Some(Turn::Session(id.to_owned())), findings: Vec::new() });
    }

    fn wants_conversation(&self) -> bool {
        self.conversation
    }

    fn telemetry(&mut self, seen: Telemetry<'_, '_>, place: &mut Place<'_>) {
        let needs = self.needs.get_or_insert_with(|| Needs::of(self.engine));
        let note = Note::of(seen, needs.as_ref(), place);
        if matches!(note, Note::Enter { span: Some(_), .. }) {
            self.reach.add_trace();
        }
        self.items.push(Item::Note(note));
    }

    fn problem(&mut self, line: u64, cause: Cause) {
        self.items.push(Item::Problem { line, cause });
    }
}
