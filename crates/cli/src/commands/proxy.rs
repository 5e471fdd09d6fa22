//! `atrx proxy`: stand between a client and a stdio MCP server.
//!
//! | module | job |
//! |---|---|
//! | `server` | starts the server, passes signals on, and sees that it ends |
//! | `pump` | moves lines, on one thread for each direction |
//! | `relay` | decides what becomes of a line |
//! | `record` | appends messages to a log |

mod pump;
mod record;
mod relay;
mod server;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::{Arc, Mutex, PoisonError};

use atrx_engine::{Engine, Event, EventKind, Loaded};
use atrx_logs::{Judge, Scanner};
use jiff::Timestamp;

use self::record::{Labels, Record};
use self::relay::{Mode, Relay};
use self::server::Server;
use crate::live::{self, Checks};
use crate::status::{Error, Status};

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help(
    "Also report this pack's detection rules; may be repeated [default: builtin with --blocking or --monitor, else none]"
)))]
#[command(
    after_help = "Exit status: the server's; 2 if it could not start, or if it gave 0 and the record is not whole."
)]
pub(crate) struct Args {
    /// Append each message to this file, which scan reads
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    #[command(flatten)]
    checks: Checks,

    /// Forward everything, and only report what would be refused
    #[arg(long)]
    monitor: bool,

    /// The session's id in the record; give several proxies the same, and scan follows it across them [default: a new one]
    #[arg(long, value_name = "ID")]
    session: Option<String>,

    /// The server's command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub(crate) fn run(Args { record, mut checks, monitor, session, command }: Args) -> Result<u8, Error> {
    if checks.rules.packs.is_empty() && (checks.blocking || monitor) {
        checks.rules.packs.push(Loaded::BUILTIN.into());
    }
    // A thread that waits for the client can't be joined, so what it uses lasts as long as the process.
    let (policies, engine) = &*Box::leak(Box::new((checks.policies()?, checks.engine(|_| None)?)));
    if checks.blocking && !can_fire(engine) {
        return Err(live::nothing_to_block("a message"));
    }
    let labels = Labels {
        session: session
            .unwrap_or_else(|| format!("{}-{}", Timestamp::now().as_millisecond(), process::id())),
        server: Path::new(&command[0]).file_name().unwrap_or_default().to_string_lossy().into(),
    };
    let relay = Arc::new(Mutex::new(Relay::new(
        Judge::new(Scanner::new(engine).with_policies(policies), checks.blocking),
        Mode { has_policy: !policies.is_empty(), is_blocking: checks.blocking, is_monitor: monitor },
        labels,
        record.map(Record::open).transpose()?,
    )));
    let ended = Server::start(&command)?.serve(&relay)?;
    // Holding the lock, so that no message is left half recorded.
    let is_whole = relay.lock().unwrap_or_else(PoisonError::into_inner).close() && !relay.is_poisoned();
    Ok(if ended.success() && !is_whole { Status::Incomplete.code() } else { server::pass_on(ended) })
}

/// Whether a rule could fire on any kind of message that passes.
fn can_fire(engine: &Engine) -> bool {
    let tool = live::any_text(EventKind::ToolResponse);
    let tool = tool.with_field("tool_name", "text").with_field("tool_description", "text");
    let events = [
        live::any_call(),
        live::any_call().in_session(),
        tool.clone(),
        tool.in_session(),
        Event::definition("text", "text"),
        live::any_text(EventKind::LlmInput),
        live::any_text(EventKind::LlmOutput),
    ];
    events.iter().any(|event| live::can_fire(engine, event, |_| None))
}
