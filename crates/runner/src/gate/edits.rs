//! The rules that a change adds, edits and removes.

use std::collections::{BTreeSet, HashSet};

use atrx_engine::Rule;
use atrx_source::words;
use strum::IntoStaticStr;

use super::pairing::Pairing;
use crate::RuleReport;
use crate::digest::digest;

/// What a change does to a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum EditKind {
    /// The base doesn't have it.
    Added,
    /// Its file differs, or a log of its cases does.
    Changed,
    /// It is deleted.
    Removed,
    /// Its file no longer loads.
    Broken,
}

impl EditKind {
    /// Its name in lower case.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// One rule that a change touches. Its texts are hostile.
#[derive(Clone, Debug)]
pub struct Edit {
    /// What becomes of the rule.
    pub kind: EditKind,
    /// The rule's id.
    pub rule: String,
    /// The rule's title.
    pub title: String,
    /// For a changed rule, its keys that differ, and how many cases are added and deleted.
    pub differences: Vec<String>,
}

/// The edits in order of kind, and then of id.
pub(super) fn list(pairing: &Pairing) -> Vec<Edit> {
    let edit = |kind, rule: &Rule, differences| Edit {
        kind,
        rule: rule.id.clone(),
        title: rule.title.clone(),
        differences,
    };
    let mut edits = Vec::new();
    for pair in pairing.pairs.iter().filter(|pair| pair.is_edited()) {
        edits.push(match pair.base {
            Some(old) => edit(
                EditKind::Changed,
                pair.head.rule,
                differences(old, pair.head),
            ),
            None => edit(EditKind::Added, pair.head.rule, Vec::new()),
        });
    }
    for old in &pairing.removed {
        edits.push(edit(EditKind::Removed, old.rule, Vec::new()));
    }
    for old in &pairing.broken {
        edits.push(edit(EditKind::Broken, old.rule, Vec::new()));
    }
    edits.sort_by_key(|edit| edit.kind);
    edits
}

fn differences(old: &RuleReport, new: &RuleReport) -> Vec<String> {
    let [before, after] = [old, new].map(|report| report.rule.definition());
    let mut keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    keys.retain(|key| before.get(*key) != after.get(*key));
    let mut differences: Vec<_> = keys.into_iter().cloned().collect();

    let [before, after] = [old, new].map(|report| {
        let cases = report.cases.iter().map(|result| &result.case);
        cases
            .map(|case| (case.kind, digest(case)))
            .collect::<HashSet<_>>()
    });
    let added = after.difference(&before).count();
    let deleted = before.difference(&after).count();
    for (count, verb) in [(added, "added"), (deleted, "deleted")] {
        if count > 0 {
            differences.push(format!("{} {verb}", words::count(count, "case")));
        }
    }
    differences
}
