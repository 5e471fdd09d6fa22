//! Stands between a client on standard input and output, and a stdio MCP server.
//!
//! | module | job |
//! |---|---|
//! | `server` | starts the server, passes signals on, and sees that it ends |
//! | `pump` | moves lines, on one thread for each direction |
//! | `relay` | decides what becomes of a line |
//! | `judge` | puts a message to the rules, the policies and the pins |
//! | `waiting` | follows the client's requests until they are answered |
//! | `envelope` | finds the ids in a line that can't be read |
//! | `answer` | words a refusal in the shape of its method |

mod answer;
mod envelope;
mod judge;
mod pump;
mod relay;
mod server;
mod waiting;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};

use atrx_engine::Engine;
use atrx_logs::{OwnHost, Scanner};
use atrx_policy::PolicySet;
use atrx_source::Failure;
use jiff::Timestamp;

use self::judge::Judge;
use self::relay::{Labels, Mode, Relay};
use self::server::Server;
use crate::decision::Guard;
use crate::notice::Notice;
use crate::pins::Pins;
use crate::reach;
use crate::recorder::Recorder;

/// A proxy that has not started yet. The thread that waits for the client can't be joined, so what
/// it borrows must last as long as the process.
pub struct Proxy {
    /// The server's program and its arguments. It must not be empty.
    pub command: Vec<OsString>,
    /// The rules to run on each message.
    pub engine: &'static Engine,
    /// The policies to enforce on the client's calls.
    pub policies: &'static PolicySet,
    /// The hosts that are never a suspect destination.
    pub own_hosts: &'static [OwnHost],
    /// A message is also refused if a rule fires on it, or runs out of budget, and tools'
    /// definitions are pinned.
    pub is_blocking: bool,
    /// Everything is forwarded, and what would be refused is only reported.
    pub is_monitor: bool,
    /// The file to which each message is appended.
    pub record: Option<PathBuf>,
    /// The session's id in the record. By default it is a new one.
    pub session: Option<String>,
    /// Whether it may install handlers, to pass signals on to the server.
    pub handles_signals: bool,
    /// Tells the user what is refused or flagged, and what goes wrong.
    pub notify: fn(Notice),
}

/// How a proxy's run ended.
pub struct Ended {
    /// The server's exit status.
    pub server: ExitStatus,
    /// Whether the record, if there is one, has every message.
    pub is_record_whole: bool,
}

impl Proxy {
    /// Starts the server, and relays its traffic until it ends.
    pub fn run(self) -> Result<Ended, Failure> {
        if self.is_blocking && !reach::can_fire_in_session(self.engine) {
            return Err(reach::nothing_to_block("a message"));
        }
        let new_session = || format!("{}-{}", Timestamp::now().as_millisecond(), process::id());
        let program = Path::new(&self.command[0]).file_name().unwrap_or_default();
        let labels = Labels {
            session: self.session.unwrap_or_else(new_session),
            server: program.to_string_lossy().into(),
        };
        let mode = Mode {
            has_policy: !self.policies.is_empty(),
            is_blocking: self.is_blocking,
            is_monitor: self.is_monitor,
        };
        let scanner = Scanner::new(self.engine)
            .with_policies(self.policies)
            .with_own_hosts(self.own_hosts);
        let guard = Guard::new(&scanner, self.is_blocking);
        let pins = match self
            .is_blocking
            .then(|| Pins::open(&self.command))
            .transpose()
        {
            Err(failure) if self.is_monitor => {
                (self.notify)(Notice::Error(failure));
                None
            }
            opened => opened?,
        };
        let judge = Judge::new(guard, self.policies, pins, self.notify);
        let mut recorder = Recorder::new(self.record, self.notify);
        recorder.open()?;
        let relay = Relay::new(judge, mode, labels, recorder, self.notify);
        let relay = Arc::new(Mutex::new(relay));

        let server =
            Server::start(&self.command, self.handles_signals)?.serve(&relay, self.notify)?;
        // The lock is held, so that no message is left half recorded.
        let is_closed_whole = relay.lock().unwrap_or_else(PoisonError::into_inner).close();
        Ok(Ended {
            server,
            is_record_whole: is_closed_whole && !relay.is_poisoned(),
        })
    }
}
