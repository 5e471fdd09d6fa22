//! GitHub annotations: one for each thing to fix, then the verdict.

use std::io;

use super::run::TestRun;
use crate::output::Output;
use crate::writers::github;

pub(super) fn write(out: &mut Output, run: &TestRun) -> io::Result<()> {
    // GitHub shows only a step's first few annotations, so the stale labels go last.
    let (labels, cases): (Vec<_>, Vec<_>) =
        run.report.cases().partition(|result| result.outcome.is_wrong_label());
    run.diagnostics().try_for_each(|diagnostic| github::annotate(out, diagnostic))?;
    for failure in cases.into_iter().chain(labels).filter_map(|result| run.failure(result)) {
        github::annotate(out, &failure)?;
    }
    for rule in run.report.rules.iter().map(|report| report.rule) {
        if let Some(reason) = rule.unevaluable() {
            github::notice(out, "unevaluable", &format!("{}: {reason}", rule.id))?;
        }
    }
    let unchecked = if run.uniqueness_checked() { "" } else { " Uniqueness was not checked." };
    github::notice(out, "atrx test", &(run.verdict() + unchecked))
}
