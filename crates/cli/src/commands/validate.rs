//! `atrx validate`: the schema and the lints.

use std::path::{Path, PathBuf};

use atrx_engine::{Pack, pack_files};
use atrx_report::output::{self, Output};
use atrx_report::validate::{self, Format, ValidationSummary};
use atrx_report::{Status, lints, safe};
use atrx_runner::lint_named;

use crate::error::{self, Error};
use crate::packs;
use crate::settings::lints::LintSettings;
use crate::settings::{config, flags};
use crate::tested_packs::TestedPacks;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to check [default: ./rules, or the installed official
    /// pack]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Say what a code means and how to fix it, and check nothing
    #[arg(long, value_name = "CODE", conflicts_with_all = ["paths", "list", "format", "json", "sarif"])]
    explain: Option<String>,

    /// List every code, and check nothing
    #[arg(long, conflicts_with_all = ["paths", "format", "json", "sarif"])]
    list: bool,

    #[command(flatten)]
    levels: LintSettings,

    #[command(flatten)]
    results: flags::Results<Format>,

    #[command(flatten)]
    _sarif: flags::Sarif,

    #[command(flatten)]
    config: config::Args,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    if args.list || args.explain.is_some() {
        return explain(args.explain.as_deref(), args.results.output.as_deref());
    }
    args.levels.check("the command line")?;
    let config = args.config.load()?;
    let levels = args.levels.over(config.lint_levels());
    let paths = paths_or_default(args.paths)?;
    let loaded = Pack::builder()
        .paths(&paths)
        .beside(|| TestedPacks::others(&paths, &[]).pack)
        .build();
    let mut out = args
        .results
        .open(loaded.files().chain(config.path.as_deref()))?;
    output::note(format_args!("Validating {}", safe::printable(&loaded.name)));

    let files = atrx_runner::validate(&loaded, &levels);
    let summary = ValidationSummary::of(&files);
    let written = validate::write(&mut out, args.results.format(), &files, &summary);
    error::close(out, written, summary.status())
}

/// Explains `code`, or lists them all.
fn explain(code: Option<&str>, output: Option<&Path>) -> Result<Status, Error> {
    let lint = code.map(lint_named).transpose().map_err(Error::new)?;
    let mut out = Output::open(output, None::<&Path>)?;
    let written = match lint {
        Some(lint) => lints::explain(&mut out, lint),
        None => lints::list(&mut out),
    };
    error::close(out, written, Status::Clean)
}

/// The default is never the built-in pack, since its being valid says nothing of the user's rules.
fn paths_or_default(paths: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
    if !paths.is_empty() {
        return Ok(paths);
    }
    if let Some(pack) = pack_files::default_packs().next() {
        return Ok(vec![pack]);
    }
    // The errors in a folder that is no pack say why it is none.
    let folder = PathBuf::from("rules");
    if folder.is_dir() {
        return Ok(vec![folder]);
    }
    Err(Error::new("there is no `rules` folder here to validate").with_advice(packs::NAME_RULES))
}
