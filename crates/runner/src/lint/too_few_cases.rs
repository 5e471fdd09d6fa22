//! A rule with too few true positives or true negatives.

use atrx_engine::{Diagnostic, Level, Maturity, Rule};
use atrx_source::words;

use super::Lint;
use super::subject::LintedRule;
use crate::CaseKind;

pub(super) const LINT: Lint = Lint {
    code: "too-few-cases",
    level: Level::Warning,
    summary: "a rule has fewer test cases than its maturity calls for",
    explanation: "\
The ATR project asks for at least one true positive and one true negative, and for five of each at
`maturity: stable`, where a rule may block an agent.

Add cases. The most useful true negatives are harmless texts that come close to matching.",
};

const NEEDED_WHEN_STABLE: usize = 5;

pub(super) fn check(&LintedRule { rule, .. }: &LintedRule<'_>) -> Vec<Diagnostic> {
    find(rule).into_iter().collect()
}

fn find(rule: &Rule) -> Option<Diagnostic> {
    let (needed, which) = match rule.maturity {
        Maturity::Stable => (NEEDED_WHEN_STABLE, "a rule of maturity `stable`"),
        _ => (1, "a rule"),
    };
    let counts = [CaseKind::TruePositive, CaseKind::TrueNegative]
        .map(|kind| (kind.count_in(rule), kind.noun()));
    let short = counts.iter().filter(|(count, _)| *count < needed);
    let short = short.map(|(count, noun)| words::count(*count, noun));
    let short = Some(Vec::from_iter(short).join(" and ")).filter(|short| !short.is_empty())?;
    let span = rule.metadata().spans.test_cases.clone();
    let message = format!("the rule has {short}, and {which} needs at least {needed} of each kind");
    Some(
        LINT.at(&rule.source, span, message)
            .with_help("add cases under `test_cases`"),
    )
}
