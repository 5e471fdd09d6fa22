//! Which rules are tested, and which they are matched against.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use atrx_engine::{Diagnostic, Loaded, Pack, SelectBy, pack_files};
use atrx_runner::CaseKind;
use clap::ValueEnum;

use crate::status::Error;
use crate::{packs, words};

pub(super) struct Packs {
    pub(super) tested: Loaded,
    /// The rules that are only matched against.
    pub(super) others: Loaded,
}

impl Packs {
    pub(super) fn load(paths: &[PathBuf], named: &[PathBuf]) -> Self {
        if paths.is_empty() {
            return Self { tested: Loaded::named_or_default(named), others: Loaded::default() };
        }
        let tested = Loaded::read(paths);
        let mut others = if adds_default(paths, named) {
            Loaded::layered(Loaded::default_path().as_slice())
        } else {
            Loaded::layered(named)
        };
        // A tested file is often in the other pack too, and its errors should be told once.
        let told: HashSet<_> = tested.diagnostics.iter().map(identity).collect();
        others.diagnostics.retain(|diagnostic| !told.contains(&identity(diagnostic)));
        others.pack.retain(|rule| tested.pack.get(&rule.id).is_none());
        Self { tested, others }
    }

    /// The files and folders that [`Self::load`] would read now.
    pub(super) fn places(paths: &[PathBuf], named: &[PathBuf]) -> Vec<PathBuf> {
        let default = adds_default(paths, named).then(Loaded::default_path).flatten();
        paths.iter().chain(named).cloned().chain(default).collect()
    }

    pub(super) fn whole(&self) -> Pack {
        self.others.pack.clone().overlay(self.tested.pack.clone())
    }

    pub(super) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.tested.diagnostics.iter().chain(&self.others.diagnostics)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.tested.files().chain(self.others.files())
    }

    /// The line that says which packs are in use.
    pub(super) fn describe(&self, selected: usize) -> String {
        let mut line = String::from("Testing ");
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

/// They narrow what is tested, never what it is matched against.
#[derive(clap::Args)]
#[command(next_help_heading = "Filters (repeat one, or use commas)", about = None, long_about = None)]
pub(super) struct Filters {
    /// Test only this rule: its id, the id's last part (00042), or a prefix and *
    #[arg(long = "id", value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,

    /// Test only the rules of this category
    #[arg(long = "category", value_name = "NAME", value_delimiter = ',')]
    categories: Vec<String>,

    /// Run only this kind of case
    #[arg(long = "kind", value_name = "KIND", value_enum, value_delimiter = ',')]
    kinds: Vec<Kind>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    #[value(name = "true_positive", aliases = ["true-positive", "true_positives", "tp"])]
    TruePositive,
    #[value(name = "true_negative", aliases = ["true-negative", "true_negatives", "tn"])]
    TrueNegative,
    #[value(aliases = ["evasions", "evasion_tests"])]
    Evasion,
}

impl Filters {
    pub(super) fn kinds(&self) -> Vec<CaseKind> {
        let kind = |kind: &Kind| match kind {
            Kind::TruePositive => CaseKind::TruePositive,
            Kind::TrueNegative => CaseKind::TrueNegative,
            Kind::Evasion => CaseKind::Evasion,
        };
        if self.kinds.is_empty() { CaseKind::ALL.to_vec() } else { self.kinds.iter().map(kind).collect() }
    }

    /// The rules that pass.
    pub(super) fn select(&self, tested: &Pack) -> Result<Pack, Error> {
        let mut selected = tested.clone();
        for (option, names, by) in
            [("--id", &self.ids, SelectBy::Id), ("--category", &self.categories, SelectBy::Category)]
        {
            // With no rule to test, the errors of loading say more than that a name picks none.
            if !tested.rules().is_empty()
                && let Some(picked) = packs::select(tested, option, names, by)?
            {
                selected.retain(|rule| picked.get(&rule.id).is_some());
            }
        }
        Ok(selected)
    }
}
