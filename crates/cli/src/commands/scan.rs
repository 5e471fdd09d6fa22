//! `atrx scan`, `atrx scan-skill` and `atrx timeline`: run a pack over logs and skill documents.

mod baseline;
mod calls;
mod csv;
mod facts;
mod html;
mod ignores;
mod job;
mod json;
mod jsonl;
mod moment;
mod progress;
mod run;
mod sarif;
mod sessions;
mod settings;
mod tally;
mod text;
pub(crate) mod timeline;
mod trust;

use std::io;
use std::path::PathBuf;

use atrx_logs::{Account, Alert, Answer, Call, View, Wanted};

use self::job::{Job, Scope};
pub(crate) use self::settings::Settings;
use self::settings::{Format, GroupBy};
use self::trust::{NO_CONFIG, Trust};
use crate::output::{self, Output};
use crate::status::{Error, Status};
use crate::{config, files, flags};

/// How a scan's results begin, in the formats that have no summary at their end.
pub(crate) const OPENINGS: [&str; 2] = [csv::OPENING, html::OPENING];

/// One output format. All arrives in input order while the scan runs.
trait Reporter: Send {
    fn alert(&mut self, alert: Alert, out: &mut Output) -> io::Result<()>;
    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()>;

    /// Calls and their answers come only if the scan's view lists them.
    fn call(&mut self, _: Call, _: &mut Output) -> io::Result<()> {
        Ok(())
    }

    fn answer(&mut self, _: Answer) {}

    /// All that has been read has been handed over.
    fn pause(&mut self, _: &mut Output) -> io::Result<()> {
        Ok(())
    }
}

#[derive(clap::Args)]
#[command(mut_arg("no_config", |arg| arg.help(NO_CONFIG)))]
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

    /// What the text report leads with [default: session; for skills alone, rule]
    #[arg(long, value_enum, value_name = "WHAT", help_heading = "Output")]
    group_by: Option<GroupBy>,

    /// How many findings of one rule the text report shows, in all or in a session [default: 3]
    #[arg(long, value_name = "N", help_heading = "Output")]
    examples: Option<usize>,

    #[command(flatten, next_help_heading = "Output")]
    results: flags::Results<Format>,

    #[command(flatten, next_help_heading = "Output")]
    _sarif: flags::Sarif,

    #[command(flatten)]
    config: config::Args,
}

/// Those of `scan-skill`, which has other defaults.
#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("rules", |arg| arg.help("A rule file, folder or .tgz, or builtin; may be repeated [default: builtin]")))]
#[command(mut_arg("lane", |arg| arg.help("Which maturities run: hunt (all), alert (stable and test) or enforce (stable) [default: hunt]")))]
#[command(mut_arg("config", |arg| arg.help("Read settings from this file [default: none]")))]
pub(crate) struct SkillArgs {
    #[command(flatten)]
    scan: Args,
}

pub(crate) fn run(mut args: Args) -> Result<Status, Error> {
    args.settings.lane = args.settings.lane.or_environment();
    scan(args, Wanted::Everything)
}

pub(crate) fn run_skill(args: SkillArgs) -> Result<Status, Error> {
    scan(args.scan, Wanted::Skills)
}

fn scan(mut args: Args, wanted: Wanted) -> Result<Status, Error> {
    let flags = std::mem::take(&mut args.settings);
    let trust = match wanted {
        Wanted::Skills => Trust::only_named(&args.config),
        _ => Trust::outside(&args.paths, &args.config),
    };
    let config = trust.config()?;
    let settings = args.settings_over(flags, config.scan);
    if wanted == Wanted::Skills && settings.rules.packs.is_empty() {
        output::note(
            "warning: the built-in rules are written for traffic; name a pack for skills with --rules",
        );
    }
    args.check_baseline_destination()?;
    let view = View { lists_calls: settings.format == Some(Format::Html), ..settings.view()? };
    let job = Job {
        paths: &args.paths,
        wanted,
        settings: &settings,
        packs: trust.packs(&settings.rules.packs),
        view,
        config: config.path,
        output: args.results.output.as_deref(),
        write_baseline: args.write_baseline,
        streams: settings.format.is_some_and(|format| format != Format::Text),
    };
    job.run(|loaded, scope @ Scope { only_skills, .. }| {
        Ok(match settings.format.unwrap_or(Format::Text) {
            Format::Text => Box::new(text::Text::new(&settings, scope)),
            Format::Json => Box::new(json::Json::new(only_skills)),
            Format::Jsonl => Box::new(jsonl::JsonLines { corpus_version: loaded.pack.version() }),
            Format::Sarif => Box::new(sarif::Sarif::new(&loaded.pack)),
            Format::Html => Box::new(html::Html::new(&args.paths, loaded, scope)?),
            Format::Csv => Box::new(csv::Csv::default()),
        })
    })
}

impl Args {
    fn settings_over(&self, mut flags: Settings, mut file: Settings) -> Settings {
        if self.no_baseline || self.write_baseline.is_some() {
            file.baseline = None;
        }
        if self.write_baseline.is_some() {
            // Findings that are being accepted shouldn't fail the run.
            file.fail_on = None;
        }
        flags.format = self.results.format;
        (flags.group_by, flags.examples) = (self.group_by, self.examples);
        flags.or(file)
    }

    fn check_baseline_destination(&self) -> Result<(), Error> {
        let Some(path) = &self.write_baseline else { return Ok(()) };
        if self.paths.iter().chain(&self.results.output).any(|other| files::is_same(path, other)) {
            return Err(baseline::cannot_write(path, "this run also scans it, or writes its results there"));
        }
        baseline::check_destination(path)
    }
}
