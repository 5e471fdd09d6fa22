//! `atrx report`: a pack and its test results, as web pages that work from disk.

mod case;
mod chart;
mod folder;
mod index;
mod link;
mod page;
mod sample;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use atrx_engine::{Diagnostic, Engine, Level, Loaded};
use atrx_runner::{CaseKind, Outcome};
use rayon::prelude::*;

use self::folder::{File, Folder};
use self::index::{Heading, Index};
use self::page::Page;
use crate::status::{Error, Status};
use crate::writers::html::{Assets, render};
use crate::{flags, output, packs, safe, words};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to report on, as one pack [default: the default pack]
    #[arg(value_name = "PATH", conflicts_with = "rules")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    rules: flags::Rules,

    /// The folder to write the pages in; an earlier report there is replaced
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    compat: flags::Compat,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let loaded = if args.paths.is_empty() {
        Loaded::named_or_default(&args.rules.packs)
    } else {
        Loaded::read(&args.paths)
    };
    packs::announce(&loaded, "Reporting on", packs::NAME_RULES)?;
    let rules = loaded.pack.rules();
    let folder = Folder::claim(&args.output, rules.iter().map(|rule| link::page_name(&rule.id)).collect())?;

    let engine = Engine::new(loaded.pack.clone(), args.compat.options(flags::InLane::default()));
    let report = atrx_runner::run_briefly(&engine, |_| true, &CaseKind::ALL);
    let (heirs, cited) = (atrx_runner::redundant(&engine, &report), atrx_runner::cited(engine.pack()));
    let is_error = |diagnostic: &&Diagnostic| diagnostic.level == Level::Error;
    packs::print_diagnostics(report.diagnostics().filter(is_error));
    let errors: Vec<_> = loaded.diagnostics.iter().chain(report.diagnostics()).filter(is_error).collect();

    let assets = Assets::new();
    report.rules.par_iter().zip(&heirs).try_for_each(|(tested, heirs)| {
        let html = render(&Page::new(&engine, tested, heirs.as_deref(), &assets))?;
        folder.write(File::Page(&link::page_name(&tested.rule.id)), &html)
    })?;
    let shown = |text: String| {
        args.paths.iter().chain(&args.rules.packs).fold(text, |text, pack| without_folders(&text, pack))
    };
    let heading = Heading {
        name: shown(loaded.name.clone()),
        version: loaded.pack.version(),
        compat: engine.options().compat,
        errors: errors.iter().map(|error| shown(error.to_string())).collect(),
    };
    let charts = chart::charts(&report.rules, &heirs, &cited);
    folder.write(File::Index, &render(&Index::new(heading, &report, charts, &assets))?)?;
    folder.remove_stale_pages()?;

    let pages = words::count(rules.len(), "rule page");
    let index = folder.path(File::Index);
    output::note(format_args!("Wrote {} and {pages}", safe::printable(&index.to_string_lossy())));
    let is_whole = errors.is_empty() && report.count(Outcome::OutOfBudget) == 0;
    if !is_whole {
        output::note("The report is incomplete: something could not be read or decided.");
    }
    Ok(if is_whole { Status::Clean } else { Status::Incomplete })
}

/// A report gets published, so it names a pack without the folders of this machine that lead to it.
fn without_folders(text: &str, pack: &Path) -> String {
    let Some(name) = pack.file_name().filter(|_| pack.is_absolute()) else { return text.into() };
    text.replace(pack.to_string_lossy().trim_end_matches(MAIN_SEPARATOR), &name.to_string_lossy())
}
