//! Finding packs and laying them over one another.

use std::path::{Path, PathBuf};

use atrx_source::words;

use super::files::{Entry, is_archive};
use crate::{Diagnostic, Pack, Source};

/// The rules that could be read, and what was wrong with the rest.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// The rules that are sound.
    pub pack: Pack,
    /// Where they came from, for people.
    pub name: String,
    /// Every error of the others.
    pub diagnostics: Vec<Diagnostic>,
    /// The rules of an archive are named by paths that are not on disk.
    archives: Vec<PathBuf>,
}

impl Loaded {
    /// Reads `paths` as one pack, in which an id may appear once.
    pub fn read(paths: &[PathBuf]) -> Self {
        let (pack, diagnostics) = Pack::read(paths);
        let name = words::list(paths.iter().map(|path| path.to_string_lossy()), 3);
        let archives = paths.iter().filter(|path| is_archive(path)).cloned().collect();
        Self { pack, name, diagnostics, archives }
    }

    /// As [`Self::read`], from files that are already in memory, or that could not be read.
    pub fn from_files(name: String, files: impl IntoIterator<Item = Result<Source, Diagnostic>>) -> Self {
        let (pack, diagnostics) = Pack::from_entries(files.into_iter().map(Entry::InMemory).collect());
        Self { pack, name, diagnostics, archives: Vec::new() }
    }

    /// Reads each of `paths` as a pack. A later pack's rule replaces an earlier one of the same id.
    pub fn layered(paths: &[PathBuf]) -> Self {
        let overlay = |mut below: Self, top: Self| {
            below.diagnostics.extend(top.diagnostics);
            below.archives.extend(top.archives);
            Self {
                pack: below.pack.overlay(top.pack),
                name: format!("{}, {}", below.name, top.name),
                ..below
            }
        };
        paths.chunks(1).map(Self::read).reduce(overlay).unwrap_or_default()
    }

    /// Layers the `named` packs, or else reads the default one, or else the built-in one.
    pub fn named_or_default(named: &[PathBuf]) -> Self {
        match (named, Self::default_path()) {
            ([], Some(path)) => Self::read(&[path]),
            ([], None) => Self { pack: Pack::builtin(), name: "the built-in pack".into(), ..Self::default() },
            _ => Self::layered(named),
        }
    }

    /// The pack in the current folder: `rules`, or else the official one that npm installed.
    pub fn default_path() -> Option<PathBuf> {
        ["rules", "node_modules/agent-threat-rules/rules"]
            .into_iter()
            .map(PathBuf::from)
            .find(|path| path.is_dir())
    }

    /// The files that were read, whether or not their rules loaded.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let read = self.pack.rules().iter().map(|rule| &rule.source);
        let refused = self.diagnostics.iter().map(|diagnostic| &diagnostic.source);
        read.chain(refused)
            .map(|source| Path::new(source.name()))
            .chain(self.archives.iter().map(PathBuf::as_path))
    }
}
