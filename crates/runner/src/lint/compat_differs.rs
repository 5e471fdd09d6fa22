//! A case that passes here and fails in the reference engine, or the other way round.

use std::sync::LazyLock;

use atrx_engine::{Diagnostic, Engine, Level, Options, Pack};
use atrx_source::first_line;

use super::Lint;
use super::subject::LintedRule;
use crate::trial::Trial;

pub(super) const LINT: Lint = Lint {
    code: "compat-differs",
    level: Level::Warning,
    summary: "a case has another verdict in the reference engine",
    explanation: "\
atrx sees more than the reference engine in a few places, and `--compat` switches to what the reference does. A case
whose verdict changes with it passes in one engine and fails in the other.

The usual causes are a pattern like `(\\w+)+` or `.*.*.*`, which the reference refuses to run; a match in or near
Markdown code, with `suppress_in_code_blocks`; an emoji in a character class; and a text of over 100,000 characters.

`atrx test --compat` shows what each condition did. Rewrite the pattern or the case so that both engines agree.",
};

static COMPAT: LazyLock<Engine> = LazyLock::new(|| {
    Engine::new(
        Pack::default(),
        Options {
            compat: true,
            ..Options::default()
        },
    )
});

pub(super) fn check(&LintedRule { rule, trials, .. }: &LintedRule<'_>) -> Vec<Diagnostic> {
    let faults = trials
        .iter()
        .filter(|trial| trial.case.log.is_none())
        .filter_map(|trial| {
            let (case, here) = (trial.case, trial.triggered()?);
            if Trial::new(&COMPAT, rule, case).triggered()? == here {
                return None;
            }
            let (yes, no) = ("in atrx", "in the reference engine");
            let (yes, no) = if here { (yes, no) } else { (no, yes) };
            let message = format!("{} triggers {yes}, but not {no}", case.name());
            let help = "compare `atrx test -v` with and without `--compat`, and make both agree";
            Some(
                LINT.at(&rule.source, first_line(&rule.source, &case.span), message)
                    .with_help(help),
            )
        });
    faults.collect()
}
