//! Which rules are tested, and which they are matched against.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use atrx_engine::{Diagnostic, Pack, Rule};
use atrx_runner::CaseKind;
use clap::ValueEnum;

use crate::packs::{self, Loaded};
use crate::status::Error;
use crate::words;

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
            Loaded::layered(packs::find_default().as_slice())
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
        let default = adds_default(paths, named).then(packs::find_default).flatten();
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
        line += &self.tested.describe();
        if !self.others.pack.rules().is_empty() {
            line += &format!(", beside {}", self.others.describe());
        }
        line
    }
}

fn adds_default(paths: &[PathBuf], named: &[PathBuf]) -> bool {
    named.is_empty() && (paths.is_empty() || paths.iter().any(|path| is_rule_file(path)))
}

/// A folder or an archive is a pack in itself.
fn is_rule_file(path: &Path) -> bool {
    path.is_file() && !packs::is_archive(path)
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

    /// The ids of the rules that pass. A value that picks no rule is an error: it is likely a slip,
    /// and the rule that it meant would go untested.
    pub(super) fn select<'p>(&self, pack: &'p Pack) -> Result<HashSet<&'p str>, Error> {
        let rules = pack.rules();
        if rules.is_empty() {
            return Ok(HashSet::new());
        }
        if let Some(id) = self.ids.iter().find(|id| !rules.iter().any(|rule| has_id(rule, id))) {
            return Err(Error::new(format!("no tested rule has the id `{id}`")).with_advice(format!(
                "give a whole id such as {}, its last part, or a prefix and *",
                rules[0].id
            )));
        }
        if let Some(name) = self.categories.iter().find(|name| !rules.iter().any(|rule| is_in(rule, name))) {
            let known: BTreeSet<_> = rules.iter().map(|rule| &rule.category).collect();
            return Err(Error::new(format!("no tested rule has the category `{name}`"))
                .with_advice(format!("the categories are {}", words::list(known, 20))));
        }
        let passes = |values: &[String], rule, test: fn(&Rule, &str) -> bool| {
            values.is_empty() || values.iter().any(|value| test(rule, value))
        };
        let chosen = rules
            .iter()
            .filter(|rule| passes(&self.ids, rule, has_id) && passes(&self.categories, rule, is_in));
        Ok(chosen.map(|rule| rule.id.as_str()).collect())
    }
}

fn has_id(rule: &Rule, wanted: &str) -> bool {
    let (id, wanted) = (rule.id.to_lowercase(), wanted.to_lowercase());
    match wanted.strip_suffix('*') {
        Some(prefix) => id.starts_with(prefix),
        None => id.strip_suffix(&wanted).is_some_and(|rest| rest.is_empty() || rest.ends_with('-')),
    }
}

fn is_in(rule: &Rule, category: &str) -> bool {
    rule.category.eq_ignore_ascii_case(category)
}
