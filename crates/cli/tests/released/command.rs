use std::process::Command;

use serde_json::{Value, json};

use crate::{WALRUS, file};

/// The exit status, and the rows of JSON Lines.
fn atrx(line: &str) -> (i32, Vec<Value>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_atrx"));
    let output =
        command.current_dir(file("")).args(line.split(' ')).args(["--format", "jsonl"]).output().unwrap();
    let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap);
    (output.status.code().unwrap(), rows.collect())
}

fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().filter_map(|row| row.get(key).cloned()).collect()
}

#[test]
fn the_command_runs_as_a_function() {
    let status = |command: &str| atrx::run(["atrx".into(), command.into(), file("missing").into_os_string()]);
    assert_eq!((status("--version"), status("stats")), (0_u8, 2));
}

#[test]
fn each_table_of_the_settings_takes_effect() {
    let (status, rows) = atrx("scan log.jsonl --config settings.toml");
    assert_eq!((status, column(&rows, "rule_id")), (1, json!([WALRUS, WALRUS])));
    assert_eq!(column(&rows, "excerpt"), json!([null, null]));

    let (status, rows) = atrx("validate pack --config settings.toml");
    assert_eq!((status, column(&rows, "code")), (1, json!(["case-sensitive-ignored"])));

    let (_, rows) = atrx("gate pack --base old --config settings.toml");
    assert!(column(&rows, "kind").as_array().unwrap().contains(&json!("waived-loss")), "{rows:?}");
}

#[test]
fn the_baseline_accepts_what_it_was_written_for() {
    let scan = "scan log.jsonl SKILL.md --rules pack --policy policy.yaml --fail-on low";
    let (status, rows) = atrx(scan);
    assert_eq!((status, column(&rows, "policy")), (1, json!(["shell_allow_list"])));

    let (status, rows) = atrx(&format!("{scan} --baseline baseline.json"));
    let counts = ["baselined", "violations_baselined", "baseline_unmatched"].map(|key| column(&rows, key));
    assert_eq!((status, rows.len(), json!(counts)), (0, 1, json!([[4], [1], [0]])));
}
