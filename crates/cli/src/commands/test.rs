//! `atrx test`: run rules' cases, and match each against the whole pack.

mod labels;
mod select;
mod watch;

use std::path::PathBuf;

use atrx_engine::{Engine, Rule};
use atrx_report::Status;
use atrx_report::output;
use atrx_report::test::{self, Format, TestRun};
use atrx_runner::{CaseKind, Catchers};
use clap::ValueEnum;

use self::select::Filters;
use crate::error::{self, Error};
use crate::packs;
use crate::settings::flags;
use crate::tested_packs::TestedPacks;

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help("Also match each case against this pack; a tested rule replaces its rule of the same id")))]
#[command(mut_arg("lane", |arg| arg.help("The other rules to match against: hunt (all), alert (stable and test) or enforce (stable) [default: hunt]")))]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to test [default: the default pack]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    rules: flags::Rules,

    /// What an evasion test with a wrong label does to the run
    #[arg(long, value_enum, default_value_t = Evasions::Fail, value_name = "POLICY")]
    evasions: Evasions,

    #[command(flatten)]
    compat: flags::Compat,

    #[command(flatten)]
    lane: flags::InLane,

    #[command(flatten)]
    results: flags::Results<Format>,

    /// List every case and explain every failure, however many there are
    #[arg(long, short)]
    verbose: bool,

    /// First correct wrong evasion labels in the rules' files, and list each change
    #[arg(long, conflicts_with = "watch")]
    fix_labels: bool,

    /// Run again whenever a rule file changes
    #[arg(long, short)]
    watch: bool,

    #[command(flatten)]
    filters: Filters,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Evasions {
    Fail,
    Warn,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    if args.watch {
        return watch::repeat(
            || TestedPacks::places(&args.paths, &args.rules.packs),
            |logs| run_once(&args, logs),
        );
    }
    let fixing = if args.fix_labels {
        fix_labels(&args)?
    } else {
        Status::Clean
    };
    Ok(run_once(&args, &mut Vec::new())?.max(fixing))
}

/// A label is about its own rule alone, so no other pack is loaded into the engine.
fn fix_labels(args: &Args) -> Result<Status, Error> {
    let packs = TestedPacks::load(&args.paths, &args.rules.packs);
    let selected = args.filters.select(&packs.tested.pack)?;
    let engine = Engine::new(selected, args.compat.options(args.lane));
    let mut kinds = args.filters.kinds();
    kinds.retain(|kind| *kind == CaseKind::Evasion);
    let report = atrx_runner::run(&engine, |_| true, &kinds, Catchers::Limited);
    Ok(labels::fix(&report))
}

/// Adds to `logs` the files that the tested rules' cases name.
fn run_once(args: &Args, logs: &mut Vec<PathBuf>) -> Result<Status, Error> {
    let packs = TestedPacks::load(&args.paths, &args.rules.packs);
    for rule in packs.tested.pack.rules() {
        logs.extend(rule.logs());
    }
    packs::print_diagnostics(packs.diagnostics());
    let mut out = args
        .results
        .open(packs.files().chain(logs.iter().map(PathBuf::as_path)))?;
    let selected = args.filters.select(&packs.tested.pack)?;
    if !selected.rules().is_empty() {
        output::note(packs.describe("Testing", selected.rules().len()));
    }

    let engine = Engine::new(packs.whole(), args.compat.options(args.lane));
    let format = args.results.format();
    let lists_cases = format.lists_cases(selected.rules().len(), args.verbose);
    let catchers = if lists_cases {
        Catchers::All
    } else {
        Catchers::Limited
    };
    let is_selected = |rule: &Rule| selected.get(&rule.id).is_some();
    let report = atrx_runner::run(&engine, is_selected, &args.filters.kinds(), catchers);
    packs::print_diagnostics(report.diagnostics());

    let run = TestRun {
        engine: &engine,
        load_errors: packs.diagnostics().collect(),
        report,
        excuses_labels: args.evasions == Evasions::Warn,
    };
    let written = test::write(&mut out, format, &run, args.verbose);
    if args.watch {
        // A watch has no verdict to keep, and must learn that its reader has gone.
        written.and_then(|()| out.close())?;
    } else {
        error::close(out, written, run.status())?;
    }
    if run.nothing_ran() {
        return Err(Error::new("there is no test case to run")
            .with_advice("add cases under `test_cases`, or loosen --id, --category and --kind"));
    }
    Ok(run.status())
}
