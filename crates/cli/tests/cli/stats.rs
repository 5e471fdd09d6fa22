use serde_json::json;

use crate::support::{Project, WALRUS, pack_with};

#[test]
fn text() {
    insta::assert_snapshot!(
        pack_with(WALRUS)
            .run("stats")
            .exits(0)
            .says("2 rules from rules")
            .stdout
    );
}

#[test]
fn json_has_the_keys_of_the_reference() {
    let stats = pack_with(WALRUS)
        .run("stats --rules rules --json --no-report")
        .exits(0)
        .json();
    let expected = json!({
        "totalRules": 2,
        "byCategory": {"prompt-injection": 1, "tool-poisoning": 1},
        "bySeverity": {"high": 1, "low": 1},
        "byMaturity": {"experimental": 1, "test": 1},
        "byTier": {"pattern": 2},
        "testCases": {"truePositives": 3, "trueNegatives": 2, "evasionTests": 2},
        "rulesWithCVE": 1,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&stats[key], value, "{key}");
    }
}

#[test]
fn the_default_pack_is_local_then_installed_then_built_in() {
    let project = Project::new();
    project.run("stats").exits(0).says("from the built-in pack");
    let project = project.with("node_modules/agent-threat-rules/rules/a.yaml", WALRUS);
    project
        .run("stats")
        .exits(0)
        .says("1 rule from node_modules/agent-threat-rules/rules");
    project
        .with("rules/a.yaml", WALRUS)
        .run("stats")
        .exits(0)
        .says("1 rule from rules");
}

#[test]
fn a_broken_rule_is_told_and_the_rest_are_counted() {
    let ran = pack_with("id: [")
        .run("stats --json")
        .exits(2)
        .says("walrus.yaml");
    assert_eq!(ran.json()["totalRules"], 1);
}

#[test]
fn no_rules_is_an_error() {
    Project::new()
        .run("stats nowhere")
        .exits(2)
        .says("no rule could be read from nowhere");
}

#[test]
fn an_archive_is_a_pack_in_any_case_and_is_never_overwritten() {
    let project = Project::new().with("package/rules/a.yaml", WALRUS);
    let mut tar = std::process::Command::new("tar");
    assert!(
        tar.args(["czf", "pack.TGZ", "package"])
            .current_dir(project.path())
            .status()
            .unwrap()
            .success()
    );
    for command in [
        "stats",
        "test",
        "validate",
        "match text --rules",
        "scan package --rules",
    ] {
        project
            .run(&format!("{command} pack.TGZ -o pack.TGZ"))
            .exits(2)
            .says("this run reads it");
    }
    let project = project.with("rules/seal.yaml", crate::support::SEAL);
    assert_eq!(
        project.run("test pack.TGZ --json").json()["summary"]["rules_loaded"],
        1
    );
}
