//! JUnit XML.

use std::io::{self, Write};

use atrx_engine::Diagnostic;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::output::Palette;
use crate::safe;
use crate::writers::snippet;

/// How one check ended.
pub(crate) enum Ending<'a> {
    Passed,
    Skipped(&'a str),
    /// It ran, and gave the wrong answer.
    Failed(&'a Diagnostic),
    /// It could not be run to an answer.
    Broken(&'a Diagnostic),
}

/// One `testcase`.
pub(crate) struct Check<'a> {
    pub(crate) name: String,
    pub(crate) file: &'a str,
    pub(crate) line: usize,
    pub(crate) ending: Ending<'a>,
    /// Lines for `system-out`.
    pub(crate) remarks: Vec<String>,
}

impl<'a> Check<'a> {
    pub(crate) fn new(name: &str, file: &'a str, line: usize, ending: Ending<'a>) -> Self {
        Self { name: name.into(), file, line, ending, remarks: Vec::new() }
    }

    /// A check that stands for something that could not be read or run.
    pub(crate) fn broken(diagnostic: &'a Diagnostic) -> Self {
        let (file, (line, column)) = (diagnostic.source.name(), diagnostic.position());
        Self::new(&format!("{file}:{line}:{column}"), file, line, Ending::Broken(diagnostic))
    }
}

/// A report being built. It holds no times, so the same run gives the same bytes.
pub(crate) struct Junit(Report);

impl Junit {
    pub(crate) fn new(name: &str) -> Self {
        Self(Report::new(name))
    }

    pub(crate) fn add_suite<'a>(&mut self, name: &str, checks: impl IntoIterator<Item = Check<'a>>) {
        let name = safe::printable(name);
        let mut suite = TestSuite::new(&name);
        suite.add_test_cases(checks.into_iter().map(|check| test_case(&name, check)));
        self.0.add_test_suite(suite);
    }

    pub(crate) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        // Serialising straight to `out` would hide a closed pipe inside the XML library's error.
        out.write_all(self.0.to_string().map_err(io::Error::other)?.as_bytes())
    }
}

fn test_case(suite: &str, check: Check) -> TestCase {
    let status = match check.ending {
        Ending::Passed => TestCaseStatus::success(),
        Ending::Skipped(reason) => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(safe::printable(reason));
            status
        }
        Ending::Failed(diagnostic) => non_success(NonSuccessKind::Failure, diagnostic),
        Ending::Broken(diagnostic) => non_success(NonSuccessKind::Error, diagnostic),
    };
    let mut case = TestCase::new(safe::printable(&check.name), status);
    case.set_classname(suite);
    case.extra.insert("file".into(), safe::printable(check.file).into());
    case.extra.insert("line".into(), check.line.to_string().into());
    if !check.remarks.is_empty() {
        let lines: Vec<_> = check.remarks.iter().map(|remark| safe::printable(remark)).collect();
        case.set_system_out(lines.join("\n"));
    }
    case
}

fn non_success(kind: NonSuccessKind, diagnostic: &Diagnostic) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_type(diagnostic.code)
        .set_message(safe::printable(&diagnostic.message))
        .set_description(snippet::render(diagnostic, Palette::default()));
    status
}
