//! The ordered stage: all that a message's alerts owe to the messages before it.
//!
//! It takes batches in input order on one thread, so no result depends on the number of jobs. Its state
//! is one [`Session`], which is bounded and ends with its input.

mod pairing;
mod recent;
mod register;
mod traces;

use std::sync::Arc;

use atrx_traffic::{Ending, Progress};

pub(crate) use self::pairing::CallLink;
use self::pairing::Pairing;
pub(crate) use self::register::CallIdentity;
use self::register::Register;
pub(crate) use self::traces::{NeededAttributes, SpanNote};
use self::traces::{TraceFindings, Traces};
use crate::examine::{Examined, Examiner, Item};
use crate::{Alert, CallCounts, Cause, Counts, FileReport, Problem, Scanner, Skip, Summary, Update};

/// What is remembered of the input that is being read.
#[derive(Default)]
struct Session {
    /// The id that the latest header gave.
    id: Option<String>,
    pairing: Pairing,
    register: Register,
    traces: Traces,
    counts: Counts,
    has_problem: bool,
}

/// Turns examined batches into updates, and keeps the totals.
pub(crate) struct Ledger {
    session: Session,
    /// How many messages, documents and traces with findings there have been.
    numbered: u64,
    pub(crate) summary: Summary,
}

type Deliver<'d, E> = &'d mut dyn FnMut(Update) -> Result<(), E>;

impl Ledger {
    pub(crate) fn new(scanner: &Scanner<'_>) -> Self {
        let summary =
            Summary { calls: scanner.policies.map(|_| CallCounts::default()), ..Summary::default() };
        Self { session: Session::default(), numbered: 0, summary }
    }

    pub(crate) fn add<E>(
        &mut self,
        examiner: &Examiner<'_>,
        examined: Examined,
        deliver: Deliver<'_, E>,
    ) -> Result<(), E> {
        let Examined { file, items, reach, progress: Progress { counts, ending } } = examined;
        self.summary.reach |= reach;
        self.summary.counts += counts;
        self.session.counts += counts;
        items.into_iter().try_for_each(|item| self.item(&file, item, deliver))?;
        self.numbered += counts.messages + counts.skills;
        if let Some(ending) = ending {
            let has_trace_findings = self.judge_traces(examiner, &file, deliver)?;
            self.end_input(file, ending, has_trace_findings, deliver)?;
        }
        deliver(Update::Progress(self.summary))
    }

    fn item<E>(&mut self, file: &Arc<str>, item: Item, deliver: Deliver<'_, E>) -> Result<(), E> {
        let session = &mut self.session;
        match item {
            Item::Problem { line, cause } => self.problem(file, Some(line), cause, deliver)?,
            Item::Span(note) => session.traces.add(note),
            Item::Header(id) => {
                session.pairing.forget_records();
                session.id = Some(id);
            }
            Item::Message { link, mut findings, call } => {
                link.into_iter().for_each(|link| session.pairing.follow(link, &mut findings));
                let breaches = call
                    .map(|call| session.register.count(*call, self.summary.calls.get_or_insert_default()));
                let findings = findings.into_iter().map(|finding| Alert::Finding(finding.into()));
                for mut alert in
                    findings.chain(breaches.into_iter().flatten().map(|breach| Alert::Breach(breach.into())))
                {
                    self.session.label(&mut alert);
                    self.alert(alert, deliver)?;
                }
            }
        }
        Ok(())
    }

    /// Runs trace rules on the input, and returns whether any fired.
    fn judge_traces<E>(
        &mut self,
        examiner: &Examiner<'_>,
        file: &Arc<str>,
        deliver: Deliver<'_, E>,
    ) -> Result<bool, E> {
        let mut judged = TraceFindings::of(examiner.scanner, &mut self.session.traces);
        let mut problems = std::mem::take(&mut judged.problems);
        for finding in judged.findings(examiner, file) {
            match finding {
                Ok(finding) => self.alert(Alert::Finding(finding.into()), deliver)?,
                Err(error) => {
                    problems.push((None, Cause::SpansNotKept(error.to_string())));
                    break;
                }
            }
        }
        problems.into_iter().try_for_each(|(line, cause)| self.problem(file, line, cause, deliver))?;
        self.numbered += judged.reported;
        Ok(judged.reported > 0)
    }

    fn alert<E>(&mut self, mut alert: Alert, deliver: Deliver<'_, E>) -> Result<(), E> {
        if let Alert::Finding(finding) = &mut alert {
            finding.message += self.numbered;
            self.summary.findings += u64::from(!finding.suppressed);
        }
        deliver(alert.into())
    }

    fn problem<E>(
        &mut self,
        file: &Arc<str>,
        line: Option<u64>,
        cause: Cause,
        deliver: Deliver<'_, E>,
    ) -> Result<(), E> {
        self.summary.problems += 1;
        self.session.has_problem = true;
        deliver(Update::Problem(Problem::new(file, line, cause)))
    }

    fn end_input<E>(
        &mut self,
        file: Arc<str>,
        ending: Ending,
        has_trace_findings: bool,
        deliver: Deliver<'_, E>,
    ) -> Result<(), E> {
        let Session { counts, traces, has_problem, .. } = &self.session;
        let (counts, lacks_payloads) =
            (*counts, !has_trace_findings && traces.lacks_payloads(counts.messages));
        let skip = if lacks_payloads { Some(Skip::NoSpanPayloads) } else { counts.why_skipped() };
        // An earlier problem already explains why nothing was found.
        let unexplained = skip.filter(|_| lacks_payloads || !has_problem);
        let mut skipped = None;
        match ending.cause.or(unexplained.map(Cause::Skipped)) {
            Some(Cause::Skipped(skip)) if !ending.is_named => skipped = Some(skip),
            Some(cause) => self.problem(&file, None, cause, deliver)?,
            None => {}
        }
        let lacks_traffic = skip.is_none() && !has_trace_findings && counts.messages + counts.skills == 0;
        self.summary.files += u64::from(skip.is_none());
        self.summary.files_skipped += u64::from(skip.is_some());
        self.summary.files_without_traffic += u64::from(lacks_traffic);
        self.session = Session::default();
        deliver(Update::File(FileReport { file, counts, skipped, lacks_traffic }))
    }
}

impl Session {
    /// Fills in what an alert's own message did not say.
    fn label(&self, alert: &mut Alert) {
        *alert.session_mut() = alert.session_mut().take().or_else(|| self.id.clone());
        if let Alert::Finding(finding) = alert {
            self.traces.label(finding);
        }
    }
}
