//! Finding packs and laying them over one another.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atrx_source::words;

use super::files::{Entry, Home, is_archive, may_hold_rules};
use crate::{Diagnostic, Pack, Rule, Source};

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
    /// What names the built-in pack in place of a path.
    #[doc(hidden)]
    pub const BUILTIN: &str = "builtin";

    /// Reads `paths` as one pack, in which an id may appear once.
    pub fn read(paths: &[PathBuf]) -> Self {
        Self::of(paths, Pack::read(paths))
    }

    /// As [`Self::read`], where a correlation rule's sources may be in the pack that `others` loads.
    #[doc(hidden)]
    pub fn read_beside(paths: &[PathBuf], others: impl FnOnce() -> Pack) -> Self {
        let mut loaded = Self::of(paths, Pack::read_layer(paths));
        if loaded.pack.rules.iter().any(|rule| rule.chain.is_some()) {
            loaded.pack.refuse_missing_sources(&others(), &mut loaded.diagnostics);
        }
        loaded
    }

    fn of(paths: &[PathBuf], (pack, diagnostics): (Pack, Vec<Diagnostic>)) -> Self {
        let name = words::list(paths.iter().map(|path| path.to_string_lossy()), 3);
        let archives = paths.iter().filter(|path| is_archive(path)).cloned().collect();
        Self { pack, name, diagnostics, archives }
    }

    /// As [`Self::read`], from files that are already in memory, or that could not be read.
    #[doc(hidden)]
    pub fn from_files(
        name: String,
        files: impl IntoIterator<Item = Result<Source, Diagnostic>>,
        home: Option<Home>,
    ) -> Self {
        let home = home.map(Arc::new);
        let entries = files.into_iter().map(|file| (Entry::InMemory(file), home.clone()));
        let (pack, diagnostics) = Pack::whole(Pack::from_entries(entries.collect()));
        Self { pack, name, diagnostics, archives: Vec::new() }
    }

    /// Where several files have one id, keeps the one that is most like its file in `earlier`, and blames the others.
    #[doc(hidden)]
    pub fn blame_newer_files(&mut self, earlier: &Pack) {
        if self.pack.duplicates.is_empty() {
            return;
        }
        let likeness = |rule: &Rule| {
            let (old, new) = (&earlier.get(&rule.id)?.source, &rule.source);
            let [old_path, new_path] = [old, new].map(|file| Path::new(file.name()).iter().rev());
            Some((old_path.zip(new_path).take_while(|(a, b)| a == b).count(), old.text() == new.text()))
        };
        let mut rules = [&self.pack.rules[..], &self.pack.duplicates].concat();
        rules.sort_by_cached_key(|rule| Reverse(likeness(rule)));
        self.diagnostics.retain(|found| found.code != "duplicate-id");
        self.pack = Pack::of_first(rules, &mut self.diagnostics);
    }

    /// Reads each of `paths` as a pack. A later pack's rule replaces an earlier one of the same id.
    /// `builtin` is always the built-in pack, so that no folder of that name can stand in for it.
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
        let layers = paths.chunks(1).map(|path| match path[0].as_os_str() == Self::BUILTIN {
            true => Self::builtin(),
            false => Self::of(path, Pack::read_layer(path)),
        });
        let mut all = layers.reduce(overlay).unwrap_or_default();
        all.pack.refuse_missing_sources(&Pack::default(), &mut all.diagnostics);
        all
    }

    /// Layers the `named` packs, or else reads the default one, or else the built-in one.
    pub fn named_or_default(named: &[PathBuf]) -> Self {
        match (named, Self::default_path()) {
            ([], Some(path)) => Self::read(&[path]),
            ([], None) => Self::builtin(),
            _ => Self::layered(named),
        }
    }

    fn builtin() -> Self {
        Self { pack: Pack::builtin(), name: "the built-in pack".into(), ..Self::default() }
    }

    /// The pack in the current folder: `rules` if it holds an ATR rule, or else the official one that npm installed.
    pub fn default_path() -> Option<PathBuf> {
        Self::default_paths().next()
    }

    /// Each pack in the current folder, in the order of [`Self::default_path`].
    pub fn default_paths() -> impl Iterator<Item = PathBuf> {
        ["rules", "node_modules/agent-threat-rules/rules"]
            .into_iter()
            .map(PathBuf::from)
            .filter(|path| path.is_dir() && may_hold_rules(path))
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
