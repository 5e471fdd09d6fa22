//! `atrx validate`. What each lint finds is tested in the runner.

use serde_json::{Value, json};

use crate::support::{Project, repository};

const SOUND: &str = include_str!("fixtures/complete.yaml");

/// A project whose one rule has `from` replaced by `to`.
fn changed(from: &str, to: &str) -> Project {
    Project::new().with("rules/a.yaml", SOUND.replace(from, to))
}

fn with_warning() -> Project {
    changed("ATR-2026-DRAFT-0a", "walrus")
}

#[test]
fn a_warning_has_a_snippet_and_does_not_fail_the_run() {
    let ran = with_warning()
        .run("validate")
        .exits(0)
        .says("warning[unusual-id]")
        .says("id: walrus");
    ran.says("1 of 1 file valid: 0 errors, 1 warning.");
}

#[test]
fn a_wrong_rule_exits_1_and_what_was_not_checked_exits_2() {
    changed("'walrus'", "'wal(rus'")
        .run("validate")
        .exits(1)
        .says("invalid-pattern");
    changed("[alert]", "[alert")
        .run("validate")
        .exits(1)
        .says("invalid-yaml");
    with_warning()
        .run("validate rules absent.yaml")
        .exits(2)
        .says("unusual-id")
        .says("1 path could not be checked");
    Project::new()
        .with("rules/notes.txt", "")
        .run("validate")
        .exits(2)
        .says("empty-pack");
    Project::new()
        .run("validate")
        .exits(2)
        .says("no `rules` folder");
}

#[test]
fn a_rule_with_a_duplicate_id_is_still_linted() {
    let project = with_warning().with("rules/b.yaml", SOUND.replace("ATR-2026-DRAFT-0a", "walrus"));
    assert_eq!(
        project.run("validate --json").exits(1).json()["codes"],
        json!({"duplicate-id": 1, "unusual-id": 2})
    );
}

#[test]
fn flags_win_over_the_settings_file() {
    let project = with_warning().with("atrx.toml", "[lints]\ndeny = ['unusual-id']\n");
    project.run("validate").exits(1).says("error[unusual-id]");
    project
        .run("validate --allow unusual-id")
        .exits(0)
        .says("0 warnings");
    project.run("validate --no-config --deny warnings").exits(1);
    project
        .run("validate --deny warnings --allow unusual-id")
        .exits(0);
}

#[test]
fn a_code_that_cannot_be_set_is_refused() {
    let project = with_warning();
    project
        .run("validate --allow unusal-id")
        .exits(2)
        .says("did you mean `unusual-id`?");
    project
        .run("validate --allow invalid-pattern")
        .exits(2)
        .says("can't be allowed");
    project
        .run("validate --deny missed")
        .exits(2)
        .says("no level to set");
    project
        .run("validate -A unusual-id -D unusual-id")
        .exits(2)
        .says("both allowed and denied");
    project
        .with("atrx.toml", "[lints]\nallow = ['x']\n")
        .run("validate")
        .exits(2)
        .says("atrx.toml:2:");
}

#[test]
fn every_code_is_listed_and_explained() {
    let project = Project::new();
    let list = project.run("validate --list").exits(0).stdout;
    for code in atrx_runner::lints().map(|lint| lint.code) {
        assert!(list.contains(code), "--list lacks {code}");
    }
    project
        .run("validate --explain wide-not")
        .exits(0)
        .says("NOT (quoted AND attack)");
    project
        .run("validate --explain nothing")
        .exits(2)
        .says("unknown code");
}

#[test]
fn each_format_holds_the_error() {
    let project = changed("author: atrx\n", "");
    let json = project.run("validate --json").exits(1).json();
    assert_eq!(
        [&json["total"], &json["passed"], &json["failed"]],
        [1, 0, 1]
    );
    let result = &json["results"][0];
    assert_eq!(
        (&result["valid"], &result["errors"]),
        (&json!(false), &json!(["`author` is missing"]))
    );
    let rows = project.run("validate --format jsonl").exits(1).rows("code");
    assert_eq!(Value::from(rows), result["diagnostics"]);
    let sarif = &project.run("validate --sarif").exits(1).json()["runs"][0]["results"][0];
    assert_eq!(
        [&sarif["ruleId"], &sarif["level"]],
        ["missing-field", "error"]
    );
    project
        .run("validate --format junit")
        .exits(1)
        .says(r#"failures="1""#)
        .says(r#"type="missing-field""#);
    project
        .run("validate --format github")
        .exits(1)
        .says("line=2,col=1,title=missing-field::");
}

#[test]
fn the_starter_rules_have_no_warning() {
    Project::new()
        .command()
        .args(["validate", "--deny", "warnings"])
        .arg(repository("rules"))
        .assert()
        .success();
}

/// Each value of a complete rule is replaced, in turn, by one of every type.
#[test]
fn what_the_json_schema_refuses_is_reported() {
    fn pointers(value: &Value, at: &str) -> Vec<String> {
        let children: Vec<(String, &Value)> = match value {
            Value::Object(entries) => entries
                .iter()
                .map(|(key, value)| (format!("{at}/{key}"), value))
                .collect(),
            Value::Array(items) => vec![(format!("{at}/0"), &items[0])],
            _ => Vec::new(),
        };
        children
            .into_iter()
            .flat_map(|(at, value)| [pointers(value, &at), vec![at]].concat())
            .collect()
    }
    let schema =
        serde_json::from_slice(&std::fs::read(repository("schema/rule.schema.json")).unwrap())
            .unwrap();
    let schema = jsonschema::validator_for(&schema).unwrap();
    let sound = atrx_engine::Pack::builtin().rules()[0].document().to_json();
    let mut project = Project::new();
    let mut accepted = Vec::new();
    for pointer in pointers(&sound, "") {
        for value in [
            json!("word"),
            json!(1.5),
            json!(true),
            json!([1]),
            json!({"a": 1}),
        ] {
            let mut rule = sound.clone();
            rule["id"] = format!("ATR-2026-DRAFT-{}", accepted.len()).into();
            *rule.pointer_mut(&pointer).unwrap() = value;
            project = project.with(
                &format!("rules/{:04}.yaml", accepted.len()),
                rule.to_string(),
            );
            accepted.push((pointer.clone(), schema.is_valid(&rule)));
        }
    }
    let json = project.run("validate --json").exits(1).json();
    for ((pointer, is_accepted), result) in accepted.iter().zip(json["results"].as_array().unwrap())
    {
        let has = |code| {
            result["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .any(|row| row["code"] == code)
        };
        let is_right = match pointer.as_str() {
            _ if *is_accepted => !has("wrong-type"),
            "/author" | "/description" | "/references" | "/detection_tier" => has("unusual-value"),
            _ => result["valid"] == false,
        };
        assert!(is_right, "{pointer}: {result}");
    }
}
