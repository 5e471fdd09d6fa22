//! The results of `atrx report`: a pack and its test results, as web pages that work from disk.

mod case;
mod chart;
mod folder;
mod health;
mod index;
mod link;
mod page;
mod sample;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use atrx_engine::{Diagnostic, Engine, Failure, LoadedPack};
use atrx_runner::TestReport;
use rayon::prelude::*;

use self::folder::{Folder, ReportFile};
use self::index::{Heading, Index};
use self::page::RulePage;
use crate::html::{Assets, LIST_SCRIPT, render};

const STYLE: &str = include_str!("../../templates/report/style.css");
const INDEX_SCRIPT: &str = include_str!("../../templates/report/index.js");
const RULE_SCRIPT: &str = include_str!("../../templates/report/rule.js");

/// The folder of a report, known to be free to write in.
pub struct RulePages {
    folder: Folder,
}

/// What a report is of.
pub struct ReportRun<'a> {
    /// The pack.
    pub loaded: &'a LoadedPack,
    /// The paths that it was named by.
    pub paths: &'a [PathBuf],
    /// The engine that its cases ran on.
    pub engine: &'a Engine,
    /// The results of every case.
    pub report: &'a TestReport<'a>,
    /// All that could not be read or decided.
    pub errors: &'a [&'a Diagnostic],
}

impl RulePages {
    /// Makes the folder, unless something that is not a report's stands where a page would go.
    pub fn claim(root: &Path, loaded: &LoadedPack) -> Result<Self, Failure> {
        let names = loaded
            .pack
            .rules()
            .iter()
            .map(|rule| link::page_name(&rule.id));
        let folder = Folder::claim(root, names.collect())?;
        Ok(Self { folder })
    }

    /// Writes the pages in place of an earlier report's, and returns the path of the front page.
    pub fn write(self, contents: &ReportRun<'_>) -> Result<PathBuf, Failure> {
        let ReportRun { engine, report, .. } = *contents;
        let redundant = atrx_runner::redundant(engine, report);
        let assets = Assets::new(STYLE, &[RULE_SCRIPT]);
        let rules = report.rules.par_iter().zip(&redundant);
        rules.try_for_each(|(tested, covered_by)| {
            let name = link::page_name(&tested.rule.id);
            let page = RulePage::new(engine, tested, covered_by.as_deref(), &assets);
            self.folder.write(ReportFile::Page(&name), render(&page))
        })?;

        let cited = atrx_runner::cited(engine.pack());
        let charts = health::charts(&report.rules, &redundant, &cited);
        let assets = Assets::new(STYLE, &[LIST_SCRIPT, INDEX_SCRIPT]);
        let index = Index::new(heading(contents), report, charts, &assets);
        self.folder.write(ReportFile::Index, render(&index))?;
        self.folder.remove_stale_pages()?;
        Ok(self.folder.path(ReportFile::Index))
    }
}

fn heading(contents: &ReportRun<'_>) -> Heading {
    let mut errors = Vec::new();
    for error in contents.errors {
        errors.push(without_folders(error.to_string(), contents.paths));
    }
    Heading {
        name: without_folders(contents.loaded.name.clone(), contents.paths),
        version: contents.loaded.pack.version(),
        compat: contents.engine.options().compat,
        errors,
    }
}

/// A report gets published, so it names each pack without the local folders that lead to it.
fn without_folders(mut text: String, packs: &[PathBuf]) -> String {
    for pack in packs {
        if pack.is_absolute()
            && let Some(name) = pack.file_name()
        {
            let path = pack.to_string_lossy();
            let path = path.trim_end_matches(MAIN_SEPARATOR);
            text = text.replace(path, &name.to_string_lossy());
        }
    }
    text
}
