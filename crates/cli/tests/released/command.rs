use std::process::Command;

use atrx_policy::{Call, PolicySet};
use serde_json::{Value, json};

use crate::{WALRUS, file};

/// The exit status, and the rows of JSON Lines.
fn atrx(line: &str) -> (i32, Vec<Value>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_atrx"));
    let output = command
        .current_dir(file(""))
        .args(line.split(' '))
        .args(["--format", "jsonl"])
        .output()
        .unwrap();
    let rows = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .map(Result::unwrap);
    (output.status.code().unwrap(), rows.collect())
}

fn column(rows: &[Value], key: &str) -> Value {
    rows.iter()
        .filter_map(|row| row.get(key).cloned())
        .collect()
}

#[test]
fn the_command_runs_as_a_function() {
    let status = |command: &str| {
        atrx::run([
            "atrx".into(),
            command.into(),
            file("missing").into_os_string(),
        ])
    };
    assert_eq!((status("--version"), status("stats")), (0_u8, 2));
}

#[test]
fn each_table_of_the_settings_takes_effect() {
    let (status, rows) = atrx("scan log.jsonl --config settings.toml");
    assert_eq!(
        (status, column(&rows, "rule_id")),
        (1, json!([WALRUS, WALRUS]))
    );
    assert_eq!(column(&rows, "excerpt"), json!([null, null]));

    let (status, rows) = atrx("validate pack --config settings.toml");
    assert_eq!(
        (status, column(&rows, "code")),
        (1, json!(["case-sensitive-ignored"]))
    );

    let (_, rows) = atrx("gate pack --base old --config settings.toml");
    assert!(
        column(&rows, "kind")
            .as_array()
            .unwrap()
            .contains(&json!("waived-loss")),
        "{rows:?}"
    );
}

#[test]
fn the_baseline_accepts_what_it_was_written_for() {
    let scan = "scan log.jsonl SKILL.md --rules pack --policy policy.yaml --fail-on low";
    let (status, rows) = atrx(scan);
    assert_eq!(
        (status, column(&rows, "policy")),
        (1, json!(["shell_allow_list"]))
    );

    let (status, rows) = atrx(&format!("{scan} --baseline baseline.json"));
    let counts =
        ["baselined", "violations_baselined", "baseline_unmatched"].map(|key| column(&rows, key));
    assert_eq!(
        (status, rows.len(), json!(counts)),
        (0, 1, json!([[4], [1], [0]]))
    );
}

#[test]
fn a_baseline_of_version_2_accepts_what_it_was_written_for() {
    let (status, rows) =
        atrx("scan log.jsonl --rules pack --baseline baseline-2.json --fail-on low");
    let counts = ["findings", "baselined", "baseline_unmatched"].map(|key| column(&rows, key));
    assert_eq!((status, json!(counts)), (0, json!([[0], [3], [0]])));
}

#[test]
fn an_ignore_hides_what_it_was_written_for() {
    let (status, rows) = atrx("scan log.jsonl --config ignores.toml");
    assert_eq!((status, column(&rows, "line")), (0, json!([1, 3])));
    assert_eq!(column(&rows, "ignored"), json!([1]));
}

#[test]
fn the_proxys_record_is_scanned_with_its_times_and_tools() {
    let (status, rows) = atrx("scan record.jsonl --rules pack --since 2026-01-01");
    assert_eq!((status, column(&rows, "tool")), (0, json!(["run", "run"])));
    let fingerprints = json!([
        "038518d732f5e45ddbb87be1b19a135f",
        "26ed046a522a3984df931394a2610525"
    ]);
    assert_eq!(column(&rows, "fingerprint"), fingerprints);
}

#[test]
fn each_type_of_policy_decides_as_it_did() {
    let policies = PolicySet::from_yaml(
        "policy",
        &std::fs::read_to_string(file("policy-2.yaml")).unwrap(),
    )
    .unwrap();
    for (tool, arguments, is_allowed) in [
        ("run", json!({"command": "ls | grep a"}), true),
        ("run", json!({"command": "git log --output=a"}), false),
        ("read", json!({"path": "/srv/a"}), true),
        ("read", json!({"path": "/srv/.env"}), false),
        ("write", json!({"path": "/srv/a"}), false),
    ] {
        let violations = policies.check(&Call::new(tool, &arguments));
        assert_eq!(violations.is_empty(), is_allowed, "{tool} {arguments}");
    }
}
