//! The rules that a command tests, and those that their cases are matched against.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use atrx_engine::{Diagnostic, Loaded, Pack, pack_files};

use crate::{packs, words};

pub(crate) struct Packs {
    pub(crate) tested: Loaded,
    /// The rules that are only matched against.
    pub(crate) others: Loaded,
}

impl Packs {
    pub(crate) fn load(paths: &[PathBuf], named: &[PathBuf]) -> Self {
        if paths.is_empty() {
            return Self { tested: Loaded::named_or_default(named), others: Loaded::default() };
        }
        let mut others = Self::others(paths, named);
        let tested = Loaded::read_beside(paths, || others.pack.clone());
        // A tested file is often in the other pack too, and its errors should be told once.
        let told: HashSet<_> = tested.diagnostics.iter().map(identity).collect();
        others.diagnostics.retain(|diagnostic| !told.contains(&identity(diagnostic)));
        others.pack.retain(|rule| tested.pack.get(&rule.id).is_none());
        Self { tested, others }
    }

    /// The rules that those in `paths` are taken to stand beside.
    pub(crate) fn others(paths: &[PathBuf], named: &[PathBuf]) -> Loaded {
        let default = adds_default(paths, named).then(Loaded::default_path);
        Loaded::layered(default.as_ref().map_or(named, Option::as_slice))
    }

    /// The files and folders that [`Self::load`] would read now.
    pub(crate) fn places(paths: &[PathBuf], named: &[PathBuf]) -> Vec<PathBuf> {
        let default = adds_default(paths, named).then(Loaded::default_path).flatten();
        paths.iter().chain(named).cloned().chain(default).collect()
    }

    pub(crate) fn whole(&self) -> Pack {
        self.others.pack.clone().overlay(self.tested.pack.clone())
    }

    pub(crate) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.tested.diagnostics.iter().chain(&self.others.diagnostics)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.tested.files().chain(self.others.files())
    }

    /// The line that says which packs are in use.
    pub(crate) fn describe(&self, verb: &str, selected: usize) -> String {
        let mut line = format!("{verb} ");
        if selected < self.tested.pack.rules().len() {
            line += &format!("{} of ", words::number(selected));
        }
        line += &packs::describe(&self.tested);
        if !self.others.pack.rules().is_empty() {
            line += &format!(", beside {}", packs::describe(&self.others));
        }
        line
    }
}

fn adds_default(paths: &[PathBuf], named: &[PathBuf]) -> bool {
    named.is_empty() && (paths.is_empty() || paths.iter().any(|path| is_rule_file(path)))
}

/// A folder or an archive is a pack in itself.
fn is_rule_file(path: &Path) -> bool {
    path.is_file() && !pack_files::is_archive(path)
}

fn identity(diagnostic: &Diagnostic) -> (PathBuf, usize, &'static str) {
    let name = diagnostic.source.name();
    (fs::canonicalize(name).unwrap_or_else(|_| name.into()), diagnostic.span.start, diagnostic.code)
}
