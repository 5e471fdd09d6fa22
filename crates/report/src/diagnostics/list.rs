//! What a run on a pack found, in a form that is the same for every command and format.

use std::collections::BTreeMap;

use atrx_engine::{Diagnostic, Level, Severity};
use serde_json::Value;

use crate::sarif::Descriptor;

#[derive(Default)]
pub(crate) struct DiagnosticList {
    /// The command's name, such as `atrx test`.
    pub(crate) command: &'static str,
    pub(crate) issues: Vec<Issue>,
    /// All that was checked, for a format that lists what passed too.
    pub(crate) suites: Vec<Suite>,
    /// What the run could not look at.
    pub(crate) caveats: Vec<Caveat>,
    /// Why the run could not finish, unless an issue says so.
    pub(crate) error: Option<String>,
    /// The run in a sentence or two.
    pub(crate) verdict: String,
    /// The command's summary row.
    pub(crate) summary: Value,
}

/// One thing to fix or to look at.
pub(crate) struct Issue {
    pub(crate) diagnostic: Diagnostic,
    /// The code that SARIF files it under. That is the diagnostic's own code, except in the gate,
    /// where it is the kind of finding.
    pub(crate) code: &'static str,
    pub(crate) descriptor: Descriptor,
    pub(crate) severity: Severity,
    /// The text that identifies it from run to run. Its place is no part of that, so that an
    /// alert outlives edits above it.
    pub(crate) identity: String,
    pub(crate) properties: BTreeMap<&'static str, String>,
    /// It goes before the others where only the first few are shown.
    pub(crate) is_urgent: bool,
    /// It says that something could not be checked, not that something is wrong.
    pub(crate) is_unchecked: bool,
}

impl Issue {
    pub(crate) fn new(diagnostic: Diagnostic) -> Self {
        Self {
            code: diagnostic.code,
            descriptor: Descriptor::default(),
            severity: if diagnostic.level == Level::Error {
                Severity::High
            } else {
                Severity::Medium
            },
            identity: [diagnostic.code, &diagnostic.message].join("\n"),
            properties: BTreeMap::new(),
            is_urgent: true,
            is_unchecked: false,
            diagnostic,
        }
    }
}

/// Something that the run could not look at.
pub(crate) struct Caveat {
    pub(crate) title: &'static str,
    pub(crate) message: String,
}

/// A group of checks, such as those of one rule or one file.
pub(crate) struct Suite {
    pub(crate) name: String,
    pub(crate) checks: Vec<Check>,
}

/// One thing that was checked, such as a case or a file.
pub(crate) struct Check {
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) result: CheckResult,
    /// Further details, one to a line.
    pub(crate) remarks: Vec<String>,
}

/// How a check ended.
pub(crate) enum CheckResult {
    Passed,
    Skipped(String),
    /// It ran, and gave the wrong answer.
    Failed(Diagnostic),
    /// It could not be run to an answer.
    Broken(Diagnostic),
}

impl Check {
    pub(crate) fn new(name: &str, file: &str, line: usize, result: CheckResult) -> Self {
        Self {
            name: name.into(),
            file: file.into(),
            line,
            result,
            remarks: Vec::new(),
        }
    }

    /// A check that stands for something that could not be read or run.
    pub(crate) fn broken(diagnostic: &Diagnostic) -> Self {
        let file = diagnostic.source.name();
        let (line, column) = diagnostic.position();
        let name = format!("{file}:{line}:{column}");
        Self::new(&name, file, line, CheckResult::Broken(diagnostic.clone()))
    }
}
