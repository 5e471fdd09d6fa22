//! `atrx scan` and `atrx scan-skill`: run a pack over logs and skill documents.

mod baseline;
mod blocked;
mod coverage;
pub(crate) mod embedded;
mod group;
mod json;
mod jsonl;
mod progress;
mod reporter;
mod run;
mod sarif;
mod select;
mod settings;
mod text;
mod violation;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use atrx_engine::Pack;
use atrx_logs::{Input, Scanner, Wanted};

use self::baseline::Baseline;
use self::progress::Progress;
use self::reporter::{Account, Reporter};
use self::run::Run;
use self::settings::Format;
pub(crate) use self::settings::Settings;
use crate::output::Output;
use crate::status::{Error, Status};
use crate::{config, files, packs, policies};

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

    /// Short for --format json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,

    /// Short for --format sarif
    #[arg(long, conflicts_with_all = ["format", "json"], help_heading = "Output")]
    sarif: bool,

    /// Write the findings to this file
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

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
    let accepted = settings.baseline.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
    args.check_baseline_destination()?;
    let policies = settings.policy.as_deref().map(policies::load).transpose()?;
    // A folder that is scanned often holds these too.
    let own_files =
        || [&config.path, &settings.policy, &settings.baseline, &args.write_baseline].into_iter().flatten();
    let mut inputs = find_inputs(&args.paths, wanted)?;
    inputs.retain(|input| !input.path().is_some_and(|path| args.is_own_file(path, own_files())));

    let loaded = packs::load(&settings.rules)?;
    let engine = select::engine(loaded.pack.clone(), &settings)?;
    let read = inputs.iter().filter_map(Input::path).chain(loaded.files());
    let out = Output::open(args.output.as_deref(), read.chain(own_files().map(PathBuf::as_path)))?;
    // Rows that stream to the terminal would run into the progress line.
    let streams = settings.format.is_some_and(|format| format != Format::Text) && io::stdout().is_terminal();
    let account = Account {
        only_skills: inputs.iter().all(Input::is_skill),
        rules_loaded: loaded.pack.rules().len(),
        is_redacted: settings.redact.unwrap_or_default(),
        reads_conversation: settings.conversation.unwrap_or_default(),
        ..Account::default()
    };
    let scanner = Scanner::new(&engine)
        .with_jobs(rayon::current_num_threads())
        .with_limits(settings.limits())
        .with_conversation(account.reads_conversation)
        .with_time(scan_time());
    let scanner = policies.as_ref().map_or(scanner, |policies| scanner.with_policies(policies));
    let mut run = Run {
        reporter: reporter(&settings, &loaded.pack),
        out,
        account,
        status: packs::status(&loaded),
        fail_on: settings.fail_on,
        accepted,
        draft: args.write_baseline.map(|path| (Baseline::default(), path)),
        progress: (!streams || args.output.is_some()).then(|| Progress::new(inputs.len())),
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
        flags.format =
            flags.format.or(self.json.then_some(Format::Json)).or(self.sarif.then_some(Format::Sarif));
        flags.or(file)
    }

    fn check_baseline_destination(&self) -> Result<(), Error> {
        let Some(path) = &self.write_baseline else { return Ok(()) };
        if self.paths.iter().chain(&self.output).any(|other| files::is_same(path, other)) {
            return Err(baseline::cannot_write(path, "this run also scans it, or writes its results there"));
        }
        Baseline::check_destination(path)
    }

    /// Whether `path` is one of `own`, and was not asked for by name.
    fn is_own_file<'a>(&self, path: &Path, mut own: impl Iterator<Item = &'a PathBuf>) -> bool {
        own.any(|own| own.file_name() == path.file_name() && files::is_same(own, path))
            && !self.paths.iter().any(|named| named == path)
    }
}

fn reporter(settings: &Settings, pack: &Pack) -> Box<dyn Reporter> {
    match settings.format.unwrap_or(Format::Text) {
        Format::Text => Box::new(text::Text::new(settings.examples)),
        Format::Json => Box::<json::Json>::default(),
        Format::Jsonl => Box::new(jsonl::JsonLines { corpus_version: pack.version() }),
        Format::Sarif => Box::new(sarif::Sarif::new(pack)),
    }
}

fn find_inputs(paths: &[PathBuf], wanted: Wanted) -> Result<Vec<Input<'static>>, Error> {
    let is_stdin = |path: &PathBuf| path == Path::new("-");
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::new("standard input can be read only once").with_advice("give - once"));
    }
    let stdin = || Input::reader("<stdin>", io::stdin());
    let inputs = paths.iter().flat_map(|path| match wanted {
        _ if !is_stdin(path) => Input::find(path, wanted),
        Wanted::Skills => vec![stdin().into_skill()],
        _ => vec![stdin()],
    });
    Ok(inputs.collect())
}

/// Now, unless `SOURCE_DATE_EPOCH` asks for output that repeats.
fn scan_time() -> SystemTime {
    let seconds = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|seconds| seconds.parse().ok());
    seconds
        .and_then(|seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds)))
        .unwrap_or_else(SystemTime::now)
}
