//! The files of the head that don't load, and which of them did in the base.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Pack, Rule, SourceFile};

use super::pair_off::{pair_off, words_key};

pub(super) struct Unloaded<'a> {
    pub(super) newly_broken: Vec<BrokenFile<'a>>,
    pub(super) still_broken: Vec<BrokenFile<'a>>,
    /// How many files of the base didn't load.
    pub(super) broken_before: usize,
    /// The ids of the newly broken files, and the names of those whose id the base doesn't have.
    ids: HashSet<&'a str>,
    names: HashSet<&'a OsStr>,
}

/// A file that did not load.
pub(super) struct BrokenFile<'a> {
    /// There is at least one.
    pub(super) errors: &'a [Diagnostic],
}

impl<'a> Unloaded<'a> {
    pub(super) fn new(
        base: &Pack,
        base_errors: &'a [Diagnostic],
        head_errors: &'a [Diagnostic],
    ) -> Self {
        let mut old = BrokenFile::all_in(base_errors);
        let mut new = BrokenFile::all_in(head_errors);
        let broken_before = old.len();
        // Two folders may each have a file of one name, and a rule that did load must not hide
        // behind it.
        let name_unless_known = |file: &BrokenFile<'a>| match file.id() {
            Some(id) if base.get(id).is_some() => None,
            _ => file_name(file.source()),
        };

        // A file is recognised by its text, or else by its id, or else by its name.
        let mut pairs = pair_off(&mut old, &mut new, |file| {
            let words = words_key(file.source().text());
            if words.is_empty() { None } else { Some(words) }
        });
        pairs.extend(pair_off(&mut old, &mut new, BrokenFile::id));
        pairs.extend(pair_off(&mut old, &mut new, name_unless_known));
        Self {
            ids: new.iter().filter_map(BrokenFile::id).collect(),
            names: new.iter().filter_map(name_unless_known).collect(),
            newly_broken: new,
            still_broken: pairs.into_iter().map(|(_, file)| file).collect(),
            broken_before,
        }
    }

    /// Whether a rule of the base, which the head lacks, is in a file that newly fails to load.
    pub(super) fn holds(&self, rule: &Rule) -> bool {
        self.ids.contains(rule.id.as_str())
            || file_name(&rule.source).is_some_and(|name| self.names.contains(name))
    }
}

impl<'a> BrokenFile<'a> {
    fn all_in(errors: &'a [Diagnostic]) -> Vec<Self> {
        errors
            .chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source))
            .map(|errors| Self { errors })
            .collect()
    }

    fn source(&self) -> &'a SourceFile {
        &self.errors[0].source
    }

    /// Looks for the id line by line, since the file may not even be YAML.
    pub(super) fn id(&self) -> Option<&'a str> {
        let rest = self.source().text().lines().find_map(|line| {
            let as_json = line.trim_start().strip_prefix("\"id\":");
            line.strip_prefix("id:").or(as_json)
        })?;
        Some(
            rest.split_whitespace()
                .next()?
                .trim_matches(['"', '\'', ',']),
        )
    }
}

pub(super) fn file_name(source: &SourceFile) -> Option<&OsStr> {
    Path::new(source.name()).file_name()
}
