//! `atrx guard`: decide tool calls as they happen. Whatever goes wrong ends in status 2, which blocks.

mod answer;

use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use atrx_engine::{Engine, Event, EventKind, Options, Pack, Settings};
use atrx_logs::{Guard, Scanner};
use serde::Serialize;

use crate::status::{Error, Status};
use crate::{flags, output, packs, policies, safe};

const SHAPES: &str =
    r#"send {"name": ..., "arguments": {...}}, a tools/call request, or a PreToolUse hook's input"#;

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help("Also report this pack's detection rules; may be repeated [default: none]")))]
#[command(after_help = "Exit status: 0 every call was decided, allowed or not; 2 anything else.")]
pub(crate) struct Args {
    /// The policy file to enforce on the calls on standard input
    #[arg(long, value_name = "FILE")]
    policy: PathBuf,

    #[command(flatten)]
    rules: flags::Rules,

    /// Deny a call on which a rule fires, or runs out of budget
    #[arg(long, requires = "rules")]
    blocking: bool,
}

impl Args {
    pub(crate) fn has_rules(&self) -> bool {
        !self.rules.packs.is_empty()
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    fail_closed(|| {
        let policies = policies::load(&args.policy)?;
        let engine = load_engine(&args.rules.packs)?;
        let guard = Guard::new(Scanner::new(&engine).with_policies(&policies), io::stdin().lock());
        serve(guard.with_blocking(args.blocking), io::stdout().lock())
    })
}

/// A panic would exit with 101, which a hook's caller takes as leave to go on.
fn fail_closed(work: impl FnOnce() -> Result<Status, Error>) -> Result<Status, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::new("the guard stopped on a bug, so the call is not allowed")
            .with_advice("report the message above, with the call"))
    })
}

fn load_engine(paths: &[PathBuf]) -> Result<Engine, Error> {
    if paths.is_empty() {
        return Ok(Engine::new(Pack::default(), Options::default()));
    }
    let loaded = packs::load(paths)?;
    if packs::status(&loaded) != Status::Clean {
        return Err(Error::new("the guard does not run with part of a pack")
            .with_advice("fix or remove the rules above"));
    }
    let engine =
        Engine::new(loaded.pack, flags::Compat::default().options(flags::InLane::default().or_environment()));
    let call = Settings::of_event(&Event::new(EventKind::ToolCall, "").in_traffic());
    if !engine.pack().rules().iter().any(|rule| engine.applies_in(rule, call)) {
        output::note("warning: no rule can fire on a tool call; check the rules' status and source type");
    }
    Ok(engine)
}

fn serve(guard: Guard<'_, impl BufRead>, mut out: impl Write) -> Result<Status, Error> {
    let mut status = None;
    for decision in guard {
        let decision = decision.map_err(|error| {
            Error::new(format!("cannot read <stdin>: {error}"))
                .with_advice("pipe the calls in, or redirect a file")
        })?;
        let outcome = decision.fault.as_ref().map_or(Status::Clean, |cause| {
            Error::new(format!("<stdin>:{}: the call {cause}", decision.line)).with_advice(SHAPES).report()
        });
        status = status.max(Some(outcome));
        if !decision.is_hook {
            send(&mut out, &answer::row(&decision))?;
        } else if decision.fault.is_none() {
            decision.rule_notes().for_each(|note| output::note(safe::printable(&note)));
            answer::hook_denial(&decision).map(|denial| send(&mut out, &denial)).transpose()?;
        }
    }
    status.ok_or_else(|| Error::new("<stdin> holds no call").with_advice(SHAPES))
}

/// Unlike other commands, the guard counts a closed pipe as a failure: a denial may have been lost.
fn send(out: &mut impl Write, answer: &impl Serialize) -> Result<(), Error> {
    let mut write = || {
        writeln!(out, "{}", safe::json(&serde_json::to_string(answer)?))?;
        out.flush()
    };
    write().map_err(|error: io::Error| {
        Error::new(format!("cannot write the decision: {error}"))
            .with_advice("read standard output until the guard ends")
    })
}

#[cfg(test)]
mod tests {
    use atrx_policy::{Call, Policy, PolicySet, Violation};

    use super::*;

    struct Faulty;

    impl Policy for Faulty {
        fn check(&self, _: &Call) -> Vec<Violation> {
            panic!("a bug in a policy")
        }
    }

    #[test]
    fn a_panic_allows_nothing_and_exits_2() {
        let mut policies = PolicySet::default();
        policies.push(Faulty);
        let (engine, mut out) = (load_engine(&[]).unwrap(), Vec::new());
        let guard = Guard::new(Scanner::new(&engine).with_policies(&policies), &br#"{"name":"run"}"#[..]);
        let ended = fail_closed(|| serve(guard, &mut out));
        assert_eq!((ended.unwrap_or_else(Error::report).code(), out.len()), (2, 0));
    }
}
