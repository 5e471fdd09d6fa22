//! A set of rules with distinct ids.

mod analysis;
pub(crate) mod builder;
mod compiled;
pub mod files;
pub(crate) mod folder;
pub(crate) mod narrow;
mod sources;

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use self::analysis::SavedPrefilter;
use crate::rule::Rule;

/// Rules with distinct ids. Cloning one is cheap. [`Pack::builder`] makes one.
#[derive(Clone, Debug, Default)]
pub struct Pack {
    /// They are sorted by id.
    rules: Vec<Arc<Rule>>,
    /// The ids of the rules that run only because others read their findings.
    helpers: HashSet<String>,
    saved_prefilter: Option<Arc<SavedPrefilter>>,
}

impl Pack {
    /// Adds the rules of `top`, which replace those of the same id.
    #[must_use]
    pub fn overlay(self, mut top: Self) -> Self {
        // The sort is stable, so of two rules with one id, that of `top` comes first and is kept.
        top.rules.extend(self.rules);
        top.rules.sort_by(|a, b| a.id.cmp(&b.id));
        top.rules.dedup_by(|below, above| below.id == above.id);
        top
    }

    /// The rules, sorted by id.
    pub fn rules(&self) -> &[Arc<Rule>] {
        &self.rules
    }

    /// Whether the findings of `rule` are for the reader, and not only for other rules.
    pub fn reports(&self, rule: &Rule) -> bool {
        !self.helpers.contains(&rule.id)
    }

    /// The rules that it [reports](Self::reports).
    pub fn reported(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.rules.iter().filter(|rule| self.reports(rule))
    }

    /// The rule of this id.
    pub fn get(&self, id: &str) -> Option<&Arc<Rule>> {
        self.position_of(id).map(|position| &self.rules[position])
    }

    pub(crate) fn position_of(&self, id: &str) -> Option<usize> {
        self.rules
            .binary_search_by(|rule| rule.id.as_str().cmp(id))
            .ok()
    }

    /// A digest of the rules' text. File names, encodings and line endings don't change it.
    pub fn version(&self) -> String {
        let digests: Vec<_> = self.rules.par_iter().map(|rule| rule.digest()).collect();
        let combined = Sha256::digest(digests.concat());
        format!("sha256:{}", hex::encode(&combined[..8]))
    }
}
