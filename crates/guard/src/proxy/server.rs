//! The server's life. It has a process group of its own, so that whatever it starts ends with it.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::panic::{self, AssertUnwindSafe};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use atrx_source::Failure;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use super::pump::{Inlet, Pump};
use super::relay::Relay;
use crate::notice::Notice;
use crate::record::Direction;

/// These are passed on to the server.
const SIGNALS: [i32; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];

/// How long a server may be silent once the client has gone, and how long what it started may
/// outlive it.
const SERVER_GRACE: Duration = Duration::from_secs(5);
const CHILDREN_GRACE: Duration = Duration::from_secs(1);

/// How many answers wait for a server that is not reading. Any more are dropped.
const WAITING_REPLIES: usize = 256;

/// What the threads tell the one that supervises the server.
enum ServerEvent {
    /// Nothing more will move in this direction.
    Closed(Direction),
    Signal(i32),
    Exited(io::Result<ExitStatus>),
}

pub(super) struct Server {
    child: Child,
    group: ProcessGroup,
    signals: Signals,
}

impl Server {
    pub(super) fn start(command: &[OsString], handles_signals: bool) -> Result<Self, Failure> {
        let start = || {
            let signals = Signals::new(if handles_signals { &SIGNALS[..] } else { &[] })?;
            let child = Command::new(&command[0])
                .args(&command[1..])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .process_group(0)
                .spawn()?;
            io::Result::Ok(Self {
                group: ProcessGroup::of(&child),
                child,
                signals,
            })
        };
        start().map_err(|error| {
            Failure::new(format!("cannot start {}: {error}", command[0].display())).with_advice(
                "put the server's command after --, with its full path if the client has a short PATH",
            )
        })
    }

    /// Relays its traffic until it has ended, and all that it wrote has been delivered.
    pub(super) fn serve(
        self,
        relay: &Arc<Mutex<Relay>>,
        notify: fn(Notice),
    ) -> Result<ExitStatus, Failure> {
        let Self {
            mut child,
            group,
            mut signals,
        } = self;
        let (sender, events) = mpsc::channel();
        let steps = Arc::new(AtomicU64::new(0));
        let serve = || {
            start_pumps(&mut child, relay, &steps, &sender)?;
            spawn(&sender, move || ServerEvent::Exited(child.wait()))?;
            let sender = sender.clone();
            thread::Builder::new().spawn(move || {
                signals
                    .forever()
                    .try_for_each(|signal| sender.send(ServerEvent::Signal(signal)))
            })?;
            supervise(&group, &events, &steps, notify)
        };
        serve().map_err(|error| Failure::new(format!("cannot look after the server: {error}")))
    }
}

/// Starts a thread for each direction. `steps` follows the lines that go to the client.
fn start_pumps(
    child: &mut Child,
    relay: &Arc<Mutex<Relay>>,
    steps: &Arc<AtomicU64>,
    sender: &Sender<ServerEvent>,
) -> io::Result<()> {
    let server_output = child.stdout.take().expect("it is piped");
    let server = Arc::new(Inlet::new(child.stdin.take().expect("it is piped")));
    let client = Arc::new(Inlet::new(io::stdout()));

    spawn(sender, {
        let relay = relay.clone();
        let server = server.clone();
        let client = client.clone();
        move || {
            let pump = Pump {
                direction: Direction::ToServer,
                relay: &relay,
                onward: &server,
                steps: &AtomicU64::new(0),
            };
            survive(|| pump.run(io::stdin().lock(), |line| _ = client.send(line.as_bytes())));
            server.close();
            ServerEvent::Closed(Direction::ToServer)
        }
    })?;

    // A server that is busy writing may not read, so an answer to it must not hold up its output.
    let (replies, waiting) = mpsc::sync_channel::<String>(WAITING_REPLIES);
    let relay = relay.clone();
    let steps = steps.clone();
    spawn(sender, move || {
        let pump = Pump {
            direction: Direction::ToClient,
            relay: &relay,
            onward: &client,
            steps: &steps,
        };
        survive(|| pump.run(server_output, |line| _ = replies.try_send(line)));
        ServerEvent::Closed(Direction::ToClient)
    })?;
    thread::Builder::new().spawn(move || {
        waiting
            .iter()
            .try_for_each(|line| server.send(line.as_bytes()))
    })?;
    Ok(())
}

/// Runs `work` on a thread, and sends what it returns.
fn spawn(
    sender: &Sender<ServerEvent>,
    work: impl FnOnce() -> ServerEvent + Send + 'static,
) -> io::Result<()> {
    let sender = sender.clone();
    thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || sender.send(work()))?;
    Ok(())
}

/// A closed pipe and a panic both end a direction, as the end of its input does.
fn survive(pump: impl FnOnce() -> io::Result<()>) {
    let _ = panic::catch_unwind(AssertUnwindSafe(pump));
}

fn supervise(
    group: &ProcessGroup,
    events: &Receiver<ServerEvent>,
    steps: &AtomicU64,
    notify: fn(Notice),
) -> io::Result<ExitStatus> {
    let mut status = None;
    let mut is_closing = false;
    let mut is_drained = false;
    let mut stop_signal = SIGTERM;
    loop {
        let steps_before = steps.load(Ordering::Relaxed);
        let event = match status {
            Some(status) if is_drained => return Ok(status),
            Some(_) => events.recv_timeout(CHILDREN_GRACE).ok(),
            None if is_closing => events.recv_timeout(SERVER_GRACE).ok(),
            None => events.recv().ok(),
        };
        let is_silent =
            steps.load(Ordering::Relaxed) == steps_before && steps_before.is_multiple_of(2);
        match (event, status) {
            (Some(ServerEvent::Closed(direction)), _) => {
                is_closing = true;
                is_drained |= direction == Direction::ToClient;
            }
            (Some(ServerEvent::Exited(ended)), _) => {
                status = Some(ended?);
                group.signal(SIGTERM);
            }
            (Some(ServerEvent::Signal(signal)), None) => group.signal(signal),
            (Some(ServerEvent::Signal(_)), Some(status)) => return Ok(status),
            // Something outside the group holds the pipe.
            (None, Some(status)) if is_silent => return Ok(status),
            (None, Some(_)) => group.signal(SIGKILL),
            (None, None) if is_silent => {
                let note = "atrx: the connection is closed and the server is silent, so it is being stopped";
                notify(Notice::Note(note.into()));
                group.signal(stop_signal);
                stop_signal = SIGKILL;
            }
            (None, None) => {}
        }
    }
}

/// A process group, which is killed when this is dropped or when this process is killed.
struct ProcessGroup {
    id: Pid,
    /// No handler sees SIGKILL, but a shell that reads from us sees its pipe close.
    watchdog: Option<Child>,
}

impl ProcessGroup {
    fn of(leader: &Child) -> Self {
        let mut shell = Command::new("/bin/sh");
        shell
            .args([
                "-c",
                &format!("read -r _; kill -s KILL -- -{}", leader.id()),
            ])
            .process_group(0);
        let watchdog = shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok();
        Self {
            id: Pid::from_child(leader),
            watchdog,
        }
    }

    fn signal(&self, signal: i32) {
        if let Some(signal) = Signal::from_named_raw(signal) {
            // It fails only if the group is already empty.
            let _ = kill_process_group(self.id, signal);
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.signal(SIGKILL);
        if let Some(watchdog) = &mut self.watchdog
            && watchdog.kill().is_ok()
        {
            let _ = watchdog.wait();
        }
    }
}
