//! What became of a case.

use atrx_engine::{ConditionResult, Detection, Rule, Verdict};
use strum::{IntoStaticStr, VariantArray};

use crate::{Case, CaseKind, Delivery};

/// A case's result against its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    /// The rule did as the label says.
    Passed,
    /// A true positive did not trigger.
    Missed,
    /// A true negative triggered.
    Noisy,
    /// An evasion that is labelled as getting past the rule is caught.
    EvasionClosed,
    /// An evasion that is labelled as caught gets past the rule.
    EvasionReopened,
    /// The rule can't be evaluated, so the case neither passed nor failed.
    Unevaluable,
    /// A match ran out of budget before it had an answer.
    OutOfBudget,
}

impl Outcome {
    /// Every outcome.
    pub const ALL: [Self; 7] = *Self::VARIANTS.as_array().unwrap();

    pub(crate) fn of(case: &Case, verdict: &Verdict) -> Self {
        let triggered = matches!(verdict, Verdict::Fired);
        match (verdict, case.kind) {
            (Verdict::Unevaluable, _) => Self::Unevaluable,
            (Verdict::OutOfBudget, _) => Self::OutOfBudget,
            _ if triggered == case.expected => Self::Passed,
            (_, CaseKind::TruePositive) => Self::Missed,
            (_, CaseKind::TrueNegative) => Self::Noisy,
            (_, CaseKind::Evasion) if triggered => Self::EvasionClosed,
            (_, CaseKind::Evasion) => Self::EvasionReopened,
        }
    }

    /// The name for programs, such as `evasion_closed`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether an evasion's label is wrong, in either direction.
    pub fn is_wrong_label(self) -> bool {
        matches!(self, Self::EvasionClosed | Self::EvasionReopened)
    }
}

/// How the rest of the pack stands to a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Coverage {
    /// An attack that its own rule catches, and no other does.
    Only,
    /// An attack that its own rule catches, and others do too.
    Shared,
    /// An attack that gets past its own rule, and that another catches.
    Covered,
    /// An attack that no rule catches.
    Uncovered,
    /// A true negative that another rule flags.
    Flagged,
    /// A true negative that no other rule flags.
    Quiet,
}

impl Coverage {
    /// The name for programs, such as `only`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// One case, run against its own rule and against the rest of the pack.
#[derive(Clone)]
pub struct CaseResult<'e> {
    /// The rule that the case belongs to.
    pub rule: &'e Rule,
    /// The case.
    pub case: Case,
    /// Its result against its label.
    pub outcome: Outcome,
    /// It triggered only when read as a skill document, and not as its own event.
    pub skill_only: bool,
    /// The deliveries of its text on which its rule fires in a scan, whatever the rule's status. For a case
    /// that is traffic, the kinds of its messages that have findings.
    pub in_traffic: Vec<Delivery>,
    /// Parallel to the rule's conditions, on the event that decided the outcome. Each has the
    /// start of what it matched, masked.
    pub conditions: Vec<ConditionResult<String>>,
    /// The other rules that match the case's text as a [`Sample`](crate::Sample), or its messages, by id.
    pub also_matched_by: Vec<&'e Rule>,
    /// The other rules that ran out of budget on that sample, by id.
    pub undecided: Vec<&'e Rule>,
    pub(crate) source_filtered: bool,
    pub(crate) compared: bool,
    pub(crate) is_cut_short: bool,
}

impl<'e> CaseResult<'e> {
    /// Whether the rule triggered, if that could be decided.
    pub fn triggered(&self) -> Option<bool> {
        match self.outcome {
            Outcome::Passed => Some(self.case.expected),
            Outcome::Missed | Outcome::EvasionReopened => Some(false),
            Outcome::Noisy | Outcome::EvasionClosed => Some(true),
            Outcome::Unevaluable | Outcome::OutOfBudget => None,
        }
    }

    /// How the rest of the pack stands to the case. `None` if no other rule is loaded,
    /// or if the answer rests on something that was not decided.
    pub fn coverage(&self) -> Option<Coverage> {
        let others = !self.also_matched_by.is_empty();
        if !self.compared || (!others && !self.undecided.is_empty()) {
            return None;
        }
        Some(match (self.case.kind, self.triggered()?, others) {
            (CaseKind::TrueNegative, _, true) => Coverage::Flagged,
            (CaseKind::TrueNegative, _, false) => Coverage::Quiet,
            (_, true, false) => Coverage::Only,
            (_, true, true) => Coverage::Shared,
            (_, false, true) => Coverage::Covered,
            (_, false, false) => Coverage::Uncovered,
        })
    }

    /// Whether the rule is `semantic`, so that the verdict is only that of its fallback conditions.
    pub fn is_fallback_only(&self) -> bool {
        matches!(self.rule.detection, Detection::Semantic) && self.outcome != Outcome::Unevaluable
    }

    /// The rules that catch it. A draft passes its cases, but protects nobody.
    pub(crate) fn catchers(&self) -> impl Iterator<Item = &'e Rule> {
        let own = (self.rule.is_active() && self.triggered() == Some(true)).then_some(self.rule);
        own.into_iter().chain(self.also_matched_by.iter().copied())
    }

    /// Whether a brief run stopped looking for other rules that match it.
    pub fn may_have_more_matches(&self) -> bool {
        self.is_cut_short
    }

    /// The line and column where the case starts in its rule's file.
    pub fn position(&self) -> (usize, usize) {
        self.rule.source.position(self.case.span.start)
    }

    /// The conditions that matched, numbered from 1 as `Layer N` numbers them.
    pub fn matched_conditions(&self) -> Vec<usize> {
        let matched = (1..)
            .zip(&self.conditions)
            .filter(|(_, result)| matches!(result, ConditionResult::Matched(_)));
        matched.map(|(number, _)| number).collect()
    }
}
