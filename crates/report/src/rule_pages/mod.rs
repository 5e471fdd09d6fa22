//! The results of `atrx report`: a pack and its test results, as web pages that work from disk.

mod case;
mod chart;
mod folder;
mod index;
mod link;
mod page;
mod sample;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use atrx_engine::{Diagnostic, Engine, Failure, Loaded};
use atrx_runner::TestReport;
use rayon::prelude::*;

use self::folder::{File, Folder};
use self::index::{Heading, Index};
use self::page::Page;
use crate::html::{Assets, render};

/// The folder of a report, known to be free to write in.
pub struct RulePages(Folder);

/// What a report is of.
pub struct Contents<'a> {
    /// The pack.
    pub loaded: &'a Loaded,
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
    pub fn claim(root: &Path, loaded: &Loaded) -> Result<Self, Failure> {
        let names = loaded
            .pack
            .rules()
            .iter()
            .map(|rule| link::page_name(&rule.id));
        Folder::claim(root, names.collect()).map(Self)
    }

    /// Writes the pages in place of an earlier report's, and returns the path of the front page.
    pub fn write(self, contents: &Contents<'_>) -> Result<PathBuf, Failure> {
        let Contents {
            loaded,
            paths,
            engine,
            report,
            errors,
        } = *contents;
        let redundant = atrx_runner::redundant(engine, report);
        let assets = Assets::new();
        report
            .rules
            .par_iter()
            .zip(&redundant)
            .try_for_each(|(tested, covered_by)| {
                let page = Page::new(engine, tested, covered_by.as_deref(), &assets);
                self.0
                    .write(File::Page(&link::page_name(&tested.rule.id)), render(&page))
            })?;

        let published = |text: String| {
            paths
                .iter()
                .fold(text, |text, pack| without_folders(&text, pack))
        };
        let heading = Heading {
            name: published(loaded.name.clone()),
            version: loaded.pack.version(),
            compat: engine.options().compat,
            errors: errors
                .iter()
                .map(|error| published(error.to_string()))
                .collect(),
        };
        let cited = atrx_runner::cited(engine.pack());
        let charts = chart::charts(&report.rules, &redundant, &cited);
        self.0.write(
            File::Index,
            render(&Index::new(heading, report, charts, &assets)),
        )?;
        self.0.remove_stale_pages()?;
        Ok(self.0.path(File::Index))
    }
}

/// A report gets published, so it names a pack without the folders of this machine that lead to it.
fn without_folders(text: &str, pack: &Path) -> String {
    let Some(name) = pack.file_name().filter(|_| pack.is_absolute()) else {
        return text.into();
    };
    text.replace(
        pack.to_string_lossy().trim_end_matches(MAIN_SEPARATOR),
        &name.to_string_lossy(),
    )
}
