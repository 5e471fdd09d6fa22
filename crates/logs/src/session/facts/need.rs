//! How much must be found out about a call before the rules can be judged on it.

use atrx_engine::{Evaluator, Event, EventKind, Fact, Rule};

use super::set::FactSet;
use crate::plan::Plan;

/// Passages cost the most, so they are found only for a rule that they could make fire. A condition
/// is tried only when the answer turns on it.
pub(super) struct Need<'p, 'c> {
    /// Some rule could fire with no passage.
    pub(super) rules: bool,
    /// The passages of messages on which some rule fired.
    pub(super) flagged_passages: bool,
    pub(super) all_passages: bool,
    /// Each rule that a destination could make fire, on each view of the call.
    destination_rules: Vec<RuleOnView<'p, 'c>>,
    evaluator: Evaluator<'p, 'c>,
    is_everything: bool,
}

struct RuleOnView<'p, 'c> {
    rule: &'p Rule,
    view: &'c Event<'c>,
    /// The value of each condition that has been tried.
    values: Vec<Option<Option<bool>>>,
}

impl<'p, 'c> RuleOnView<'p, 'c> {
    fn value_of(&mut self, index: usize, evaluator: &mut Evaluator<'p, 'c>) -> Option<bool> {
        let try_it = || evaluator.try_condition(self.rule, index, self.view).value();
        *self.values[index].get_or_insert_with(try_it)
    }

    /// Whether the rule could fire, once the facts that are to come are known.
    fn could_fire(
        &mut self,
        is_to_come: fn(Fact) -> bool,
        evaluator: &mut Evaluator<'p, 'c>,
    ) -> bool {
        let rule = self.rule;
        rule.could_fire_given(|index| match rule.conditions[index].fact() {
            Some(fact) if is_to_come(fact) => None,
            _ => self.value_of(index, evaluator),
        })
    }
}

impl<'p, 'c> Need<'p, 'c> {
    /// `views` are those of a call, with all its facts but those of passages.
    pub(super) fn of(plan: &Plan<'p>, views: &'c [Event<'c>; 2], has_flagged: bool) -> Self {
        let engine = plan.config.engine;
        // An explanation needs every fact, even of a call on which no rule can fire.
        let is_everything = plan.explainer.is_some();
        let mut need = Self {
            rules: is_everything,
            flagged_passages: is_everything,
            all_passages: is_everything,
            destination_rules: Vec::new(),
            evaluator: Evaluator::new(engine),
            is_everything,
        };
        let is_to_come =
            |fact: Fact| fact.is_of_passage() && (has_flagged || fact != Fact::SourceRules);
        for rule in engine.session_rules() {
            // Most calls lack a fact that the rule needs, which costs nothing to see.
            if rule.facts().all(|fact| fact == Fact::PreviousDefinition)
                || !rule.could_fire_with(&views[0], is_to_come)
            {
                continue;
            }
            for view in views {
                let values = vec![None; rule.conditions.len()];
                need.add(RuleOnView { rule, view, values }, has_flagged);
            }
        }
        need
    }

    fn add(&mut self, mut tried: RuleOnView<'p, 'c>, has_flagged: bool) {
        let rule = tried.rule;
        let mut could_fire_with = |is_to_come| tried.could_fire(is_to_come, &mut self.evaluator);
        self.rules = self.rules || could_fire_with(|_| false);
        if !rule.facts().any(Fact::is_of_passage) {
            return;
        }
        let in_flagged_passage = |fact: Fact| fact.is_of_passage() && !fact.is_of_destination();
        let in_any_passage = |fact: Fact| {
            fact.is_of_passage() && !fact.is_of_destination() && fact != Fact::SourceRules
        };
        self.all_passages = self.all_passages || could_fire_with(in_any_passage);
        self.flagged_passages =
            self.flagged_passages || (has_flagged && could_fire_with(in_flagged_passage));
        if rule.facts().any(Fact::is_of_destination) && could_fire_with(Fact::is_of_passage) {
            self.destination_rules.push(tried);
        }
    }

    pub(super) fn any_destination(&self) -> bool {
        self.is_everything || !self.destination_rules.is_empty()
    }

    /// Whether a rule could fire on a destination that has these `facts`, whatever its passages say.
    pub(super) fn destination(&mut self, plan: &Plan<'_>, facts: &FactSet) -> bool {
        let event = facts.add_to(Event::new(EventKind::ToolCall, "").in_session());
        let mut of_destination = Evaluator::new(plan.config.engine);
        self.is_everything
            || self.destination_rules.iter_mut().any(|tried| {
                let rule = tried.rule;
                rule.could_fire_given(|index| match rule.conditions[index].fact() {
                    Some(fact) if fact.is_of_destination() => {
                        of_destination.try_condition(rule, index, &event).value()
                    }
                    Some(fact) if fact.is_of_passage() => None,
                    _ => tried.value_of(index, &mut self.evaluator),
                })
            })
    }
}
