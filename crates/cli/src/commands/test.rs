//! `atrx test`: run rules' cases, and match each against the whole pack.

mod github;
mod json;
mod junit;
mod labels;
mod listing;
mod run;
mod select;
mod summary;
mod text;
mod watch;

use std::path::PathBuf;

use atrx_engine::{Engine, Rule};
use atrx_runner::CaseKind;
use clap::ValueEnum;

use self::run::TestRun;
use self::select::Filters;
use crate::output::{self, Output};
use crate::status::{Error, Status};
use crate::tested_packs::Packs;
use crate::{flags, packs};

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

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
    Junit,
    Github,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Evasions {
    Fail,
    Warn,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    if args.watch {
        return watch::repeat(|| Packs::places(&args.paths, &args.rules.packs), |logs| run_once(&args, logs));
    }
    let fixing = if args.fix_labels { fix_labels(&args)? } else { Status::Clean };
    Ok(run_once(&args, &mut Vec::new())?.max(fixing))
}

/// A label is about its own rule alone, so no other pack is loaded into the engine.
fn fix_labels(args: &Args) -> Result<Status, Error> {
    let selected = args.filters.select(&Packs::load(&args.paths, &args.rules.packs).tested.pack)?;
    let engine = Engine::new(selected, args.compat.options(args.lane));
    let kinds = Vec::from_iter(args.filters.kinds().into_iter().filter(|kind| *kind == CaseKind::Evasion));
    Ok(labels::fix(&atrx_runner::run_briefly(&engine, |_| true, &kinds)))
}

/// Adds to `logs` the files that the tested rules' cases name.
fn run_once(args: &Args, logs: &mut Vec<PathBuf>) -> Result<Status, Error> {
    let packs = Packs::load(&args.paths, &args.rules.packs);
    logs.extend(packs.tested.pack.rules().iter().flat_map(|rule| rule.logs()));
    packs::print_diagnostics(packs.diagnostics());
    let mut out =
        Output::open(args.results.output.as_deref(), packs.files().chain(logs.iter().map(PathBuf::as_path)))?;
    let selected = args.filters.select(&packs.tested.pack)?;
    if !selected.rules().is_empty() {
        output::note(packs.describe("Testing", selected.rules().len()));
    }

    let engine = Engine::new(packs.whole(), args.compat.options(args.lane));
    let format = args.results.format.unwrap_or_default();
    let lists_cases = match format {
        Format::Text => args.verbose || selected.rules().len() <= text::MAX_LISTED_RULES,
        Format::Github => false,
        Format::Json | Format::Jsonl | Format::Junit => true,
    };
    let run = if lists_cases { atrx_runner::run } else { atrx_runner::run_briefly };
    let report = run(&engine, |rule: &Rule| selected.get(&rule.id).is_some(), &args.filters.kinds());
    packs::print_diagnostics(report.diagnostics());

    let run = TestRun { engine: &engine, packs: &packs, report, evasions: args.evasions };
    let written = match format {
        Format::Text => text::write(&mut out, &run, lists_cases, args.verbose),
        Format::Json => json::write_document(&mut out, &run),
        Format::Jsonl => json::write_lines(&mut out, &run),
        Format::Junit => junit::write(&mut out, &run),
        Format::Github => github::write(&mut out, &run),
    };
    let written = written.and_then(|()| out.close());
    // A watch has no verdict to keep, and must learn that its reader has gone.
    let status = if args.watch { written.map(|()| run.status())? } else { run.status().after(written)? };
    match run.nothing_ran() {
        Some(error) => Err(error),
        None => Ok(status),
    }
}
