//! Every problem in every file of a pack, whether or not the file loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Level, Pack, Source, yaml};
use rayon::prelude::*;

use super::{LintLevels, Linter, lint_rule, schema};

/// What is wrong with one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileReport {
    /// The file.
    pub source: Arc<Source>,
    /// Its problems, in the order of the file.
    pub diagnostics: Vec<Diagnostic>,
}

impl FileReport {
    /// The problems that make the file invalid.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == Level::Error)
    }
}

/// Lints what [`Pack::read`] gave: its rules, and the files behind its `load_errors`. Sorted by file name.
pub fn validate(pack: &Pack, load_errors: &[Diagnostic], levels: &LintLevels) -> Vec<FileReport> {
    let linter = Linter::default();
    let mut broken: BTreeMap<&str, Vec<Diagnostic>> = BTreeMap::new();
    for error in load_errors {
        broken.entry(error.source.name()).or_default().push(error.clone());
    }
    let loaded = pack.rules().par_iter().map(|rule| (rule.source.clone(), lint_rule(rule, &linter)));
    let broken = broken
        .into_par_iter()
        .map(|(_, errors)| (errors[0].source.clone(), lint_broken(pack, errors, &linter)));
    let report = |(source, found): (_, Vec<_>)| FileReport {
        source,
        diagnostics: found.into_iter().filter_map(|diagnostic| levels.apply(diagnostic)).collect(),
    };
    let mut reports: Vec<_> = loaded.chain(broken).map(report).collect();
    reports.sort_by(|a, b| a.source.name().cmp(b.source.name()));
    reports
}

/// The `errors` of one file, with whatever else can still be checked.
fn lint_broken(pack: &Pack, mut errors: Vec<Diagnostic>, linter: &Linter) -> Vec<Diagnostic> {
    let source = errors[0].source.clone();
    let more = match errors[0].code {
        "unreadable-file" | "empty-pack" | "invalid-yaml" => Vec::new(),
        "duplicate-id" => pack.duplicate_in(&source).map(|rule| lint_rule(rule, linter)).unwrap_or_default(),
        _ => yaml::parse(source.text())
            .ok()
            .filter(|root| root.as_map().is_some())
            .map(|root| schema::check(&source, &root, &errors))
            .unwrap_or_default(),
    };
    errors.extend(more);
    errors.sort_by_key(|diagnostic| diagnostic.span.start);
    errors
}
