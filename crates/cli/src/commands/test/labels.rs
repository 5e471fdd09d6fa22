//! `--fix-labels`: writing corrected labels to the rules' files, and saying which changed.

use atrx_report::output::{self, Palette};
use atrx_report::{Status, safe};
use atrx_runner::{CaseResult, Outcome, TestReport};
use atrx_source::words;

use crate::error::Error;
use crate::{packs, rule_file};

/// Returns `Incomplete` if a label could not be corrected.
pub(super) fn fix(report: &TestReport) -> Status {
    let mut status = Status::Clean;
    let mut fixed = Vec::new();
    for tested in &report.rules {
        let Some(relabelled) = atrx_runner::relabel(tested) else {
            continue;
        };
        packs::print_diagnostics(&relabelled.refused);
        if !relabelled.refused.is_empty() {
            status = Status::Incomplete;
        }
        if relabelled.cases.is_empty() {
            continue;
        }
        let file = &tested.rule.source;
        match rule_file::rewrite(file, &relabelled.text) {
            Ok(()) => fixed.extend(relabelled.cases),
            Err(cause) => {
                status = Error::new(format!("cannot correct {}: {cause}", file.name()))
                    .with_advice("give rule files that you may write, not an archive")
                    .report();
            }
        }
    }
    print_changes(fixed);
    status
}

fn print_changes(fixed: Vec<&CaseResult<'_>>) {
    let (missed, caught): (Vec<_>, Vec<_>) = fixed
        .into_iter()
        .partition(|result| result.outcome == Outcome::EvasionReopened);
    for result in &caught {
        print_change("now labelled caught", result);
    }
    // Those that give up an attack come last, where they stay in view.
    let Palette { warn, .. } = Palette::for_stderr();
    for result in &missed {
        print_change(&format!("{warn}now labelled MISSED{warn:#}"), result);
    }
    output::note(format_args!(
        "Corrected {}: {} to caught, {} to missed.\n",
        words::count(caught.len() + missed.len(), "label"),
        caught.len(),
        missed.len()
    ));
}

fn print_change(change: &str, result: &CaseResult<'_>) {
    let file = safe::printable(result.rule.source.name());
    let (line, _) = result.position();
    let name = result.case.name();
    let text = safe::shortened(result.case.text(), 60);
    output::note(format_args!("{change}: {file}:{line}: {name}: {text}"));
}
