//! `atrx proxy`: stand between a client and a stdio MCP server.

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use atrx_guard::proxy::Proxy;
use atrx_report::Status;
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::low_level;

use crate::error::Error;
use crate::guarding::{self, GuardArgs};
use crate::interrupt;

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help(
    "Also report this pack's detection rules; may be repeated [default: builtin with --blocking or --monitor, else none]"
)))]
#[command(
    after_help = "With --blocking, each tool's definition is pinned when it is first seen, and a changed one is withheld: see `atrx pins`.\n\nExit status: the server's; 2 if it could not start, or if it gave 0 and the record is not whole."
)]
pub(crate) struct Args {
    #[command(flatten)]
    guard: GuardArgs,

    /// The session's id in the record; give several proxies the same, and scan follows it across
    /// them [default: a new one]
    #[arg(long, value_name = "ID")]
    session: Option<String>,

    /// The server's command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> Result<u8, Error> {
    interrupt::survive_file_size_limit();
    let guard = args.guard;
    let proxy = Proxy {
        command: args.command,
        policies: Box::leak(Box::new(guard.policies()?)),
        engine: Box::leak(Box::new(guard.engine()?)),
        own_hosts: guard.own_hosts.hosts.leak(),
        is_blocking: guard.blocking,
        is_monitor: guard.monitor,
        record: guard.record,
        session: args.session,
        handles_signals: interrupt::may_handle(),
        notify: guarding::notify,
    };
    let ended = proxy.run()?;
    if ended.server.success() && !ended.is_record_whole {
        return Ok(Status::Incomplete.code());
    }
    Ok(pass_on(ended.server))
}

/// Makes the server's status this process's own. A signal that dumps no core ends this process too.
fn pass_on(server: ExitStatus) -> u8 {
    let signal = server.signal().unwrap_or_default();
    if interrupt::may_handle()
        && [SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGUSR1, SIGUSR2].contains(&signal)
    {
        let _ = low_level::emulate_default_handler(signal);
    }
    server.code().unwrap_or(128 + signal) as u8
}
