//! The command line.

use std::ffi::OsStr;
use std::num::NonZeroUsize;

use atrx_report::Status;
use clap::{Parser, Subcommand};

use crate::commands::{
    add_case, compile, completions, coverage, gate, guard, matching, measure, mutate, new, policy,
    report, scan, server, setup, stats, test, timeline, validate,
};
#[cfg(unix)]
use crate::commands::{pins, proxy};
use crate::error::Error;

const MAX_JOBS: usize = 1024;

/// Test Agent Threat Rules, and run them on agents' logs and live tool calls.
#[derive(Parser)]
#[command(
    name = "atrx",
    bin_name = "atrx",
    version,
    arg_required_else_help = true
)]
#[command(after_help = "Exit status: 0 clean, 1 a failure or a finding, 2 could not finish.")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// Threads to use [default: one for each core]
    #[arg(long, short, global = true, value_name = "N", value_parser = parse_jobs, display_order = 900)]
    pub(crate) jobs: Option<NonZeroUsize>,

    /// Show credentials as they are
    #[arg(
        long,
        global = true,
        conflicts_with = "mask_secrets",
        display_order = 900
    )]
    show_secrets: bool,

    /// Put its kind in place of each credential; this is the default
    #[arg(long, global = true, display_order = 900)]
    #[arg(value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    mask_secrets: Option<bool>,

    /// Accepted and ignored: atrx never uses the network
    #[arg(long = "no-report", global = true, display_order = 901)]
    _no_report: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run rules' test cases, and match each case against the whole pack
    Test(test::Args),
    /// Check rules against the schema, and lint them
    Validate(validate::Args),
    /// Scan the logs of MCP, agents and model APIs, and skills
    Scan(scan::Args),
    /// Vet a skill, a plugin, a checkout or a client's settings before you install it
    ScanSkill(scan::SkillArgs),
    /// List the tool calls in logs, each with its outcome and what fired
    Timeline(timeline::Args),
    /// Decide tool calls as they happen, as a coding agent's hook or as a filter
    Guard(guard::Args),
    /// Print the settings that make the guard a coding agent's hook
    Setup(setup::Args),
    /// Stand in for a stdio MCP server, to record its traffic or guard it
    #[cfg(unix)]
    Proxy(proxy::Args),
    /// Print the built-in policy, to read or adapt
    Policy,
    /// Show the tools that the proxy withholds because they changed, and approve one
    #[cfg(unix)]
    Pins(pins::Args),
    /// Show which rules match a sample or a logged message and where, or why one doesn't
    Match(matching::Args),
    /// Measure rules' false positives, cost and earned actions on a benign corpus
    Measure(measure::Args),
    /// Respell a rule's attacks, and list what gets past it
    Mutate(mutate::Args),
    /// Fail on what a change to a pack makes worse
    Gate(gate::Args),
    /// Show the rules for each OWASP and ATLAS id, and those that could be deleted
    Coverage(coverage::Args),
    /// Count a pack's rules and test cases
    Stats(stats::Args),
    /// Write a pack and its test results as web pages that work from disk
    Report(report::Args),
    /// Write a pack as one file that loads quickly
    Compile(compile::Args),
    /// Write a rule to start from
    New(new::Args),
    /// Turn a finding or a miss in a log into a rule's test case
    AddCase(add_case::Args),
    /// Serve an editor on standard input, as a language server for rule files
    Server(server::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Cli {
    pub(crate) fn shows_secrets(&self) -> bool {
        self.show_secrets || self.mask_secrets == Some(false)
    }
}

impl Command {
    /// A hook starts once for each call, and has no work to share out unless it parses rules.
    pub(crate) fn needs_threads(&self) -> bool {
        !matches!(self, Self::Guard(args) if !args.guard.parses_rules())
    }

    /// `program` is the name by which atrx was started. Returns the exit status.
    pub(crate) fn run(self, program: &OsStr) -> Result<u8, Error> {
        let status = match self {
            Self::Test(args) => test::run(args),
            Self::Validate(args) => validate::run(args),
            Self::Scan(args) => scan::run(args),
            Self::ScanSkill(args) => scan::run_skill(args),
            Self::Timeline(args) => timeline::run(args),
            Self::Guard(args) => guard::run(args),
            Self::Setup(args) => setup::run(args, program),
            #[cfg(unix)]
            Self::Proxy(args) => return proxy::run(args),
            Self::Policy => policy::run(),
            #[cfg(unix)]
            Self::Pins(args) => pins::run(args),
            Self::Match(args) => matching::run(args),
            Self::Measure(args) => measure::run(args),
            Self::Mutate(args) => mutate::run(args),
            Self::Gate(args) => gate::run(args),
            Self::Coverage(args) => coverage::run(args),
            Self::Stats(args) => stats::run(args),
            Self::Report(args) => report::run(args),
            Self::Compile(args) => compile::run(args),
            Self::New(args) => new::run(args),
            Self::AddCase(args) => add_case::run(args),
            Self::Server(args) => server::run(args),
            Self::Completions(args) => completions::run(args, crate::command()),
        };
        status.map(Status::code)
    }
}

fn parse_jobs(text: &str) -> Result<NonZeroUsize, String> {
    match text.parse::<NonZeroUsize>() {
        Ok(jobs) if jobs.get() <= MAX_JOBS => Ok(jobs),
        _ => Err(format!("give a number from 1 to {MAX_JOBS}")),
    }
}
