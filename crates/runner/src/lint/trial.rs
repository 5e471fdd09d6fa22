//! A case tried on its own rule alone, which is far cheaper than a test run against the pack.

use atrx_engine::{ConditionReport, Engine, Event, Explanation, Rule, Verdict};

use crate::Case;

pub(super) struct Trial<'c> {
    pub(super) case: &'c Case,
    /// On the case's event, and as a skill document if the rule can fire on one.
    explanations: Vec<Explanation>,
}

impl<'c> Trial<'c> {
    pub(super) fn new(engine: &Engine, rule: &Rule, case: &'c Case) -> Self {
        let document = case.skill_document().filter(|_| rule.can_fire_in_skills());
        let events = std::iter::once(case.event()).chain(document.map(Event::skill));
        Self { case, explanations: events.map(|event| engine.explain(rule, &event)).collect() }
    }

    /// `None` if a match ran out of budget before there was an answer.
    pub(super) fn triggered(&self) -> Option<bool> {
        let has = |verdict| self.explanations.iter().any(|explanation| explanation.verdict == verdict);
        Some(has(Verdict::Fired)).filter(|&fired| fired || !has(Verdict::OutOfBudget))
    }

    /// What became of the condition at `index`, in each way that the case was tried.
    pub(super) fn reports(&self, index: usize) -> impl Iterator<Item = &ConditionReport> {
        self.explanations.iter().filter_map(move |explanation| explanation.conditions.get(index))
    }
}
