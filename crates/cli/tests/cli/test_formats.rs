//! `atrx test`: what each format says.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{Project, SEAL, WALRUS, pack_with};

/// One miss, one false alarm and one stale label.
fn failing() -> Project {
    pack_with(
        (WALRUS.replace("a purple walrus and", "a lilac walrus and"))
            .replace("brown otter", "purple  walrus toy")
            .replace("a violet", "one purple"),
    )
}

#[test]
fn text_for_one_sound_rule() {
    assert_snapshot!(
        pack_with(WALRUS)
            .run("test rules/walrus.yaml")
            .exits(0)
            .stdout
    );
}

#[test]
fn text_for_one_failing_rule() {
    assert_snapshot!(failing().run("test rules/walrus.yaml").exits(1).stdout);
}

#[test]
fn text_for_many_rules_is_brief_unless_asked() {
    let stale = format!(
        "{SEAL}evasion_tests:\n{}",
        "  - {input: grey seal, expected: not_triggered}\n".repeat(3)
    );
    let project = (1..=4).fold(Project::new(), |project, n| {
        project.with(
            &format!("rules/{n}.yaml"),
            stale.replace("00000b", &format!("00000{n}")),
        )
    });
    assert_snapshot!(project.run("test").exits(1).stdout);
    let verbose = project
        .run("test --verbose")
        .exits(1)
        .says("also ATR-2026-DRAFT-000002");
    assert_eq!(verbose.stdout.matches("error[evasion-closed]").count(), 12);
}

#[test]
fn json_lines() {
    let ran = failing()
        .run("test rules/walrus.yaml --format jsonl")
        .exits(1);
    let version = ran.rows("corpus_version")[0]["corpus_version"].to_string();
    assert_snapshot!(ran.stdout.replace(&version, "\"…\""));
}

#[test]
fn json_has_the_keys_of_the_reference_and_the_same_cases() {
    let project = failing();
    let report = project.run("test rules/walrus.yaml --json").exits(1).json();
    let counts =
        ["totalRules", "totalTests", "passed", "failed", "skipped"].map(|key| report[key].as_u64());
    assert_eq!(counts, [1, 4, 2, 2, 0].map(Some));
    assert_eq!(
        report["failures"][1],
        json!({
            "ruleId": "ATR-2026-DRAFT-00000a", "testType": "true_negative", "input": "a purple  walrus toy",
            "expected": "not_triggered", "got": "triggered",
        })
    );
    let lines = project.run("test rules/walrus.yaml --format jsonl");
    assert_eq!(report["rules"][0]["cases"], json!(lines.rows("kind")));
    assert_eq!(report["summary"], lines.rows("format_version")[0]);
}

#[test]
fn junit() {
    assert_snapshot!(failing().run("test --format junit").exits(1).stdout);
}

#[test]
fn github() {
    assert_snapshot!(
        failing()
            .run("test --format github --evasions warn")
            .exits(1)
            .stdout
    );
}

#[test]
fn hostile_text_stays_text_in_every_format() {
    let escaped = r"\e[2J\n::error::x <b>]]>\u009b\u202e\uffff";
    let rule = (WALRUS.replace("ATR-2026-DRAFT-00000a", &format!("\"{escaped}\"")))
        .replace("Purple walrus", &format!("\"{escaped}\""))
        .replace(r"purple\s+walrus", "purple[^]*")
        .replace("a brown otter", &format!("\"purple {escaped}\" # \u{202e}"));
    let project = Project::new()
        .with("rules/a\u{202e},b.yaml", rule)
        .with("rules/seal.yaml", SEAL);
    for format in ["text", "json", "jsonl", "junit", "github"] {
        let ran = project.run(&format!("test --format {format}")).exits(1);
        let all = ran.stdout + &ran.stderr;
        assert!(
            !all.contains(['\x1b', '\u{9b}', '\u{202e}', '\u{ffff}']),
            "{format}: {all:?}"
        );
        assert!(
            !all.lines()
                .any(|line| line.trim_start().starts_with("::error::")),
            "{format}: {all}"
        );
        assert!(format != "junit" || !all.contains("<b>"), "{all}");
    }
}

#[test]
fn colour_can_be_forced_but_stays_out_of_json() {
    let project = failing();
    let has_colour = |args: &[&str]| {
        let mut atrx = project.command();
        atrx.env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", "1")
            .args(args)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(has_colour(&["test"]));
    assert!(!has_colour(&["test", "--json"]));
}
