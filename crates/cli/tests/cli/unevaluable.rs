//! A rule with a condition that can't be evaluated: it runs on the others, and is named.

use serde_json::json;

use crate::in_traffic::{CALL, RESULT, with_attacks};
use crate::support::{Project, Ran, WALRUS};

const REASON: &str = "condition 2: atrx has no `ml_classifier` operator";

fn project(rule: &str) -> Project {
    let rule = rule.replace("operator: contains", "operator: ml_classifier");
    Project::new().with("rules/walrus.yaml", rule)
}

fn outcomes(project: &Project, code: i32) -> Vec<String> {
    let rows = project.run("test --format jsonl").exits(code).rows("kind");
    let outcomes = rows.iter().map(|row| row["outcome"].as_str().unwrap());
    outcomes.map(String::from).collect()
}

#[test]
fn a_scan_finds_what_the_other_conditions_match_and_names_the_rule() {
    let project = project(WALRUS)
        .with("a.jsonl", CALL)
        .with("b.jsonl", RESULT);
    let ran = project
        .run("scan a.jsonl --rules rules --format jsonl")
        .exits(0);
    assert_eq!(ran.rows("rule_id").len(), 1);
    let summary = &ran.rows("complete")[0];
    assert_eq!(summary["unevaluable"], json!([]));
    assert_eq!(
        summary["partly_unevaluable"],
        json!([{"rule": "ATR-2026-DRAFT-00000a", "reason": REASON}])
    );
    for format in ["text", "sarif", "html"] {
        let line = format!("scan b.jsonl --rules rules --format {format}");
        project.run(&line).exits(0).says("partly unevaluable");
    }
}

#[test]
fn only_a_case_that_triggers_has_a_verdict() {
    let sound = project(WALRUS);
    assert_eq!(outcomes(&sound, 0)[1..3], ["passed", "unevaluable"]);
    sound
        .run("test")
        .says(REASON)
        .says("Passed in part.")
        .says("4 unevaluable");
    sound.run("test --format junit").says("<skipped");

    let noisy = project(&WALRUS.replace("a brown otter", "no purple walrus"));
    assert_eq!(outcomes(&noisy, 1)[2], "noisy");

    let cases = [CALL, RESULT].map(|message| format!("messages: [{message}]"));
    let messages = project(&with_attacks(&[&cases[0], &cases[1], "input: a seal"]));
    assert_eq!(
        outcomes(&messages, 0),
        ["passed", "unevaluable", "unevaluable"]
    );
}

#[test]
fn validate_points_at_the_condition() {
    let rows = project(WALRUS).run("validate --format jsonl").rows("code");
    let lines_of = |code: &str| {
        let of_code = rows.iter().filter(|row| row["code"] == code);
        Vec::from_iter(of_code.map(|row| row["line"].as_u64().unwrap()))
    };
    assert_eq!(lines_of("unevaluable"), [16]);
    assert!(lines_of("untested-condition").is_empty());
}

#[test]
fn match_gives_no_all_clear() {
    let project = project(WALRUS);
    project.run("match otter").exits(0).says(REASON);
    project
        .run("match otter --rule 00000a")
        .says("may or may not match")
        .says("unevaluable: 2 (line 16");
    let summary = &project.run("match otter --json").json()["summary"];
    assert_eq!(summary["partly_unevaluable"][0]["reason"], REASON);
}

#[test]
fn a_guard_runs_the_other_conditions_and_says_so() {
    let output = project(WALRUS)
        .command()
        .args(["guard", "--rules", "rules", "--blocking", "--lane", "hunt"])
        .write_stdin(CALL)
        .output();
    Ran::from(output.unwrap())
        .says(REASON)
        .says("ATR-2026-DRAFT-00000a\"");
}

#[test]
fn the_gate_names_the_rule_and_it_earns_no_action() {
    let project = project(WALRUS)
        .with("base/walrus.yaml", WALRUS)
        .with("b.jsonl", RESULT);
    project
        .run("gate rules --base base")
        .says("became partly unevaluable");
    let rows = project
        .run("measure --benign b.jsonl --format jsonl")
        .rows("ceiling");
    assert_eq!(rows[0]["not_measured"], format!("it ran without {REASON}"));
}
