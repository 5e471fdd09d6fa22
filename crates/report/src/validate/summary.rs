//! The totals of a run, and its exit status.

use std::collections::BTreeMap;

use atrx_engine::Diagnostic;
use atrx_runner::FileReport;
use serde::Serialize;

use crate::status::Status;
use crate::words;

const FORMAT_VERSION: u32 = 1;

/// The totals of a validation. `total`, `passed` and `failed` count files, as in the reference's output.
#[derive(Default, Serialize)]
pub struct Summary {
    format_version: u32,
    total: usize,
    passed: usize,
    failed: usize,
    errors: usize,
    warnings: usize,
    /// Paths that gave nothing to check.
    unchecked: usize,
    pub(super) codes: BTreeMap<&'static str, usize>,
}

/// Whether this says that a path could not be checked, and not that a rule is wrong.
pub(super) fn left_unchecked(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.code, "unreadable-file" | "empty-pack")
}

impl Summary {
    /// The totals of these files.
    pub fn of(files: &[FileReport]) -> Self {
        let mut summary = Self {
            format_version: FORMAT_VERSION,
            total: files.len(),
            ..Self::default()
        };
        for file in files {
            let errors = file.errors().count();
            summary.passed += usize::from(errors == 0);
            summary.failed += usize::from(errors > 0);
            summary.errors += errors;
            summary.warnings += file.diagnostics.len() - errors;
            summary.unchecked += usize::from(file.errors().any(left_unchecked));
            for diagnostic in &file.diagnostics {
                *summary.codes.entry(diagnostic.code).or_default() += 1;
            }
        }
        summary
    }

    /// A path that could not be checked leaves the run incomplete.
    pub fn status(&self) -> Status {
        match (self.unchecked, self.failed) {
            (0, 0) => Status::Clean,
            (0, _) => Status::Failed,
            _ => Status::Incomplete,
        }
    }

    /// Such as `2 of 3 files valid: 1 error, 4 warnings.`
    pub(super) fn verdict(&self) -> String {
        let (passed, total) = (words::number(self.passed), words::count(self.total, "file"));
        let (errors, warnings) = (
            words::count(self.errors, "error"),
            words::count(self.warnings, "warning"),
        );
        let unchecked = match self.unchecked {
            0 => String::new(),
            paths => format!(" {} could not be checked.", words::count(paths, "path")),
        };
        format!("{passed} of {total} valid: {errors}, {warnings}.{unchecked}")
    }
}
