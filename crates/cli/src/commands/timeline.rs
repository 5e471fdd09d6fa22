//! `atrx timeline`: each tool call in order, with its outcome and what fired.

use std::path::PathBuf;

use atrx_logs::InputFilter;
use atrx_report::scan::timeline::TimelineWriter;
use atrx_report::{Format, Status};

use crate::error::Error;
use crate::scanning::job::Job;
use crate::scanning::trust::{NO_CONFIG, Trust};
use crate::settings::scan::ScanSettings;
use crate::settings::{config, flags};

#[derive(clap::Args)]
#[command(mut_arg("no_config", |arg| arg.help(NO_CONFIG)))]
pub(crate) struct Args {
    /// Logs or folders of them, or - for standard input
    #[arg(value_name = "LOG", required = true)]
    paths: Vec<PathBuf>,

    /// List only the session with this id
    #[arg(long, value_name = "ID")]
    session: Option<String>,

    #[command(flatten)]
    settings: ScanSettings,

    #[command(flatten, next_help_heading = "Output")]
    results: flags::Results<Format>,

    #[command(flatten)]
    config: config::Args,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let trust = Trust::outside(&args.paths, &args.config);
    let config = trust.config()?;
    let format = args.results.format();
    let mut flags = args.settings;
    let mut file = config.scan;
    // A timeline tells what happened, whatever a scan accepts or fails on.
    file.baseline = None;
    file.fail_on = None;
    flags.lane = flags.lane.or_environment();
    let settings = flags.or(file);
    let job = Job {
        paths: &args.paths,
        filter: InputFilter::Everything,
        settings: &settings,
        packs: trust.packs(&settings.rules.packs),
        session: args.session.as_deref(),
        lists_calls: true,
        config: config.path,
        output: args.results.output.as_deref(),
        write_baseline: None,
        streams: true,
    };
    job.run(|out, setup| Ok(Box::new(TimelineWriter::new(out, format, setup.scope))))
}
