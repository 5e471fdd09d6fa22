//! `atrx measure`: each rule's false positives, cost and earned actions.

use std::path::PathBuf;

use atrx_engine::Engine;
use atrx_report::measure::{self, MeasureRun};
use atrx_report::output::Output;
use atrx_report::{Format, Status};
use atrx_runner::{Corpus, Measurement, Measurements};
use atrx_source::words;

use crate::benign::{self, Benign};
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
    let Benign {
        corpus,
        status: corpus_status,
        files,
    } = args.benign.load()?;
    let mut out = Output::open(
        args.results.output.as_deref(),
        loaded.files().map(PathBuf::from).chain(files),
    )?;

    let engine = Engine::new(
        loaded.pack.clone(),
        args.compat.options(flags::InLane::default()),
    );
    let Measurements {
        rules: measurements,
        problems,
    } = atrx_runner::measure(&engine, &corpus);
    let costs = (!args.no_time).then(|| atrx_runner::costs(&engine, &corpus));
    let scan_status = problems
        .iter()
        .map(|problem| Error::from(problem).report())
        .fold(corpus_status, Status::max);
    let read_status = packs::status(&loaded)
        .max(scan_status)
        .max(report_undecided(&measurements, &corpus));

    let run = MeasureRun {
        corpus: &corpus,
        measurements: &measurements,
        costs: costs.as_ref(),
        is_complete: read_status == Status::Clean,
    };
    let written = measure::write(
        &mut out,
        args.results.format.unwrap_or_default(),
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

fn report_undecided(measurements: &[Measurement<'_>], corpus: &Corpus) -> Status {
    let errors = measurements.iter().filter_map(|measurement| {
        let first = &corpus.samples()[*measurement.undecided.first()?];
        let (id, count) = (
            &measurement.rule.id,
            words::count(measurement.undecided.len(), "sample"),
        );
        let message = format!(
            "{}:{}: {id} ran out of budget here ({count} in all)",
            first.file, first.line
        );
        Some(
            Error::new(message)
                .with_advice("simplify its pattern; until then, these count against it"),
        )
    });
    errors.map(Error::report).fold(Status::Clean, Status::max)
}
