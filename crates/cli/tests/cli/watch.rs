//! `atrx test --watch`. Each step waits for the run that it should cause, never for a length of
//! time.

use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::in_traffic::{CALL, RESULT, with_attacks};
use crate::support::{Project, SEAL, WALRUS};

/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watcher {
    child: Child,
    remarks: Receiver<String>,
}

fn command(project: &Project, flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_atrx"));
    command
        .args(["test", "--watch"])
        .args(flags.split_whitespace())
        .current_dir(project.path())
        .env_remove("CLICOLOR_FORCE");
    command
}

impl Watcher {
    fn start(project: &Project, path: &str, results: Stdio) -> Self {
        let mut child = command(project, path)
            .stdout(results)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let remarks = child.stderr.take().unwrap();
        Self::new(child, remarks)
    }

    /// Starts a watch whose results arrive with its remarks, as on a screen.
    fn on_screen(project: &Project, flags: &str) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let child = command(project, flags)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        Self::new(child, reader)
    }

    fn new(child: Child, remarks: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let lines = BufReader::new(remarks).lines();
        thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            child,
            remarks: receiver,
        }
    }

    /// Waits for a run that says `text` and ends with `verdict`, and returns all that it said. A
    /// run on a half-made change may come first.
    #[track_caller]
    fn sees(&self, text: &str, verdict: &str) -> String {
        let mut said = String::new();
        loop {
            let Ok(line) = self.remarks.recv_timeout(PATIENCE) else {
                panic!("no run said {text}: {verdict}")
            };
            said += &format!("{line}\n");
            if line.contains("Watching for changes") {
                if said.contains(text) && line.starts_with(verdict) {
                    return said;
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

/// The walrus rule, or a variant, under the id `owl-N`.
fn numbered(rule: &str, number: usize) -> String {
    rule.replace("ATR-2026-DRAFT-00000a", &format!("owl-{number}"))
}

/// Too many rules for their cases to be listed.
fn large_pack() -> Project {
    let mut project = Project::new();
    for number in 1..=5 {
        project = project.with(&format!("rules/{number}.yaml"), numbered(WALRUS, number));
    }
    project
}

#[test]
fn only_an_edited_rule_is_tested_and_other_failures_still_count() {
    let project = large_pack().with("rules/2.yaml", numbered(&failing(), 2));
    let watcher = Watcher::on_screen(&project, "rules");
    watcher.sees("Testing 5 rules", "Failed");

    let narrowed = WALRUS.replace(r"'purple\s+walrus'", r"'purple\s+walrus$'");
    save_by_rename(&project, "rules/1.yaml", &numbered(&narrowed, 1));
    let screen = watcher.sees("Testing 1 of 5 rules", "Failed");
    assert_eq!(
        screen.lines().nth(1).unwrap(),
        "now fails   owl-1  line 24, true positive 2: missed, was passed"
    );
    assert!(screen.contains("28 cases passed, 2 missed"), "{screen}");

    // A comment moves every case to another line.
    save_by_rename(
        &project,
        "rules/1.yaml",
        &numbered(&format!("#\n{WALRUS}"), 1),
    );
    let screen = watcher.sees("now passes  owl-1  line 25", "Failed");
    assert!(
        screen.contains("Still failing in 1 other rule: owl-2"),
        "{screen}"
    );
    assert!(
        !screen.contains("gone") && !screen.contains("error["),
        "{screen}"
    );

    fs::remove_file(project.path().join("rules/2.yaml")).unwrap();
    watcher.sees("owl-2  is no longer tested", "Passed");
}

#[test]
fn a_broken_file_stands_until_it_is_mended() {
    let project = large_pack();
    let watcher = Watcher::on_screen(&project, "rules");
    watcher.sees("5 rules", "Passed");
    save_by_rename(&project, "rules/1.yaml", "id: [");
    watcher.sees("1.yaml:", "Could not finish");
    save_by_rename(&project, "rules/2.yaml", &numbered(&failing(), 2));
    let screen = watcher.sees("now fails   owl-2", "Could not finish");
    assert!(screen.contains("1.yaml:"), "{screen}");
    save_by_rename(&project, "rules/1.yaml", &numbered(WALRUS, 1));
    let screen = watcher.sees("owl-1  is now tested", "Failed");
    assert!(!screen.contains("new case"), "{screen}");
}

#[test]
fn a_rule_is_tested_again_when_its_log_or_its_source_changes() {
    let chain = include_str!("fixtures/chain.yaml").to_owned()
        + "test_cases: {true_positives: [{log: a.jsonl}]}\n";
    let twice = format!("{CALL}\n{CALL}\n");
    let project = large_pack()
        .with("rules/walrus.yaml", WALRUS)
        .with("rules/chain.yaml", chain)
        .with("rules/a.jsonl", &twice);
    let watcher = Watcher::on_screen(&project, "rules");
    watcher.sees("7 rules", "Passed");
    save_by_rename(&project, "rules/a.jsonl", RESULT);
    watcher.sees(
        "Testing 1 of 7 rules from rules\nnow fails   ATR-COR",
        "Failed",
    );
    save_by_rename(&project, "rules/a.jsonl", &twice);
    watcher.sees("now passes  ATR-COR", "Passed");

    // The source still passes its own cases, but no longer runs on calls.
    save_by_rename(
        &project,
        "rules/walrus.yaml",
        &WALRUS.replace("mcp_exchange", "llm_io"),
    );
    watcher.sees(
        "Testing 2 of 7 rules from rules\nnow fails   ATR-COR",
        "Failed",
    );
}

#[test]
fn a_rule_that_may_run_out_of_budget_is_tried_on_every_case() {
    let project = large_pack();
    let watcher = Watcher::on_screen(&project, "rules");
    watcher.sees("5 rules", "Passed");
    let rule = WALRUS.replace(r"purple\s+walrus", r"purple\s+walrus|(z)\1");
    save_by_rename(&project, "rules/1.yaml", &numbered(&rule, 1));
    watcher.sees("Testing 5 rules from rules\nNo result changed.", "Passed");
}

#[test]
fn a_program_gets_the_whole_report_each_time() {
    let project = large_pack();
    let watcher = Watcher::on_screen(&project, "rules --format jsonl");
    watcher.sees("5 rules", "Passed");
    save_by_rename(&project, "rules/1.yaml", &numbered(&failing(), 1));
    let screen = watcher.sees(r#""rules_tested":5"#, "Failed");
    assert!(!screen.contains("now fails"), "{screen}");
}
