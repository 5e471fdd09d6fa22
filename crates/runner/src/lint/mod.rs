//! What is wrong with a rule, or likely to be. Each lint has a file, with its `LINT` and its `check`.

mod atrx_only_case;
mod compat_differs;
mod kind;
mod levels;
mod missing_field;
mod misspelt_key;
mod pattern;
mod schema;
mod stable_never_fires;
mod subject;
mod test_results;
mod too_few_cases;
mod unevaluable;
mod unknown_reference;
mod unreachable_field;
mod unreadable;
mod untested_condition;
mod unused_condition;
mod unusual_id;
mod unusual_value;
mod validate;
mod wide_not;

use atrx_engine::{Diagnostic, Engine, Level, Options, Pack, Rule, SourceFile};

pub use self::kind::Lint;
pub use self::levels::{LintLevels, lint_named};
use self::subject::LintedRule;
pub use self::validate::{FileReport, validate};
use crate::cases::NO_RULES;
use crate::trial::Trial;
use crate::{CaseKind, gate_kinds, read_cases};

type Check = fn(&LintedRule<'_>) -> Vec<Diagnostic>;

/// The lints of a typed rule, each with its check. A new one gets a file, and a line here.
const RULE_LINTS: &[(Lint, Check)] = &[
    (unreachable_field::LINT, unreachable_field::check),
    (unknown_reference::LINT, unknown_reference::check),
    (unused_condition::LINT, unused_condition::check),
    (atrx_only_case::LINT, atrx_only_case::check),
    (unevaluable::LINT, unevaluable::check),
    (stable_never_fires::LINT, stable_never_fires::check),
    (wide_not::LINT, wide_not::check),
    (too_few_cases::LINT, too_few_cases::check),
    (untested_condition::LINT, untested_condition::check),
    (compat_differs::LINT, compat_differs::check),
];

/// These are found as a file is walked beside the schema, or as its cases are read.
const FILE_LINTS: &[Lint] = &[
    missing_field::LINT,
    misspelt_key::LINT,
    unusual_value::LINT,
    unusual_id::LINT,
    test_results::CASE_LIST,
];

/// Every kind of problem that loading, linting, testing, measuring or gating rules can report.
pub fn lints() -> impl Iterator<Item = Lint> {
    let of_gate = gate_kinds().map(|kind| Lint {
        code: kind.code,
        level: kind.level(),
        summary: kind.summary,
        explanation: kind.explanation,
    });
    unreadable::LINTS
        .iter()
        .chain(adjustable())
        .chain(test_results::LINTS)
        .copied()
        .chain(of_gate)
}

/// The lints that can be allowed or denied.
fn adjustable() -> impl Iterator<Item = &'static Lint> {
    FILE_LINTS
        .iter()
        .chain(RULE_LINTS.iter().map(|(lint, _)| lint))
        .chain(pattern::LINTS)
}

/// Every problem with a rule that loaded, in the order of its file.
pub fn lint_rule(rule: &Rule) -> Vec<Diagnostic> {
    let (cases, mut found) = read_cases(rule, &CaseKind::ALL);
    let of_schema = schema::check(&rule.source, rule.document(), &found);
    // Of two warnings on one key, the one that names the right spelling is of more use.
    let misspelt: Vec<_> = of_schema
        .iter()
        .filter(|new| new.code == misspelt_key::LINT.code)
        .collect();
    found
        .retain(|old| old.level == Level::Error || misspelt.iter().all(|new| new.span != old.span));
    found.extend(of_schema);
    found.extend(pattern::check(rule));

    // A scan of a case's messages needs the rule in a pack.
    let has_messages = cases.iter().any(|case| case.log.is_some());
    let own_engine = has_messages.then(|| engine_of(&rule.source));
    let engine = own_engine.as_ref().unwrap_or(&NO_RULES);
    let mut trials = Vec::new();
    if rule.unevaluable().is_none() {
        trials.extend(cases.iter().map(|case| Trial::new(engine, rule, case)));
    }
    let linted = LintedRule {
        rule,
        cases: &cases,
        trials: &trials,
    };
    for (_, check) in RULE_LINTS {
        found.extend(check(&linted));
    }
    found.sort_by_key(|diagnostic| diagnostic.span.start);
    found
}

/// An engine of the one rule in `source`, if that loads.
fn engine_of(source: &SourceFile) -> Engine {
    let loaded = Pack::builder()
        .sources([SourceFile::new(source.name(), source.text())])
        .build();
    Engine::new(loaded.pack, Options::default())
}
