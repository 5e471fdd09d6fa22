//! `atrx scan` and `atrx scan-skill`: run a pack over logs and skill documents.

use std::path::PathBuf;

use atrx_logs::InputFilter;
use atrx_report::scan::{Format, GroupBy};
use atrx_report::{Status, files};

use crate::error::Error;
use crate::scanning::baseline;
use crate::scanning::job::Job;
use crate::scanning::trust::{NO_CONFIG, Trust};
use crate::settings::scan::ScanSettings;
use crate::settings::{config, flags};

#[derive(clap::Args)]
#[command(mut_arg("no_config", |arg| arg.help(NO_CONFIG)))]
pub(crate) struct Args {
    /// Files or folders to scan, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    settings: ScanSettings,

    /// Save this scan's findings as a baseline; with --baseline, add the new ones to it
    #[arg(long, value_name = "FILE", help_heading = "Triage")]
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

// `scan-skill` has the arguments of `scan`, with other defaults.
#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("rules", |arg| arg.help("A rule file, folder, .tgz or compiled pack, or builtin; may be repeated [default: builtin]")))]
#[command(mut_arg("lane", |arg| arg.help("Which maturities run: hunt (all), alert (stable and test) or enforce (stable) [default: hunt]")))]
#[command(mut_arg("config", |arg| arg.help("Read settings from this file [default: none]")))]
pub(crate) struct SkillArgs {
    #[command(flatten)]
    scan: Args,
}

pub(crate) fn run(mut args: Args) -> Result<Status, Error> {
    args.settings.lane = args.settings.lane.or_environment();
    scan(args, InputFilter::Everything)
}

pub(crate) fn run_skill(args: SkillArgs) -> Result<Status, Error> {
    scan(args.scan, InputFilter::Skills)
}

fn scan(mut args: Args, filter: InputFilter) -> Result<Status, Error> {
    let flags = std::mem::take(&mut args.settings);
    let trust = match filter {
        InputFilter::Skills => Trust::only_named(&args.config),
        _ => Trust::outside(&args.paths, &args.config),
    };
    let config = trust.config()?;
    let settings = args.settings_over(flags, config.scan);
    args.check_baseline_destination(&settings)?;
    let format = settings.format.unwrap_or(Format::Text);
    let job = Job {
        paths: &args.paths,
        filter,
        settings: &settings,
        packs: trust.packs(&settings.rules.packs),
        session: None,
        lists_calls: format.needs_calls(),
        config: config.path,
        output: args.results.output.as_deref(),
        write_baseline: args.write_baseline,
        streams: format != Format::Text,
    };
    job.run(|out, setup| format.writer(out, setup))
}

impl Args {
    fn settings_over(&self, mut flags: ScanSettings, mut file: ScanSettings) -> ScanSettings {
        if self.no_baseline || self.write_baseline.is_some() {
            file.baseline = None;
        }
        if self.write_baseline.is_some() && flags.baseline.is_none() {
            // Findings that are all being accepted shouldn't fail the run, whereas new ones should.
            file.fail_on = None;
        }
        flags.format = self.results.format;
        flags.group_by = self.group_by;
        flags.examples = self.examples;
        flags.or(file)
    }

    fn check_baseline_destination(&self, settings: &ScanSettings) -> Result<(), Error> {
        let Some(path) = &self.write_baseline else {
            return Ok(());
        };
        let mut in_use = self.paths.iter().chain(&self.results.output);
        if in_use.any(|other| files::is_same(path, other)) {
            return Err(baseline::cannot_write(
                path,
                "this run also scans it, or writes its results there",
            ));
        }
        // Reading the file will name the line and the cause of any fault in it.
        let mut read = settings.baseline.iter();
        if path.is_file() && read.any(|source| files::is_same(source, path)) {
            return Ok(());
        }
        baseline::check_destination(path)
    }
}
