//! A set of rules with distinct ids.

pub mod files;
mod home;
pub(crate) mod loaded;
pub(crate) mod select;
mod sources;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use self::files::{Entry, Home, entries};
use crate::{Diagnostic, Rule, Source, read};

const BUILTIN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

/// Rules with distinct ids. Cloning one is cheap.
#[derive(Clone, Debug, Default)]
pub struct Pack {
    rules: Vec<Arc<Rule>>,
    /// The rules that were refused only because one of those has their id, sorted by file name.
    duplicates: Vec<Arc<Rule>>,
    /// The ids of the rules that run only because others read their findings.
    helpers: HashSet<String>,
}

impl Pack {
    /// Loads a folder, one rule's file, or the `.tgz` of an npm package. Fails if anything in it is wrong.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let (pack, diagnostics) = Self::read(&[path]);
        if diagnostics.is_empty() { Ok(pack) } else { Err(LoadError { diagnostics }) }
    }

    /// Reads several paths as one pack. Returns the rules that are sound, and every error of the others.
    pub fn read(paths: &[impl AsRef<Path>]) -> (Self, Vec<Diagnostic>) {
        Self::whole(Self::read_layer(paths))
    }

    /// A pack that no other will be added to.
    fn whole((mut pack, mut errors): (Self, Vec<Diagnostic>)) -> (Self, Vec<Diagnostic>) {
        pack.refuse_missing_sources(&Self::default(), &mut errors);
        (pack, errors)
    }

    fn read_layer(paths: &[impl AsRef<Path>]) -> (Self, Vec<Diagnostic>) {
        let mut all: Vec<_> = paths.iter().flat_map(|path| entries(path.as_ref())).collect();
        if paths.len() > 1 {
            let mut seen = HashSet::new();
            all.retain(|(entry, _)| match entry {
                Entry::OnDisk(path) => seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())),
                Entry::InMemory(_) => true,
            });
        }
        Self::from_entries(all)
    }

    /// As [`Self::read`], from texts that are already in memory.
    pub fn from_sources(sources: Vec<Source>) -> (Self, Vec<Diagnostic>) {
        let entries = sources.into_iter().map(|source| (Entry::InMemory(Ok(source)), None));
        Self::whole(Self::from_entries(entries.collect()))
    }

    /// The starter pack that is built in.
    pub fn builtin() -> Self {
        Self::from_sources(BUILTIN.iter().map(|&(name, text)| Source::new(name, text)).collect()).0
    }

    fn from_entries(entries: Vec<(Entry, Option<Arc<Home>>)>) -> (Self, Vec<Diagnostic>) {
        let load = |(entry, home): (Entry, _)| {
            let rule = entry.read().map_err(|error| vec![error]).and_then(read::rule)?;
            Ok(Arc::new(Rule { home, ..rule }))
        };
        let (mut rules, mut errors) = (Vec::new(), Vec::new());
        for loaded in entries.into_par_iter().map(load).collect::<Vec<Result<_, Vec<_>>>>() {
            match loaded {
                Ok(rule) => rules.push(rule),
                Err(found) => errors.extend(found),
            }
        }
        (Self::of_first(rules, &mut errors), errors)
    }

    /// The first of the `rules` with each id. The others are errors.
    fn of_first(mut rules: Vec<Arc<Rule>>, errors: &mut Vec<Diagnostic>) -> Self {
        let mut duplicates = Vec::new();
        rules.sort_by(|a, b| a.id.cmp(&b.id));
        rules.dedup_by(|again, first| {
            if again.id == first.id {
                errors.push(duplicate(again, first));
                duplicates.push(again.clone());
            }
            again.id == first.id
        });
        duplicates.sort_by(|a, b| a.source.name().cmp(b.source.name()));
        Self { rules, duplicates, ..Self::default() }
    }

    /// The rule in `source`, if it was refused only because another has its id.
    #[doc(hidden)]
    pub fn duplicate_in(&self, source: &Arc<Source>) -> Option<&Rule> {
        let first = self.duplicates.partition_point(|rule| rule.source.name() < source.name());
        self.duplicates[first..].iter().map(|rule| &**rule).find(|rule| Arc::ptr_eq(&rule.source, source))
    }

    /// The pack of its rules of these ids.
    #[doc(hidden)]
    pub fn only<'i>(&self, ids: impl IntoIterator<Item = &'i str>) -> Self {
        let ids = BTreeSet::from_iter(ids);
        Self { rules: ids.into_iter().filter_map(|id| self.get(id).cloned()).collect(), ..Self::default() }
    }

    /// Adds the rules of `top`, which replace those of the same id.
    #[must_use]
    pub fn overlay(self, mut top: Self) -> Self {
        top.rules.extend(self.rules);
        top.rules.sort_by(|a, b| a.id.cmp(&b.id));
        top.rules.dedup_by(|below, above| below.id == above.id);
        top
    }

    /// Drops the rules that `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(&Rule) -> bool) {
        self.rules.retain(|rule| keep(rule));
    }

    /// The rules, sorted by id.
    pub fn rules(&self) -> &[Arc<Rule>] {
        &self.rules
    }

    /// The rule of this id.
    pub fn get(&self, id: &str) -> Option<&Arc<Rule>> {
        self.place_of(id).map(|place| &self.rules[place])
    }

    pub(crate) fn place_of(&self, id: &str) -> Option<usize> {
        self.rules.binary_search_by(|rule| rule.id.as_str().cmp(id)).ok()
    }

    /// A digest of the rules' text. File names, encodings and line endings don't change it.
    pub fn version(&self) -> String {
        let digest = |rule: &Arc<Rule>| match rule.source.text() {
            text if text.contains('\r') => Sha256::digest(text.replace("\r\n", "\n").trim_end()),
            text => Sha256::digest(text.trim_end()),
        };
        let digests: Vec<_> = self.rules.par_iter().map(digest).collect();
        format!("sha256:{}", hex::encode(&Sha256::digest(digests.concat())[..8]))
    }
}

/// Every reason why a pack did not load.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct LoadError {
    /// At least one error.
    pub diagnostics: Vec<Diagnostic>,
}

fn duplicate(again: &Rule, first: &Rule) -> Diagnostic {
    let (line, _) = first.source.position(first.metadata().spans.id.start);
    let message = format!("duplicate id `{}`, which {}:{line} already has", again.id, first.source.name());
    Diagnostic::error("duplicate-id", &again.source, again.metadata().spans.id.clone(), message)
        .with_help("give one of them another id")
}
