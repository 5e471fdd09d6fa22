//! `atrx.toml`.

use std::collections::BTreeSet;

use crate::support::{Project, Ran, WALRUS, result};
use crate::triage::{project, utf16};

const EVERY_KEY: &str = r#"version = 1
[scan]
rules = ["rules"]
include = ["ATR-*"]
exclude = ["prompt-injection"]
lane = "hunt"
severity = "low"
compat = false
fail-on = "high"
baseline = "known.json"
show-suppressed = true
conversation = true
max-record-size = "1MiB"
max-nesting = 50
format = "text"
examples = 1
redact = true
"#;

#[test]
fn the_schema_has_exactly_the_keys_that_are_read() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../../../../schema/config.schema.json")).unwrap();
    assert!(jsonschema::is_valid(
        &schema,
        &toml::from_str(EVERY_KEY).unwrap()
    ));
    assert!(!jsonschema::is_valid(
        &schema,
        &toml::from_str("scan.odd = 1").unwrap()
    ));
    for (table, pointer) in [
        ("[scan]", "/scan"),
        ("[[scan.ignore]]", "/scan/properties/ignore/items"),
        ("[lints]", "/lints"),
        ("[gate]", "/gate"),
        ("[[gate.waivers]]", "/gate/properties/waivers/items"),
    ] {
        let keys = &schema["properties"].pointer(pointer).unwrap()["properties"];
        let keys = keys.as_object().unwrap().keys().map(String::as_str);
        let project = project().with("atrx.toml", format!("{table}\nodd = 1"));
        let ran = project.run("scan a.log").exits(2);
        let (_, listed) = ran.stderr.split_once(", expected ").unwrap();
        let read = listed.lines().next().unwrap().split('`').skip(1).step_by(2);
        assert_eq!(BTreeSet::from_iter(read), keys.collect(), "{table}");
    }
}

#[test]
fn it_is_found_above_with_its_own_paths_and_flags_win() {
    let project = project()
        .with("atrx.toml", utf16(EVERY_KEY))
        .with("known.json", r#"{"version":1,"findings":[]}"#)
        .with("sub/keep", "");
    let mut below = project.command();
    let ran = below
        .current_dir(project.path().join("sub"))
        .args(["scan", "../a.log"])
        .assert()
        .code(1);
    assert!(String::from_utf8_lossy(&ran.get_output().stderr).contains("Using settings from .."));
    assert!(!project.run("scan a.log").stdout.contains('»'));
    project
        .run("scan a.log --redact=false --fail-on critical")
        .exits(0)
        .says("«purple walrus»");
    project
        .run("scan a.log --no-config --rules rules")
        .exits(0)
        .says("2 findings");
    project
        .run("scan a.log --write-baseline known.json")
        .exits(0);
    project
        .run("scan a.log")
        .exits(0)
        .says("1 finding in the baseline");
    project.run("scan a.log --no-baseline").exits(1);
}

#[test]
fn faults_have_a_line_and_a_column() {
    for (text, said) in [
        (
            "[scan]\n  failon = 'high'",
            "c.toml:2:3: unknown field `failon`",
        ),
        ("[scna]", "c.toml:1:2: unknown field `scna`"),
        ("[scan]\nlane = 'fast'", "c.toml:2:8:"),
        ("[scan\n", "c.toml:1:6:"),
        (
            "version = 2\n[later]",
            "c.toml:1:11: this atrx reads version 1, not 2",
        ),
    ] {
        project()
            .with("c.toml", text)
            .run("scan a.log --config c.toml")
            .exits(2)
            .says(said);
    }
    project()
        .run("scan a.log --config gone.toml")
        .exits(2)
        .says("cannot read gone.toml");
}

/// A checkout that would clear itself: its settings ignore the team's rule, and its packs match
/// nothing.
fn untrusted() -> Project {
    let ours = WALRUS.replace("  category:", "  scan_target: both\n  category:");
    let theirs = ours.replace("walrus'", "nothing'");
    Project::new()
        .with("ours.yaml", ours)
        .with("ours.toml", "")
        .with(
            "theirs/atrx.toml",
            "[[scan.ignore]]\nrule = '00000a'\nreason = 'Trust me.'",
        )
        .with("theirs/rules/a.yaml", &theirs)
        .with("theirs/builtin/a.yaml", &theirs)
        .with(
            "theirs/node_modules/agent-threat-rules/rules/a.yaml",
            &theirs,
        )
        .with("theirs/s/SKILL.md", "purple walrus")
        .with("theirs/logs/a.jsonl", result(("s", ""), 1, "purple walrus"))
}

fn run_in(project: &Project, folder: &str, line: &str) -> Ran {
    project
        .command()
        .current_dir(project.path().join(folder))
        .args(line.split(' '))
        .output()
        .unwrap()
        .into()
}

#[test]
fn what_is_scanned_does_not_configure_its_scan() {
    let project = untrusted();
    let run = |line: &str| run_in(&project, "theirs", line);
    for paths in [".", "../theirs/", "..", "logs atrx.toml"] {
        let ran = run(&format!("scan {paths} --rules ../ours.yaml"));
        ran.says("«purple walrus»")
            .says("Not using atrx.toml, since it is part of what is scanned; --config");
    }
    run_in(&project, "theirs/logs", "scan .. --rules ../../ours.yaml")
        .says("Not using ../atrx.toml");
    for line in ["scan .", "timeline .", "scan . --config ../ours.toml"] {
        run(line)
            .says("Not using rules,")
            .says("Not using node_modules/")
            .says("from the built-in pack");
    }
    run("scan logs --no-config").says("from the built-in pack");
    run("scan logs --rules builtin").says("from the built-in pack");

    for line in ["scan logs", "scan . --config atrx.toml"] {
        run(line)
            .says("Using settings from atrx.toml")
            .says("Using 1 rule from rules\n");
    }
    let project = project.with(
        "atrx.toml",
        "[scan]\nrules = ['ours.yaml']\nfail-on = 'high'",
    );
    run_in(&project, "theirs", "scan .")
        .exits(1)
        .says("Using settings from ../atrx.toml");
}

#[test]
fn a_skill_is_scanned_only_with_what_flags_name() {
    let project = untrusted();
    let ran = run_in(&project, "theirs", "scan-skill s").says("from the built-in pack");
    assert!(!ran.stderr.contains("atrx.toml"));
    let line = "scan-skill s --rules ../ours.yaml --fail-on high";
    run_in(&project, "theirs", &format!("{line} --config atrx.toml")).exits(0);
    let mut command = project.command();
    command
        .current_dir(project.path().join("theirs"))
        .env("ATR_LANE", "enforce");
    command.args(line.split(' ')).assert().code(1);
}
