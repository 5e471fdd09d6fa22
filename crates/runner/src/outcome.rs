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
        match verdict {
            Verdict::Unevaluable => Self::Unevaluable,
            Verdict::OutOfBudget => Self::OutOfBudget,
            _ if triggered == case.expected => Self::Passed,
            _ => match case.kind {
                CaseKind::TruePositive => Self::Missed,
                CaseKind::TrueNegative => Self::Noisy,
                CaseKind::Evasion if triggered => Self::EvasionClosed,
                CaseKind::Evasion => Self::EvasionReopened,
            },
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

/// Which rules of the pack match a case: its own, others, both or none.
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
    #[strum(serialize = "quiet")]
    Unflagged,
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
    /// The deliveries of its text on which its rule fires in a scan, whatever the rule's status.
    /// For a case that is traffic, the kinds of its messages that have findings.
    pub in_traffic: Vec<Delivery>,
    /// The result of each of the rule's conditions, on the event that decided the outcome. Each has
    /// the start of what it matched, masked.
    pub conditions: Vec<ConditionResult<String>>,
    /// The other rules that match the case, by id. They see its messages, or else its own event and
    /// its text as a [`Sample`](crate::Sample).
    pub also_matched_by: Vec<&'e Rule>,
    /// The other rules that ran out of budget on it, by id.
    pub undecided: Vec<&'e Rule>,
    /// The rule does not run on events of the case's kind.
    pub(crate) source_filtered: bool,
    /// The pack has other rules to compare with.
    pub(crate) compared: bool,
    /// The search for other rules stopped at its limit.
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

    /// Which rules of the pack match the case. `None` if no other rule is loaded,
    /// or if the answer rests on something that was not decided.
    pub fn coverage(&self) -> Option<Coverage> {
        let others = !self.also_matched_by.is_empty();
        if !self.compared || (!others && !self.undecided.is_empty()) {
            return None;
        }
        let triggered = self.triggered()?;
        let coverage = match self.case.kind {
            CaseKind::TrueNegative if others => Coverage::Flagged,
            CaseKind::TrueNegative => Coverage::Unflagged,
            _ if triggered && others => Coverage::Shared,
            _ if triggered => Coverage::Only,
            _ if others => Coverage::Covered,
            _ => Coverage::Uncovered,
        };
        Some(coverage)
    }

    /// Whether the rule is `semantic`, so that the verdict is only that of its fallback conditions.
    pub fn is_fallback_only(&self) -> bool {
        matches!(self.rule.detection, Detection::Semantic) && self.outcome != Outcome::Unevaluable
    }

    /// Whether it is a true positive or an evasion test.
    pub(crate) fn is_attack(&self) -> bool {
        self.case.kind != CaseKind::TrueNegative
    }

    /// The rules that catch it. A draft passes its cases but protects nobody, so it is left out.
    pub(crate) fn catchers(&self) -> Vec<&'e Rule> {
        let mut catchers = Vec::new();
        if self.rule.is_active() && self.triggered() == Some(true) {
            catchers.push(self.rule);
        }
        catchers.extend(&self.also_matched_by);
        catchers
    }

    /// Whether the search for other rules that match it stopped early, as
    /// [`Catchers::Limited`](crate::Catchers::Limited) allows.
    pub fn may_have_more_matches(&self) -> bool {
        self.is_cut_short
    }

    /// The line and column where the case starts in its rule's file.
    pub fn position(&self) -> (usize, usize) {
        self.rule.source.position(self.case.span.start)
    }

    /// The conditions that matched, numbered from 1 as `Layer N` numbers them.
    pub fn matched_conditions(&self) -> Vec<usize> {
        let mut numbers = Vec::new();
        for (index, result) in self.conditions.iter().enumerate() {
            if matches!(result, ConditionResult::Matched(_)) {
                numbers.push(index + 1);
            }
        }
        numbers
    }
}
