//! What every output format of a scan is given.

use std::io;

use atrx_engine::Engine;
use atrx_logs::{Breach, FileReport, Finding, Problem, Skip, Summary};
use serde_json::{Value, json};

use crate::output::Output;

/// Raised when a key of the JSON or JSON Lines output goes or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The most problems, and the most skipped files, that a summary lists. The rest are only counted.
const LISTED: usize = 1000;

/// One output format. Findings arrive in input order while the scan runs.
pub(super) trait Reporter {
    fn finding(&mut self, finding: Finding, out: &mut Output) -> io::Result<()>;
    fn violation(&mut self, breach: Breach, out: &mut Output) -> io::Result<()>;
    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()>;
}

/// What a scan did and didn't cover.
#[derive(Default)]
pub(super) struct Account {
    pub(super) summary: Summary,
    /// Every rule and every input was read, and every match was decided.
    pub(super) is_complete: bool,
    /// Every input was a skill document.
    pub(super) only_skills: bool,
    pub(super) rules_loaded: usize,
    /// The id of each rule that could not be run, and the reason.
    pub(super) unevaluable: Vec<(String, String)>,
    /// How many rules the options left out, or are drafts or deprecated.
    pub(super) rules_left_out: usize,
    /// The ids of the rules that read no kind of event that the scan met.
    pub(super) not_applied: Vec<String>,
    /// Files of a known kind with no message in them.
    pub(super) no_traffic: Vec<String>,
    /// Findings that the baseline knows. They are not reported, nor counted in `summary.findings`.
    pub(super) baselined: u64,
    /// The same, for violations of a policy.
    pub(super) violations_baselined: u64,
    /// Findings in the baseline that this scan didn't meet.
    pub(super) baseline_unmatched: u64,
    /// Matches in Markdown code that were reported on request.
    pub(super) suppressed: u64,
    /// The input that ended last.
    pub(super) latest_file: String,
    pub(super) is_redacted: bool,
    pub(super) reads_conversation: bool,
    pub(super) problems: Vec<Problem>,
    pub(super) skipped: Vec<(String, Skip)>,
}

impl Account {
    /// Accounts for the rules, once `summary` is final.
    pub(super) fn add_rules(&mut self, engine: &Engine) {
        self.rules_left_out = self.rules_loaded - engine.pack().rules().len();
        for rule in engine.pack().rules() {
            if let Some(reason) = rule.unevaluable() {
                self.unevaluable.push((rule.id.clone(), reason.to_owned()));
            } else if !self.summary.has_applied(engine, rule) {
                self.not_applied.push(rule.id.clone());
            }
        }
    }

    /// Takes the totals so far, which follow each input's end.
    pub(super) fn set_summary(&mut self, summary: Summary) {
        if summary.files_without_traffic > self.summary.files_without_traffic
            && self.no_traffic.len() < LISTED
        {
            self.no_traffic.push(self.latest_file.clone());
        }
        self.summary = summary;
        self.summary.findings -= self.baselined;
        self.summary.calls.iter_mut().for_each(|calls| calls.violations -= self.violations_baselined);
    }

    pub(super) fn add_problem(&mut self, problem: Problem) {
        if self.problems.len() < LISTED {
            self.problems.push(problem);
        }
    }

    pub(super) fn add_file(&mut self, report: &FileReport) {
        self.latest_file = report.file.to_string();
        if let Some(skip) = report.skipped.filter(|_| self.skipped.len() < LISTED) {
            self.skipped.push((report.file.to_string(), skip));
        }
    }

    /// The summary that both JSON formats end with.
    pub(super) fn to_json(&self) -> Value {
        let problems = self.problems.iter().map(|problem| {
            json!({"file": *problem.file, "line": problem.line, "message": problem.cause.to_string()})
        });
        let skipped =
            self.skipped.iter().map(|(file, skip)| json!({"file": file, "reason": skip.to_string()}));
        let unevaluable =
            self.unevaluable.iter().map(|(rule, reason)| json!({"rule": rule, "reason": reason}));
        let mut summary = json!(self.summary);
        summary["complete"] = self.is_complete.into();
        summary["rules_loaded"] = self.rules_loaded.into();
        summary["unevaluable"] = unevaluable.collect();
        summary["rules_left_out"] = self.rules_left_out.into();
        summary["not_applied"] = json!(self.not_applied);
        summary["no_traffic"] = json!(self.no_traffic);
        summary["baselined"] = self.baselined.into();
        summary["baseline_unmatched"] = self.baseline_unmatched.into();
        if self.summary.calls.is_some() {
            summary["violations_baselined"] = self.violations_baselined.into();
        }
        summary["suppressed"] = self.suppressed.into();
        summary["redacted"] = self.is_redacted.into();
        summary["skipped"] = skipped.collect();
        summary["errors"] = problems.collect();
        summary["format_version"] = FORMAT_VERSION.into();
        summary
    }
}
