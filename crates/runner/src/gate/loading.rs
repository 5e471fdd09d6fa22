//! Rules that don't load: which are new, and which were broken before.

use std::path::Path;
use std::sync::Arc;

use atrx_engine::{Diagnostic, SourceFile};

use super::change::{Change, Revision};
use super::finding::{GateFinding, GateKind, GateWeight};
use super::pair_off::{pair_off, words_key};

pub(super) const LOAD_ERROR: &GateKind = &GateKind {
    code: "load-error",
    title: "Rules that newly fail to load",
    weight: GateWeight::Regression,
    needs_corpus: false,
    summary: "a rule newly fails to load",
    explanation: "\
The rule was not broken in the base, and now doesn't run at all.

`atrx validate` on its file gives each cause.",
};

pub(super) const STILL_BROKEN: &GateKind = &GateKind {
    code: "still-broken",
    title: "Rules that already failed to load",
    weight: GateWeight::Note,
    needs_corpus: false,
    summary: "a rule still fails to load",
    explanation: "\
It didn't load in the base either, so the gate only notes it, and checks nothing else about it.

`atrx validate` on its file gives each cause.",
};

/// A file that did not load.
struct BrokenFile<'a> {
    /// There is at least one.
    errors: &'a [Diagnostic],
}

impl<'a> BrokenFile<'a> {
    fn all_in(revision: Revision<'a>) -> Vec<Self> {
        revision
            .load_errors
            .chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source))
            .map(|errors| Self { errors })
            .collect()
    }

    fn source(&self) -> &'a SourceFile {
        &self.errors[0].source
    }

    /// Looks for the id line by line, since the file may not even be YAML.
    fn id(&self) -> Option<&'a str> {
        let mut lines = self.source().text().lines();
        let rest = lines.find_map(|line| line.strip_prefix("id:"))?;
        Some(rest.split_whitespace().next()?.trim_matches(['"', '\'']))
    }
}

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let mut old = BrokenFile::all_in(change.base);
    let mut new = BrokenFile::all_in(change.head);

    // A file is recognised by its text, or else by its id, or else by its name.
    let mut still_broken = pair_off(&mut old, &mut new, |file| {
        let words = words_key(file.source().text());
        if words.is_empty() { None } else { Some(words) }
    });
    still_broken.extend(pair_off(&mut old, &mut new, BrokenFile::id));
    still_broken.extend(pair_off(&mut old, &mut new, |file| {
        // Two folders may each have a file of this name, and a rule that did load must not hide
        // behind it.
        let base = change.base.engine.pack();
        if file.id().is_some_and(|id| base.get(id).is_some()) {
            return None;
        }
        Path::new(file.source().name()).file_name()
    }));

    let mut findings = Vec::new();
    for file in new {
        for error in file.errors {
            findings.push(GateFinding::new(LOAD_ERROR, file.id(), error.clone()));
        }
    }
    for (_, file) in still_broken {
        let mut error = file.errors[0].clone();
        error.message = format!("not checked, as in the base: {}", error.message);
        findings.push(GateFinding::new(STILL_BROKEN, file.id(), error));
    }
    findings
}
