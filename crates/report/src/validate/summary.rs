//! The totals of a run, and its exit status.

use std::collections::BTreeMap;

use atrx_engine::Diagnostic;
use atrx_runner::FileReport;
use serde::Serialize;

use crate::status::Status;
use crate::words;

/// Raise this when a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The totals of a validation. `total`, `passed` and `failed` count files, as in the reference
/// engine's output.
#[derive(Default, Serialize)]
pub struct ValidationSummary {
    format_version: u32,
    total: usize,
    passed: usize,
    failed: usize,
    errors: usize,
    warnings: usize,
    /// How many paths gave nothing to check.
    unchecked: usize,
    pub(super) codes: BTreeMap<&'static str, usize>,
}

/// Whether this says that a path could not be checked, and not that a rule is wrong.
pub(super) fn left_unchecked(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.code, "unreadable-file" | "empty-pack")
}

impl ValidationSummary {
    /// The totals of these files.
    pub fn of(files: &[FileReport]) -> Self {
        let mut summary = Self {
            format_version: FORMAT_VERSION,
            total: files.len(),
            ..Self::default()
        };
        for file in files {
            let errors = file.errors().count();
            if errors == 0 {
                summary.passed += 1;
            } else {
                summary.failed += 1;
            }
            summary.errors += errors;
            summary.warnings += file.diagnostics.len() - errors;
            if file.errors().any(left_unchecked) {
                summary.unchecked += 1;
            }
            for diagnostic in &file.diagnostics {
                *summary.codes.entry(diagnostic.code).or_default() += 1;
            }
        }
        summary
    }

    /// A path that could not be checked leaves the run incomplete.
    pub fn status(&self) -> Status {
        if self.unchecked > 0 {
            Status::Incomplete
        } else if self.failed > 0 {
            Status::Failed
        } else {
            Status::Clean
        }
    }

    /// The totals in words, such as `2 of 3 files valid: 1 error, 4 warnings.`
    pub(super) fn verdict(&self) -> String {
        let passed = words::number(self.passed);
        let total = words::count(self.total, "file");
        let errors = words::count(self.errors, "error");
        let warnings = words::count(self.warnings, "warning");
        let mut verdict = format!("{passed} of {total} valid: {errors}, {warnings}.");
        if self.unchecked > 0 {
            let paths = words::count(self.unchecked, "path");
            verdict += &format!(" {paths} could not be checked.");
        }
        verdict
    }
}
