//! `atrx coverage`: the rules for each id of the public frameworks, and the rules that could go.

use std::path::PathBuf;

use atrx_engine::{Engine, Level};
use atrx_report::coverage::{self, CoverageRun};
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
    let mut out = args.results.open(loaded.files())?;
    let engine = Engine::new(loaded.pack.clone(), flags::default_options());
    let report = atrx_runner::run(&engine, |_| true, &CaseKind::ALL, Catchers::Limited);
    let mut errors: Vec<_> = report.diagnostics().cloned().collect();
    errors.retain(|diagnostic| diagnostic.level == Level::Error);
    for result in report.cases() {
        if result.outcome == Outcome::OutOfBudget {
            errors.extend(result.failure());
        }
    }
    packs::print_diagnostics(&errors);
    let status = error::clean_if(errors.is_empty()).max(packs::status(&loaded));

    let run = CoverageRun {
        cited: atrx_runner::cited(engine.pack()),
        report: &report,
        redundant: atrx_runner::redundant(&engine, &report),
        is_complete: status == Status::Clean,
    };
    let written = coverage::write(&mut out, args.results.format(), &run, args.verbose);
    error::close(out, written, status)
}
