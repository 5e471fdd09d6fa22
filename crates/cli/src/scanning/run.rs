//! A scan under way. It stands between the scanner and the format, and works out the exit status.

use std::io;
use std::sync::{Mutex, MutexGuard, mpsc};

use atrx_engine::Severity;
use atrx_logs::{
    Alert, Cause, Input, Limit, ListedAnswer, ListedCall, Problem, Scanner, Sink, Summary,
};
use atrx_report::scan::Writer;
use atrx_report::{Status, output, safe};
use atrx_source::words;

use super::baseline::Draft;
use super::progress::Progress;
use crate::error::{self, Error};
use crate::interrupt;

/// The most problems that are printed. A log can have one on every line.
const PROBLEMS_SHOWN: u64 = 100;

pub(super) struct ScanRun {
    pub(super) writer: Writer,
    /// The results will take the place of an earlier file.
    pub(super) replaces_file: bool,
    pub(super) status: Status,
    pub(super) fail_on: Option<Severity>,
    /// How many rules of the pack the options kept out of the engine.
    pub(super) rules_dropped: usize,
    pub(super) draft: Option<Draft>,
    pub(super) progress: Option<Progress>,
    /// The one session that was asked for, until something of it is met.
    pub(super) unseen_session: Option<String>,
    pub(super) problems: u64,
    /// The totals so far, from which an interrupted scan is reported.
    pub(super) latest: Option<Summary>,
}

impl ScanRun {
    /// Scans to the end, or to Ctrl-C.
    pub(super) fn scan(
        self,
        scanner: Scanner<'_>,
        inputs: Vec<Input<'_>>,
    ) -> Result<Status, Error> {
        let shared = &SharedRun(Mutex::new(Some(self)));
        let answers_at_once = Scanner::answers_at_once(&inputs);
        let (scanning, has_ended) = mpsc::channel::<()>();
        let written = interrupt::during(
            |is_interrupted| {
                let _scanning = scanning;
                scanner
                    .with_stop(is_interrupted)
                    .scan(inputs, &mut &*shared)
            },
            move || {
                // What has been read of files is judged only now. A stream may be waiting for
                // input.
                if !answers_at_once {
                    let _ = has_ended.recv();
                }
                if let Some(run) = shared.lock().take() {
                    run.end_interrupted(scanner);
                }
            },
        );
        let Some(run) = shared.lock().take() else {
            return Ok(Status::Incomplete);
        };
        error::status_after_writing(written, run.status)
    }

    fn add_alert(&mut self, alert: Alert) -> io::Result<()> {
        self.unseen_session = None;
        if !alert.is_suppressed() {
            if let Some(draft) = &mut self.draft {
                draft.add(&alert);
            }
            if self
                .fail_on
                .is_some_and(|threshold| alert.severity() >= threshold)
            {
                self.status = self.status.max(Status::Failed);
            }
        }
        self.writer.alert(alert)
    }

    fn add_problem(&mut self, problem: &Problem) {
        self.status = Status::Incomplete;
        self.problems += 1;
        if self.problems > PROBLEMS_SHOWN {
            return;
        }
        let error = Error::new(problem.to_string()).with_advice(match problem.cause {
            Cause::Refused(Limit::Size(_)) => {
                "raise --max-record-size; the other records were scanned"
            }
            Cause::Refused(Limit::Nesting(_)) => {
                "raise --max-nesting; the other records were scanned"
            }
            _ => problem.cause.advice(),
        });
        match &self.progress {
            Some(progress) => progress.suspend(|| error.report()),
            None => error.report(),
        };
    }

    fn show_progress(&mut self, summary: &Summary) -> io::Result<()> {
        self.latest = Some(summary.clone());
        self.writer.progress(summary)?;
        if let Some(progress) = &self.progress {
            progress.show(summary);
        }
        Ok(())
    }

    /// Ends a scan that has read all its inputs.
    fn end(&mut self, mut summary: Summary) -> io::Result<()> {
        self.progress = None;
        if summary.problems > PROBLEMS_SHOWN {
            Error::new(format!(
                "{} more errors are not shown",
                summary.problems - PROBLEMS_SHOWN
            ))
            .report();
        } else if summary.problems == 0 && !summary.is_complete() {
            self.fail(
                "nothing was scanned",
                "the summary says why each file was skipped",
            );
        }
        if let Some(session) = self.unseen_session.take() {
            self.fail(
                format!("no call or finding of the session `{session}` was met"),
                "leave out --session to see each session's id",
            );
        }
        if self.fail_on.is_some() && summary.judged_nothing() {
            self.fail(
                "no rule or policy could run, so --fail-on has nothing to pass",
                "check --rules, --include, --exclude, --lane and --severity, and the rules' \
                 status and source",
            );
        }
        if self.status == Status::Incomplete {
            summary.set_incomplete();
        }
        let written = self.write_end(summary);
        if let Some(draft) = self.draft.take() {
            let saved = match written {
                Ok(()) => draft.write(self.status != Status::Incomplete),
                Err(_) => Err(draft.abandon()),
            };
            if let Err(error) = saved {
                self.status = error.report();
            }
        }
        written
    }

    /// Ends the run with what it has found so far. That replaces no report, and makes no baseline.
    fn end_interrupted(mut self, scanner: Scanner<'_>) {
        self.progress = None;
        let summary = scanner.summary_after_stop(self.latest.take());
        let findings = words::count(summary.findings, "finding");
        let error = Error::new(format!(
            "the scan was interrupted after {findings}, and is incomplete"
        ));
        if self.replaces_file {
            error
                .with_advice("the file of --output is left as it was")
                .report();
            return;
        }
        error.report();
        if let Err(error) = error::status_after_writing(self.write_end(summary), Status::Incomplete)
        {
            error.report();
        }
    }

    /// Ends a scan that stopped part of the way, because its results could not be written.
    fn end_unwritten(&mut self) {
        self.progress = None;
        if let Some(draft) = self.draft.take() {
            self.status = draft.abandon().report();
        }
        if self.fail_on.is_some() && self.status == Status::Clean {
            self.fail(
                "the scan stopped when its results could not be written, so --fail-on can't pass it",
                "read all of the results, or send them to a file with --output",
            );
        }
    }

    fn write_end(&mut self, mut summary: Summary) -> io::Result<()> {
        summary.rules_loaded += self.rules_dropped;
        summary.rules_left_out += self.rules_dropped;
        for warning in &summary.warnings {
            output::note(format_args!("warning: {}", safe::printable(warning)));
        }
        self.writer.finish(summary)
    }

    fn fail(&mut self, message: impl Into<String>, advice: &str) {
        self.status = Error::new(message).with_advice(advice).report();
    }
}

/// Ctrl-C is handled on another thread, which takes the run away from the scan.
struct SharedRun(Mutex<Option<ScanRun>>);

impl SharedRun {
    fn lock(&self) -> MutexGuard<'_, Option<ScanRun>> {
        self.0.lock().expect("a panic has ended the scan")
    }

    /// Takes one step of the scan. Once Ctrl-C has taken the run, nothing is left to read for.
    fn step(&self, step: impl FnOnce(&mut ScanRun) -> io::Result<()>) -> io::Result<()> {
        let mut run = self.lock();
        let run = run.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        step(run).inspect_err(|_| run.end_unwritten())
    }
}

impl Sink for &SharedRun {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        self.step(|run| run.add_alert(alert))
    }

    fn problem(&mut self, problem: Problem) -> io::Result<()> {
        self.step(|run| {
            run.add_problem(&problem);
            run.writer.problem(problem)
        })
    }

    fn call(&mut self, call: ListedCall) -> io::Result<()> {
        self.step(|run| {
            run.unseen_session = None;
            run.writer.call(call)
        })
    }

    fn answer(&mut self, answer: ListedAnswer) -> io::Result<()> {
        self.step(|run| run.writer.answer(answer))
    }

    fn progress(&mut self, summary: &Summary) -> io::Result<()> {
        self.step(|run| run.show_progress(summary))
    }

    /// All has been read by now, so a failure to write leaves the verdict as it is.
    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        self.lock()
            .as_mut()
            .ok_or(io::ErrorKind::Interrupted)?
            .end(summary)
    }
}
