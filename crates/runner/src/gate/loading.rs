//! Rules that don't load: which are new, and which were broken before.

use std::path::Path;
use std::sync::Arc;

use atrx_engine::Diagnostic;

use super::identity::{pair_off, words};
use super::{GateFinding, GateKind, Revision};

/// A file's errors, of which there is at least one.
type Broken<'a> = &'a [Diagnostic];

pub(super) fn check<'a>(base: Revision<'a>, head: Revision<'a>) -> Vec<GateFinding> {
    let files = |revision: Revision<'a>| -> Vec<Broken> {
        revision.load_errors.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source)).collect()
    };
    let (mut old, mut new) = (files(base), files(head));
    let mut known = pair_off(&mut old, &mut new, |file| {
        Some(words(file[0].source.text())).filter(|words| !words.is_empty())
    });
    known.extend(pair_off(&mut old, &mut new, |file| id(file)));
    known.extend(pair_off(&mut old, &mut new, |file| {
        // Two folders may each have a file of this name, and a rule that did load must not hide behind it.
        let did_load = id(file).is_some_and(|id| base.engine.pack().get(id).is_some());
        Path::new(file[0].source.name()).file_name().filter(|_| !did_load)
    }));

    let regressions = new.into_iter().flat_map(|file| {
        file.iter().map(|error| GateFinding::new(GateKind::LoadError, id(file), error.clone()))
    });
    let notes = known.into_iter().map(|(_, file)| {
        let mut error = file[0].clone();
        error.message = format!("not checked, as in the base: {}", error.message);
        GateFinding::new(GateKind::StillBroken, id(file), error)
    });
    regressions.chain(notes).collect()
}

/// The id of a file that may not even be YAML.
fn id(file: Broken<'_>) -> Option<&str> {
    let rest = file[0].source.text().lines().find_map(|line| line.strip_prefix("id:"))?;
    Some(rest.split_whitespace().next()?.trim_matches(['"', '\'']))
}
