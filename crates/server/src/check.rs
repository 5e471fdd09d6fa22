//! Runs `validate` and `test` on a buffer, as they would run on its file once it is saved.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use atrx_engine::{Diagnostic, Engine, Pack, PackFolder, Rule, SourceFile, pack_files};
use atrx_runner::{CaseKind, Catchers, read_cases};
use atrx_source::Stamps;

use crate::case_summary;
use crate::project::Project;

/// What the two commands say of one buffer.
#[derive(Default)]
pub(crate) struct Checked {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) cases: Vec<CheckedCase>,
    /// The logs that its cases name.
    pub(crate) logs: Stamps,
}

pub(crate) struct CheckedCase {
    pub(crate) span: Range<usize>,
    /// Its result, in Markdown.
    pub(crate) description: String,
}

pub(crate) fn check(project: &Project, file: &Path, text: &str) -> Checked {
    let others = project.rules_besides(file);
    let name = file.display().to_string();
    let source = pack_files::read_source(name.clone(), text.as_bytes());
    let loaded = Pack::builder()
        .files(name, [source], Some(PackFolder::on_disk(file)))
        .beside(|| others.clone())
        .build();
    let rule = loaded.pack.rules().first();

    let mut checked = Checked {
        logs: Stamps::of(rule.iter().flat_map(|rule| rule.logs())),
        ..Checked::default()
    };
    for report in atrx_runner::validate(&loaded, &project.levels) {
        checked.diagnostics.extend(report.diagnostics);
    }
    if let Some(rule) = rule {
        if let Some(namesake) = others.get(&rule.id)
            && project.shares_a_pack(file, namesake)
        {
            checked.diagnostics.extend(duplicate_id(namesake, rule));
        }
        let engine = Engine::new(others.overlay(loaded.pack.clone()), project.options());
        test(&engine, rule, &mut checked);
    }
    checked.diagnostics.sort_by_key(|found| found.span.start);
    checked
}

/// The error that the loader gives for `second`, in one pack with `first`.
fn duplicate_id(first: &Rule, second: &Rule) -> Option<Diagnostic> {
    let copy = |rule: &Rule| SourceFile::new(rule.source.name(), rule.source.text());
    let loaded = Pack::builder().sources([copy(first), copy(second)]).build();
    let mut errors = loaded.diagnostics.into_iter();
    errors.find(|error| error.code == "duplicate-id")
}

fn test(engine: &Engine, rule: &Rule, checked: &mut Checked) {
    let is_selected = |other: &Rule| other.id == rule.id;
    let report = atrx_runner::run(engine, is_selected, &CaseKind::ALL, Catchers::All);

    // `validate` has reported what is wrong in reading the cases, at the levels that are set.
    let (_, of_reading) = read_cases(rule, &CaseKind::ALL);
    let identity = |found: &Diagnostic| (found.code, found.span.clone());
    let reported: HashSet<_> = of_reading.iter().map(identity).collect();
    for found in report.diagnostics() {
        if !reported.contains(&identity(found)) {
            checked.diagnostics.push(found.clone());
        }
    }

    let has_other_rules = engine.pack().rules().len() > 1;
    for result in report.cases() {
        checked.diagnostics.extend(result.failure());
        checked.cases.push(CheckedCase {
            span: result.case.span.clone(),
            description: case_summary::describe(result, has_other_rules),
        });
    }
}
