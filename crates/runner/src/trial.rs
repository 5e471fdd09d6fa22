//! A case tried on its own rule alone, which is far cheaper than a test run against the pack.

use std::cell::OnceCell;

use atrx_engine::{Case, ConditionReport, Engine, Event, Explanation, Rule, Verdict};

type Attempt<'c> = (Event<'c>, Explanation);

pub(crate) struct Trial<'c> {
    engine: &'c Engine,
    rule: &'c Rule,
    pub(crate) case: &'c Case,
    on_event: Attempt<'c>,
    as_skill: OnceCell<Option<Attempt<'c>>>,
}

impl<'c> Trial<'c> {
    pub(crate) fn new(engine: &'c Engine, rule: &'c Rule, case: &'c Case) -> Self {
        Self { engine, rule, case, on_event: attempt(engine, rule, case.event()), as_skill: OnceCell::new() }
    }

    fn as_skill(&self) -> Option<&Attempt<'c>> {
        let document = self.case.skill_document().filter(|_| self.rule.can_fire_in_skills());
        self.as_skill.get_or_init(|| Some(attempt(self.engine, self.rule, Event::skill(document?)))).as_ref()
    }

    /// The attempt that gives the verdict: on the case's event, unless only its skill document may fire.
    pub(crate) fn decisive(&self) -> &Attempt<'c> {
        let may_fire =
            |attempt: &&Attempt| matches!(attempt.1.verdict, Verdict::Fired | Verdict::OutOfBudget);
        match self.on_event.1.verdict {
            Verdict::Fired | Verdict::Unevaluable => &self.on_event,
            _ => self.as_skill().filter(may_fire).unwrap_or(&self.on_event),
        }
    }

    /// `None` if a match ran out of budget before there was an answer.
    pub(crate) fn triggered(&self) -> Option<bool> {
        let verdict = self.decisive().1.verdict;
        (verdict != Verdict::OutOfBudget).then_some(verdict == Verdict::Fired)
    }

    /// Whether it took the skill document to trigger.
    pub(crate) fn is_skill_only(&self) -> bool {
        self.triggered() == Some(true)
            && !matches!(self.on_event.1.verdict, Verdict::Fired | Verdict::OutOfBudget)
    }

    /// What became of the condition at `index`, in each way that the case is tried.
    pub(crate) fn reports(&self, index: usize) -> impl Iterator<Item = &ConditionReport> {
        [&self.on_event]
            .into_iter()
            .chain(self.as_skill())
            .filter_map(move |tried| tried.1.conditions.get(index))
    }
}

fn attempt<'c>(engine: &Engine, rule: &Rule, event: Event<'c>) -> Attempt<'c> {
    let explanation = engine.explain(rule, &event);
    (event, explanation)
}
