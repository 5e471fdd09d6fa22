//! `atrx test`: run rules' cases, and match each against the whole pack.

mod args;
mod labels;
mod retest;
mod select;
mod watch;

use atrx_engine::Engine;
use atrx_report::{Status, test};
use atrx_runner::{CaseKind, Catchers};

pub(crate) use self::args::Args;
use self::args::no_case_to_run;
use crate::error::{self, Error};
use crate::packs;
use crate::tested_packs::TestedPacks;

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
    let mut out = args.open_output(&packs)?;
    let selected = args.filters.select(&packs.tested.pack)?;
    let engine = Engine::new(packs.whole(), args.compat.options(args.lane));
    let run = args.test_rules(&packs, &engine, &selected);
    packs::print_diagnostics(run.report.diagnostics());
    let written = test::write(&mut out, args.results.format(), &run, args.verbose);
    error::close(out, written, run.status())?;
    if run.nothing_ran() {
        return Err(no_case_to_run());
    }
    Ok(run.status())
}
