//! A scan under way: what becomes of each alert and problem, and how the scan ends.

use std::io::{self, Write};
use std::path::PathBuf;

use atrx_engine::{Engine, Severity};
use atrx_logs::{Account, Baseline, Cause, Limit, Problem, Update};

use super::progress::Progress;
use super::{Reporter, baseline};
use crate::output::{self, Output};
use crate::status::{Error, Status};
use crate::{safe, words};

/// The most problems that are printed. A log can have one on every line.
const PROBLEMS_SHOWN: usize = 100;

pub(super) struct ScanRun {
    pub(super) reporter: Box<dyn Reporter>,
    pub(super) out: Output,
    pub(super) account: Account,
    pub(super) status: Status,
    pub(super) fail_on: Option<Severity>,
    /// The baseline that is being made, and where it goes.
    pub(super) draft: Option<(Baseline, PathBuf)>,
    pub(super) progress: Option<Progress>,
    /// The one session that was asked for, until something of it is met.
    pub(super) unmet_session: Option<String>,
}

impl ScanRun {
    pub(super) fn update(&mut self, update: Update) -> io::Result<()> {
        let update = match update {
            Update::Call(mut call) => {
                self.unmet_session = None;
                self.account.conceal(&mut call);
                return self.reporter.call(*call, &mut self.out);
            }
            Update::Answer(answer) => {
                self.reporter.answer(answer);
                return Ok(());
            }
            other => other,
        };
        let (is_progress, listed) = (matches!(update, Update::Progress(_)), self.account.problems.len());
        if let Some(alert) = self.account.admit(update) {
            self.unmet_session = None;
            if !alert.is_suppressed() {
                self.draft.iter_mut().for_each(|(draft, _)| draft.add(&alert));
                if self.fail_on.is_some_and(|threshold| alert.severity() >= threshold) {
                    self.status = self.status.max(Status::Failed);
                }
            }
            self.reporter.alert(alert, &mut self.out)?;
        } else if let Some(problem) = self.account.problems.get(listed).filter(|_| listed < PROBLEMS_SHOWN) {
            let report = || error(problem).report();
            self.status = self.progress.as_ref().map_or_else(report, |progress| progress.suspend(report));
        } else if is_progress {
            self.reporter.pause(&mut self.out)?;
            self.out.flush()?;
            self.progress.iter().for_each(|progress| progress.show(&self.account.summary));
        }
        Ok(())
    }

    /// Ends the run, whether or not the scan was `written` to its end.
    pub(super) fn finish(mut self, written: io::Result<()>, engine: &Engine) -> Result<Status, Error> {
        self.progress = None;
        if let (Err(_), Some((_, path))) = (&written, &self.draft) {
            let error =
                baseline::cannot_write(path, "the scan stopped when its results could not be written");
            self.status = error.with_advice("send the results to a file with --output").report();
        }
        if written.is_err() && self.fail_on.is_some() && self.status == Status::Clean {
            let error = Error::new(
                "the scan stopped when its results could not be written, so --fail-on can't pass it",
            );
            self.status =
                error.with_advice("read all of the results, or send them to a file with --output").report();
        }
        let written = written.and_then(|()| self.conclude(engine));
        self.status.after(written)
    }

    /// Ends the run with what it has found so far. That replaces no report, and makes no baseline.
    pub(super) fn interrupt(mut self, engine: &Engine) {
        self.progress = None;
        // An ignore may yet have matched.
        self.account.ignores.retain(|ignore| ignore.is_expired);
        self.account.close(engine);
        self.account.is_complete = false;
        let findings = words::count(self.account.summary.findings, "finding");
        let error = Error::new(format!("the scan was interrupted after {findings}, and is incomplete"));
        if self.out.replaces_file() {
            error.with_advice("the file of --output is left as it was").report();
        } else {
            error.report();
            let _ = Status::Incomplete.after(self.write_end()).map_err(Error::report);
        }
    }

    fn conclude(&mut self, engine: &Engine) -> io::Result<()> {
        let summary = self.account.summary;
        if summary.problems > PROBLEMS_SHOWN as u64 {
            Error::new(format!("{} more errors are not shown", summary.problems - PROBLEMS_SHOWN as u64))
                .report();
        } else if summary.problems == 0 && !summary.is_complete() {
            let advice = "the summary says why each file was skipped";
            self.status = Error::new("nothing was scanned").with_advice(advice).report();
        }
        if let Some(session) = &self.unmet_session {
            self.status = Error::new(format!("no call or finding of the session `{session}` was met"))
                .with_advice("leave out --session to see each session's id")
                .report();
        }
        if let Some((draft, path)) = self.draft.take()
            && let Err(error) = baseline::write(draft, &path, self.status != Status::Incomplete)
        {
            self.status = error.report();
        }
        self.account.close(engine);
        if self.fail_on.is_some() && self.account.judged_nothing() {
            let advice = "check --rules, --include, --exclude, --lane and --severity, and the rules' status and source";
            self.status = Error::new("no rule or policy could run, so --fail-on has nothing to pass")
                .with_advice(advice)
                .report();
        }
        self.account.is_complete &= self.status != Status::Incomplete;
        self.write_end()
    }

    fn write_end(&mut self) -> io::Result<()> {
        for warning in &self.account.warnings {
            output::note(format_args!("warning: {}", safe::printable(warning)));
        }
        self.reporter.finish(&self.account, &mut self.out)?;
        self.out.close()
    }
}

fn error(problem: &Problem) -> Error {
    Error::new(problem.to_string()).with_advice(match problem.cause {
        Cause::Refused(Limit::Size(_)) => "raise --max-record-size; the other records were scanned",
        Cause::Refused(Limit::Nesting(_)) => "raise --max-nesting; the other records were scanned",
        _ => problem.cause.advice(),
    })
}
