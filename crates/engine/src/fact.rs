//! What a scanner works out from a session, for rules to read as fields and metrics.

use strum::{EnumString, IntoStaticStr, VariantArray};

/// A fact about a call or a definition. `docs/reference/sessions.md` says what each holds.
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
    #[strum(serialize = "session.destination")]
    Destination,
    #[strum(serialize = "session.destination_use")]
    DestinationUse,
    #[strum(serialize = "session.urls_from")]
    UrlsFrom,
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
        ) || self.is_of_destination()
    }

    /// Whether only the passage of a destination has it.
    pub fn is_of_destination(self) -> bool {
        matches!(self, Self::Destination | Self::DestinationUse)
    }

    /// Whether it is a number, which a `metric` condition reads.
    pub fn is_metric(self) -> bool {
        matches!(self, Self::Repeats | Self::RepeatsInARow)
    }
}
