//! `atrx test --watch`. Each step waits for the run that it should cause, never for a length of
//! time.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::in_traffic::{CALL, with_attacks};
use crate::support::{Project, SEAL, WALRUS};

/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watcher {
    child: Child,
    remarks: Receiver<String>,
}

impl Watcher {
    fn start(project: &Project, path: &str, results: Stdio) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_atrx"));
        command
            .args(["test", "--watch", path])
            .current_dir(project.path())
            .env_remove("CLICOLOR_FORCE");
        let mut child = command
            .stdout(results)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, remarks) = mpsc::channel();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, remarks }
    }

    /// Waits for a run that says `text` and ends with `verdict`. A run on a half-made change may
    /// come first.
    #[track_caller]
    fn sees(&self, text: &str, verdict: &str) {
        let mut said = String::new();
        loop {
            let Ok(line) = self.remarks.recv_timeout(PATIENCE) else {
                panic!("no run said {text}: {verdict}")
            };
            said += &line;
            if line.contains("Watching for changes") {
                if said.contains(text) && line.starts_with(verdict) {
                    return;
                }
                said.clear();
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn save_by_rename(project: &Project, name: &str, text: &str) {
    let draft = project.path().join("draft~");
    fs::write(&draft, text).unwrap();
    fs::rename(draft, project.path().join(name)).unwrap();
}

fn failing() -> String {
    WALRUS.replacen("a purple walrus", "a pink walrus", 1)
}

#[test]
fn a_file_is_followed_through_renames_and_breakage() {
    let project = Project::new().with("walrus.yaml", WALRUS);
    let watcher = Watcher::start(&project, "walrus.yaml", Stdio::null());
    watcher.sees("1 rule", "Passed");
    save_by_rename(&project, "walrus.yaml", &failing());
    watcher.sees("1 rule", "Failed");
    save_by_rename(&project, "walrus.yaml", "id: [");
    watcher.sees("walrus.yaml:", "Could not finish");
    fs::write(project.path().join("walrus.yaml"), WALRUS).unwrap();
    watcher.sees("1 rule", "Passed");

    let _project = project.with("rules/seal.yaml", SEAL);
    watcher.sees("beside 1 rule", "Passed");
}

#[test]
fn a_folder_is_followed_as_files_and_folders_come_and_go() {
    let project = Project::new().with("rules/walrus.yaml", WALRUS);
    let watcher = Watcher::start(&project, "rules", Stdio::null());
    watcher.sees("1 rule", "Passed");
    let project = project.with("rules/new/seal.yaml", SEAL);
    watcher.sees("2 rules", "Passed");
    fs::remove_dir_all(project.path().join("rules")).unwrap();
    watcher.sees("rules", "Could not finish");
    let _project = project.with("rules/walrus.yaml", failing());
    watcher.sees("1 rule", "Failed");
}

#[test]
fn it_ends_when_its_reader_has_gone() {
    let project = Project::new().with("walrus.yaml", WALRUS);
    let mut watcher = Watcher::start(&project, "walrus.yaml", Stdio::piped());
    watcher.sees("1 rule", "Passed");
    drop(watcher.child.stdout.take());
    save_by_rename(&project, "walrus.yaml", WALRUS);
    while let Ok(line) = watcher.remarks.recv_timeout(PATIENCE) {
        assert!(!line.contains("Watching"), "it went on");
    }
    assert!(watcher.child.wait().unwrap().success());
}

#[test]
fn the_log_of_a_case_is_followed() {
    let project = Project::new().with("walrus.yaml", with_attacks(&["log: a.jsonl"]));
    let watcher = Watcher::start(&project, "walrus.yaml", Stdio::null());
    watcher.sees("1 rule", "Could not finish");
    save_by_rename(&project, "a.jsonl", CALL);
    watcher.sees("1 rule", "Passed");
}
