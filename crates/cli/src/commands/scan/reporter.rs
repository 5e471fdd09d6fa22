//! What every output format of a scan is given.

use std::io;

use atrx_engine::Rule;
use atrx_logs::{FileReport, Finding, Problem, Skip, Summary};
use serde_json::{Value, json};

use crate::output::Output;

/// Raised when a key of the JSON or JSON Lines output goes or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The most problems, and the most skipped files, that a summary lists. The rest are only counted.
const LISTED: usize = 1000;

/// One output format. Findings arrive in input order while the scan runs.
pub(super) trait Reporter {
    fn finding(&mut self, finding: Finding, out: &mut Output) -> io::Result<()>;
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
    pub(super) problems: Vec<Problem>,
    pub(super) skipped: Vec<(String, Skip)>,
}

impl Account {
    pub(super) fn add_rule(&mut self, rule: &Rule) {
        self.rules_loaded += 1;
        if let Some(reason) = rule.unevaluable().filter(|_| rule.is_active()) {
            self.unevaluable.push((rule.id.clone(), reason.to_owned()));
        }
    }

    pub(super) fn add_problem(&mut self, problem: Problem) {
        if self.problems.len() < LISTED {
            self.problems.push(problem);
        }
    }

    pub(super) fn add_file(&mut self, report: &FileReport) {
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
        summary["skipped"] = skipped.collect();
        summary["errors"] = problems.collect();
        summary["format_version"] = FORMAT_VERSION.into();
        summary
    }
}
