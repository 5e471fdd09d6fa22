//! Starting, signalling and ending. Each server's standard error is ours, so it closes only when
//! all of them have gone.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{call, project};
use crate::support::Project;

pub(super) struct Proxy {
    child: Child,
    answers: mpsc::Receiver<String>,
}

impl Proxy {
    pub(super) fn start(project: &Project, flags: &str, script: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_atrx"));
        command
            .arg("proxy")
            .args(flags.split_whitespace())
            .args(["--", "sh", "-c", script]);
        command
            .current_dir(project.path())
            .env("XDG_STATE_HOME", project.path().join(".state"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (output, (sender, answers)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
        thread::spawn(move || {
            output
                .lines()
                .try_for_each(|line| sender.send(line.unwrap() + "\n"))
        });
        Self { child, answers }
    }

    pub(super) fn ask(&mut self, line: &str) -> String {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(line.as_bytes())
            .unwrap();
        self.answers
            .recv_timeout(Duration::from_secs(60))
            .expect("no answer came")
    }

    pub(super) fn close(mut self) -> ExitStatus {
        self.child.stdin.take();
        self.ends()
    }

    /// Waits, with its input still open, until nothing that it started is left.
    fn ends(mut self) -> ExitStatus {
        let (mut errors, (sender, closed)) = (self.child.stderr.take().unwrap(), mpsc::channel());
        thread::spawn(move || sender.send(errors.read_to_end(&mut Vec::new())));
        closed
            .recv_timeout(Duration::from_secs(60))
            .expect("a process was left behind")
            .unwrap();
        self.child.wait().unwrap()
    }
}

#[test]
fn the_servers_status_and_errors_pass_through() {
    let ran = project()
        .command()
        .args(["proxy", "--", "sh", "-c", "echo oops >&2; exit 7"])
        .output()
        .unwrap();
    assert_eq!((ran.status.code(), &*ran.stderr), (Some(7), &b"oops\n"[..]));
    project()
        .run("proxy -- ./missing")
        .exits(2)
        .says("cannot start ./missing");
}

#[test]
fn it_ends_with_the_server_and_takes_its_children_along() {
    let project = project();
    let proxy = Proxy::start(&project, "", "trap '' TERM; sleep 100 & exit 3");
    assert_eq!(proxy.ends().code(), Some(3));
}

#[test]
fn signals_reach_the_server_and_even_a_kill_leaves_nothing() {
    for (signal, trap, expected) in [
        (Signal::TERM, "trap 'exit 9' TERM", (Some(9), None)),
        (Signal::INT, "trap 'exit 8' INT", (Some(8), None)),
        (Signal::HUP, ":", (None, Some(1))),
        (Signal::KILL, "trap '' TERM", (None, Some(9))),
    ] {
        let project = project();
        let mut proxy = Proxy::start(
            &project,
            "",
            &format!("{trap}; sleep 100 & echo ready; wait"),
        );
        assert_eq!(proxy.ask(""), "ready\n");
        kill_process(Pid::from_child(&proxy.child), signal).unwrap();
        let status = proxy.ends();
        assert_eq!((status.code(), status.signal()), expected, "{signal:?}");
    }
}

#[test]
fn a_server_that_outstays_its_client_is_stopped() {
    let project = project();
    assert_eq!(
        Proxy::start(&project, "", "sleep 100").close().signal(),
        Some(15)
    );
}

#[test]
fn both_directions_move_at_once() {
    let sends = call(1, &format!("ls {}", "a".repeat(300_000))).repeat(10);
    let project = project();
    let mut command = project.command();
    command
        .args(["proxy", "--", "cat"])
        .timeout(Duration::from_secs(60));
    assert!(command.write_stdin(&*sends).output().unwrap().stdout == sends.as_bytes());
}
