//! Why a rule did or didn't fire.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use atrx_source::words;
use serde::{Deserialize, Serialize};

use crate::names::EventKind;
use crate::rule::{NotRun, Rule};
use crate::text::base64::Decoded;

/// Why one rule did or didn't fire on one event. Its `Display` gives the reason in words.
#[derive(Clone, Debug)]
pub struct Explanation<'r> {
    /// The rule.
    pub rule: &'r Rule,
    /// A match, or the first thing that stood in its way.
    pub verdict: Verdict,
    /// One result for each of the rule's conditions.
    pub conditions: Vec<ConditionResult>,
    /// As [`Finding::decoded`](crate::Finding::decoded).
    pub decoded: Option<Decoded>,
    pub(crate) kind: EventKind,
    pub(crate) not_run: Option<NotRun<'r>>,
}

/// The result of one rule on one event. A verdict that is nearer to a match sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// It fired.
    Fired,
    /// A match ran out of budget, and could have changed the verdict.
    OutOfBudget,
    /// The rule is [unevaluable](Rule::unevaluable), or its verdict here rests on a condition that
    /// is.
    Unevaluable,
    /// It would have fired, but for Markdown code.
    Suppressed,
    /// Its conditions hold, but without `scan_target: skill` a skill document needs more of them.
    NotForSkills,
    /// Its conditions don't hold.
    NotFired,
    /// No condition failed on its text, but the event lacks something that one reads.
    EmptyField,
    /// The rule doesn't run on this kind of event.
    SourceFiltered,
    /// The lane leaves the rule out.
    OutsideLane,
    /// The rule is a draft, or is deprecated.
    Inactive,
}

/// The result of one condition. `T` says what matched: by default, bytes of the raw field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConditionResult<T = Range<usize>> {
    /// It matched. The value is `None` for a condition that reads no text.
    Matched(Option<T>),
    /// It matched only inside Markdown code.
    Suppressed(Option<T>),
    /// It did not match.
    NoMatch,
    /// The event lacks the field, metric or trace that it reads.
    EmptyField,
    /// The search ran out of budget.
    OutOfBudget,
    /// See [`Condition::unevaluable`](crate::Condition::unevaluable).
    Unevaluable,
}

impl<T> ConditionResult<T> {
    /// Whether it matched, and the match counts.
    pub fn is_match(&self) -> bool {
        matches!(self, Self::Matched(_))
    }

    /// Its value in a rule's logic, or `None` if that may be either. A suppressed match counts only
    /// where such findings are kept.
    pub fn value(&self) -> Option<bool> {
        match self {
            Self::Matched(_) => Some(true),
            Self::NoMatch | Self::EmptyField => Some(false),
            Self::Suppressed(_) | Self::OutOfBudget | Self::Unevaluable => None,
        }
    }

    /// A result with no span.
    pub(crate) fn matched_if(holds: bool) -> Self {
        if holds {
            Self::Matched(None)
        } else {
            Self::NoMatch
        }
    }

    /// Whether it matched, or might have with a larger budget or in another engine.
    pub fn may_match(&self) -> bool {
        matches!(
            self,
            Self::Matched(_) | Self::OutOfBudget | Self::Unevaluable
        )
    }

    /// What it matched, in Markdown code or outside.
    pub fn matched(&self) -> Option<&T> {
        match self {
            Self::Matched(matched) | Self::Suppressed(matched) => matched.as_ref(),
            _ => None,
        }
    }

    /// The same result, with what it matched in another form.
    pub fn and_then<U>(self, convert: impl FnOnce(T) -> Option<U>) -> ConditionResult<U> {
        match self {
            Self::Matched(matched) => ConditionResult::Matched(matched.and_then(convert)),
            Self::Suppressed(matched) => ConditionResult::Suppressed(matched.and_then(convert)),
            Self::NoMatch => ConditionResult::NoMatch,
            Self::EmptyField => ConditionResult::EmptyField,
            Self::OutOfBudget => ConditionResult::OutOfBudget,
            Self::Unevaluable => ConditionResult::Unevaluable,
        }
    }
}

impl<'r> Explanation<'r> {
    pub(crate) fn set_not_run(&mut self, reason: NotRun<'r>) {
        self.not_run = Some(reason);
        self.verdict = match reason {
            NotRun::Deprecated | NotRun::Status(_) => Verdict::Inactive,
            NotRun::Unevaluable(_) => Verdict::Unevaluable,
            NotRun::Unconfirmed(_) | NotRun::Immature(..) => Verdict::OutsideLane,
        };
    }

    /// What the conditions read and the event lacks, as a list in words.
    fn missing_fields(&self) -> String {
        let mut missing = BTreeSet::new();
        for (condition, result) in self.rule.conditions.iter().zip(&self.conditions) {
            if *result == ConditionResult::EmptyField {
                missing.insert(match &condition.field {
                    Some(name) => format!("`{name}`"),
                    None => "a metric or trace".to_owned(),
                });
            }
        }
        words::list(missing, 5)
    }
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(reason) = self.not_run {
            return reason.fmt(f);
        }
        let rule = self.rule;
        match self.verdict {
            Verdict::Fired => f.write_str("matched"),
            Verdict::OutOfBudget => f.write_str("undecided: a pattern ran out of budget"),
            Verdict::Unevaluable => {
                f.write_str("undecided: it rests on a condition that atrx can't evaluate")
            }
            Verdict::Suppressed => f.write_str("suppressed: the match starts inside Markdown code"),
            Verdict::NotForSkills if rule.can_fire_in_skills() => f.write_str(
                "without `scan_target: skill` or `both`, more of its conditions must match here",
            ),
            Verdict::NotForSkills if rule.needs_call() => {
                f.write_str("it reads fields of a call, and a document has none")
            }
            Verdict::NotForSkills => {
                f.write_str("it needs `scan_target: skill` or `both` to fire here")
            }
            Verdict::SourceFiltered if rule.detection.is_trace() => {
                f.write_str("a trace rule runs only on traces")
            }
            Verdict::SourceFiltered if rule.needs_session() => {
                f.write_str("it runs on other messages, with their session")
            }
            Verdict::SourceFiltered => {
                write!(
                    f,
                    "the source filter keeps `{}` rules off `{}` events",
                    rule.agent_source, self.kind
                )
            }
            Verdict::EmptyField if rule.detection.is_aggregate() => {
                f.write_str("it needs more calls or findings before it")
            }
            Verdict::EmptyField => {
                write!(
                    f,
                    "there is nothing here in {}, which it reads",
                    self.missing_fields()
                )
            }
            _ if self.conditions.contains(&ConditionResult::EmptyField) => {
                write!(
                    f,
                    "its conditions don't hold, and there is nothing here in {}",
                    self.missing_fields()
                )
            }
            _ => f.write_str("its conditions don't hold"),
        }
    }
}
