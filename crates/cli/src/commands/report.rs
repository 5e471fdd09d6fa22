//! `atrx report`: a pack and its test results, as web pages that work from disk.

use std::path::PathBuf;

use atrx_engine::{Diagnostic, Engine, Level};
use atrx_report::rule_pages::{ReportRun, RulePages};
use atrx_report::{Status, output, safe};
use atrx_runner::{CaseKind, Catchers, Outcome};
use atrx_source::words;

use crate::error::{self, Error};
use crate::packs;
use crate::settings::flags;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to report on, as one pack [default: the default pack]
    #[arg(value_name = "PATH", conflicts_with = "rules")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    rules: flags::Rules,

    /// The folder to write the pages in; an earlier report there is replaced
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    compat: flags::Compat,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let loaded = packs::at_paths_or(&args.paths, &args.rules.packs);
    packs::announce(&loaded, "Reporting on", packs::NAME_RULES)?;
    let folder = RulePages::claim(&args.output, &loaded)?;

    let engine = Engine::new(
        loaded.pack.clone(),
        args.compat.options(flags::InLane::default()),
    );
    let report = atrx_runner::run(&engine, |_| true, &CaseKind::ALL, Catchers::Limited);
    let is_error = |diagnostic: &&Diagnostic| diagnostic.level == Level::Error;
    packs::print_diagnostics(report.diagnostics().filter(is_error));
    let errors: Vec<_> = loaded
        .diagnostics
        .iter()
        .chain(report.diagnostics())
        .filter(is_error)
        .collect();

    let paths = [args.paths, args.rules.packs].concat();
    let index = folder.write(&ReportRun {
        loaded: &loaded,
        paths: &paths,
        engine: &engine,
        report: &report,
        errors: &errors,
    })?;
    let pages = words::count(loaded.pack.rules().len(), "rule page");
    output::note(format_args!(
        "Wrote {} and {pages}",
        safe::printable(&index.to_string_lossy())
    ));
    let is_whole = errors.is_empty() && report.count(Outcome::OutOfBudget) == 0;
    if !is_whole {
        output::note("The report is incomplete: something could not be read or decided.");
    }
    Ok(error::clean_if(is_whole))
}
