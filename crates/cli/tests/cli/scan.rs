//! `atrx scan` and `atrx scan-skill`.

use serde_json::{Value, json};

use crate::support::Project;

pub(crate) const RULE: &str = "\
id: ATR-2026-DRAFT-0b5e55
title: Amber heron
status: experimental
maturity: experimental
severity: medium
tags: {category: tool-poisoning, scan_target: both}
agent_source: {type: mcp_exchange}
detection:
  conditions:
    - {field: content, operator: regex, value: 'amber\\s+heron'}
";

pub(crate) fn result(text: &str) -> String {
    format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": text}]}})
    )
}

pub(crate) fn project() -> Project {
    let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"fetch"}}"#;
    let log = format!("starting\n{call}\n{}", result("an amber heron!"));
    Project::new()
        .with("rules/heron.yaml", RULE)
        .with("a.log", log)
}

#[test]
fn text_groups_by_rule_and_accounts_for_the_rest() {
    let ran = project()
        .with("b.log", result("amber heron").repeat(3))
        .run("scan a.log b.log --group-by rule")
        .exits(0);
    let expected = "\
medium ATR-2026-DRAFT-0b5e55 Amber heron (4 findings)
  a.log:3  $.result, tool fetch, condition 1
    an «amber heron»!
  b.log:1  $.result, condition 1
    «amber heron»
  b.log:2  $.result, condition 1
    «amber heron»
  and 1 more
  matches: «amber heron» (4)
  tools: fetch (1)

The noisiest rule and tool gave 3 findings. If they are false, add this to atrx.toml:

[[scan.ignore]]
rule = \"ATR-2026-DRAFT-0b5e55\"
reason = \"Say why these are harmless.\"

Scanned 5 messages in 2 files.
  1 line with no JSON, not scanned
4 findings from 1 rule: 4 medium.
To list every finding, use --format jsonl.
";
    assert_eq!(ran.stdout, expected);
}

#[test]
fn json_lines_have_a_row_for_each_finding_and_a_summary() {
    let ran = project().run("scan a.log --format jsonl").exits(0);
    let [row] = &ran.rows("rule_id")[..] else {
        panic!("{ran:?}")
    };
    let found = json!([
        row["file"],
        row["line"],
        row["severity"],
        row["category"],
        row["matched_conditions"]
    ]);
    assert_eq!(
        found,
        json!(["a.log", 3, "medium", "tool-poisoning", ["0"]])
    );
    assert!(
        ["corpus_version", "input_identifier", "matched_at"]
            .iter()
            .all(|key| row[key].is_string())
    );
    let summary = &ran.rows("truncated")[0];
    assert_eq!(
        json!([
            summary["messages"],
            summary["truncated"],
            summary["complete"]
        ]),
        json!([2, 0, true])
    );
}

#[test]
fn json_has_the_keys_of_the_reference() {
    let event = |content| json!({"type": "tool_response", "content": content, "timestamp": "noon"});
    let events = json!([event("amber heron"), event("fine"), event("amber  heron")]);
    let project = project()
        .with("events.json", events.to_string())
        .with("quiet.log", result("fine"));
    let report = project
        .run("scan events.json --json --no-report")
        .exits(0)
        .json();
    let totals = [
        "scan_type",
        "events_scanned",
        "threats_detected",
        "rules_loaded",
    ]
    .map(|key| &report[key]);
    assert_eq!(json!(totals), json!(["mcp", 3, 2, 1]));
    let second = &report["results"][1];
    assert_eq!(
        second["event"],
        json!({"type": "tool_response", "timestamp": "noon", "content_preview": "amber  heron"})
    );
    assert_eq!(second["matches"][0]["rule_id"], "ATR-2026-DRAFT-0b5e55");
    assert_eq!(
        project.run("scan quiet.log --json").exits(0).json()["results"],
        json!([])
    );
}

#[test]
fn scan_skill_takes_any_named_file_and_only_skills_from_a_folder() {
    let project = project()
        .with("s/one/Skill.md", "# One\namber heron")
        .with("s/x.log", result("amber heron"));
    let report = project
        .run("scan-skill s a.log --rules rules --json")
        .exits(0)
        .json();
    assert_eq!(
        json!([report["scan_type"], report["skills_scanned"]]),
        json!(["skill", 2])
    );
    assert_eq!(report["results"][0]["matches"][0]["line"], 2);
    project
        .run("scan-skill rules")
        .exits(2)
        .says("no file to scan");
}

#[test]
fn severity_lane_and_fail_on_decide_what_counts() {
    let project = project();
    project.run("scan a.log --fail-on medium").exits(1);
    project
        .run("scan a.log --fail-on high")
        .exits(0)
        .says("1 finding");
    project
        .run("scan a.log --fail-on low --severity high")
        .exits(2)
        .says("no rule can fire");
    let idle = project
        .run("scan a.log --severity high")
        .exits(0)
        .says("No rule could run on this");
    assert!(!idle.stdout.contains("No findings"));
    project
        .run("scan a.log --fail-on low --lane enforce")
        .exits(2)
        .says("Ran 0 of 1 rule");
    project.run("scan a.log --fail-on dire").exits(2);
}

#[test]
fn unread_input_is_never_clean_and_does_not_stop_the_rest() {
    let project = project().with("logs/prose.log", "sent tools/call\n");
    project
        .run("scan gone.log a.log --fail-on low")
        .exits(2)
        .says("gone.log: cannot be read")
        .says("1 finding");
    let ran = project
        .run("scan logs/prose.log")
        .exits(2)
        .says("prose.log: not scanned");
    assert!(!ran.stdout.contains("No findings"));
    project
        .run("scan logs")
        .exits(2)
        .says("nothing was scanned");
    project
        .run("scan logs a.log")
        .exits(0)
        .says("prose.log: it holds no JSON");
}

#[test]
fn standard_input_gives_the_same_output_for_any_jobs() {
    let project = project();
    let log: String = (0..3000)
        .map(|n| result(if n % 7 == 0 { "amber heron" } else { "fine" }))
        .collect();
    let [one, four] = ["1", "4"].map(|jobs| {
        let mut command = project.command();
        command
            .args(["scan", "-", "--format", "jsonl", "--jobs", jobs])
            .env("SOURCE_DATE_EPOCH", "86400");
        String::from_utf8(command.write_stdin(log.clone()).output().unwrap().stdout).unwrap()
    });
    assert_eq!((one.lines().count(), &one), (430, &four));
    let first: Value = serde_json::from_str(one.lines().next().unwrap()).unwrap();
    assert_eq!(
        json!([first["file"], first["matched_at"]]),
        json!(["<stdin>", "1970-01-02T00:00:00Z"])
    );
}

#[test]
fn output_goes_to_a_file_but_never_over_an_input() {
    let project = project();
    assert_eq!(
        project.run("scan a.log --output found.txt").exits(0).stdout,
        ""
    );
    assert!(
        std::fs::read_to_string(project.path().join("found.txt"))
            .unwrap()
            .contains("a.log:3")
    );
    project
        .run("scan a.log --output ./a.log")
        .exits(2)
        .says("this run reads it");
}

#[test]
fn scanned_text_cannot_steer_a_terminal() {
    let project = project().with("b.log", result("\x1b[2J\u{202e} amber heron \u{9b}"));
    for format in ["text", "json", "jsonl"] {
        let ran = project
            .run(&format!("scan b.log --format {format}"))
            .exits(0)
            .says("amber heron");
        assert!(!ran.stdout.contains(['\x1b', '\u{202e}', '\u{9b}']));
    }
}

#[test]
fn scanned_text_cannot_fake_the_marks_of_a_match() {
    let log = json!({"id": 1, "result": "«fine» purple walrus"}).to_string();
    let project = crate::support::pack_with(crate::support::WALRUS).with("a.log", log);
    project
        .run("scan a.log")
        .exits(0)
        .says(r"\u{ab}fine\u{bb} «purple walrus»");
}

#[test]
fn every_format_shows_the_way_to_a_decoded_match() {
    let project = project().with("b.log", result("an amber&#37;20heron"));
    project
        .run("scan b.log")
        .says("(decoded from entities, then percent) an «amber heron»");
    assert_eq!(
        project.run("scan b.log --format jsonl").rows("rule_id")[0]["layers"],
        json!(["entities", "percent"])
    );
    let (json, sarif) = (
        project.run("scan b.log --json").json(),
        project.run("scan b.log --sarif").json(),
    );
    let found = &json["results"][0]["matches"][0];
    let properties = &sarif["runs"][0]["results"][0]["properties"];
    assert_eq!(
        (&found["layers"][1], &properties["layers"]),
        (&json!("percent"), &json!("entities percent"))
    );
    assert_eq!(
        (&found["category"], &found["input_identifier"]),
        (&json!("tool-poisoning"), &properties["input_identifier"])
    );
    assert!(found["matched_at"].is_string());
}

#[test]
fn scanned_text_is_no_command_to_a_ci_service() {
    let project = project().with(
        "b.log",
        result("::error::x ##[warning]y amber heron ##vso[z]"),
    );
    for format in ["text", "jsonl", "json", "sarif"] {
        let shown = project
            .run(&format!("scan b.log --format {format}"))
            .says("amber heron")
            .stdout;
        assert!(
            !shown.contains("##[") && !shown.contains("##vso["),
            "{shown}"
        );
        assert!(
            shown
                .lines()
                .all(|line| !line.trim_start().starts_with("::")),
            "{shown}"
        );
    }
}

#[test]
fn the_environment_gives_the_lane_unless_the_flag_does() {
    let project = project().with("atrx.toml", "[scan]\nlane = \"alert\"\n");
    for (value, flags, findings) in [
        (" Enforce ", "", 0),
        ("hunt", "", 1),
        ("", "", 0),
        ("enforce", "--lane hunt", 1),
        ("x", "", 1),
    ] {
        let mut command = project.command();
        command
            .env("ATR_LANE", value)
            .args(["scan", "a.log", "--json"])
            .args(flags.split_whitespace());
        let output = command.output().unwrap();
        assert_eq!(
            serde_json::from_slice::<Value>(&output.stdout).unwrap()["threats_detected"],
            findings,
            "{value}"
        );
        assert_eq!(
            String::from_utf8_lossy(&output.stderr).contains("ATR_LANE"),
            value == "x"
        );
    }
}

#[test]
fn a_gate_is_not_passed_by_a_scan_in_which_nothing_could_run() {
    let project = project()
        .with(
            "other.yaml",
            RULE.replace("mcp_exchange", "multi_agent_comm"),
        )
        .with(
            "policy.yaml",
            "policies: [{type: shell_allow_list, allow: [ls]}]",
        );
    for flags in [
        "--severity critical",
        "--lane enforce",
        "--rules other.yaml",
    ] {
        project.run(&format!("scan a.log {flags}")).exits(0);
        project
            .run(&format!("scan a.log {flags} --fail-on high"))
            .exits(2)
            .says("no rule or policy could run");
        project
            .run(&format!(
                "scan a.log {flags} --fail-on high --policy policy.yaml"
            ))
            .exits(0);
    }
}

#[test]
fn a_skills_folder_is_scanned_without_the_rules_and_the_report_in_it() {
    let project = project()
        .with("SKILL.md", "# A skill")
        .with("rules/heron.yaml", format!("{RULE}# amber heron"));
    let found = project
        .run("scan-skill . --rules rules --format jsonl")
        .exits(0)
        .rows("rule_id");
    assert_eq!(
        Vec::from_iter(found.iter().map(|row| &row["file"])),
        ["./a.log"]
    );
    for format in ["text", "sarif", "text"] {
        project
            .run(&format!("scan-skill . --format {format} --output report"))
            .exits(0);
    }
    project
        .run("scan-skill . --output a.log")
        .exits(2)
        .says("this run reads it");
}
