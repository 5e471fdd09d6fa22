//! `atrx test`: run rules' cases, and match each against the whole pack.

mod github;
mod json;
mod junit;
mod listing;
mod select;
mod session;
mod summary;
mod text;
mod watch;

use std::io::Write;
use std::path::PathBuf;

use atrx_engine::{Engine, Lane, Options};
use clap::ValueEnum;

use self::select::{Filters, Packs};
use self::session::Session;
use crate::output::{self, Output};
use crate::packs;
use crate::status::{Error, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to test [default: the default pack]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Also match each case against this pack; a tested rule replaces its rule of the same id
    #[arg(long, value_name = "PACK")]
    rules: Vec<PathBuf>,

    /// What an evasion test with a wrong label does to the run
    #[arg(long, value_enum, default_value_t = Evasions::Fail, value_name = "POLICY")]
    evasions: Evasions,

    /// Give the reference engine's verdicts, blind spots included
    #[arg(long)]
    compat: bool,

    /// The other rules to match against: hunt (all), alert (stable and test) or enforce (stable)
    #[arg(long, default_value_t)]
    lane: Lane,

    /// How to write the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Write the results to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// List every case and explain every failure, however many there are
    #[arg(long, short)]
    verbose: bool,

    /// Run again whenever a rule file changes
    #[arg(long, short)]
    watch: bool,

    #[command(flatten)]
    filters: Filters,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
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
        return watch::repeat(|| Packs::places(&args.paths, &args.rules), || run_once(&args));
    }
    run_once(&args)
}

fn run_once(args: &Args) -> Result<Status, Error> {
    let packs = Packs::load(&args.paths, &args.rules);
    packs::print_diagnostics(packs.diagnostics());
    let mut out = Output::open(args.output.as_deref(), packs.files())?;
    let selected = args.filters.select(&packs.tested.pack)?;
    if !selected.rules().is_empty() {
        output::note(packs.describe(selected.rules().len()));
    }

    let mut options = Options::default();
    options.compat = args.compat;
    options.lane = args.lane;
    let engine = Engine::new(packs.whole(), options);
    let report = atrx_runner::run(&engine, |rule| selected.get(&rule.id).is_some(), &args.filters.kinds());
    packs::print_diagnostics(report.diagnostics());

    let session = Session { engine: &engine, packs: &packs, report, evasions: args.evasions };
    let written = match if args.json { Format::Json } else { args.format } {
        Format::Text => text::write(&mut out, &session, args.verbose),
        Format::Json => json::write_document(&mut out, &session),
        Format::Jsonl => json::write_lines(&mut out, &session),
        Format::Junit => junit::write(&mut out, &session),
        Format::Github => github::write(&mut out, &session),
    };
    let written = written.and_then(|()| out.flush());
    // A watch has no verdict to keep, and must learn that its reader has gone.
    let status =
        if args.watch { written.map(|()| session.status())? } else { session.status().after(written)? };
    match session.nothing_ran() {
        Some(error) => Err(error),
        None => Ok(status),
    }
}
