//! `atrx setup`: print the settings that make the guard an agent's hook.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{self, Path};

use atrx_engine::Pack;
use atrx_guard::AGENTS;
use atrx_report::Status;
use atrx_report::output::{self, Output};
use clap::Parser;
use clap::builder::PossibleValuesParser;

use super::guard;
use crate::error::{self, Error};

/// Only attacks are blocked. A medium finding asks for a look, and would stop ordinary work.
const DEFAULT_OPTIONS: &str = "--policy builtin --rules builtin --blocking --severity high";
/// A hook starts in whichever folder the agent is in, so the paths of these are made absolute.
const PATH_OPTIONS: [&str; 3] = ["--policy", "--rules", "--record"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The agent whose settings to print
    #[arg(value_parser = agent_names())]
    agent: String,

    #[arg(last = true, value_name = "OPTIONS", help = format!("The guard's options [default: {DEFAULT_OPTIONS}]"))]
    options: Vec<String>,
}

#[derive(Parser)]
#[command(name = "atrx guard", no_binary_name = true)]
struct GuardLine {
    #[command(flatten)]
    args: guard::Args,
}

fn agent_names() -> PossibleValuesParser {
    let mut names = AGENTS.map(|agent| agent.name);
    names.sort_unstable();
    names.into()
}

/// `program` is the name by which atrx was started.
pub(crate) fn run(args: Args, program: &OsStr) -> Result<Status, Error> {
    let options = if args.options.is_empty() {
        DEFAULT_OPTIONS.split(' ').map(String::from).collect()
    } else {
        with_absolute_paths(&args.options)?
    };
    // A hook that can't start would block every call, so it is tried now.
    let line = GuardLine::try_parse_from(&options).map_err(|error| {
        let message = error.to_string();
        let cause = message.split("\n\n").next().unwrap_or_default();
        let cause = cause.trim_start_matches("error: ").replace("\n ", "");
        Error::new(format!("the guard's options are wrong: {cause}"))
            .with_advice("see `atrx guard --help`")
    })?;
    line.args
        .with_filter(|filter| Ok(filter.check_as_hook()?))?;

    let program = which::which(program).map_err(|error| {
        Error::new(format!("cannot find atrx itself: {error}")).with_advice("run it by its path")
    })?;
    let mut words = vec![absolute(&program)?, "guard".into()];
    words.extend(options);
    let command = shlex::try_join(words.iter().map(String::as_str))
        .map_err(|error| Error::new(format!("cannot quote the hook's command: {error}")))?;

    let mut agents = AGENTS.into_iter();
    let agent = agents.find(|agent| agent.name == args.agent);
    let agent = agent.expect("the name has been checked");
    let mut out = Output::stdout();
    let written = writeln!(out, "{:#}", (agent.settings)(&command));
    let status = error::close(out, written, Status::Clean)?;
    output::note(agent.instructions);
    Ok(status)
}

fn with_absolute_paths(options: &[String]) -> Result<Vec<String>, Error> {
    let mut words: Vec<String> = Vec::new();
    for option in options {
        match option.split_once('=') {
            Some((name, path)) if PATH_OPTIONS.contains(&name) => {
                words.extend([name.into(), path.into()]);
            }
            _ => words.push(option.clone()),
        }
        if let [.., name, value] = &mut *words
            && PATH_OPTIONS.contains(&name.as_str())
            && value != Pack::BUILTIN
        {
            *value = absolute(Path::new(value))?;
        }
    }
    Ok(words)
}

fn absolute(path: &Path) -> Result<String, Error> {
    let cannot = |cause: &dyn std::fmt::Display| {
        Error::new(format!(
            "cannot put {} in the settings: {cause}",
            path.display()
        ))
    };
    let absolute = path::absolute(path).map_err(|error| cannot(&error))?;
    let text = absolute.into_os_string().into_string();
    text.map_err(|_| cannot(&"its name is not UTF-8"))
}
