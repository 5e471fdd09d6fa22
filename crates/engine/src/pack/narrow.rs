//! Narrowing a pack to some of its rules, which people pick by id or by category.

use std::collections::BTreeSet;
use std::sync::Arc;

use atrx_source::{Failure, words};

use super::Pack;
use crate::rule::Rule;

/// What a name stands for. Letter case never counts, and a final `*` stands for any ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectBy {
    /// An id, or its last parts: `00042`.
    Id,
    /// A category.
    Category,
    /// Either. The last parts of an id count only if the name picks nothing else.
    IdOrCategory,
}

impl Pack {
    /// Drops the rules that `keep` refuses, even if others read their findings.
    pub fn retain(&mut self, mut keep: impl FnMut(&Rule) -> bool) {
        self.rules.retain(|rule| keep(rule));
    }

    /// The pack that reports only the rules of these ids. The rules whose findings they read stay
    /// too, as helpers that run but are not reported.
    #[must_use]
    pub fn narrow<'i>(&self, ids: impl IntoIterator<Item = &'i str>) -> Self {
        let wanted: BTreeSet<&str> = ids.into_iter().collect();
        let mut helpers = BTreeSet::new();
        for rule in wanted.iter().filter_map(|id| self.get(id)) {
            for source in self.sources_of(rule) {
                if !wanted.contains(source.id.as_str()) {
                    helpers.insert(source.id.as_str());
                }
            }
        }
        Self {
            rules: wanted
                .union(&helpers)
                .filter_map(|id| self.get(id).cloned())
                .collect(),
            helpers: helpers.into_iter().map(String::from).collect(),
            saved_prefilter: self.saved_prefilter.clone(),
        }
    }

    pub(crate) fn every_nth(&self, step: usize) -> Self {
        Self {
            rules: self.rules.iter().step_by(step).cloned().collect(),
            ..Self::default()
        }
    }

    /// The ids of the rules that any of `names` picks.
    ///
    /// # Errors
    /// Fails if a name picks no rule. It is likely a typo, and the rule that it meant would be
    /// skipped.
    pub fn select(
        &self,
        names: &[impl AsRef<str>],
        by: SelectBy,
    ) -> Result<BTreeSet<String>, Failure> {
        let mut ids = BTreeSet::new();
        for name in names.iter().map(AsRef::as_ref) {
            let picked = self.picked(&name.trim().to_lowercase(), by);
            if picked.is_empty() {
                let failure = Failure::new(format!("{name:?} picks no rule"));
                return Err(failure.with_advice(self.advice_on_names(by)));
            }
            ids.extend(picked.into_iter().map(|rule| rule.id.clone()));
        }
        Ok(ids)
    }

    /// The rules that `name`, which is in lower case, picks.
    fn picked(&self, name: &str, by: SelectBy) -> Vec<&Arc<Rule>> {
        let is_picked = |rule: &Rule| match by {
            SelectBy::Id => name_matches(name, &rule.id) || is_end_of_id(name, &rule.id),
            SelectBy::Category => name_matches(name, &rule.category),
            SelectBy::IdOrCategory => {
                name_matches(name, &rule.id) || name_matches(name, &rule.category)
            }
        };
        let picked: Vec<_> = self.rules.iter().filter(|rule| is_picked(rule)).collect();
        if picked.is_empty() && by == SelectBy::IdOrCategory {
            return self.picked(name, SelectBy::Id);
        }
        picked
    }

    fn advice_on_names(&self, by: SelectBy) -> String {
        let example = match self.rules.first() {
            Some(rule) => format!(" such as {}", rule.id),
            None => String::new(),
        };
        let categories: BTreeSet<_> = self.rules.iter().map(|rule| &rule.category).collect();
        let categories = words::list(categories, 20);
        match by {
            SelectBy::Id => format!("give a whole id{example}, its last part, or a prefix and *"),
            SelectBy::Category => format!("the categories are {categories}"),
            SelectBy::IdOrCategory => format!("give an id{example}, or a category: {categories}"),
        }
    }
}

fn name_matches(name: &str, text: &str) -> bool {
    match name.strip_suffix('*') {
        Some(prefix) => text.to_lowercase().starts_with(prefix),
        None => text.to_lowercase() == name,
    }
}

fn is_end_of_id(name: &str, id: &str) -> bool {
    id.to_lowercase()
        .strip_suffix(name)
        .is_some_and(|rest| rest.ends_with('-'))
}
