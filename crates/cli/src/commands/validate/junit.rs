//! JUnit: a suite for each file, with a failure for each error. Warnings are the output of a passing case.

use std::io;

use atrx_engine::{Diagnostic, Level};
use atrx_runner::FileReport;

use super::summary::left_unchecked;
use crate::output::Output;
use crate::writers::junit::{Check, Ending, Junit};

pub(super) fn write(out: &mut Output, files: &[FileReport]) -> io::Result<()> {
    let mut junit = Junit::new("atrx validate");
    for report in files {
        let file = report.source.name();
        let mut checks = Vec::from_iter(report.errors().map(|error| Check {
            name: label(error),
            ending: if left_unchecked(error) { Ending::Broken(error) } else { Ending::Failed(error) },
            ..Check::broken(error)
        }));
        if checks.is_empty() {
            checks.push(Check::new("valid", file, 1, Ending::Passed));
        }
        let warnings = report.diagnostics.iter().filter(|diagnostic| diagnostic.level == Level::Warning);
        checks[0].remarks.extend(warnings.map(|warning| format!("{}: {}", label(warning), warning.message)));
        junit.add_suite(file, checks);
    }
    junit.write(out)
}

fn label(diagnostic: &Diagnostic) -> String {
    let (line, column) = diagnostic.position();
    format!("{} at {line}:{column}", diagnostic.code)
}
