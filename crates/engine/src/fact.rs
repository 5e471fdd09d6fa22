//! What a scanner works out from a session, for rules to read as fields and metrics.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::rule::Test;
use crate::{Condition, Event, Rule};

/// A fact about a call or a definition. `docs/sessions.md` says what each holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[allow(missing_docs)]
pub enum Fact {
    #[strum(serialize = "session.source")]
    Source,
    #[strum(serialize = "session.source_sentence")]
    SourceSentence,
    #[strum(serialize = "session.source_value")]
    SourceValue,
    #[strum(serialize = "session.source_rules")]
    SourceRules,
    #[strum(serialize = "session.carried_from")]
    CarriedFrom,
    #[strum(serialize = "session.carried_across")]
    CarriedAcross,
    #[strum(serialize = "session.secret")]
    Secret,
    #[strum(serialize = "session.previous_definition")]
    PreviousDefinition,
    #[strum(serialize = "session.repeats")]
    Repeats,
    #[strum(serialize = "session.repeats_in_a_row")]
    RepeatsInARow,
}

impl Fact {
    /// Every fact.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name in a rule.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is about one passage, of the several that a call may have.
    pub fn is_of_passage(self) -> bool {
        matches!(
            self,
            Self::Source | Self::SourceSentence | Self::SourceValue | Self::SourceRules
        )
    }

    /// Whether it is a number, which a `metric` condition reads.
    pub fn is_metric(self) -> bool {
        matches!(self, Self::Repeats | Self::RepeatsInARow)
    }
}

impl Condition {
    /// The fact that it reads, if any.
    pub fn fact(&self) -> Option<Fact> {
        let (name, is_metric) = match &self.test {
            Test::Metric { name, .. } => (name.as_str(), true),
            _ => (self.field.as_deref()?, false),
        };
        name.parse()
            .ok()
            .filter(|fact: &Fact| fact.is_metric() == is_metric)
    }
}

impl Rule {
    /// The facts that its conditions read.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.conditions.iter().filter_map(Condition::fact)
    }

    /// Whether it could fire on a call that has the facts of `event`, and those that `is_to_come`.
    pub fn could_fire_with(&self, event: &Event<'_>, is_to_come: impl Fn(Fact) -> bool) -> bool {
        self.could_fire(|condition| match (&condition.test, condition.fact()) {
            (Test::Metric { name, threshold }, _) => {
                event.metric(name).is_some_and(|it| threshold.is_met_by(it))
            }
            (_, Some(fact)) => is_to_come(fact) || event.field(fact.name()).is_some(),
            _ => true,
        })
    }

    /// Whether its verdict on a message can depend on earlier ones.
    pub fn needs_session(&self) -> bool {
        self.facts().next().is_some() || self.detection.is_aggregate()
    }
}
