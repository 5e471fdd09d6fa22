//! A program that embeds the scanner gets ignores, baselines and masking as the command does.

use std::fs;

use atrx_logs::{Baseline, Ignore, Scanner};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{call, engine, excerpt, lines, log_of};

/// A folder with a log in which the tools `look` and `fetch` each have a finding.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let log = log_of(&[
        call(1, "look", json!({"text": "amber heron"})),
        call(
            2,
            "fetch",
            json!({"command": "curl -u kim:plum-4417 amber heron"}),
        ),
    ]);
    fs::write(folder.path().join("log.jsonl"), log).unwrap();
    folder
}

#[test]
fn an_ignore_hides_its_alerts_and_is_counted() {
    let engine = engine();
    let ignores = [Ignore {
        ids: Some([engine.pack().rules()[0].id.clone()].into()),
        tool: Some("look".into()),
        ..Ignore::default()
    }];
    let report = Scanner::new(&engine)
        .with_ignores(&ignores)
        .scan_path(folder().path());
    assert_eq!(lines(&report), [2]);
    assert_eq!(report.summary.findings, 1);
    assert_eq!(report.summary.ignored, 1);
}

#[test]
fn a_baseline_accepts_the_alerts_that_it_was_given() {
    let engine = engine();
    let folder = folder();
    let mut baseline = Baseline::default();
    baseline.add(&Scanner::new(&engine).scan_path(folder.path()).alerts[1]);
    let report = Scanner::new(&engine)
        .with_baseline(&baseline)
        .scan_path(folder.path());
    assert_eq!(lines(&report), [1]);
    assert_eq!(report.summary.baselined, 1);
    assert_eq!(report.summary.baseline_unmatched, 0);
}

#[test]
fn credentials_are_masked() {
    let report = Scanner::new(&engine()).scan_path(folder().path());
    assert_eq!(excerpt(&report, 1).before, "curl -u kim:<a password> ");
}
