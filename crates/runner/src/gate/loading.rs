//! Rules that don't load: which are new, and which were broken before.

use std::path::Path;
use std::sync::Arc;

use atrx_engine::Diagnostic;

use super::change::{Change, Revision};
use super::finding::{GateFinding, GateKind, GateWeight};
use super::identity::{pair_off, words};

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

/// A file's errors, of which there is at least one.
type Broken<'a> = &'a [Diagnostic];

pub(super) fn check<'a>(&Change { base, head, .. }: &Change<'a>) -> Vec<GateFinding> {
    let files = |revision: Revision<'a>| -> Vec<Broken> {
        revision
            .load_errors
            .chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source))
            .collect()
    };
    let (mut old, mut new) = (files(base), files(head));
    let mut known = pair_off(&mut old, &mut new, |file| {
        Some(words(file[0].source.text())).filter(|words| !words.is_empty())
    });
    known.extend(pair_off(&mut old, &mut new, |file| id(file)));
    known.extend(pair_off(&mut old, &mut new, |file| {
        // Two folders may each have a file of this name, and a rule that did load must not hide behind it.
        let did_load = id(file).is_some_and(|id| base.engine.pack().get(id).is_some());
        Path::new(file[0].source.name())
            .file_name()
            .filter(|_| !did_load)
    }));

    let regressions = new.into_iter().flat_map(|file| {
        file.iter()
            .map(|error| GateFinding::new(LOAD_ERROR, id(file), error.clone()))
    });
    let notes = known.into_iter().map(|(_, file)| {
        let mut error = file[0].clone();
        error.message = format!("not checked, as in the base: {}", error.message);
        GateFinding::new(STILL_BROKEN, id(file), error)
    });
    regressions.chain(notes).collect()
}

/// The id of a file that may not even be YAML.
fn id(file: Broken<'_>) -> Option<&str> {
    let rest = file[0]
        .source
        .text()
        .lines()
        .find_map(|line| line.strip_prefix("id:"))?;
    Some(rest.split_whitespace().next()?.trim_matches(['"', '\'']))
}
