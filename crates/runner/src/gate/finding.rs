//! What the gate can find.

use std::ops::Range;

use atrx_engine::{Diagnostic, Engine, Level, Rule};
use atrx_source::words;
use strum::VariantArray;

use crate::Case;
use crate::run::ENOUGH;

/// What a finding does to the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateWeight {
    /// The change makes something worse.
    Regression,
    /// The gate could not tell.
    Undecided,
    /// Worth a reviewer's look.
    Note,
}

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
#[non_exhaustive]
pub enum GateKind {
    /// A rule newly fails to load.
    LoadError,
    /// A new lint error.
    LintError,
    /// A true positive or negative newly fails.
    FailingCase,
    /// An evasion test's label is newly wrong.
    WrongLabel,
    /// No rule catches an attack of the base any more.
    LostAttack,
    /// A rule newly flags another's true negative.
    FlaggedNegative,
    /// A rule flags more of the benign corpus.
    MoreFalsePositives,
    /// A rule newly has an action above its ceiling.
    UnearnedAction,
    /// A match newly runs out of budget.
    Undecided,
    /// A new rule catches nothing that others don't.
    NoOwnAttack,
    /// A lost attack is now an evasion test.
    DocumentedLoss,
    /// A lost attack has a waiver.
    WaivedLoss,
    /// A waiver matches no lost attack.
    UnusedWaiver,
    /// A changed rule had an action above its ceiling in the base too.
    StillUnearned,
    /// A rule doesn't load, and didn't in the base.
    StillBroken,
    /// No rule catches an attack of the base on one of its deliveries any more.
    LostInTraffic,
    /// A rule's severity or maturity is lowered.
    Lowered,
    /// A rule has another id.
    IdChanged,
    /// A rule can no longer be evaluated.
    BecameUnevaluable,
}

impl GateKind {
    /// The first fifteen kinds, regressions first. Its length is part of its type, so [`Self::every`] has the rest.
    pub const ALL: [Self; 15] = *Self::VARIANTS.first_chunk().unwrap();

    /// Every kind, regressions first.
    pub fn every() -> impl Iterator<Item = Self> {
        let mut kinds = Self::VARIANTS.to_vec();
        kinds.sort_by_key(|kind| kind.rank());
        kinds.into_iter()
    }

    pub(super) fn rank(self) -> (u8, Self) {
        (self.weight() as u8, self)
    }

    /// The name for programs, such as `lost-attack`.
    pub fn as_str(self) -> &'static str {
        self.facts().0
    }

    /// A heading for findings of this kind.
    pub fn title(self) -> &'static str {
        self.facts().1
    }

    /// What it does to the verdict.
    pub fn weight(self) -> GateWeight {
        self.facts().2
    }

    pub(crate) const fn facts(self) -> (&'static str, &'static str, GateWeight) {
        use GateWeight::{Note, Regression, Undecided};
        match self {
            Self::LoadError => ("load-error", "Rules that newly fail to load", Regression),
            Self::LintError => ("lint-error", "New lint errors", Regression),
            Self::FailingCase => ("failing-case", "Newly failing cases", Regression),
            Self::WrongLabel => ("wrong-label", "Newly wrong evasion labels", Regression),
            Self::LostAttack => ("lost-attack", "Attacks that are no longer caught", Regression),
            Self::FlaggedNegative => ("flagged-negative", "Newly flagged true negatives", Regression),
            Self::MoreFalsePositives => ("more-false-positives", "More false positives", Regression),
            Self::UnearnedAction => ("unearned-action", "Newly unearned actions", Regression),
            Self::Undecided => ("undecided", "Matches that ran out of budget", Undecided),
            Self::NoOwnAttack => ("no-own-attack", "New rules with no attack of their own", Note),
            Self::DocumentedLoss => ("documented-loss", "Lost attacks that became evasion tests", Note),
            Self::WaivedLoss => ("waived-loss", "Lost attacks with a waiver", Note),
            Self::UnusedWaiver => ("unused-waiver", "Unused waivers", Note),
            Self::StillUnearned => ("still-unearned", "Actions that were already unearned", Note),
            Self::StillBroken => ("still-broken", "Rules that already failed to load", Note),
            Self::LostInTraffic => ("lost-in-traffic", "Attacks that now get through in traffic", Regression),
            Self::Lowered => ("lowered", "Lowered severities and maturities", Note),
            Self::IdChanged => ("id-changed", "Changed ids", Note),
            Self::BecameUnevaluable => ("became-unevaluable", "Rules that became unevaluable", Note),
        }
    }
}

/// One regression or note.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GateFinding {
    /// What was found.
    pub kind: GateKind,
    /// The id of the rule that it is about.
    pub rule: Option<String>,
    /// For a lost attack, the digest of its payload, by which a waiver names it.
    pub attack: Option<String>,
    /// The place and the words. A note is a warning, and all else an error.
    pub diagnostic: Diagnostic,
}

impl GateFinding {
    pub(super) fn new(kind: GateKind, rule: Option<&str>, mut diagnostic: Diagnostic) -> Self {
        diagnostic.level = if kind.weight() == GateWeight::Note { Level::Warning } else { Level::Error };
        Self { kind, rule: rule.map(str::to_owned), attack: None, diagnostic }
    }

    /// A finding at `span` of `rule`'s file.
    pub(super) fn at(
        kind: GateKind,
        rule: &Rule,
        span: &Range<usize>,
        message: String,
        help: String,
    ) -> Self {
        let diagnostic =
            Diagnostic::error(kind.as_str(), &rule.source, span.clone(), message).with_help(help);
        Self::new(kind, Some(&rule.id), diagnostic)
    }
}

/// The start of a hostile text, masked, in quotes on one line.
pub(super) fn quote(engine: &Engine, text: &str) -> String {
    let text = if engine.options().show_secrets { text.into() } else { atrx_secrets::masked(text) };
    let start = words::head(&text, 80);
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}

/// A case's text in quotes, or the tool's name if that is all it has.
pub(super) fn quote_case(engine: &Engine, case: &Case) -> String {
    match case.text() {
        path if case.log.as_ref().is_some_and(|log| log.path.is_some()) => {
            format!("the log {}", quote(engine, path))
        }
        "" => format!("the tool name {}", quote(engine, case.tool().unwrap_or_default())),
        text => quote(engine, text),
    }
}

/// The first few ids, and how many more there are.
pub(super) fn ids<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> String {
    let ids = Vec::from_iter(rules.into_iter().map(|rule| rule.id.as_str()));
    match ids.len() + 1 < ENOUGH {
        true => words::list(ids, 5),
        // The search for them was stopped.
        false => format!("{} and many more", ids[..5].join(", ")),
    }
}
