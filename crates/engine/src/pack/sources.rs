//! Rules that build on the findings of others.

use std::sync::Arc;

use crate::{Diagnostic, Fact, Method, Pack, Rule};

impl Pack {
    /// Drops each correlation rule with a source that picks no rule, here or `beside`. That is an error.
    pub(super) fn refuse_missing_sources(&mut self, beside: &Self, errors: &mut Vec<Diagnostic>) {
        let all = [&self.rules[..], &beside.rules].concat();
        self.retain(|rule| {
            let before = errors.len();
            for picker in rule.pickers().filter(|picker| !all.iter().any(|other| picker.picks(other))) {
                let message = format!("the source `{}` picks no rule", picker.name.value);
                let help =
                    "correct it, or load its rules too; a trace rule or a correlation can't be a source";
                let error =
                    Diagnostic::error("unknown-value", &rule.source, picker.name.span.clone(), message);
                errors.push(error.with_help(help));
            }
            errors.len() == before
        });
    }

    /// As [`Self::only`], with the rules that those need.
    #[doc(hidden)]
    pub fn with_sources<'i>(&'i self, ids: impl IntoIterator<Item = &'i str>) -> Self {
        let rules = ids.into_iter().filter_map(|id| Some(&**self.get(id)?));
        self.only(rules.flat_map(|rule| self.sources_of(rule).chain([rule])).map(|rule| rule.id.as_str()))
    }

    /// Keeps the rules that are `wanted`. Those that they need stay too, as helpers.
    #[doc(hidden)]
    #[must_use]
    pub fn reporting(&self, wanted: impl Fn(&Rule) -> bool) -> Self {
        let pack = self.with_sources(self.rules.iter().filter(|rule| wanted(rule)).map(|rule| &*rule.id));
        let helpers = pack.rules.iter().filter(|rule| !wanted(rule)).map(|rule| rule.id.clone()).collect();
        Self { helpers, ..pack }
    }

    /// Whether the findings of `rule` are for the reader, and not only for other rules.
    #[doc(hidden)]
    pub fn reports(&self, rule: &Rule) -> bool {
        !self.helpers.contains(&rule.id)
    }

    /// The rules that it [reports](Self::reports).
    #[doc(hidden)]
    pub fn reported(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.rules.iter().filter(|rule| self.reports(rule))
    }

    /// The other rules whose findings `rule` reads. An active rule gets none from a draft.
    #[doc(hidden)]
    pub fn sources_of<'p>(&'p self, rule: &'p Rule) -> impl Iterator<Item = &'p Rule> {
        let is_read = move |other: &&Rule| other.id != rule.id && (other.is_active() || !rule.is_active());
        let reads_matches = |rule: &Rule| rule.facts().any(|fact| fact == Fact::SourceRules);
        let candidates = if rule.needs_session() { &self.rules[..] } else { &[] };
        let all = candidates.iter().map(|other| &**other).filter(is_read);
        let picked = all.clone().filter(|it| rule.sources_picking(it) != 0);
        let reads_all = reads_matches(rule) || picked.clone().any(reads_matches);
        let reads_one_message = |other: &&Rule| !other.needs_session() && other.method != Method::Trace;
        picked.chain(all.take_while(move |_| reads_all).filter(reads_one_message))
    }
}
