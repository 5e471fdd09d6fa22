//! `atrx.toml`.

use std::collections::BTreeSet;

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
    assert!(jsonschema::is_valid(&schema, &toml::from_str(EVERY_KEY).unwrap()));
    assert!(!jsonschema::is_valid(&schema, &toml::from_str("scan.odd = 1").unwrap()));
    let keys = schema["properties"]["scan"]["properties"].as_object().unwrap().keys();
    let ran = project().with("atrx.toml", "scan.odd = 1").run("scan a.log").exits(2);
    let listed = ran.stderr.lines().find_map(|line| line.split_once("expected one of ")).unwrap().1;
    let read = BTreeSet::from_iter(listed.split(", ").map(|key| key.trim_matches('`')));
    assert_eq!(read, keys.map(String::as_str).collect());
}

#[test]
fn it_is_found_above_with_its_own_paths_and_flags_win() {
    let project = project()
        .with("atrx.toml", utf16(EVERY_KEY))
        .with("known.json", r#"{"version":1,"findings":[]}"#)
        .with("sub/keep", "");
    let mut below = project.command();
    let ran = below.current_dir(project.path().join("sub")).args(["scan", "../a.log"]).assert().code(1);
    assert!(String::from_utf8_lossy(&ran.get_output().stderr).contains("Using settings from .."));
    assert!(!project.run("scan a.log").stdout.contains('»'));
    project.run("scan a.log --redact=false --fail-on critical").exits(0).says("«purple walrus»");
    project.run("scan a.log --no-config").exits(0).says("2 findings");
    project.run("scan a.log --write-baseline known.json").exits(0);
    project.run("scan a.log").exits(0).says("1 finding in the baseline");
    project.run("scan a.log --no-baseline").exits(1);
}

#[test]
fn faults_have_a_line_and_a_column() {
    for (text, said) in [
        ("[scan]\n  failon = 'high'", "c.toml:2:3: unknown field `failon`"),
        ("[scna]", "c.toml:1:2: unknown field `scna`"),
        ("[scan]\nlane = 'fast'", "c.toml:2:8:"),
        ("[scan\n", "c.toml:1:6:"),
        ("version = 2\n[later]", "c.toml:1:11: this atrx reads version 1, not 2"),
    ] {
        project().with("c.toml", text).run("scan a.log --config c.toml").exits(2).says(said);
    }
    project().run("scan a.log --config gone.toml").exits(2).says("cannot read gone.toml");
}
