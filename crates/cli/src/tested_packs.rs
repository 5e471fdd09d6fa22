//! The rules that a command tests, and those that their cases are matched against.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use atrx_engine::{Diagnostic, LoadedPack, Pack, pack_files};
use atrx_report::describe_pack;
use atrx_source::words;

use crate::packs;

#[derive(Default)]
pub(crate) struct TestedPacks {
    pub(crate) tested: LoadedPack,
    /// The rules that are only matched against.
    pub(crate) others: LoadedPack,
}

impl TestedPacks {
    pub(crate) fn load(paths: &[PathBuf], named: &[PathBuf]) -> Self {
        Self::default().reload(paths, named)
    }

    /// Loads the packs as they are now, and keeps each of these rules whose file has not changed.
    pub(crate) fn reload(&self, paths: &[PathBuf], named: &[PathBuf]) -> Self {
        let builder = Pack::builder().reusing(&self.tested.pack);
        if paths.is_empty() {
            return Self {
                tested: packs::named_or_default_with(builder, named),
                others: LoadedPack::default(),
            };
        }
        let mut others = Pack::builder()
            .reusing(&self.others.pack)
            .packs(&other_packs(paths, named))
            .build();
        let tested = builder.paths(paths).beside(|| others.pack.clone()).build();
        // A tested file is often in the other pack too, and its errors should be reported once.
        let reported: HashSet<_> = tested.diagnostics.iter().map(identity).collect();
        others
            .diagnostics
            .retain(|diagnostic| !reported.contains(&identity(diagnostic)));
        others
            .pack
            .retain(|rule| tested.pack.get(&rule.id).is_none());
        Self { tested, others }
    }

    /// The rules that those in `paths` are taken to stand beside.
    pub(crate) fn others(paths: &[PathBuf], named: &[PathBuf]) -> LoadedPack {
        Pack::builder().packs(&other_packs(paths, named)).build()
    }

    /// The files and folders that [`Self::load`] would read now.
    pub(crate) fn places(paths: &[PathBuf], named: &[PathBuf]) -> Vec<PathBuf> {
        [paths, &other_packs(paths, named)].concat()
    }

    pub(crate) fn whole(&self) -> Pack {
        self.others.pack.clone().overlay(self.tested.pack.clone())
    }

    pub(crate) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.tested
            .diagnostics
            .iter()
            .chain(&self.others.diagnostics)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.tested.files().chain(self.others.files())
    }

    /// The files that the tested rules' cases name.
    pub(crate) fn logs(&self) -> impl Iterator<Item = PathBuf> {
        self.tested.pack.rules().iter().flat_map(|rule| rule.logs())
    }

    /// The line that says which packs are in use.
    pub(crate) fn describe(&self, verb: &str, selected: usize) -> String {
        let mut line = format!("{verb} ");
        if selected < self.tested.pack.rules().len() {
            line += &format!("{} of ", words::number(selected));
        }
        line += &describe_pack(&self.tested);
        if !self.others.pack.rules().is_empty() {
            line += &format!(", beside {}", describe_pack(&self.others));
        }
        line
    }
}

/// A rule's file stands beside the default pack, unless others are named.
fn other_packs(paths: &[PathBuf], named: &[PathBuf]) -> Vec<PathBuf> {
    if named.is_empty() && (paths.is_empty() || paths.iter().any(|path| is_rule_file(path))) {
        pack_files::default_packs().take(1).collect()
    } else {
        named.into()
    }
}

/// A folder, an archive or a compiled pack is a pack in itself.
fn is_rule_file(path: &Path) -> bool {
    path.is_file() && !pack_files::is_packed(path)
}

fn identity(diagnostic: &Diagnostic) -> (PathBuf, usize, &'static str) {
    let name = diagnostic.source.name();
    (
        fs::canonicalize(name).unwrap_or_else(|_| name.into()),
        diagnostic.span.start,
        diagnostic.code,
    )
}
