//! A case that passes here and fails in the reference engine, or the other way around.

use std::sync::LazyLock;

use atrx_engine::{Diagnostic, Engine, Level, Options, Pack};
use atrx_source::first_line;

use super::Lint;
use super::check::LintedRule;
use crate::attempts::CaseAttempts;

pub(super) const LINT: Lint = Lint {
    code: "compat-differs",
    level: Level::Warning,
    summary: "a case has another verdict in the reference engine",
    explanation: "\
atrx sees more than the reference engine in a few places, and `--compat` switches to what \
the reference engine does. A case
whose verdict changes with it passes in one engine and fails in the other.

The usual causes are a pattern like `(\\w+)+` or `.*.*.*`, which the reference engine refuses \
to run; a match in or near
Markdown code, with `suppress_in_code_blocks`; an emoji in a character class; and a text \
of over 100,000 characters.

`atrx test --compat` shows what each condition did. Rewrite the pattern or the case so \
that both engines agree.",
};

static COMPAT: LazyLock<Engine> = LazyLock::new(|| {
    let options = Options {
        compat: true,
        ..Options::default()
    };
    Engine::new(Pack::default(), options)
});

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let rule = linted.rule;
    let mut found = Vec::new();
    for attempts in linted.attempts {
        let case = attempts.case;
        if case.log.is_some() {
            continue;
        }
        let Some(in_atrx) = attempts.triggered() else {
            continue;
        };
        let Some(in_reference) = CaseAttempts::new(&COMPAT, rule, case).triggered() else {
            continue;
        };
        if in_atrx == in_reference {
            continue;
        }
        let name = case.name();
        let message = if in_atrx {
            format!("{name} triggers in atrx, but not in the reference engine")
        } else {
            format!("{name} triggers in the reference engine, but not in atrx")
        };
        let help = "compare `atrx test -v` with and without `--compat`, and make both agree";
        let span = first_line(&rule.source, &case.span);
        found.push(LINT.at(&rule.source, span, message).with_help(help));
    }
    found
}
