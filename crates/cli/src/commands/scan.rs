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

use std::io;
use std::path::PathBuf;

use atrx_logs::{Account, Alert, Answer, Call, View, Wanted};

use self::job::{Job, Scope};
pub(crate) use self::settings::Settings;
use self::settings::{Format, GroupBy};
use crate::output::Output;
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

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    scan(args, Wanted::Everything)
}

pub(crate) fn run_skill(args: Args) -> Result<Status, Error> {
    scan(args, Wanted::Skills)
}

fn scan(mut args: Args, wanted: Wanted) -> Result<Status, Error> {
    let config = args.config.load()?;
    let settings = args.settings_over(config.scan);
    args.check_baseline_destination()?;
    let view = View { lists_calls: settings.format == Some(Format::Html), ..settings.view()? };
    let job = Job {
        paths: &args.paths,
        wanted,
        settings: &settings,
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
