//! The parallel stage: each message by itself, put to the rules and the policies.

use std::sync::Arc;

use atrx_engine::{Evaluation, Event};
use atrx_traffic::otel::Telemetry;
use atrx_traffic::{BatchReport, Context, Locator, Message, Sink};
use memchr::memchr_iter;

use crate::policing::{self, CheckedCall};
use crate::reach::Reach;
use crate::session::{CallLink, NeededAttributes, SpanNote};
use crate::{Cause, Excerpt, Finding, Origin, Problem, Scanner, Subject, fingerprint};

/// What every thread of one scan shares.
pub(crate) struct Examiner<'e> {
    pub(crate) scanner: Scanner<'e>,
    /// In RFC 3339 form.
    pub(crate) started: Arc<str>,
    /// Nothing if no trace rule runs.
    pub(crate) needed: Option<NeededAttributes>,
}

/// What came of a batch. It borrows nothing from the input.
#[derive(Default)]
pub(crate) struct Examined {
    pub(crate) file: Arc<str>,
    pub(crate) items: Vec<Item>,
    pub(crate) reach: Reach,
    pub(crate) report: BatchReport,
}

pub(crate) enum Item {
    /// The findings' `message` counts from the start of the batch.
    Message {
        link: Option<CallLink>,
        findings: Vec<Finding>,
        call: Option<Box<CheckedCall>>,
    },
    /// A header names the session of all that follows.
    Header(String),
    Span(SpanNote),
    Problem(Problem),
}

impl Examiner<'_> {
    /// Examines all that `read` finds in part of `file`.
    pub(crate) fn examine(
        &self,
        file: Arc<str>,
        read: impl FnOnce(&mut BatchSink<'_>) -> BatchReport,
    ) -> Examined {
        let mut sink =
            BatchSink { examiner: self, done: Examined { file, ..Examined::default() }, messages: 0 };
        Examined { report: read(&mut sink), ..sink.done }
    }
}

pub(crate) struct BatchSink<'e> {
    examiner: &'e Examiner<'e>,
    done: Examined,
    messages: u64,
}

impl BatchSink<'_> {
    fn undecided(&mut self, evaluation: &Evaluation<'_>, mut line: impl FnMut() -> u64) {
        for rule in &evaluation.undecided {
            self.problem(line(), Cause::Undecided(rule.id.clone()));
        }
    }

    /// A finding with what the engine knows of it.
    fn finding(
        &self,
        found: atrx_engine::Finding<'_>,
        origin: Origin<'_>,
        subject: &Arc<Subject>,
        excerpt: Option<Excerpt>,
    ) -> Finding {
        Finding {
            message: self.messages,
            matched_conditions: found.matches.into_iter().map(|each| each.condition).collect(),
            excerpt,
            confidence: found.confidence,
            suppressed: found.suppressed,
            details: found.details,
            ..Finding::new(self.examiner, &found.rule.id, origin, subject.clone())
        }
    }
}

impl Sink for BatchSink<'_> {
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>) {
        let (Scanner { engine, policies, .. }, (events, parts)) = (self.examiner.scanner, message.events());
        events.iter().for_each(|event| self.done.reach.add(event));
        let evaluation = engine.evaluate_all(&events);
        self.undecided(&evaluation, || locator.line(message.value.offset()));
        // An event is hashed when it first has a finding.
        let mut subjects = vec![None; if evaluation.findings.is_empty() { 0 } else { events.len() }];
        let mut findings = Vec::with_capacity(evaluation.findings.len());
        for found in evaluation.findings {
            let (event, part, context) = (&events[found.event], parts[found.event], &message.context);
            let subject = subjects[found.event]
                .get_or_insert_with(|| Arc::new(Subject::new(event, false, part.fields())));
            let excerpt = Excerpt::of(&found, event).map(|(excerpt, _)| excerpt);
            let (line, path) = (locator.line(part.at.offset()), locator.path(message, part.at));
            let tool = part.tool_name().or(context.tool.as_deref());
            let origin = Origin::new(&self.done.file, line, Some(&path), context, tool);
            let finding = self.finding(found, origin, subject, excerpt);
            findings.push(Finding { fingerprint: fingerprint::of_message(&finding, event), ..finding });
        }
        self.messages += 1;
        let call =
            policies.and_then(|set| policing::check(set, &self.done.file, message, locator)).map(Box::new);
        let link = CallLink::of(message);
        if link.is_some() || call.is_some() || !findings.is_empty() {
            self.done.items.push(Item::Message { link, findings, call });
        }
    }

    fn skill(&mut self, document: &str) {
        let (engine, event) = (self.examiner.scanner.engine, Event::skill(document));
        self.done.reach.add_skill();
        let evaluation = engine.evaluate(&event);
        self.undecided(&evaluation, || 1);
        let (mut findings, mut subject, context) = (Vec::new(), None, Context::default());
        for found in evaluation.findings {
            let (excerpt, offset) = Excerpt::of(&found, &event).unzip();
            let before = document.as_bytes().get(..offset.unwrap_or(0)).unwrap_or_default();
            let line = 1 + memchr_iter(b'\n', before).count() as u64;
            let subject = subject.get_or_insert_with(|| Arc::new(Subject::new(&event, true, None)));
            let origin = Origin::new(&self.done.file, line, None, &context, None);
            let finding = self.finding(found, origin, subject, excerpt);
            let fingerprint = fingerprint::of_document(&finding, engine, document);
            findings.push(Finding { fingerprint, ..finding });
        }
        self.done.items.push(Item::Message { link: None, findings, call: None });
    }

    fn telemetry(&mut self, seen: Telemetry<'_, '_>, locator: &mut Locator<'_>) {
        let note = SpanNote::of(seen, self.examiner.needed.as_ref(), locator);
        if matches!(note, SpanNote::Enter { span: Some(_), .. }) {
            self.done.reach.add_trace();
        }
        self.done.items.push(Item::Span(note));
    }

    fn start_session(&mut self, id: &str) {
        self.done.items.push(Item::Header(id.to_owned()));
    }

    fn wants_conversation(&self) -> bool {
        self.examiner.scanner.conversation
    }

    fn problem(&mut self, line: u64, cause: Cause) {
        self.done.items.push(Item::Problem(Problem::new(&self.done.file, Some(line), cause)));
    }
}
