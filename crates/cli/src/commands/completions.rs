//! `atrx completions`: print a shell's completion script.

use std::io::Write;

use atrx_report::Status;
use atrx_report::output::Output;
use clap_complete::Shell;

use crate::error::{self, Error};

#[derive(clap::Args)]
#[command(after_help = "Load it from your shell's start-up file:
  bash        eval \"$(atrx completions bash)\"
  zsh         source <(atrx completions zsh)
  fish        atrx completions fish | source
  elvish      eval (atrx completions elvish | slurp)
  powershell  atrx completions powershell | Out-String | Invoke-Expression")]
pub(crate) struct Args {
    /// The shell to complete for
    shell: Shell,
}

pub(crate) fn run(args: Args, mut command: clap::Command) -> Result<Status, Error> {
    // The generator panics if it can't write, so it never sees the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "atrx", &mut script);
    let mut out = Output::stdout();
    let written = out.write_all(&script);
    error::close(out, written, Status::Clean)
}
