//! The options of `atrx test`, and the steps that they decide for one run or for a watch.

use std::path::{Path, PathBuf};

use atrx_engine::{Engine, Pack, Rule};
use atrx_report::output::{self, Output};
use atrx_report::test::{Format, TestRun};
use atrx_runner::Catchers;
use clap::ValueEnum;

use super::select::Filters;
use crate::error::Error;
use crate::settings::flags;
use crate::tested_packs::TestedPacks;

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help("Also match each case against this pack; a tested rule replaces its rule of the same id")))]
#[command(mut_arg("lane", |arg| arg.help("The other rules to match against: hunt (all), alert (stable and test) or enforce (stable) [default: hunt]")))]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to test [default: the default pack]
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) rules: flags::Rules,

    /// What an evasion test with a wrong label does to the run
    #[arg(long, value_enum, default_value_t = Evasions::Fail, value_name = "EFFECT")]
    evasions: Evasions,

    #[command(flatten)]
    pub(super) compat: flags::Compat,

    #[command(flatten)]
    pub(super) lane: flags::InLane,

    #[command(flatten)]
    pub(super) results: flags::Results<Format>,

    /// List every case and explain every failure, however many there are
    #[arg(long, short)]
    pub(super) verbose: bool,

    /// First correct wrong evasion labels in the rules' files, and list each change
    #[arg(long, conflicts_with = "watch")]
    pub(super) fix_labels: bool,

    /// Whenever a rule file changes, test what it affects and show what changed
    #[arg(long, short)]
    pub(super) watch: bool,

    #[command(flatten)]
    pub(super) filters: Filters,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Evasions {
    Fail,
    Warn,
}

impl Args {
    pub(super) fn open_output(&self, packs: &TestedPacks) -> Result<Output, Error> {
        let inputs = packs.files().map(Path::to_path_buf).chain(packs.logs());
        Ok(self.results.open(inputs)?)
    }

    /// Runs the cases of `rules`, which are among the tested ones. The `engine` has all the
    /// `packs`.
    pub(super) fn test_rules<'a>(
        &self,
        packs: &'a TestedPacks,
        engine: &'a Engine,
        rules: &Pack,
    ) -> TestRun<'a> {
        let count = rules.rules().len();
        if count > 0 {
            output::note(packs.describe("Testing", count));
        }
        let catchers = if self.results.format().lists_cases(count, self.verbose) {
            Catchers::All
        } else {
            Catchers::Limited
        };
        let is_selected = |rule: &Rule| rules.get(&rule.id).is_some();
        TestRun {
            engine,
            load_errors: packs.diagnostics().collect(),
            report: atrx_runner::run(engine, is_selected, &self.filters.kinds(), catchers),
            excuses_labels: self.evasions == Evasions::Warn,
        }
    }
}

pub(super) fn no_case_to_run() -> Error {
    Error::new("there is no test case to run")
        .with_advice("add cases under `test_cases`, or loosen --id, --category and --kind")
}
