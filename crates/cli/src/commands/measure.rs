//! `atrx measure`: each rule's false positives, cost and earned actions.

use std::path::PathBuf;

use atrx_engine::Engine;
use atrx_report::measure::{self, MeasureRun};
use atrx_report::{Format, Status};
use atrx_runner::{Corpus, Measurement};
use atrx_source::words;

use crate::benign;
use crate::error::{self, Error};
use crate::packs;
use crate::settings::flags;

#[derive(clap::Args)]
#[command(mut_arg("benign", |arg| arg.required(true)))]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to measure [default: the default pack]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    benign: benign::Args,

    /// False positives to show for each rule
    #[arg(long, default_value_t = 3, value_name = "N")]
    examples: usize,

    /// Don't time the rules, so that the output is the same on every run
    #[arg(long)]
    no_time: bool,

    #[command(flatten)]
    compat: flags::Compat,

    #[command(flatten)]
    results: flags::Results<Format>,

    /// List every rule, however many there are
    #[arg(long, short)]
    verbose: bool,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let loaded = packs::at_paths_or(&args.paths, &[]);
    packs::announce(&loaded, "Measuring", packs::NAME_RULES)?;
    let benign = args.benign.load()?;
    let corpus = &benign.corpus;
    let corpus_files = benign.files.iter().map(PathBuf::as_path);
    let mut out = args.results.open(loaded.files().chain(corpus_files))?;

    let options = args.compat.options(flags::InLane::default());
    let engine = Engine::new(loaded.pack.clone(), options);
    let measured = atrx_runner::measure(&engine, corpus);
    let measurements = &measured.rules;
    let costs = (!args.no_time).then(|| atrx_runner::costs(&engine, corpus));

    let mut read_status = packs::status(&loaded).max(benign.status);
    for problem in &measured.problems {
        read_status = Error::from(problem).report();
    }
    for measurement in measurements {
        if let Some(error) = undecided_error(measurement, corpus) {
            read_status = error.report();
        }
    }

    let run = MeasureRun {
        corpus,
        measurements,
        costs: costs.as_ref(),
        is_complete: read_status == Status::Clean,
    };
    let written = measure::write(
        &mut out,
        args.results.format(),
        &run,
        args.examples,
        args.verbose,
    );
    let has_unearned_action = measurements
        .iter()
        .any(|measurement| !measurement.unearned.is_empty());
    let verdict = if has_unearned_action {
        Status::Failed
    } else {
        Status::Clean
    };
    error::close(out, written, verdict.max(read_status))
}

/// The error for a rule that ran out of budget on any sample.
fn undecided_error(measurement: &Measurement<'_>, corpus: &Corpus) -> Option<Error> {
    let first = &corpus.samples()[*measurement.undecided.first()?];
    let id = &measurement.rule.id;
    let count = words::count(measurement.undecided.len(), "sample");
    let message = format!(
        "{}:{}: {id} ran out of budget here ({count} in all)",
        first.file, first.line
    );
    Some(
        Error::new(message).with_advice("simplify its pattern; until then, these count against it"),
    )
}
