//! What is wrong with a rule, or likely to be. Each lint has a file, with its `LINT` and its `check`.

mod atrx_only_case;
mod compat_differs;
mod gate_results;
mod levels;
mod missing_field;
mod misspelt_key;
mod pattern;
mod schema;
mod stable_never_fires;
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

use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Engine, Level, Options, Pack, Rule, Source};

pub use self::levels::{LintLevels, lint_named};
pub use self::validate::{FileReport, validate};
use crate::trial::Trial;
use crate::{CaseKind, read_cases};

const RULE_LINTS: &[Lint] = &[
    missing_field::LINT,
    misspelt_key::LINT,
    unusual_value::LINT,
    unusual_id::LINT,
    unknown_reference::LINT,
    unreachable_field::LINT,
    unused_condition::LINT,
    unevaluable::LINT,
    stable_never_fires::LINT,
    wide_not::LINT,
    too_few_cases::LINT,
    untested_condition::LINT,
    compat_differs::LINT,
    atrx_only_case::LINT,
    test_results::CASE_LIST,
];

/// A kind of problem that atrx can find in a rule file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lint {
    /// Its name, such as `dead-branch`.
    pub code: &'static str,
    /// How much it matters, unless [`LintLevels`] say otherwise.
    pub level: Level,
    /// One line on what it finds.
    pub summary: &'static str,
    /// Why it matters and how to mend it, in Markdown.
    pub explanation: &'static str,
}

impl Lint {
    /// A problem of this kind.
    pub(crate) fn at(
        &self,
        source: &Arc<Source>,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(self.code, source, span, message);
        diagnostic.level = self.level;
        diagnostic
    }
}

/// Every kind of problem that loading, linting, testing, measuring or gating rules can report.
pub fn lints() -> impl Iterator<Item = &'static Lint> {
    unreadable::LINTS.iter().chain(adjustable()).chain(test_results::LINTS).chain(gate_results::LINTS)
}

/// The lints that can be allowed or denied.
fn adjustable() -> impl Iterator<Item = &'static Lint> {
    RULE_LINTS.iter().chain(pattern::LINTS)
}

/// What linting the rules of one pack needs.
#[derive(Debug)]
pub struct Linter {
    engine: Engine,
    compat: Engine,
}

impl Default for Linter {
    fn default() -> Self {
        // A rule is tried only on its own cases, which needs no index of the pack.
        let engine = |compat| {
            let mut options = Options::default();
            options.compat = compat;
            Engine::new(Pack::default(), options)
        };
        Self { engine: engine(false), compat: engine(true) }
    }
}

/// Every problem with a rule that loaded, in the order of its file.
pub fn lint_rule(rule: &Rule, linter: &Linter) -> Vec<Diagnostic> {
    let (cases, mut found) = read_cases(rule, &CaseKind::ALL);
    let of_schema = schema::check(&rule.source, rule.document(), &found);
    // Of two warnings on one key, the one that names the right spelling is of more use.
    let misspelt = Vec::from_iter(of_schema.iter().filter(|new| new.code == misspelt_key::LINT.code));
    found.retain(|old| old.level == Level::Error || misspelt.iter().all(|new| new.span != old.span));
    found.extend(of_schema);
    found.extend(pattern::check(rule));
    found.extend(unreachable_field::check(rule));
    found.extend(unknown_reference::check(rule));
    found.extend(unused_condition::check(rule));
    found.extend(atrx_only_case::check(rule, &cases));
    found.extend(unevaluable::check(rule));
    found.extend(stable_never_fires::check(rule));
    found.extend(wide_not::check(rule));
    found.extend(too_few_cases::check(rule));
    if rule.unevaluable().is_none() {
        // A scan needs the rule in a pack.
        let scanning = cases
            .iter()
            .any(|case| case.log.is_some())
            .then(|| Engine::new(reloaded(&rule.source), Options::default()));
        let engine = scanning.as_ref().unwrap_or(&linter.engine);
        let trials = Vec::from_iter(cases.iter().map(|case| Trial::new(engine, rule, case)));
        found.extend(untested_condition::check(rule, &trials));
        found.extend(compat_differs::check(rule, &trials, &linter.compat));
    }
    found.sort_by_key(|diagnostic| diagnostic.span.start);
    found
}

/// The pack of the one rule in `source`, if that loads.
fn reloaded(source: &Source) -> Pack {
    Pack::from_sources(vec![Source::new(source.name(), source.text())]).0
}
