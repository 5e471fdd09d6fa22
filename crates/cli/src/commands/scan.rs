//! `atrx scan` and `atrx scan-skill`: run a pack over logs and skill documents.

mod baseline;
mod coverage;
mod facts;
mod group;
mod json;
mod jsonl;
mod progress;
mod run;
mod sarif;
mod settings;
mod text;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use atrx_engine::{Engine, EventKind, Pack, SelectBy};
use atrx_logs::{Account, Alert, Baseline, Input, Scanner, Wanted};

use self::progress::Progress;
use self::run::ScanRun;
use self::settings::Format;
pub(crate) use self::settings::Settings;
use crate::output::{self, Output};
use crate::status::{Error, Status};
use crate::{config, destination, files, flags, packs, policies};

/// One output format. Alerts arrive in input order while the scan runs.
trait Reporter {
    fn alert(&mut self, alert: Alert, out: &mut Output) -> io::Result<()>;
    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()>;
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or folders to scan, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    settings: Settings,

    /// Save this scan's findings as a baseline
    #[arg(long, value_name = "FILE", conflicts_with = "baseline", help_heading = "Triage")]
    write_baseline: Option<PathBuf>,

    /// Ignore the baseline that atrx.toml names
    #[arg(long, conflicts_with = "baseline", help_heading = "Triage")]
    no_baseline: bool,

    #[command(flatten, next_help_heading = "Output")]
    results: flags::Results<Format>,

    #[command(flatten, next_help_heading = "Output")]
    _sarif: flags::Sarif,

    #[command(flatten)]
    config: config::Args,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    scan(args, Wanted::Everything)
}

pub(crate) fn run_skill(args: Args) -> Result<Status, Error> {
    scan(args, Wanted::Skills)
}

fn scan(mut args: Args, wanted: Wanted) -> Result<Status, Error> {
    let config = args.config.load()?;
    let settings = args.settings_over(config.scan);
    let accepted = settings.baseline.as_deref().map(baseline::read).transpose()?.unwrap_or_default();
    args.check_baseline_destination()?;
    let policies = settings.policy.as_deref().map(policies::load).transpose()?;
    // A folder that is scanned often holds these too.
    let own_files =
        || [&config.path, &settings.policy, &settings.baseline, &args.write_baseline].into_iter().flatten();
    let mut inputs = files::inputs(&args.paths, wanted)?;
    let loaded = packs::load(&settings.rules.packs)?;
    let last_report =
        args.results.output.as_deref().filter(|path| path.is_file() && destination::is_report(path));
    inputs.retain(|input| {
        // Under a skill any text is scanned, and these quote attacks.
        let more = input.is_skill().then(|| loaded.files().chain(last_report)).into_iter().flatten();
        let own = own_files().map(PathBuf::as_path).chain(more);
        !input.path().is_some_and(|path| args.is_own_file(path, own))
    });
    let engine = engine(loaded.pack.clone(), &settings)?;
    let read = inputs.iter().filter_map(Input::path).chain(loaded.files());
    let out = Output::open(args.results.output.as_deref(), read.chain(own_files().map(PathBuf::as_path)))?;
    // Rows that stream to the terminal would run into the progress line.
    let streams = settings.format.is_some_and(|format| format != Format::Text) && io::stdout().is_terminal();
    let mut account = Account::new(&loaded.pack);
    (account.baseline, account.is_redacted) = (accepted, settings.redact.unwrap_or_default());
    let scanner = Scanner::new(&engine)
        .with_jobs(rayon::current_num_threads())
        .with_limits(settings.limits())
        .with_conversation(settings.conversation.unwrap_or_default())
        .with_time_from_environment();
    let scanner = policies.as_ref().map_or(scanner, |policies| scanner.with_policies(policies));
    let mut run = ScanRun {
        reporter: reporter(&settings, &loaded.pack, inputs.iter().all(Input::is_skill)),
        out,
        account,
        status: packs::status(&loaded),
        fail_on: settings.fail_on,
        draft: args.write_baseline.map(|path| (Baseline::default(), path)),
        progress: (!streams || args.results.output.is_some()).then(|| Progress::new(inputs.len())),
    };
    let written = scanner.scan(inputs, |update| run.update(update));
    let status = run.finish(written.map(drop), &engine);
    // Freeing a large pack takes a tenth as long as loading it, and an exit need not wait for that.
    let _ = std::thread::Builder::new().spawn(move || drop((engine, loaded)));
    status
}

impl Args {
    fn settings_over(&mut self, mut file: Settings) -> Settings {
        if self.no_baseline || self.write_baseline.is_some() {
            file.baseline = None;
        }
        if self.write_baseline.is_some() {
            // Findings that are being accepted shouldn't fail the run.
            file.fail_on = None;
        }
        let mut flags = std::mem::take(&mut self.settings);
        (flags.format, flags.lane) = (self.results.format, flags.lane.or_environment());
        flags.or(file)
    }

    fn check_baseline_destination(&self) -> Result<(), Error> {
        let Some(path) = &self.write_baseline else { return Ok(()) };
        if self.paths.iter().chain(&self.results.output).any(|other| files::is_same(path, other)) {
            return Err(baseline::cannot_write(path, "this run also scans it, or writes its results there"));
        }
        baseline::check_destination(path)
    }

    /// Whether `path` is one of `own`, and was not asked for by name.
    fn is_own_file<'a>(&self, path: &Path, mut own: impl Iterator<Item = &'a Path>) -> bool {
        own.any(|own| own.file_name() == path.file_name() && files::is_same(own, path))
            && !self.paths.iter().any(|named| named == path)
    }
}

/// An engine for the rules that `settings` pick.
fn engine(mut pack: Pack, settings: &Settings) -> Result<Engine, Error> {
    let included = packs::select(&pack, "include", &settings.include, SelectBy::IdOrCategory)?;
    let excluded =
        packs::select(&pack, "exclude", &settings.exclude, SelectBy::IdOrCategory)?.unwrap_or_default();
    pack.retain(|rule| {
        included.as_ref().is_none_or(|included| included.get(&rule.id).is_some())
            && excluded.get(&rule.id).is_none()
            && settings.severity.is_none_or(|least| rule.severity >= least)
    });
    let mut options = settings.compat.options(settings.lane);
    options.keep_suppressed = settings.show_suppressed.unwrap_or_default();
    let engine = Engine::new(pack, options);
    // Every rule that can fire at all applies to this kind of event.
    if !engine.pack().rules().iter().any(|rule| engine.applies(rule, EventKind::McpExchange)) {
        output::note(
            "warning: no rule can fire; check --include, --exclude, --lane, --severity and the rules' status",
        );
    }
    Ok(engine)
}

fn reporter(settings: &Settings, pack: &Pack, only_skills: bool) -> Box<dyn Reporter> {
    match settings.format.unwrap_or(Format::Text) {
        Format::Text => Box::new(text::Text::new(settings, only_skills)),
        Format::Json => Box::new(json::Json::new(only_skills)),
        Format::Jsonl => Box::new(jsonl::JsonLines { corpus_version: pack.version() }),
        Format::Sarif => Box::new(sarif::Sarif::new(pack)),
    }
}
