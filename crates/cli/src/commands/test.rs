//! `atrx test`: run rules' cases, and match each against the whole pack.

mod labels;
mod retest;
mod select;
mod watch;

use std::path::{Path, PathBuf};

use atrx_engine::{Engine, Pack, Rule};
use atrx_report::Status;
use atrx_report::output::{self, Output};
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

    /// Whenever a rule file changes, test what it affects and show what changed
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
        return watch::repeat(&args);
    }
    let fixing = if args.fix_labels {
        fix_labels(&args)?
    } else {
        Status::Clean
    };
    Ok(run_once(&args)?.max(fixing))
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

fn run_once(args: &Args) -> Result<Status, Error> {
    let packs = TestedPacks::load(&args.paths, &args.rules.packs);
    packs::print_diagnostics(packs.diagnostics());
    let mut out = open_output(args, &packs)?;
    let selected = args.filters.select(&packs.tested.pack)?;
    let engine = Engine::new(packs.whole(), args.compat.options(args.lane));
    let run = test_rules(args, &packs, &engine, &selected);
    packs::print_diagnostics(run.report.diagnostics());
    let written = test::write(&mut out, args.results.format(), &run, args.verbose);
    error::close(out, written, run.status())?;
    if run.nothing_ran() {
        return Err(no_case_to_run());
    }
    Ok(run.status())
}

fn open_output(args: &Args, packs: &TestedPacks) -> Result<Output, Error> {
    let inputs = packs.files().map(Path::to_path_buf).chain(packs.logs());
    Ok(args.results.open(inputs)?)
}

/// Runs the cases of `rules`, which are among the tested ones. The `engine` has all the `packs`.
fn test_rules<'a>(
    args: &Args,
    packs: &'a TestedPacks,
    engine: &'a Engine,
    rules: &Pack,
) -> TestRun<'a> {
    let count = rules.rules().len();
    if count > 0 {
        output::note(packs.describe("Testing", count));
    }
    let catchers = if args.results.format().lists_cases(count, args.verbose) {
        Catchers::All
    } else {
        Catchers::Limited
    };
    let is_selected = |rule: &Rule| rules.get(&rule.id).is_some();
    TestRun {
        engine,
        load_errors: packs.diagnostics().collect(),
        report: atrx_runner::run(engine, is_selected, &args.filters.kinds(), catchers),
        excuses_labels: args.evasions == Evasions::Warn,
    }
}

fn no_case_to_run() -> Error {
    Error::new("there is no test case to run")
        .with_advice("add cases under `test_cases`, or loosen --id, --category and --kind")
}
