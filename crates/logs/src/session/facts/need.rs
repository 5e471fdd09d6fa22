//! How much must be found out about a call before the rules can be judged on it.

use atrx_engine::{ConditionResult, Engine, Evaluator, Event, Fact, Rule};

/// Each includes the ones before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// No rule can fire.
    Nothing,
    /// The facts that the call has already.
    NoPassages,
    /// The passages of messages on which some rule fired.
    FlaggedPassages,
    AllPassages,
}

impl Need {
    /// `events` are the views of a call, with all its facts but those of passages.
    pub(super) fn of(engine: &Engine, events: &[Event<'_>; 2], has_flagged: bool) -> Self {
        let mut evaluator = Evaluator::new(engine);
        let mut need = Self::Nothing;
        for rule in engine.session_rules() {
            if rule.facts().all(|fact| fact == Fact::PreviousDefinition) {
                continue;
            }
            // Most calls lack a fact that the rule needs, which costs nothing to see.
            let by_facts = Self::of_rule(rule, has_flagged, |is_to_come| {
                rule.could_fire_with(&events[0], is_to_come)
            });
            if by_facts <= Self::NoPassages {
                need = need.max(by_facts);
                continue;
            }
            for event in events {
                let results = evaluator.explain(rule, event).conditions;
                need = need.max(Self::of_rule(rule, has_flagged, |is_to_come| {
                    could_fire_after(rule, &results, is_to_come)
                }));
            }
        }
        need
    }

    /// `could_fire` says whether the rule could, once it has the facts that are picked.
    fn of_rule(
        rule: &Rule,
        has_flagged: bool,
        could_fire: impl Fn(fn(Fact) -> bool) -> bool,
    ) -> Self {
        let reads_passages = rule.facts().any(Fact::is_of_passage);
        if reads_passages && could_fire(|fact| fact.is_of_passage() && fact != Fact::SourceRules) {
            Self::AllPassages
        } else if reads_passages && has_flagged && could_fire(Fact::is_of_passage) {
            Self::FlaggedPassages
        } else if could_fire(|_| false) {
            Self::NoPassages
        } else {
            Self::Nothing
        }
    }
}

/// Whether `rule` could fire with these `results` of its conditions, but for those on the facts
/// that are still to come.
fn could_fire_after(
    rule: &Rule,
    results: &[ConditionResult],
    is_to_come: fn(Fact) -> bool,
) -> bool {
    rule.could_fire(|condition| {
        let mut own = rule.conditions.iter().zip(results);
        let result = own.find(|(other, _)| std::ptr::eq(*other, condition));
        let has_failed = matches!(
            result,
            Some((_, ConditionResult::NoMatch | ConditionResult::EmptyField))
        );
        !has_failed || condition.fact().is_some_and(is_to_come)
    })
}
