//! The server's life. It has a process group of its own, so that whatever it starts ends with it.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::panic::{self, AssertUnwindSafe};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level;

use super::pump::{Inlet, Pump};
use super::relay::{Direction, Relay};
use crate::status::Error;
use crate::{interrupt, output};

/// The last is only caught, so that a limit on the record's size is an error like a full disk.
const SIGNALS: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ];

/// How long a server may be silent once the client has gone, and how long what it started may outlive it.
const SERVER_GRACE: Duration = Duration::from_secs(5);
const CHILDREN_GRACE: Duration = Duration::from_secs(1);

/// Answers to a server that is not reading. Past this many, they are dropped.
const WAITING_REPLIES: usize = 256;

enum Event {
    /// Nothing more will move in this direction.
    Closed(Direction),
    Signal(i32),
    Exited(io::Result<ExitStatus>),
}

pub(super) struct Server {
    child: Child,
    group: Group,
    signals: Signals,
}

impl Server {
    pub(super) fn start(command: &[OsString]) -> Result<Self, Error> {
        let start = || {
            let signals = Signals::new(SIGNALS.iter().filter(|_| interrupt::may_handle()))?;
            let mut server = Command::new(&command[0]);
            let child = server
                .args(&command[1..])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .process_group(0)
                .spawn()?;
            io::Result::Ok(Self { group: Group::of(&child), child, signals })
        };
        start().map_err(|error| {
            Error::new(format!("cannot start {}: {error}", command[0].display())).with_advice(
                "put the server's command after --, with its full path if the client has a short PATH",
            )
        })
    }

    /// Relays its traffic until it has ended and all that it wrote has been delivered.
    pub(super) fn serve(self, relay: &Arc<Mutex<Relay>>) -> Result<ExitStatus, Error> {
        let Self { mut child, group, mut signals } = self;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (server, client) = (Arc::new(Inlet::new(input)), Arc::new(Inlet::new(io::stdout())));
        let ((sender, events), steps) = (mpsc::channel(), Arc::new(AtomicU64::new(0)));
        // A server that is busy writing may not read, so an answer to it must not hold up its output.
        let (replies, waiting) = mpsc::sync_channel::<String>(WAITING_REPLIES);
        let shared = || (relay.clone(), server.clone(), client.clone(), steps.clone());
        let start = || {
            let (relay, server, client, _) = shared();
            spawn(&sender, move || {
                let pump = Pump {
                    direction: Direction::ToServer,
                    relay: &relay,
                    onward: &server,
                    steps: &AtomicU64::new(0),
                };
                survive(|| pump.run(io::stdin().lock(), |line| _ = client.send(line.as_bytes())));
                server.close();
                Event::Closed(Direction::ToServer)
            })?;
            let (relay, server, client, steps) = shared();
            spawn(&sender, move || {
                let pump =
                    Pump { direction: Direction::ToClient, relay: &relay, onward: &client, steps: &steps };
                survive(|| pump.run(output, |line| _ = replies.try_send(line)));
                Event::Closed(Direction::ToClient)
            })?;
            thread::Builder::new()
                .spawn(move || waiting.iter().try_for_each(|line| server.send(line.as_bytes())))?;
            spawn(&sender, move || Event::Exited(child.wait()))?;
            let sender = sender.clone();
            thread::Builder::new()
                .spawn(move || signals.forever().try_for_each(|it| sender.send(Event::Signal(it))))
        };
        let ended = start().and_then(|_| supervise(&group, &events, &steps));
        ended.map_err(|error| Error::new(format!("cannot look after the server: {error}")))
    }
}

/// Runs `work` on a thread, and sends its last word.
fn spawn(sender: &Sender<Event>, work: impl FnOnce() -> Event + Send + 'static) -> io::Result<()> {
    let sender = sender.clone();
    thread::Builder::new().stack_size(8 << 20).spawn(move || sender.send(work())).map(drop)
}

/// A closed pipe and a panic both end a direction, as the end of its input does.
fn survive(pump: impl FnOnce() -> io::Result<()>) {
    let _ = panic::catch_unwind(AssertUnwindSafe(pump));
}

fn supervise(group: &Group, events: &Receiver<Event>, steps: &AtomicU64) -> io::Result<ExitStatus> {
    let (mut status, mut is_closing, mut is_drained) = (None, false, false);
    let mut firmer = [SIGTERM].into_iter();
    loop {
        let before = steps.load(Ordering::Relaxed);
        let event = match status {
            Some(status) if is_drained => return Ok(status),
            Some(_) => events.recv_timeout(CHILDREN_GRACE).ok(),
            None if is_closing => events.recv_timeout(SERVER_GRACE).ok(),
            None => events.recv().ok(),
        };
        let is_silent = steps.load(Ordering::Relaxed) == before && before.is_multiple_of(2);
        match (event, status) {
            (Some(Event::Closed(direction)), _) => {
                (is_closing, is_drained) = (true, is_drained || direction == Direction::ToClient);
            }
            (Some(Event::Exited(ended)), _) => {
                status = Some(ended?);
                group.signal(SIGTERM);
            }
            (Some(Event::Signal(SIGXFSZ)), _) => {}
            (Some(Event::Signal(signal)), None) => group.signal(signal),
            (Some(Event::Signal(_)), Some(status)) => return Ok(status),
            // Something outside the group holds the pipe.
            (None, Some(status)) if is_silent => return Ok(status),
            (None, Some(_)) => group.signal(SIGKILL),
            (None, None) if is_silent => {
                output::note(
                    "atrx: the connection is closed and the server is silent, so it is being stopped",
                );
                group.signal(firmer.next().unwrap_or(SIGKILL));
            }
            (None, None) => {}
        }
    }
}

/// The server's status as our own. A signal that dumps no core ends this process too.
pub(super) fn pass_on(ended: ExitStatus) -> u8 {
    let signal = ended.signal().unwrap_or_default();
    if interrupt::may_handle() && [SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGUSR1, SIGUSR2].contains(&signal) {
        let _ = low_level::emulate_default_handler(signal);
    }
    ended.code().unwrap_or(128 + signal) as u8
}

/// Killed when it is dropped, or when this process is.
struct Group {
    id: Pid,
    /// No handler sees SIGKILL, but a shell that reads from us sees its pipe close.
    watchdog: Option<Child>,
}

impl Group {
    fn of(leader: &Child) -> Self {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("read -r _; kill -s KILL -- -{}", leader.id())]).process_group(0);
        let watchdog = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        Self { id: Pid::from_child(leader), watchdog }
    }

    fn signal(&self, signal: i32) {
        // It fails only if the group is already empty.
        let _ = Signal::from_named_raw(signal).map(|signal| kill_process_group(self.id, signal));
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(SIGKILL);
        let _ = self.watchdog.as_mut().map(|watchdog| watchdog.kill().and_then(|()| watchdog.wait()));
    }
}
