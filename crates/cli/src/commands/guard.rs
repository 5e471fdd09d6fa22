//! `atrx guard`: decide tool calls as they happen. Whatever goes wrong ends in status 2, which blocks.

mod answer;

use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};

use atrx_engine::{EventKind, Rule};
use atrx_logs::{Decision, Guard, Hook, Scanner};
use serde::Serialize;

use crate::live::{self, Checks};
use crate::status::{Error, Status};
use crate::{output, safe};

const SHAPES: &str = r#"send {"name": ..., "arguments": {...}}, a tools/call request, a PreToolUse hook's input, or with --rules a PostToolUse hook's"#;

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help("Also report this pack's detection rules; may be repeated [default: none]")))]
#[command(mut_arg("policy", |arg| arg.required_unless_present("rules")))]
#[command(mut_arg("blocking", |arg| arg.requires("rules")))]
#[command(
    after_help = "Exit status: 0 every call was allowed, or a hook was answered; 1 a filter denied a call; 2 anything else."
)]
pub(crate) struct Args {
    #[command(flatten)]
    checks: Checks,

    /// Put a refusal to the user, where the hook can ask
    #[arg(long)]
    ask: bool,
}

impl Args {
    pub(crate) fn has_rules(&self) -> bool {
        !self.checks.rules.packs.is_empty()
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    fail_closed(|| {
        let (policies, engine) = (args.checks.policies()?, args.checks.engine(lack)?);
        let [on_calls, on_results] = [live::any_call(), live::any_text(EventKind::ToolResponse)]
            .map(|event| live::can_fire(&engine, &event, lack));
        let is_blocking = args.checks.blocking;
        if args.has_rules() && !on_calls && !is_blocking {
            let rest = if on_results { ", only on a result" } else { "" };
            output::note(format!(
                "warning: no rule can fire on a tool call{rest}; check the options, and the rules' status and source type"
            ));
        }
        if is_blocking && !on_calls && !on_results {
            return Err(live::nothing_to_block("a call or a result"));
        }
        let guard = Guard::new(Scanner::new(&engine).with_policies(&policies), io::stdin().lock());
        let decisions = read(guard.with_blocking(is_blocking)).map(|decision| {
            let decision = decision?;
            match decision.hook.and_then(Hook::result_key) {
                Some(_) if is_blocking && !on_results => Err(live::nothing_to_block("a result")),
                None if is_blocking && !on_calls => Err(live::nothing_to_block("a call")),
                _ => Ok(decision),
            }
        });
        serve(decisions, args.ask, io::stdout().lock())
    })
}

fn lack(rule: &Rule) -> Option<&'static str> {
    let needs_session = rule.needs_times() || rule.chain().is_some() || rule.facts().next().is_some();
    needs_session.then_some("a hook sees no session; atrx proxy does")
}

/// A panic would exit with 101, which a hook's caller takes as leave to go on.
fn fail_closed(work: impl FnOnce() -> Result<Status, Error>) -> Result<Status, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::new("the guard stopped on a bug, so the call is not allowed")
            .with_advice("report the message above, with the call"))
    })
}

fn read(guard: Guard<'_, impl BufRead>) -> impl Iterator<Item = Result<Decision, Error>> {
    let unreadable = |error| {
        Error::new(format!("cannot read <stdin>: {error}"))
            .with_advice("pipe the calls in, or redirect a file")
    };
    guard.map(move |decision| decision.map_err(unreadable))
}

fn serve(
    decisions: impl Iterator<Item = Result<Decision, Error>>,
    asks: bool,
    mut out: impl Write,
) -> Result<Status, Error> {
    let mut status = None;
    for decision in decisions {
        let decision = decision?;
        let outcome = match &decision.fault {
            Some(cause) => Error::new(format!("<stdin>:{}: the call {cause}", decision.line))
                .with_advice(SHAPES)
                .report(),
            // An agent reads a hook's answer only after status 0.
            None if decision.is_allowed() || decision.is_hook => Status::Clean,
            None => Status::Failed,
        };
        status = status.max(Some(outcome));
        if !decision.is_hook {
            send(&mut out, &answer::row(&decision))?;
        } else if decision.fault.is_none() {
            decision.rule_notes().for_each(|note| output::note(safe::printable(&note)));
            answer::to_hook(&decision, asks).map(|reply| send(&mut out, &reply)).transpose()?;
        }
    }
    status.ok_or_else(|| Error::new("<stdin> holds no call").with_advice(SHAPES))
}

/// Unlike other commands, the guard counts a closed pipe as a failure: a denial may have been lost.
fn send(out: &mut impl Write, answer: &impl Serialize) -> Result<(), Error> {
    let mut write = || {
        writeln!(out, "{}", safe::exact_json(&serde_json::to_string(answer)?))?;
        out.flush()
    };
    write().map_err(|error: io::Error| {
        Error::new(format!("cannot write the decision: {error}"))
            .with_advice("read standard output until the guard ends")
    })
}

#[cfg(test)]
mod tests {
    use atrx_engine::{Engine, Options, Pack};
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
        let (engine, mut out) = (Engine::new(Pack::default(), Options::default()), Vec::new());
        let guard = Guard::new(Scanner::new(&engine).with_policies(&policies), &br#"{"name":"run"}"#[..]);
        let ended = fail_closed(|| serve(read(guard), false, &mut out));
        assert_eq!((ended.unwrap_or_else(Error::report).code(), out.len()), (2, 0));
    }
}
