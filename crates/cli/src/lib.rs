//! A test runner and log scanner for Agent Threat Rules.

mod args;
mod benign;
mod commands;
mod error;
mod guarding;
mod inputs;
mod interrupt;
mod packs;
mod policies;
mod rule_file;
mod scanning;
mod settings;
mod tested_packs;

use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;

use atrx_report::{Status, output, safe};
use clap::{CommandFactory, Parser};

use crate::args::Cli;
use crate::error::Error;

/// Runs the command line `args`, which starts with the program's name, and returns the exit status:
/// 0 for done and clean, 1 for a failure or a finding, 2 for a run that could not finish.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args = Vec::from_iter(args);
    let program = args.first().cloned().unwrap_or_default();
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) if usage.use_stderr() => {
            // It quotes the argument that it did not expect.
            output::note(atrx_secrets::masked(&usage.render().to_string()).trim_end());
            return Status::Incomplete.code();
        }
        Err(help) => {
            // If the help can't be printed, there is nowhere left to say so.
            let _ = help.print();
            return Status::Clean.code();
        }
    };
    execute(cli, &program).unwrap_or_else(|error| error.report().code())
}

/// As [`run`], for a caller that is the whole process, so that a command may handle its signals.
pub fn run_as_process(args: impl IntoIterator<Item = OsString>) -> u8 {
    interrupt::allow_handling();
    run(args)
}

/// The command line's definition, from which the manual's page of commands is made.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Uses a pool of its own, not rayon's global one, so that a host program can call [`run`] twice.
fn execute(cli: Cli, program: &OsStr) -> Result<u8, Error> {
    let shows_secrets = cli.shows_secrets();
    safe::set_shows_secrets(shows_secrets);
    if !cli.command.needs_threads() {
        return cli.command.run(program);
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.jobs.map_or(0, NonZeroUsize::get))
        .start_handler(move |_| safe::set_shows_secrets(shows_secrets))
        .stack_size(8 << 20)
        .build()
        .map_err(|error| {
            Error::new(format!("cannot start threads: {error}")).with_advice("lower --jobs")
        })?;
    pool.install(|| cli.command.run(program))
}
