//! `atrx validate`: the schema and the lints.

mod explain;
mod json;
mod junit;
mod sarif;
mod summary;
mod text;

use std::io;
use std::path::PathBuf;

use atrx_engine::Loaded;
use atrx_runner::FileReport;
use clap::ValueEnum;

use self::summary::Summary;
use crate::output::{self, Output};
use crate::status::{Error, Status};
use crate::tested_packs::Packs;
use crate::writers::github;
use crate::{config, flags, lint_levels, packs, safe};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to check [default: ./rules, or the installed official pack]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Say what a code means and how to mend it, and check nothing
    #[arg(long, value_name = "CODE", conflicts_with_all = ["paths", "list", "format", "json", "sarif"])]
    explain: Option<String>,

    /// List every code, and check nothing
    #[arg(long, conflicts_with_all = ["paths", "format", "json", "sarif"])]
    list: bool,

    #[command(flatten)]
    levels: lint_levels::Settings,

    #[command(flatten)]
    results: flags::Results<Format>,

    #[command(flatten)]
    _sarif: flags::Sarif,

    #[command(flatten)]
    config: config::Args,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
    Junit,
    Sarif,
    Github,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    if args.list || args.explain.is_some() {
        return explain::run(args.explain.as_deref(), args.results.output.as_deref());
    }
    args.levels.check("the command line")?;
    let config = args.config.load()?;
    let levels = args.levels.over(config.lint_levels());
    let paths = paths_or_default(args.paths)?;
    let loaded = Loaded::read_beside(&paths, || Packs::others(&paths, &[]).pack);
    let mut out = Output::open(args.results.output.as_deref(), loaded.files().chain(config.path.as_deref()))?;
    output::note(format_args!("Validating {}", safe::printable(&loaded.name)));

    let files = atrx_runner::validate(&loaded.pack, &loaded.diagnostics, &levels);
    let summary = Summary::of(&files);
    let written = match args.results.format.unwrap_or_default() {
        Format::Text => text::write(&mut out, &files, &summary),
        Format::Json => json::write_document(&mut out, &files, &summary),
        Format::Jsonl => json::write_lines(&mut out, &files, &summary),
        Format::Junit => junit::write(&mut out, &files),
        Format::Sarif => sarif::write(&mut out, &files, &summary),
        Format::Github => write_annotations(&mut out, &files, &summary),
    };
    summary.status().after(written.and_then(|()| out.close()))
}

/// Never the built-in pack: its being valid says nothing of the user's rules.
fn paths_or_default(paths: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
    if !paths.is_empty() {
        return Ok(paths);
    }
    // The errors in a folder that is no pack say why it is none.
    let folder = || Some(PathBuf::from("rules")).filter(|folder| folder.is_dir());
    Loaded::default_path().or_else(folder).map(|place| vec![place]).ok_or_else(|| {
        Error::new("there is no `rules` folder here to validate").with_advice(packs::NAME_RULES)
    })
}

/// GitHub shows only a step's first few annotations, so the errors go first.
fn write_annotations(out: &mut Output, files: &[FileReport], summary: &Summary) -> io::Result<()> {
    let mut all = Vec::from_iter(files.iter().flat_map(|file| &file.diagnostics));
    all.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.level));
    all.into_iter().try_for_each(|diagnostic| github::annotate(out, diagnostic))?;
    github::notice(out, "atrx validate", &summary.verdict())
}
