//! `atrx stats`: count a pack's rules and test cases.

use std::path::PathBuf;

use atrx_report::{Format, Status, stats};

use crate::error::{self, Error};
use crate::packs;
use crate::settings::flags;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs to count [default: the default pack]
    #[arg(value_name = "PACK")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    rules: flags::Rules,

    #[command(flatten)]
    results: flags::Results<Format>,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let loaded = packs::load(&[args.rules.packs, args.paths].concat())?;
    let mut out = args.results.open(loaded.files())?;
    let written = stats::write(&mut out, args.results.format(), &loaded.pack);
    error::close(out, written, packs::status(&loaded))
}
