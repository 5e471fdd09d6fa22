//! `atrx guard`: decide tool calls as they happen. Whatever goes wrong ends in status 2, which
//! blocks.

use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};

use atrx_guard::reach::Visibility;
use atrx_guard::{Filter, FilterOptions, OnRefusal};
use atrx_report::{Status, output};

use crate::error::Error;
use crate::guarding::{self, GuardArgs};

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help("Also report this pack's detection rules; may be repeated [default: none]")))]
#[command(mut_arg("policy", |arg| arg.required_unless_present("rules")))]
#[command(mut_arg("blocking", |arg| arg.requires("rules")))]
#[command(
    after_help = "Exit status: 0 every call was allowed, or a hook was answered; 1 a filter denied a call; 2 anything else."
)]
pub(crate) struct Args {
    #[command(flatten)]
    guard: GuardArgs,

    /// Put a refusal to the user, where the hook can ask
    #[arg(long)]
    ask: bool,
}

impl Args {
    pub(crate) fn has_rules(&self) -> bool {
        !self.guard.rules.packs.is_empty()
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    fail_closed(|| {
        let policies = args.guard.policies()?;
        let engine = args.guard.engine(Visibility::OneMessage)?;
        let options = FilterOptions {
            is_blocking: args.guard.blocking,
            on_refusal: if args.ask {
                OnRefusal::Ask
            } else {
                OnRefusal::Deny
            },
        };
        let filter = Filter::new(&engine, &policies, options, io::stdin().lock())?;
        if args.has_rules()
            && let Some(warning) = filter.warning()
        {
            output::note(format_args!("warning: {warning}"));
        }
        serve(filter, io::stdout().lock())
    })
}

fn serve(filter: Filter<'_, impl BufRead>, out: impl Write) -> Result<Status, Error> {
    let counts = filter.serve(out, guarding::notify)?;
    Ok(if counts.faulty > 0 {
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
        let filter = Filter::new(&engine, &policies, FilterOptions::default(), call).unwrap();
        let mut out = Vec::new();
        let ended = fail_closed(|| serve(filter, &mut out));
        assert_eq!(
            (ended.unwrap_or_else(Error::report).code(), out.len()),
            (2, 0)
        );
    }
}
