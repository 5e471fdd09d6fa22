//! A scan under way: what becomes of each finding and problem, and how the scan ends.

use std::io::{self, Write};
use std::path::PathBuf;

use atrx_engine::{Engine, Severity};
use atrx_logs::{Breach, Cause, Finding, Limit, Problem, Update};

use super::baseline::{self, Baseline};
use super::progress::Progress;
use super::reporter::{Account, Reporter};
use super::violation;
use crate::output::{self, Output};
use crate::status::{Error, Status};
use crate::{safe, words};

/// The most problems that are printed. A log can have one on every line.
const PROBLEMS_SHOWN: usize = 100;

pub(super) struct Run {
    pub(super) reporter: Box<dyn Reporter>,
    pub(super) out: Output,
    pub(super) account: Account,
    pub(super) status: Status,
    pub(super) fail_on: Option<Severity>,
    pub(super) accepted: Baseline,
    /// The baseline that is being made, and where it goes.
    pub(super) draft: Option<(Baseline, PathBuf)>,
    pub(super) progress: Option<Progress>,
}

impl Run {
    pub(super) fn update(&mut self, update: Update) -> io::Result<()> {
        match update {
            Update::Finding(finding) => self.finding(*finding)?,
            Update::Breach(breach) => self.violation(*breach)?,
            Update::Problem(problem) => self.problem(problem),
            Update::File(report) => self.account.add_file(&report),
            Update::Progress(summary) => {
                self.account.set_summary(summary);
                self.out.flush()?;
                self.progress.iter().for_each(|progress| progress.show(&self.account.summary));
            }
            _ => {}
        }
        Ok(())
    }

    fn finding(&mut self, mut finding: Finding) -> io::Result<()> {
        if finding.suppressed {
            self.account.suppressed += 1;
        } else if !self.is_new(&finding.rule.id, &finding.fingerprint, finding.rule.severity) {
            self.account.baselined += 1;
            return Ok(());
        }
        // Done here, so that no format ever holds the text.
        if self.account.is_redacted {
            finding.redact();
        }
        self.reporter.finding(finding, &mut self.out)
    }

    fn violation(&mut self, mut breach: Breach) -> io::Result<()> {
        if !self.is_new(&violation::id(&breach), &breach.fingerprint, violation::SEVERITY) {
            self.account.violations_baselined += 1;
            return Ok(());
        }
        if self.account.is_redacted {
            breach.redact();
        }
        self.reporter.violation(breach, &mut self.out)
    }

    /// Whether the baseline lacks this. If so, it goes in the next baseline and may fail the run.
    fn is_new(&mut self, id: &str, fingerprint: &str, severity: Severity) -> bool {
        if self.accepted.take(id, fingerprint) {
            return false;
        }
        self.draft.iter_mut().for_each(|(draft, _)| draft.add(id, fingerprint));
        if self.fail_on.is_some_and(|threshold| severity >= threshold) {
            self.status = self.status.max(Status::Failed);
        }
        true
    }

    fn problem(&mut self, mut problem: Problem) {
        self.status = Status::Incomplete;
        if self.account.is_redacted
            && let Cause::Malformed(what) = &mut problem.cause
        {
            *what = "part of a message [redacted]".into();
        }
        if self.account.problems.len() < PROBLEMS_SHOWN {
            let advice = match problem.cause {
                Cause::Refused(Limit::Size(_)) => "raise --max-record-size; the other records were scanned",
                Cause::Refused(Limit::Nesting(_)) => "raise --max-nesting; the other records were scanned",
                _ => problem.cause.advice(),
            };
            let report = || Error::new(problem.to_string()).with_advice(advice).report();
            self.progress.as_ref().map_or_else(report, |progress| progress.suspend(report));
        }
        self.account.add_problem(problem);
    }

    /// Ends the run, whether or not the scan was `written` to its end.
    pub(super) fn finish(mut self, written: io::Result<()>, engine: &Engine) -> Result<Status, Error> {
        self.progress = None;
        if let (Err(_), Some((_, path))) = (&written, &self.draft) {
            let error =
                baseline::cannot_write(path, "the scan stopped when its results could not be written");
            self.status = error.with_advice("send the results to a file with --output").report();
        }
        let written = written.and_then(|()| self.conclude(engine));
        self.status.after(written)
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
        if let Err(error) = self.write_baseline() {
            self.status = error.report();
        }
        self.account.add_rules(engine);
        self.account.baseline_unmatched = self.accepted.total();
        self.account.is_complete = self.status != Status::Incomplete;
        self.reporter.finish(&self.account, &mut self.out)?;
        self.out.flush()
    }

    fn write_baseline(&mut self) -> Result<(), Error> {
        let Some((draft, path)) = self.draft.take() else { return Ok(()) };
        if self.status == Status::Incomplete && path.exists() {
            return Err(baseline::cannot_write(&path, "an incomplete scan never replaces a baseline")
                .with_advice("deal with the errors above, or delete the file first"));
        }
        let findings = words::total(draft.total(), "finding");
        draft.write(&path)?;
        output::note(format_args!("Wrote {findings} to {}", safe::printable(&path.to_string_lossy())));
        Ok(())
    }
}
