//! `atrx test`: what it runs, and how it ends.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Project, Ran, SEAL, WALRUS, pack_with};

fn cases(ran: &Ran) -> usize {
    ran.rows("kind").len()
}

#[test]
fn a_file_is_matched_against_the_default_pack_but_never_the_built_in_one() {
    let project = Project::new().with("walrus.yaml", WALRUS);
    project
        .run("test walrus.yaml")
        .exits(0)
        .says("Uniqueness was not checked");
    let ran = project
        .with("rules/seal.yaml", SEAL)
        .run("test walrus.yaml --format jsonl")
        .exits(0);
    assert_eq!(cases(&ran), 6);
    assert_eq!(
        ran.rows("kind")[1]["also_matched_by"],
        json!(["ATR-2026-DRAFT-00000b"])
    );
    ran.says("Testing 1 rule from walrus.yaml, beside 1 rule from rules");
}

#[test]
fn a_folder_stands_alone_unless_a_pack_is_named() {
    let project = Project::new()
        .with("mine/walrus.yaml", WALRUS)
        .with("rules/seal.yaml", SEAL);
    project
        .run("test mine")
        .exits(0)
        .says("Uniqueness was not checked");
    project
        .run("test mine --rules rules")
        .exits(0)
        .says("Against all 2 rules loaded");
}

#[test]
fn with_no_path_the_default_pack_is_tested() {
    pack_with(WALRUS)
        .run("test")
        .exits(0)
        .says("7 cases passed");
    Project::new()
        .run("test")
        .exits(0)
        .says("the built-in pack")
        .says("All tests passed.");
}

#[test]
fn a_tested_rule_replaces_the_one_of_its_id() {
    let project = pack_with(WALRUS.replace(r"purple\s+walrus", "nothing")).with("new.yaml", WALRUS);
    project.run("test new.yaml").exits(0).says("only this rule");
}

#[test]
fn a_wrong_label_fails_unless_it_is_made_a_warning() {
    let project = pack_with(WALRUS.replace("a violet", "one purple"));
    project.run("test").exits(1).says("error[evasion-closed]");
    project
        .run("test --evasions warn")
        .exits(0)
        .says("warning[evasion-closed]")
        .says("Passed with warnings");
    project
        .run("test --evasions warn --format junit")
        .exits(0)
        .says(r#"failures="0""#)
        .says("evasion closed");
    pack_with(WALRUS.replace("brown otter", "purple walrus"))
        .run("test --evasions warn")
        .exits(1);
}

#[test]
fn a_wrong_layer_warns_on_standard_error() {
    let ran = pack_with(WALRUS.replace("Layer 1", "Layer 2"))
        .run("test")
        .exits(0);
    assert!(
        ran.stderr.contains("warning[wrong-layer]") && ran.stderr.contains("walrus.yaml:23"),
        "{ran:?}"
    );
}

#[test]
fn filters_narrow_what_is_tested_and_not_what_it_is_matched_against() {
    let project = pack_with(WALRUS);
    for (filter, count) in [
        ("--id ATR-2026-DRAFT-00000b", 1),
        ("--id 00000A", 6),
        ("--id 00000a,00000b", 7),
        ("--id atr-2026-*", 7),
        ("--category prompt-injection", 1),
        ("--kind evasion", 2),
        (
            "--kind tp --kind true_negative --category tool-poisoning",
            4,
        ),
    ] {
        let ran = project
            .run(&format!("test --format jsonl {filter}"))
            .exits(0);
        assert_eq!(cases(&ran), count, "{filter}");
        assert_eq!(ran.rows("format_version")[0]["rules_loaded"], 2);
    }
    project
        .run("test --id 00000a,0b")
        .exits(2)
        .says(r#"--id "0b" picks no rule"#);
    project
        .run("test --category tool")
        .exits(2)
        .says("prompt-injection, tool-poisoning");
}

#[test]
fn the_lane_chooses_the_other_rules() {
    let ran = pack_with(WALRUS)
        .run("test --id 00000b --lane alert --format jsonl")
        .exits(0);
    assert_eq!(ran.rows("kind")[0]["coverage"], "only");
}

#[test]
fn a_run_of_no_cases_is_no_pass() {
    let project = pack_with(WALRUS.split("test_cases").next().unwrap());
    project
        .run("test rules/walrus.yaml")
        .exits(2)
        .says("there is no test case to run");
    project
        .run("test --kind evasion")
        .exits(2)
        .says("there is no test case to run");
    project
        .run("test --kind evasion --format junit")
        .exits(2)
        .says("<error");
    project
        .run("test")
        .exits(0)
        .says("ATR-2026-DRAFT-00000a has no test cases");
}

#[test]
fn a_rule_that_cannot_be_read_does_not_stop_the_others() {
    let project = pack_with(WALRUS.replace("high", "hgih"));
    let ran = project.run("test --format jsonl").exits(2).says("hgih");
    assert_eq!((cases(&ran), &ran.rows("code")[0]["line"]), (1, &json!(4)));
    project
        .run("test --format junit")
        .exits(2)
        .says(r#"errors="1""#);
    project
        .run("test --format github")
        .exits(2)
        .says("::error file=rules/walrus.yaml,line=4,");
    let ran = project
        .run("test ./rules/walrus.yaml --format jsonl")
        .exits(2);
    assert_eq!(
        ran.rows("code").len(),
        1,
        "an error in both packs is told once"
    );
    project
        .run("test nowhere.yaml")
        .exits(2)
        .says("nowhere.yaml");
}

#[test]
fn a_case_that_cannot_be_read_outranks_one_that_fails() {
    let rule = WALRUS
        .replace("input: one grey", "inptu: one grey")
        .replace("brown otter", "purple walrus");
    pack_with(rule)
        .run("test")
        .exits(2)
        .says("walrus.yaml:29:7")
        .says("did you mean `input`?")
        .says("1 noisy");
}

#[test]
fn an_unevaluable_rule_is_named_and_is_no_pass() {
    let project = pack_with(WALRUS.replace("detection:", "detection:\n  method: behavioral"));
    project
        .run("test rules/walrus.yaml")
        .exits(2)
        .says("00000a is unevaluable")
        .says("Nothing could be evaluated");
    project
        .run("test rules/walrus.yaml --format junit")
        .exits(2)
        .says("no case could be evaluated");
    project.run("test --format junit").says("<skipped");
    let report = project.run("test --json").exits(0).json();
    assert_eq!(
        (&report["skipped"], &report["skippedRules"][0]["cases"]),
        (&json!(4), &json!(4))
    );
}

#[test]
fn compat_gives_the_verdict_of_the_reference() {
    let project = pack_with(
        SEAL.replace("0b", "0a")
            .replace("a grey", &format!("{} grey", "x".repeat(100_000))),
    );
    project.run("test").exits(0);
    project.run("test --compat").exits(1).says("1 missed");
}

#[test]
fn the_output_is_the_same_for_any_number_of_jobs() {
    let project = Project::new();
    assert_eq!(
        project.run("test --json --jobs 1"),
        project.run("--jobs 5 test --json")
    );
    project.run("test --jobs 0").exits(2);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let rule = WALRUS.replace("brown otter", "purple walrus");
    let windows = format!("\u{feff}{}", rule.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = pack_with(rule).run("test");
    assert_eq!(pack_with(windows).run("test"), clean);
    assert_eq!(pack_with(utf16).run("test"), clean);
}

#[test]
fn output_goes_to_a_file_but_never_over_a_rule() {
    let project = pack_with(WALRUS);
    assert_eq!(
        project.run("test --json --output out.json").exits(0).stdout,
        ""
    );
    let read = |name| std::fs::read_to_string(project.path().join(name)).unwrap();
    assert_eq!(read("out.json"), project.run("test --json").stdout);
    project
        .run("test --output ./rules/walrus.yaml")
        .exits(2)
        .says("this run reads it");
    assert_eq!(read("rules/walrus.yaml"), WALRUS);
    project
        .run("test --output no/such/folder")
        .exits(2)
        .says("cannot write no/such/folder");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let project = pack_with(WALRUS.replace("brown otter", "purple walrus"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut atrx = Command::new(env!("CARGO_BIN_EXE_atrx"));
    let output = atrx
        .arg("test")
        .current_dir(project.path())
        .stdout(Stdio::from(writer))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stderr, b"Testing 2 rules from rules\n");
}

#[test]
fn a_match_out_of_budget_is_neither_a_pass_nor_proof_of_uniqueness() {
    let text = format!("{}cb grey seal", "a".repeat(300));
    let costly = WALRUS
        .replace(r"purple\s+walrus", r"^(a*)*(a*)*\1\2b")
        .replace("a brown otter", &text);
    let project = pack_with(costly).with(
        "rules/seal.yaml",
        SEAL.replace("a grey seal and a purple walrus", &text),
    );
    let own = project
        .run("test --kind tn --format jsonl")
        .exits(2)
        .rows("kind")
        .remove(0);
    assert_eq!(
        (&own["outcome"], &own["triggered"]),
        (&json!("out_of_budget"), &json!(null))
    );
    let other = project
        .run("test --id 00000b --format jsonl")
        .exits(2)
        .rows("kind")
        .remove(0);
    assert_eq!(
        (&other["undecided"], &other["coverage"]),
        (&json!(["ATR-2026-DRAFT-00000a"]), &json!(null))
    );
}
