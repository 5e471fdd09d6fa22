//! `atrx completions`: print a shell's completion script.

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::output::Output;
use crate::status::{Error, Status};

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

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    // The generator panics if it can't write, so it never sees the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "atrx", &mut script);
    let mut out = Output::open(None, None::<&Path>)?;
    Status::Clean.after(out.write_all(&script).and_then(|()| out.close()))
}
