//! The parallel stage: each message by itself, put to the rules and the policies.

use std::sync::Arc;

use atrx_engine::{Engine, Event, Finding as Found, Rule, Settings};
use atrx_traffic::otel::Telemetry;
use atrx_traffic::{
    BatchReport, Context, Form, Layer, Layers, Limits, Locator, Message, Piece, Provenance, Sink,
};
use memchr::memchr_iter;

use crate::alert::label;
use crate::every_match::EveryMatch;
use crate::masking::Secrets;
use crate::observe::{self, Observer, Payload};
use crate::policing::{self, CheckedCall};
use crate::session::{CallLink, CallNote, NeededAttributes, Needs, SpanNote, Step};
use crate::{Cause, Excerpt, Finding, Origin, PeriodCounts, Problem, Scanner, Subject, fingerprint};

/// What every thread of one scan shares.
pub(crate) struct Examiner<'e> {
    pub(crate) scanner: Scanner<'e>,
    /// In RFC 3339 form.
    pub(crate) started: Arc<str>,
    /// Nothing if no trace rule runs.
    pub(crate) needed: Option<NeededAttributes>,
    pub(crate) needs: Needs,
    pub(crate) observer: Option<&'e Observer<'e>>,
    /// A live message on which a rule fires goes no further.
    pub(crate) is_blocking: bool,
}

/// What came of a batch. It borrows nothing from the input.
#[derive(Default)]
pub(crate) struct Examined {
    pub(crate) file: Arc<str>,
    pub(crate) items: Vec<Item>,
    pub(crate) reach: Settings,
    pub(crate) period: PeriodCounts,
    pub(crate) report: BatchReport,
}

pub(crate) enum Item {
    /// The findings' `message` counts from the start of the batch.
    Message {
        link: Option<CallLink>,
        findings: Vec<Finding>,
        call: Option<Box<CheckedCall>>,
        step: Option<Box<Step>>,
        note: Option<Box<CallNote>>,
    },
    /// What the next message or document gives away.
    Secrets {
        session: Option<String>,
        secrets: Secrets,
    },
    /// A header names the session of all that follows.
    Header(String),
    /// Part of a text, after so many of the batch's messages.
    Piece(Box<Piece>, u64),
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
        let mut sink = BatchSink {
            examiner: self,
            done: Examined { file, ..Examined::default() },
            messages: 0,
            refused: 0,
        };
        let mut report = read(&mut sink);
        report.counts.refused += sink.refused;
        Examined { report, ..sink.done }
    }

    /// All that `rule` matches in a message's `events`, if an ignore of it, or of a correlation on it, will ask.
    pub(crate) fn every_match(&self, rule: &Arc<Rule>, events: &[Event<'_>]) -> Option<Arc<EveryMatch>> {
        let Scanner { engine, view, .. } = self.scanner;
        let mut ignored = view.lists_matches_of.iter().filter_map(|id| engine.pack().get(id));
        let is_asked = ignored.any(|other| other.id == rule.id || other.sources_picking(rule) != 0);
        is_asked.then(|| Arc::new(EveryMatch::new(engine, rule, events)))
    }
}

pub(crate) struct BatchSink<'e> {
    examiner: &'e Examiner<'e>,
    done: Examined,
    messages: u64,
    /// Messages and documents with more layers than are read.
    refused: u64,
}

/// Whether `engine` is given layers. With no rule, they would be decoded for nothing.
pub(crate) fn reads_layers(engine: &Engine) -> bool {
    !engine.options().compat && !engine.pack().rules().is_empty()
}

impl<'e> BatchSink<'e> {
    fn note(&self, message: &Message<'_>, locator: &mut Locator<'_>) -> Option<Box<CallNote>> {
        let lists_calls = self.examiner.scanner.view.lists_calls;
        lists_calls.then(|| CallNote::of(message, &self.done.file, locator)).flatten().map(Box::new)
    }

    fn add_secrets(&mut self, session: Option<&str>, secrets: Secrets) {
        if !secrets.is_empty() {
            // The masker must know the session by the same id as its alerts do.
            let session = label(session).map(Into::into);
            self.done.items.push(Item::Secrets { session, secrets });
        }
    }

    fn layers(&self, decode: impl FnOnce(Limits) -> Layers) -> Layers {
        let Scanner { engine, limits, .. } = self.examiner.scanner;
        if reads_layers(engine) { decode(limits) } else { Layers::default() }
    }

    /// Runs the rules, and reports whatever keeps the events from being known to be clean.
    fn evaluate(
        &mut self,
        events: &[Event<'_>],
        layers: &Layers,
        mut line: impl FnMut() -> u64,
    ) -> Vec<Found<'e>> {
        events.iter().for_each(|event| self.done.reach |= Settings::of_event(event));
        let evaluation = self.examiner.scanner.engine.evaluate_all(events);
        for rule in &evaluation.undecided {
            self.problem(line(), Cause::Undecided(rule.id.clone()));
        }
        if let Some(limit) = layers.refused() {
            self.refused += 1;
            self.problem(line(), Cause::Refused(limit));
        }
        evaluation.findings
    }

    /// A finding with what the engine knows of it.
    fn finding(
        &self,
        found: Found<'_>,
        origin: Origin<'_>,
        subject: &Arc<Subject>,
        events: &[Event<'_>],
        (excerpt, layer): (Option<Excerpt>, Option<&Layer>),
    ) -> Finding {
        let finding = Finding::new(self.examiner, &found.rule.id, origin, subject.clone());
        let every_match = self.examiner.every_match(&finding.rule, events);
        Finding { message: self.messages, every_match, ..finding.matching(found, excerpt, layer) }
    }
}

impl Sink for BatchSink<'_> {
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>) {
        let Scanner { policies, view, .. } = self.examiner.scanner;
        let layers = self.layers(|limits| message.layers(limits));
        let (events, sources) = message.events(&layers);
        let secrets = Secrets::of_message(message, &layers);
        if let Some(observer) = self.examiner.observer {
            observer(
                observe::lines(message.value, locator),
                &observe::payloads(&events, &sources, &secrets, locator),
            );
        }
        self.add_secrets(message.context.session.as_deref(), secrets);
        let fired = self.evaluate(&events, &layers, || locator.line(message.value.offset()));
        let flagged =
            Vec::from_iter(fired.iter().filter(|it| !it.suppressed).map(|it| sources[it.event].index));
        let step = Step::of((message, self.messages), self.examiner.needs, &sources, &flagged, locator);
        // An event is hashed when it first has a finding.
        let mut subjects = vec![None; if fired.is_empty() { 0 } else { events.len() }];
        let mut findings = Vec::with_capacity(fired.len());
        for found in fired {
            let (Provenance { part, subject, layer, .. }, context) = (sources[found.event], &message.context);
            let event = &events[subject];
            let subject = subjects[subject]
                .get_or_insert_with(|| Arc::new(Subject::new(event, part.form(), part.fields())));
            let excerpt = Excerpt::of(&found, &events[found.event]).map(|(excerpt, _)| excerpt);
            let (line, path) = (locator.line(part.at.offset()), locator.path(message, part.at));
            let tool = part.tool_name().or(context.tool.as_deref());
            let origin = Origin::new(&self.done.file, line, Some(&path), context, tool);
            let finding = self.finding(found, origin, subject, &events, (excerpt, layer));
            findings
                .push(Finding { fingerprint: fingerprint::of_message(&finding, event, layer), ..finding });
        }
        let is_in_period = view.count(message.context.time.as_deref(), &mut self.done.period);
        let policies = policies.filter(|_| is_in_period);
        self.messages += 1;
        let call =
            policies.and_then(|set| policing::check(set, &self.done.file, message, locator)).map(Box::new);
        let link = CallLink::of(message);
        let note = self.note(message, locator);
        if link.is_some() || call.is_some() || step.is_some() || note.is_some() || !findings.is_empty() {
            self.done.items.push(Item::Message { link, findings, call, step, note });
        }
    }

    fn empty_result(&mut self, result: &Message<'_>, locator: &mut Locator<'_>) {
        if let note @ Some(_) = self.note(result, locator) {
            self.done.items.push(Item::Message {
                link: None,
                findings: Vec::new(),
                call: None,
                step: None,
                note,
            });
        }
    }

    fn skill(&mut self, document: &str, file: Option<&[u8]>) {
        let decoded = self.layers(|limits| Layers::of_document(document, limits));
        let layers = Vec::from_iter([None].into_iter().chain(decoded.iter().map(Some)));
        let events = Vec::from_iter(layers.iter().map(|layer| match layer {
            None => Event::skill(document).with_file(file),
            Some(layer) => Event::skill(layer.text()).in_layer(layer.way.in_code),
        }));
        let secrets = Secrets::of([document], &decoded);
        if let Some(observer) = self.examiner.observer {
            let lines = 1..=document.lines().count() as u64;
            let payloads = events.chunks(1).zip(&layers).map(|(events, layer)| {
                let layers = layer.map_or(&[][..], |layer| &layer.way.names);
                Payload {
                    events,
                    form: Form::Skill,
                    tool: None,
                    layers,
                    lines: lines.clone(),
                    has_facts: false,
                    secrets: &secrets,
                }
            });
            observer(lines.clone(), &Vec::from_iter(payloads));
        }
        let (mut findings, mut subject, context) = (Vec::new(), None, Context::default());
        self.add_secrets(None, secrets);
        for found in self.evaluate(&events, &decoded, || 1) {
            let (layer, (excerpt, offset)) =
                (layers[found.event], Excerpt::of(&found, &events[found.event]).unzip());
            let offset = offset.unwrap_or(0);
            let before =
                document.as_bytes().get(..layer.map_or(offset, |layer| layer.locate(offset, document)));
            let line = 1 + memchr_iter(b'\n', before.unwrap_or_default()).count() as u64;
            let subject =
                subject.get_or_insert_with(|| Arc::new(Subject::new(&events[0], Form::Skill, None)));
            let origin = Origin::new(&self.done.file, line, None, &context, None);
            let finding = self.finding(found, origin, subject, &events, (excerpt, layer));
            let fingerprint = match layer {
                None => fingerprint::of_document(&finding, self.examiner.scanner.engine, document),
                Some(_) => fingerprint::of_whole_document(&finding, document),
            };
            findings.push(Finding { fingerprint, ..finding });
        }
        self.messages += 1;
        self.done.items.push(Item::Message { link: None, findings, call: None, step: None, note: None });
    }

    fn telemetry(&mut self, seen: Telemetry<'_, '_>, locator: &mut Locator<'_>) {
        let note = SpanNote::of(seen, self.examiner.needed.as_ref(), locator);
        if matches!(note, SpanNote::Enter { span: Some(_), .. }) {
            self.done.reach |= Settings::TRACE;
        }
        self.done.items.push(Item::Span(note));
    }

    fn piece(&mut self, piece: Piece) {
        self.done.items.push(Item::Piece(Box::new(piece), self.messages));
    }

    fn start_session(&mut self, id: &str) {
        self.done.items.push(Item::Header(id.to_owned()));
    }

    fn wants_conversation(&self) -> bool {
        self.examiner.scanner.conversation
    }

    fn is_compat(&self) -> bool {
        self.examiner.scanner.engine.options().compat
    }

    fn problem(&mut self, line: u64, cause: Cause) {
        self.done.items.push(Item::Problem(Problem::new(&self.done.file, Some(line), cause)));
    }
}
