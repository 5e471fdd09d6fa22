//! Every problem in every file of a pack, whether or not the file loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Level, Loaded, SourceFile};
use atrx_source::yaml;
use rayon::prelude::*;

use super::{LintLevels, lint_rule, schema};

/// What is wrong with one file.
#[derive(Debug)]
pub struct FileReport {
    /// The file.
    pub source: Arc<SourceFile>,
    /// Its problems, in the order of the file.
    pub diagnostics: Vec<Diagnostic>,
}

impl FileReport {
    /// The problems that make the file invalid.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.level == Level::Error)
    }
}

/// Lints the rules of a pack, and the files that did not load. The reports are sorted by file name.
pub fn validate(loaded: &Loaded, levels: &LintLevels) -> Vec<FileReport> {
    let mut broken: BTreeMap<&str, Vec<Diagnostic>> = BTreeMap::new();
    for error in &loaded.diagnostics {
        broken
            .entry(error.source.name())
            .or_default()
            .push(error.clone());
    }
    let sound = loaded
        .pack
        .rules()
        .par_iter()
        .map(|rule| (rule.source.clone(), lint_rule(rule)));
    let broken = broken
        .into_par_iter()
        .map(|(_, errors)| (errors[0].source.clone(), lint_broken(loaded, errors)));
    let report = |(source, found): (_, Vec<_>)| FileReport {
        source,
        diagnostics: found
            .into_iter()
            .filter_map(|diagnostic| levels.apply(diagnostic))
            .collect(),
    };
    let mut reports: Vec<_> = sound.chain(broken).map(report).collect();
    reports.sort_by(|a, b| a.source.name().cmp(b.source.name()));
    reports
}

/// The `errors` of one file, with whatever else can still be checked.
fn lint_broken(loaded: &Loaded, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let source = errors[0].source.clone();
    let more = match errors[0].code {
        "unreadable-file" | "empty-pack" | "invalid-yaml" => Vec::new(),
        "duplicate-id" => loaded
            .duplicate_in(&source)
            .map(lint_rule)
            .unwrap_or_default(),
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
