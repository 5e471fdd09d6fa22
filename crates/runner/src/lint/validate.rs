//! Every problem in every file of a pack, whether or not the file loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Level, LoadedPack, SourceFile};
use atrx_source::yaml;
use rayon::prelude::*;

use super::{LintLevels, lint_document, lint_rule};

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
pub fn validate(loaded: &LoadedPack, levels: &LintLevels) -> Vec<FileReport> {
    let mut errors_by_file: BTreeMap<&str, Vec<Diagnostic>> = BTreeMap::new();
    for error in &loaded.diagnostics {
        let errors = errors_by_file.entry(error.source.name()).or_default();
        errors.push(error.clone());
    }
    let of_rules = loaded.pack.rules().par_iter().map(|rule| FileReport {
        source: rule.source.clone(),
        diagnostics: levels.apply(lint_rule(rule)),
    });
    let of_broken_files = errors_by_file
        .into_par_iter()
        .map(|(_, errors)| FileReport {
            source: errors[0].source.clone(),
            diagnostics: levels.apply(lint_broken(loaded, errors)),
        });
    let mut reports: Vec<_> = of_rules.chain(of_broken_files).collect();
    reports.sort_by(|a, b| a.source.name().cmp(b.source.name()));
    reports
}

/// The `errors` of one file, with whatever else can still be checked.
fn lint_broken(loaded: &LoadedPack, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let source = errors[0].source.clone();
    match errors[0].code {
        "unreadable-file" | "empty-pack" | "invalid-yaml" => {}
        "duplicate-id" => {
            if let Some(rule) = loaded.duplicate_in(&source) {
                errors.extend(lint_rule(rule));
            }
        }
        _ => {
            if let Ok(root) = yaml::parse(source.text())
                && root.as_map().is_some()
            {
                let more = lint_document(&source, &root, &errors);
                errors.extend(more);
            }
        }
    }
    errors.sort_by_key(|diagnostic| diagnostic.span.start);
    errors
}
