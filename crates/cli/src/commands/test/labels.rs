//! `--fix-labels`: writing corrected labels to the rules' files, and saying which changed.

use std::path::Path;
use std::{fs, io};

use atrx_engine::SourceFile;
use atrx_report::output::{self, Palette};
use atrx_report::{Status, files, safe};
use atrx_runner::{Outcome, Relabelled, TestReport};
use atrx_source::words;

use crate::error::Error;
use crate::packs;

/// `Incomplete` if a label could not be corrected.
pub(super) fn fix(report: &TestReport) -> Status {
    let (Palette { warn, .. }, mut status, mut fixed) =
        (Palette::for_stderr(), Status::Clean, Vec::new());
    for tested in &report.rules {
        let Some(Relabelled {
            text,
            cases,
            refused,
            ..
        }) = atrx_runner::relabel(tested)
        else {
            continue;
        };
        packs::print_diagnostics(&refused);
        status = if refused.is_empty() {
            status
        } else {
            Status::Incomplete
        };
        match if cases.is_empty() {
            Ok(())
        } else {
            write(&tested.rule.source, &text)
        } {
            Ok(()) => fixed.extend(cases),
            Err(cause) => {
                let message = format!("cannot correct {}: {cause}", tested.rule.source.name());
                status = Error::new(message)
                    .with_advice("give rule files that you may write, not an archive")
                    .report();
            }
        }
    }
    // Those that give up an attack come last, where they stay in view.
    let (missed, caught): (Vec<_>, Vec<_>) = fixed
        .into_iter()
        .partition(|it| it.outcome == Outcome::EvasionReopened);
    for (results, style, label) in [
        (&caught, Default::default(), "now labelled caught"),
        (&missed, warn, "now labelled MISSED"),
    ] {
        for result in results {
            let (file, line) = (
                safe::printable(result.rule.source.name()),
                result.position().0,
            );
            let (name, text) = (result.case.name(), safe::shortened(result.case.text(), 60));
            output::note(format_args!(
                "{style}{label}{style:#}: {file}:{line}: {name}: {text}"
            ));
        }
    }
    let labels = words::count(caught.len() + missed.len(), "label");
    output::note(format_args!(
        "Corrected {labels}: {} to caught, {} to missed.\n",
        caught.len(),
        missed.len()
    ));
    status
}

fn write(source: &SourceFile, text: &str) -> io::Result<()> {
    let path = Path::new(source.name());
    // A rename would replace a file that may not be written.
    fs::File::options().append(true).open(path)?;
    let bytes = atrx_source::encode_in_place_of(&fs::read(path)?, source.text(), text);
    files::replace(
        path,
        &*bytes.ok_or_else(|| io::Error::other("it has changed since it was read"))?,
    )
}
