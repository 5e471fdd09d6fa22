//! `atrx gate`: fail on what a change to a pack makes worse.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use atrx_engine::Engine;
use atrx_logs::{Input, InputFilter};
use atrx_report::gate::{self, Format, GateRun, markdown};
use atrx_report::output;
use atrx_report::{Status, describe_pack, files};
use atrx_runner::{GateOptions, Revision, keep_older_duplicates, pack_in_git, pack_on_disk};
use clap::ArgGroup;

use crate::error::{self, Error};
use crate::settings::{config, flags};
use crate::{benign, inputs};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("before").required(true))]
pub(crate) struct Args {
    /// The rules after the change: a folder, a file or a .tgz
    path: PathBuf,

    /// The rules before the change
    #[arg(long, value_name = "PACK", group = "before")]
    base: Option<PathBuf>,

    /// Read the rules before the change from PATH at this git revision
    #[arg(long, value_name = "REV", group = "before")]
    base_ref: Option<String>,

    #[command(flatten)]
    benign: benign::Args,

    /// Logs of recorded attacks, to show the sessions that are newly found or newly missed
    #[arg(long, value_name = "LOGS")]
    attacks: Vec<PathBuf>,

    #[command(flatten)]
    results: flags::Results<Format>,

    /// Also append the Markdown summary to this file
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    #[command(flatten)]
    config: config::Args,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let config = args.config.load()?;
    let mut head = pack_on_disk(&args.path)?;
    let base = match &args.base {
        Some(pack) => pack_on_disk(pack)?,
        None => pack_in_git(&args.path, args.base_ref.as_deref().unwrap_or_default())?,
    };
    keep_older_duplicates(&mut head, &base.pack);
    if head.files().chain(base.files()).next().is_none() {
        return Err(Error::new(format!(
            "there are no rules in {} or in its base",
            head.name
        ))
        .with_advice("give the folder that holds the rules' .yaml files"));
    }
    output::note(format_args!(
        "Comparing {} with {}",
        describe_pack(&head),
        describe_pack(&base)
    ));
    let benign = if args.benign.is_given() {
        Some(args.benign.load()?)
    } else {
        None
    };

    let attack_logs = attack_logs(&args.attacks)?;

    let mut inputs = vec![args.path.as_path()];
    inputs.extend(attack_logs.iter().filter_map(Input::path));
    inputs.extend(args.base.as_deref());
    inputs.extend(config.path.as_deref());
    inputs.extend(head.files().chain(base.files()));
    if let Some(benign) = &benign {
        inputs.extend(benign.files.iter().map(PathBuf::as_path));
    }
    let in_use = inputs.iter().copied().chain(args.results.output.as_deref());
    let summary = match &args.summary {
        Some(path) => Some(open_summary(path, in_use)?),
        None => None,
    };
    let mut out = args.results.open(&inputs)?;

    let engine = |pack| Engine::new(pack, flags::default_options());
    let (before, after) = rayon::join(|| engine(base.pack.clone()), || engine(head.pack.clone()));
    let report = atrx_runner::gate(
        Revision {
            engine: &before,
            load_errors: &base.diagnostics,
        },
        Revision {
            engine: &after,
            load_errors: &head.diagnostics,
        },
        GateOptions {
            levels: &config.lint_levels(),
            denied: &config.gate.denied,
            waivers: &config.gate.waivers,
            corpus: benign.as_ref().map(|benign| &benign.corpus),
            attack_logs: &args.attacks,
        },
    );
    let samples = benign.as_ref().map(|benign| benign.corpus.samples().len());
    let corpus_status = benign.map_or(Status::Clean, |benign| benign.status);
    let run = GateRun {
        report,
        base: &base,
        head: &head,
        samples,
        corpus_status,
    };

    let written = gate::write(&mut out, args.results.format(), &run);
    let written = written.and_then(|()| out.close());
    if let Some(mut file) = summary {
        // What the file already holds may not end its line.
        let gap = if file.metadata()?.len() > 0 {
            "\n\n"
        } else {
            ""
        };
        file.write_all(format!("{gap}{}", markdown::render(&run)).as_bytes())?;
    }
    error::status_after_writing(written, run.status())
}

/// Each side scans the logs, so they can't come from standard input.
fn attack_logs(paths: &[PathBuf]) -> Result<Vec<Input<'static>>, Error> {
    if paths.iter().any(|path| path == Path::new("-")) {
        let error =
            Error::new("--attacks can't read standard input, since it reads its logs twice");
        return Err(error.with_advice("save them to a file"));
    }
    inputs::find(paths, InputFilter::Everything)
}

fn open_summary<'a>(
    path: &Path,
    mut in_use: impl Iterator<Item = &'a Path>,
) -> Result<File, Error> {
    let refuse = |cause: &str| {
        Error::new(format!("cannot write {}: {cause}", path.display()))
            .with_advice("give --summary another file, in a folder that exists")
    };
    if in_use.any(|other| files::is_same(path, other)) {
        return Err(refuse("this run already uses it"));
    }
    let opened = File::options().create(true).append(true).open(path);
    opened.map_err(|error| refuse(&error.to_string()))
}
