//! `atrx server`: a language server, with the packs of `test` and the lint levels of `validate`.

use std::path::PathBuf;

use atrx_engine::{Failure, Options};
use atrx_report::Status;
use atrx_runner::LintLevels;

use crate::error::Error;
use crate::settings::{config, flags};
use crate::tested_packs::TestedPacks;

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help("Match each case against this pack, named from the folder that the editor has open [default: the default pack]")))]
#[command(mut_arg("lane", |arg| arg.help("The other rules to match against: hunt (all), alert (stable and test) or enforce (stable) [default: hunt]")))]
pub(crate) struct Args {
    #[command(flatten)]
    rules: flags::Rules,

    #[command(flatten)]
    compat: flags::Compat,

    #[command(flatten)]
    lane: flags::InLane,

    #[command(flatten)]
    config: config::Args,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    Ok(atrx_server::serve(&args)?)
}

impl atrx_server::Settings for Args {
    fn packs(&self) -> Vec<PathBuf> {
        TestedPacks::places(&[], &self.rules.packs)
    }

    fn file(&self) -> Option<PathBuf> {
        self.config.file()
    }

    fn lint_levels(&self) -> Result<LintLevels, Failure> {
        match self.config.load() {
            Ok(config) => Ok(config.lint_levels()),
            Err(Error::Stopped(failure)) => Err(failure),
            Err(Error::ClosedPipe) => unreachable!("reading settings writes no results"),
        }
    }

    fn options(&self) -> Options {
        self.compat.options(self.lane)
    }
}
