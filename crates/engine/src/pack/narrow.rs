//! Narrowing a pack to some of its rules, which people pick by id or by category.

use std::collections::BTreeSet;

use atrx_source::words;

use crate::{Fact, Failure, Pack, Rule};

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
            let sources = self
                .sources_of(rule)
                .into_iter()
                .map(|source| source.id.as_str());
            helpers.extend(sources.filter(|id| !wanted.contains(id)));
        }
        Self {
            rules: wanted
                .union(&helpers)
                .filter_map(|id| self.get(id).cloned())
                .collect(),
            helpers: helpers.into_iter().map(String::from).collect(),
        }
    }

    pub(crate) fn every_nth(&self, step: usize) -> Self {
        Self {
            rules: self.rules.iter().step_by(step).cloned().collect(),
            ..Self::default()
        }
    }

    /// The other rules whose findings `rule` reads. An active rule gets none from a draft.
    pub fn sources_of(&self, rule: &Rule) -> Vec<&Rule> {
        if !rule.needs_session() {
            return Vec::new();
        }
        let others = self.rules.iter().map(|other| &**other);
        let others =
            others.filter(|other| other.id != rule.id && (other.is_active() || !rule.is_active()));
        let mut sources: Vec<_> = others
            .clone()
            .filter(|other| rule.sources_picking(other) != 0)
            .collect();
        let reads_all_findings = |rule: &Rule| rule.facts().any(|fact| fact == Fact::SourceRules);
        if reads_all_findings(rule) || sources.iter().any(|source| reads_all_findings(source)) {
            sources.extend(
                others.filter(|other| !other.needs_session() && !other.detection.is_trace()),
            );
        }
        sources
    }

    /// The ids of the rules that any of `names` picks.
    ///
    /// # Errors
    /// If a name picks none. It is likely a slip, and the rule that it meant would be passed over.
    pub fn select(
        &self,
        names: &[impl AsRef<str>],
        by: SelectBy,
    ) -> Result<BTreeSet<String>, Failure> {
        let mut ids = BTreeSet::new();
        for name in names.iter().map(AsRef::as_ref) {
            let picked = self.picked(&name.trim().to_lowercase(), by);
            if picked.is_empty() {
                return Err(
                    Failure::new(format!("{name:?} picks no rule")).with_advice(self.choices(by))
                );
            }
            ids.extend(picked.into_iter().map(|rule| rule.id.clone()));
        }
        Ok(ids)
    }

    fn picked(&self, name: &str, by: SelectBy) -> Vec<&Rule> {
        let fits = |own: &str| match name.strip_suffix('*') {
            Some(start) => own.to_lowercase().starts_with(start),
            None => own.to_lowercase() == name,
        };
        let ends = |id: &str| {
            id.to_lowercase()
                .strip_suffix(name)
                .is_some_and(|rest| rest.ends_with('-'))
        };
        let picked = Vec::from_iter(self.rules.iter().map(|rule| &**rule).filter(
            |rule| match by {
                SelectBy::Id => fits(&rule.id) || ends(&rule.id),
                SelectBy::Category => fits(&rule.category),
                SelectBy::IdOrCategory => fits(&rule.id) || fits(&rule.category),
            },
        ));
        if picked.is_empty() && by == SelectBy::IdOrCategory {
            self.picked(name, SelectBy::Id)
        } else {
            picked
        }
    }

    fn choices(&self, by: SelectBy) -> String {
        let example = self
            .rules
            .first()
            .map(|rule| format!(" such as {}", rule.id))
            .unwrap_or_default();
        let categories = words::list(
            BTreeSet::from_iter(self.rules.iter().map(|rule| &rule.category)),
            20,
        );
        match by {
            SelectBy::Id => format!("give a whole id{example}, its last part, or a prefix and *"),
            SelectBy::Category => format!("the categories are {categories}"),
            SelectBy::IdOrCategory => format!("give an id{example}, or a category: {categories}"),
        }
    }
}
