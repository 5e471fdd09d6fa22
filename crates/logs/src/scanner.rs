//! The way in: runs the stages, and keeps the account.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use atrx_engine::Engine;
use atrx_policy::PolicySet;

use crate::examine::{Examined, Item, Judged, examine};
use crate::feed::{Ending, Feed};
use crate::finding::Finding;
use crate::input::{Input, Wanted};
use crate::limits::Limits;
use crate::pairing::Calls;
use crate::parallel::map_in_order;
use crate::policing::{CallCounts, Checked, Register};
use crate::problem::{Cause, Problem, Skip};
use crate::report::{Counts, FileReport, Report, Summary, Update};
use crate::traces::Traces;

/// Scans logs and skill documents with an engine. It is cheap to make, and keeps nothing between scans.
#[derive(Clone, Copy)]
pub struct Scanner<'e> {
    engine: &'e Engine,
    policies: Option<&'e PolicySet>,
    jobs: usize,
    limits: Limits,
    conversation: bool,
    time: Option<SystemTime>,
}

impl<'e> Scanner<'e> {
    /// A scanner with the default limits that works on the calling thread alone.
    pub fn new(engine: &'e Engine) -> Self {
        Self { engine, policies: None, jobs: 1, limits: Limits::default(), conversation: false, time: None }
    }

    /// Also checks every tool call against these policies, and reports what they would have blocked.
    #[must_use]
    pub fn with_policies(self, policies: &'e PolicySet) -> Self {
        Self { policies: Some(policies), ..self }
    }

    /// Works on this many threads. The results are the same, in the same order, for any number.
    #[must_use]
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Refuses records past these limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Also scans what the user and the model said in transcripts, as `llm_input` and `llm_output`.
    #[must_use]
    pub fn with_conversation(self, conversation: bool) -> Self {
        Self { conversation, ..self }
    }

    /// Dates findings at this time instead of the scan's start, for output that repeats.
    #[must_use]
    pub fn with_time(self, time: SystemTime) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Scans `inputs` in bounded memory, and hands each result to `deliver` on the calling thread.
    ///
    /// # Errors
    /// Only `deliver`'s, which stops the scan. Trouble with an input is an [`Update::Problem`].
    pub fn scan<'a, E>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>, IntoIter: Send>,
        deliver: impl FnMut(Update) -> Result<(), E>,
    ) -> Result<Summary, E> {
        let started = timestamp(self.time.unwrap_or_else(SystemTime::now));
        let mut ledger = Ledger {
            scanner: *self,
            started: started.clone(),
            traces_reported: 0,
            deliver,
            summary: Summary { calls: self.policies.map(|_| CallCounts::default()), ..Summary::default() },
            input: CurrentInput::default(),
        };
        let batches = Feed::new(inputs.into_iter(), self.limits);
        let work =
            |batch| examine(self.engine, self.policies, self.limits, self.conversation, &started, batch);
        map_in_order(self.jobs, batches, work, |done| ledger.add(done))?;
        Ok(ledger.summary)
    }

    /// Scans `inputs`, and returns everything at the end.
    pub fn report<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>, IntoIter: Send>) -> Report {
        let mut report = Report::default();
        let Ok(summary) = self.scan(inputs, |update| {
            match update {
                Update::Finding(finding) => report.findings.push(*finding),
                Update::Breach(breach) => report.breaches.push(*breach),
                Update::Problem(problem) => report.problems.push(problem),
                Update::File(file) => report.files.push(file),
                Update::Progress(_) => {}
            }
            Ok::<(), Infallible>(())
        });
        Report { summary, ..report }
    }

    /// Scans a file, or the files under a folder.
    pub fn scan_path(&self, path: impl AsRef<Path>) -> Report {
        self.report(Input::find(path, Wanted::Everything))
    }

    /// Scans a log that is in memory, or one message, under the name `<text>`.
    pub fn scan_text(&self, text: &str) -> Report {
        self.report([Input::reader("<text>", text.as_bytes())])
    }
}

/// RFC 3339, which the formatter can write only for the years 1970 to 9999.
fn timestamp(time: SystemTime) -> Arc<str> {
    let time = time.clamp(UNIX_EPOCH, UNIX_EPOCH + Duration::from_secs(253_402_300_799));
    humantime::format_rfc3339_seconds(time).to_string().into()
}

/// What is known of the input that is being read.
#[derive(Default)]
struct CurrentInput {
    counts: Counts,
    calls: Calls,
    checked: Register,
    traces: Traces,
    has_problem: bool,
}

/// Takes the batches' results in order.
struct Ledger<'e, F> {
    scanner: Scanner<'e>,
    started: Arc<str>,
    /// Traces with findings, which are numbered along with the messages.
    traces_reported: u64,
    deliver: F,
    summary: Summary,
    input: CurrentInput,
}

impl<E, F: FnMut(Update) -> Result<(), E>> Ledger<'_, F> {
    fn add(&mut self, Examined { file, items, counts, ending }: Examined) -> Result<(), E> {
        let earlier = self.summary.counts.messages + self.summary.counts.skills + self.traces_reported;
        self.summary.counts += counts;
        self.input.counts += counts;
        self.take(&file, items, earlier)?;
        if let Some(ending) = ending {
            let has_trace_findings = self.judge_traces(&file, earlier + counts.messages + counts.skills)?;
            self.end_input(file, ending, has_trace_findings)?;
        }
        (self.deliver)(Update::Progress(self.summary))
    }

    /// Runs trace rules on the input, and returns whether any fired.
    fn judge_traces(&mut self, file: &Arc<str>, earlier: u64) -> Result<bool, E> {
        let (Scanner { engine, limits, .. }, started) = (self.scanner, self.started.clone());
        let mut judged = Judged::of(engine, &mut self.input.traces, limits.trace_bytes());
        let mut problems = std::mem::take(&mut judged.problems);
        for finding in judged.findings(engine, &started, file) {
            match finding {
                Ok(finding) => self.finding(finding, earlier)?,
                Err(error) => {
                    problems.push((None, Cause::SpansNotKept(error.to_string())));
                    break;
                }
            }
        }
        problems.into_iter().try_for_each(|(line, cause)| self.problem(file, line, cause))?;
        self.traces_reported += judged.reported;
        Ok(judged.reported > 0)
    }

    fn finding(&mut self, mut finding: Finding, earlier: u64) -> Result<(), E> {
        finding.message += earlier;
        self.summary.findings += u64::from(!finding.suppressed);
        (self.deliver)(Update::Finding(Box::new(finding)))
    }

    fn call(&mut self, checked: Checked) -> Result<(), E> {
        for mut breach in self.input.checked.settle(checked, self.summary.calls.get_or_insert_default()) {
            breach.session = breach.session.or_else(|| self.input.calls.session());
            (self.deliver)(Update::Breach(Box::new(breach)))?;
        }
        Ok(())
    }

    /// Delivers items whose messages are numbered from `earlier`.
    fn take(&mut self, file: &Arc<str>, items: Vec<Item>, earlier: u64) -> Result<(), E> {
        for item in items {
            match item {
                Item::Problem { line, cause } => self.problem(file, Some(line), cause)?,
                Item::Call(checked) => self.call(*checked)?,
                Item::Note(note) => self.input.traces.add(note),
                Item::Message { turn, mut findings } => {
                    self.input.calls.settle(turn, &mut findings);
                    for mut finding in findings {
                        self.input.traces.label(&mut finding);
                        self.finding(finding, earlier)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn problem(&mut self, file: &Arc<str>, line: Option<u64>, cause: Cause) -> Result<(), E> {
        self.summary.problems += 1;
        self.input.has_problem = true;
        (self.deliver)(Update::Problem(Problem { file: file.clone(), line, cause }))
    }

    fn end_input(&mut self, file: Arc<str>, ending: Ending, has_trace_findings: bool) -> Result<(), E> {
        let counts = self.input.counts;
        let omission = counts.omission.filter(|_| counts.messages == 0);
        let lacks_payloads = !has_trace_findings && self.input.traces.lacks_payloads(counts.messages);
        let was_scanned = counts.recognised + counts.skills > 0 && omission.is_none() && !lacks_payloads;
        let cause = ending.cause.or(match counts {
            _ if lacks_payloads => Some(Cause::Skipped(Skip::NoSpanPayloads)),
            _ if was_scanned || self.input.has_problem => None,
            _ if omission.is_some() => omission.map(|omission| Cause::Skipped(Skip::NoPayloads(omission))),
            Counts { records: 0, .. } => Some(Cause::Skipped(Skip::Empty)),
            Counts { unrecognised: 0, .. } => Some(Cause::Skipped(Skip::NoJson)),
            _ => Some(Cause::Skipped(Skip::UnknownShape)),
        });
        let mut skipped = None;
        match cause {
            Some(Cause::Skipped(skip)) if !ending.is_named => skipped = Some(skip),
            Some(cause) => self.problem(&file, None, cause)?,
            None => {}
        }
        self.summary.files += u64::from(was_scanned);
        self.summary.files_without_traffic +=
            u64::from(was_scanned && !has_trace_findings && counts.messages + counts.skills == 0);
        self.summary.files_skipped += u64::from(!was_scanned);
        self.input = CurrentInput::default();
        (self.deliver)(Update::File(FileReport { file, counts, skipped }))
    }
}
