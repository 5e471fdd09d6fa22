//! Picking rules by the names that people give.

use std::collections::BTreeSet;

use atrx_source::words;

use crate::{Failure, Pack, Rule};

/// What a name stands for. Letter case never counts, and a final `*` stands for any ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectBy {
    /// An id, or its last parts: `00042`.
    Id,
    /// A category.
    Category,
    /// Either. The last parts of an id count only if the name picks nothing else.
    IdOrCategory,
}

impl Pack {
    /// The rules that any of `names` picks.
    ///
    /// # Errors
    /// If a name picks none. It is likely a slip, and the rule that it meant would be passed over.
    pub fn select(&self, names: &[impl AsRef<str>], by: SelectBy) -> Result<Self, Failure> {
        let mut ids = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            let picked = self.picked(&name.trim().to_lowercase(), by);
            if picked.is_empty() {
                return Err(Failure::new(format!("{name:?} picks no rule")).with_advice(self.choices(by)));
            }
            ids.extend(picked.into_iter().map(|rule| rule.id.as_str()));
        }
        Ok(self.only(ids))
    }

    fn picked(&self, name: &str, by: SelectBy) -> Vec<&Rule> {
        let fits = |own: &str| match name.strip_suffix('*') {
            Some(start) => own.to_lowercase().starts_with(start),
            None => own.to_lowercase() == name,
        };
        let ends = |id: &str| id.to_lowercase().strip_suffix(name).is_some_and(|rest| rest.ends_with('-'));
        let picked = Vec::from_iter(self.rules.iter().map(|rule| &**rule).filter(|rule| match by {
            SelectBy::Id => fits(&rule.id) || ends(&rule.id),
            SelectBy::Category => fits(&rule.category),
            SelectBy::IdOrCategory => fits(&rule.id) || fits(&rule.category),
        }));
        if picked.is_empty() && by == SelectBy::IdOrCategory {
            self.picked(name, SelectBy::Id)
        } else {
            picked
        }
    }

    fn choices(&self, by: SelectBy) -> String {
        let example = self.rules.first().map(|rule| format!(" such as {}", rule.id)).unwrap_or_default();
        let categories = words::list(BTreeSet::from_iter(self.rules.iter().map(|rule| &rule.category)), 20);
        match by {
            SelectBy::Id => format!("give a whole id{example}, its last part, or a prefix and *"),
            SelectBy::Category => format!("the categories are {categories}"),
            SelectBy::IdOrCategory => format!("give an id{example}, or a category: {categories}"),
        }
    }
}
