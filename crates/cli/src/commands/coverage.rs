//! `atrx coverage`: the rules for each id of the public frameworks, and the rules that could go.

use std::path::PathBuf;

use atrx_engine::{Engine, Level};
use atrx_report::coverage::{self, CoverageRun};
use atrx_report::output::Output;
use atrx_report::{Format, Status};
use atrx_runner::{CaseKind, Catchers, Outcome};

use crate::error::{self, Error};
use crate::packs;
use crate::settings::flags;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs [default: the default pack]
    #[arg(value_name = "PACK")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    rules: flags::Rules,

    #[command(flatten)]
    results: flags::Results<Format>,

    /// Name every rule, however many there are
    #[arg(long, short)]
    verbose: bool,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let loaded = packs::load(&[args.rules.packs, args.paths].concat())?;
    let mut out = Output::open(args.results.output.as_deref(), loaded.files())?;
    let engine = Engine::new(loaded.pack.clone(), flags::default_options());
    let report = atrx_runner::run(&engine, |_| true, &CaseKind::ALL, Catchers::Enough);
    let undecided = report
        .cases()
        .filter(|result| result.outcome == Outcome::OutOfBudget)
        .filter_map(|it| it.failure());
    let errors = Vec::from_iter(
        report
            .diagnostics()
            .filter(|it| it.level == Level::Error)
            .cloned()
            .chain(undecided),
    );
    packs::print_diagnostics(&errors);
    let status = if errors.is_empty() {
        packs::status(&loaded)
    } else {
        Status::Incomplete
    };

    let run = CoverageRun {
        cited: atrx_runner::cited(engine.pack()),
        report: &report,
        redundant: atrx_runner::redundant(&engine, &report),
        is_complete: status == Status::Clean,
    };
    let written = coverage::write(
        &mut out,
        args.results.format.unwrap_or_default(),
        &run,
        args.verbose,
    );
    error::close(out, written, status)
}
