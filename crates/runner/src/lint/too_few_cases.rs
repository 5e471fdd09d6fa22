//! A rule with too few true positives or true negatives.

use atrx_engine::{Diagnostic, Level, Maturity};
use atrx_source::words;

use super::Lint;
use super::check::LintedRule;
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

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let rule = linted.rule;
    let (needed, which) = match rule.maturity {
        Maturity::Stable => (NEEDED_WHEN_STABLE, "a rule of maturity `stable`"),
        _ => (1, "a rule"),
    };
    let mut too_few = Vec::new();
    for kind in [CaseKind::TruePositive, CaseKind::TrueNegative] {
        let count = kind.count_in(rule);
        if count < needed {
            too_few.push(words::count(count, kind.noun()));
        }
    }
    if too_few.is_empty() {
        return Vec::new();
    }
    let has = too_few.join(" and ");
    let message = format!("the rule has {has}, and {which} needs at least {needed} of each kind");
    let help = "add cases under `test_cases`";
    let span = rule.metadata().spans.test_cases.clone();
    vec![LINT.at(&rule.source, span, message).with_help(help)]
}
