//! What is wrong with a rule, or likely to be.
//!
//! Each lint is a file with a `LINT` and a `check`. To add one, write that file, and give it a
//! `mod` line and a line in [`REGISTRY`]. Lints on what is inside a pattern are under [`pattern`].

mod atrx_only_case;
mod case_list;
mod check;
mod compat_differs;
mod document;
mod kind;
mod levels;
mod missing_field;
mod misspelt_key;
mod pattern;
mod schema;
mod stable_never_fires;
pub(crate) mod test_results;
mod too_few_cases;
mod unevaluable;
mod unknown_reference;
mod unreachable_field;
pub(crate) mod unreadable;
mod untested_condition;
mod unused_condition;
mod unusual_id;
mod unusual_value;
mod validate;
mod wide_not;

use std::sync::Arc;

use atrx_engine::{Case, Diagnostic, Engine, Level, Options, Pack, Rule, SourceFile};
use atrx_source::yaml::Node;

use self::check::{LintCheck, LintedRule};
pub use self::kind::Lint;
pub use self::levels::LintLevels;
pub(crate) use self::pattern::is_exponential;
pub use self::unreachable_field::known_fields;
pub use self::validate::{FileReport, validate};
use crate::attempts::CaseAttempts;
use crate::cases::NO_RULES;
use crate::{CaseKind, read_cases};

/// Each lint, with its check.
#[rustfmt::skip]
const REGISTRY: &[(Lint, LintCheck)] = &[
    (missing_field::LINT, LintCheck::Mapping(missing_field::check)),
    (misspelt_key::LINT, LintCheck::Mapping(misspelt_key::check)),
    (unusual_value::LINT, LintCheck::String(unusual_value::check)),
    (unusual_id::LINT, LintCheck::Document(unusual_id::check)),
    (case_list::LINT, LintCheck::Engine),
    (unreachable_field::LINT, LintCheck::Rule(unreachable_field::check)),
    (unknown_reference::LINT, LintCheck::Rule(unknown_reference::check)),
    (unused_condition::LINT, LintCheck::Rule(unused_condition::check)),
    (atrx_only_case::LINT, LintCheck::Rule(atrx_only_case::check)),
    (unevaluable::LINT, LintCheck::Rule(unevaluable::check)),
    (stable_never_fires::LINT, LintCheck::Rule(stable_never_fires::check)),
    (wide_not::LINT, LintCheck::Rule(wide_not::check)),
    (too_few_cases::LINT, LintCheck::Rule(too_few_cases::check)),
    (untested_condition::LINT, LintCheck::Rule(untested_condition::check)),
    (compat_differs::LINT, LintCheck::Rule(compat_differs::check)),
];

/// The lints that can be allowed or denied.
pub(crate) fn adjustable() -> impl Iterator<Item = &'static Lint> {
    REGISTRY.iter().map(|(lint, _)| lint).chain(pattern::LINTS)
}

/// Every problem with a rule that loaded, in the order of its file.
pub fn lint_rule(rule: &Rule) -> Vec<Diagnostic> {
    let (cases, mut found) = read_cases(rule, &CaseKind::ALL);
    let in_document = lint_document(&rule.source, rule.document(), &found);
    // Of two warnings on one key, the one that names the right spelling is of more use.
    for new in &in_document {
        if new.code == misspelt_key::LINT.code {
            found.retain(|old| old.level == Level::Error || old.span != new.span);
        }
    }
    found.extend(in_document);
    found.extend(pattern::check(rule));
    found.extend(run_rule_checks(rule, &cases));
    found.sort_by_key(|diagnostic| diagnostic.span.start);
    found
}

/// Everything that can be told from a rule's YAML alone, less what its `errors` already say.
fn lint_document(source: &Arc<SourceFile>, root: &Node, errors: &[Diagnostic]) -> Vec<Diagnostic> {
    document::check(REGISTRY, source, root, errors)
}

fn run_rule_checks(rule: &Rule, cases: &[Case]) -> Vec<Diagnostic> {
    // A scan of a case's messages needs the rule in a pack.
    let own_engine;
    let engine = if cases.iter().any(|case| case.log.is_some()) {
        own_engine = engine_of(&rule.source);
        &own_engine
    } else {
        &*NO_RULES
    };
    let mut attempts = Vec::new();
    if rule.unevaluable().is_none() {
        for case in cases {
            attempts.push(CaseAttempts::new(engine, rule, case));
        }
    }
    let linted = LintedRule {
        rule,
        cases,
        attempts: &attempts,
    };
    let mut found = Vec::new();
    for (_, check) in REGISTRY {
        if let LintCheck::Rule(check) = check {
            found.extend(check(&linted));
        }
    }
    found
}

/// An engine of the one rule in `source`, if that loads.
fn engine_of(source: &SourceFile) -> Engine {
    let loaded = Pack::builder()
        .sources([SourceFile::new(source.name(), source.text())])
        .build();
    Engine::new(loaded.pack, Options::default())
}
