//! JUnit XML.

use std::io::{self, Write};

use atrx_engine::Diagnostic;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::list::{Check, CheckResult, DiagnosticList};
use super::snippet;
use crate::output::Palette;
use crate::safe;

/// The report holds no times, so the same run gives the same bytes.
pub(crate) fn write(out: &mut impl Write, list: &DiagnosticList) -> io::Result<()> {
    let mut report = Report::new(list.command);
    for suite in list.suites.iter().filter(|suite| !suite.checks.is_empty()) {
        let name = safe::printable(&suite.name);
        let mut written = TestSuite::new(&name);
        written.add_test_cases(suite.checks.iter().map(|check| test_case(&name, check)));
        report.add_test_suite(written);
    }
    // Serialising straight to `out` would hide a closed pipe inside the XML library's error.
    out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())
}

fn test_case(suite: &str, check: &Check) -> TestCase {
    let status = match &check.result {
        CheckResult::Passed => TestCaseStatus::success(),
        CheckResult::Skipped(reason) => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(safe::printable(reason));
            status
        }
        CheckResult::Failed(diagnostic) => non_success(NonSuccessKind::Failure, diagnostic),
        CheckResult::Broken(diagnostic) => non_success(NonSuccessKind::Error, diagnostic),
    };
    let mut case = TestCase::new(safe::printable(&check.name), status);
    case.set_classname(suite);
    let file = safe::printable(&check.file);
    let line = check.line.to_string();
    case.extra.insert("file".into(), file.into());
    case.extra.insert("line".into(), line.into());
    if !check.remarks.is_empty() {
        let lines: Vec<_> = check
            .remarks
            .iter()
            .map(|remark| safe::printable(remark))
            .collect();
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
