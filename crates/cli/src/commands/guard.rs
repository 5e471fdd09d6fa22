//! `atrx guard`: decide tool calls as they happen. Whatever goes wrong ends in status 2, which
//! blocks.

use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};

use atrx_guard::{Filter, FilterOptions};
use atrx_logs::Scanner;
use atrx_report::Status;
use clap::ArgGroup;

use crate::error::Error;
use crate::guarding::{self, GuardArgs};
use crate::interrupt;

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help(
    "Also report this pack's detection rules; may be repeated [default: builtin with --monitor, else none]"
)))]
#[command(mut_arg("policy", |arg| arg.required_unless_present_any(["rules", "monitor", "record"])))]
#[command(group(ArgGroup::new("has_rules").args(["rules", "monitor"]).multiple(true)))]
#[command(mut_arg("blocking", |arg| arg.requires("has_rules")))]
#[command(
    after_help = "Exit status: 0 every call was allowed, or a hook was answered; 1 a filter denied a call; 2 anything else."
)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) guard: GuardArgs,

    /// Put every refusal to the user, where the agent can ask
    #[arg(long)]
    ask: bool,
}

impl Args {
    /// Loads the policies and the rules, and gives their filter to `work`.
    pub(crate) fn with_filter<T>(
        &self,
        work: impl FnOnce(Filter<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let guard = &self.guard;
        let policies = guard.policies()?;
        let engine = guard.engine()?;
        let scanner = Scanner::new(&engine)
            .with_policies(&policies)
            .with_own_hosts(&guard.own_hosts.hosts);
        let options = FilterOptions {
            is_blocking: guard.blocking,
            is_monitor: guard.monitor,
            asks: self.ask,
            record: guard.record.clone(),
        };
        work(Filter::new(&scanner, options, guarding::notify)?)
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    interrupt::survive_file_size_limit();
    fail_closed(|| {
        args.with_filter(|filter| serve(filter, io::stdin().lock(), io::stdout().lock()))
    })
}

fn serve(filter: Filter<'_>, input: impl BufRead, out: impl Write) -> Result<Status, Error> {
    let counts = filter.serve(input, out)?;
    Ok(if counts.faulty > 0 || counts.is_record_short {
        Status::Incomplete
    } else if counts.denied > 0 {
        Status::Failed
    } else {
        Status::Clean
    })
}

/// A panic would exit with 101, which a hook's caller takes as leave to go on.
fn fail_closed(work: impl FnOnce() -> Result<Status, Error>) -> Result<Status, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(
            Error::new("the guard stopped on a bug, so the call is not allowed")
                .with_advice("report the message above, with the call"),
        )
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
        let engine = Engine::new(Pack::default(), Options::default());
        let call = &br#"{"name":"run"}"#[..];
        let scanner = Scanner::new(&engine).with_policies(&policies);
        let filter = Filter::new(&scanner, FilterOptions::default(), |_| {}).unwrap();
        let mut out = Vec::new();
        let ended = fail_closed(|| serve(filter, call, &mut out));
        assert_eq!(
            (ended.unwrap_or_else(Error::report).code(), out.len()),
            (2, 0)
        );
    }
}
