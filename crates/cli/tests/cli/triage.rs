//! Choosing rules, baselines, redaction and limits in `atrx scan`.

use serde_json::{Value, json};

use crate::support::{Project, WALRUS, pack_with};

pub(crate) fn result(text: &str) -> String {
    format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": text}]}})
    )
}

pub(crate) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Two rules, and `a.log`, on which each fires once.
pub(crate) fn project() -> Project {
    pack_with(WALRUS).with("a.log", result("a purple walrus") + &result("a grey seal"))
}

fn column(project: &Project, line: &str, key: &str) -> Vec<Value> {
    let rows = project
        .run(&format!("{line} --format jsonl"))
        .rows("rule_id");
    rows.into_iter().map(|row| row[key].clone()).collect()
}

fn read(project: &Project, name: &str) -> String {
    std::fs::read_to_string(project.path().join(name)).unwrap()
}

#[test]
fn a_fingerprint_follows_the_payload_and_not_its_place() {
    let moved = format!(
        "\nstarting\n{}{}",
        result("fine"),
        result("a purple walrus")
    );
    let project = project()
        .with("x/b.log", utf16(&moved))
        .with("c.log", result("a purple walrus, and worse"));
    let [a, b, c] = ["a.log", "x", "c.log"]
        .map(|path| column(&project, &format!("scan {path}"), "fingerprint"));
    assert_eq!(a[0], b[0]);
    assert!(a[0] != a[1] && a[0] != c[0]);
}

#[test]
fn a_skills_fingerprint_covers_its_matching_lines_only() {
    let project = pack_with(WALRUS.replace("tags:", "tags:\n  scan_target: skill"))
        .with("a.md", "a purple walrus\n")
        .with("b.md", utf16("# Title\n\na purple walrus\nThe end.\n"))
        .with("c.md", "a purple walrus\nand another purple walrus\n");
    let prints = column(&project, "scan a.md b.md c.md", "fingerprint");
    assert!(
        prints[0] == prints[1] && prints[0] != prints[2],
        "{prints:?}"
    );
}

#[test]
fn rules_are_picked_by_id_or_category() {
    let project = project();
    for (flags, titles) in [
        ("--include tool-poisoning", json!(["Purple walrus"])),
        ("--exclude atr-2026-draft-00000A", json!(["Grey seal"])),
        (
            "--include ATR-* --exclude tool-poisoning,prompt-injection",
            json!([]),
        ),
    ] {
        assert_eq!(
            json!(column(&project, &format!("scan a.log {flags}"), "title")),
            titles
        );
    }
    project
        .run("scan a.log --exclude ATR-2026")
        .exits(2)
        .says("picks no rule")
        .says("tool-poisoning");
}

#[test]
fn a_baseline_accepts_as_many_repeats_as_it_saw() {
    let project = project();
    project
        .run("scan a.log --write-baseline known.json")
        .exits(0)
        .says("Wrote 2 findings");
    let schema =
        serde_json::from_str(include_str!("../../../../schema/baseline.schema.json")).unwrap();
    let written = read(&project, "known.json");
    assert!(jsonschema::is_valid(
        &schema,
        &serde_json::from_str(&written).unwrap()
    ));
    assert!(!jsonschema::is_valid(
        &schema,
        &json!({"version": 1, "findings": [{}]})
    ));
    assert!(!written.contains("walrus"));
    let project = project
        .with("known.json", utf16(&written))
        .with("b.log", result("a purple walrus").repeat(2));
    project
        .run("scan a.log --baseline known.json --fail-on low")
        .exits(0)
        .says("No new findings");
    let ran = project
        .run("scan b.log --baseline known.json --fail-on low --format jsonl")
        .exits(1);
    let totals = ["findings", "baselined", "baseline_unmatched"]
        .map(|key| ran.rows("complete")[0][key].clone());
    assert_eq!(
        json!([totals, ran.rows("rule_id")[0]["line"]]),
        json!([[1, 1, 1], 2])
    );
}

#[test]
fn a_baseline_is_never_lost_and_replaces_nothing_else() {
    let project = project()
        .with("notes.txt", "mine")
        .with("next.json", r#"{"version":3}"#);
    project
        .run("scan a.log --write-baseline known.json")
        .exits(0);
    let before = read(&project, "known.json");
    project
        .run("scan gone.log --write-baseline known.json")
        .exits(2)
        .says("incomplete scan");
    project
        .run("scan a.log --baseline known.json -o known.json")
        .exits(2);
    project
        .run("scan a.log --write-baseline notes.txt")
        .exits(2)
        .says("not a baseline");
    assert_eq!(
        [read(&project, "known.json"), read(&project, "notes.txt")],
        [before, "mine".into()]
    );
    project
        .run("scan a.log --baseline next.json")
        .exits(2)
        .says("version 1 or 2, not 3");
    project
        .run("scan a.log --baseline notes.txt")
        .exits(2)
        .says("notes.txt:1:1");
}

#[test]
fn suppressed_matches_are_shown_on_request_and_never_fail() {
    let project = pack_with(WALRUS.replace("tags:", "tags:\n  suppress_in_code_blocks: true"))
        .with("a.log", result("see `purple walrus`"));
    assert!(column(&project, "scan a.log", "suppressed").is_empty());
    assert_eq!(
        column(&project, "scan a.log --show-suppressed", "suppressed"),
        [true]
    );
    project
        .run("scan a.log --show-suppressed --fail-on low")
        .exits(0)
        .says("1 suppressed finding");
}

#[test]
fn redaction_leaves_no_scanned_text_in_any_format() {
    let rule =
        format!("{WALRUS}response:\n  message_template: '{{tool_name}} got {{matched_pattern}}'\n");
    let call = json!({"jsonrpc": "2.0", "id": "SECRET", "method": "tools/call",
        "params": {"name": "look", "arguments": {"a": "SECRET purple  walrus"}}});
    let wrapped =
        json!({"SECRET": call, "timestamp": "SECRET", "sessionId": "SECRET", "server": "SECRET"});
    let broken = json!({"type": "tool_call", "content": "", "trace": {"spans": "SECRET"}});
    let project = pack_with(rule).with("a.log", format!("{wrapped}\n{broken}\n"));
    assert_eq!(
        column(&project, "scan a.log", "message"),
        ["look got purple  walrus"]
    );
    for format in ["text", "json", "jsonl", "sarif"] {
        let ran = project
            .run(&format!("scan a.log --redact --format {format}"))
            .says("look got ");
        let all = ran.stdout + &ran.stderr;
        assert!(
            !all.contains("SECRET") && !all.contains("purple  walrus"),
            "{all}"
        );
    }
}

#[test]
fn limits_can_be_moved_either_way() {
    let deep = format!(
        "{}\"purple walrus\"{}",
        "[".repeat(99_000),
        "]".repeat(99_000)
    );
    let call = format!(
        r#"{{"jsonrpc":"2.0","method":"tools/call","params":{{"name":"a","arguments":{deep}}}}}"#
    );
    let project = project().with("deep.log", call);
    project.run("scan deep.log").exits(2).says("--max-nesting");
    project
        .run("scan deep.log --max-nesting 100000 --fail-on low")
        .exits(1);
    project
        .run("scan a.log --max-record-size 20")
        .exits(2)
        .says("larger than 20 bytes");
    project.run("scan a.log --max-record-size 1KiB").exits(0);
    project
        .run("scan a.log --max-record-size 3GiB")
        .exits(2)
        .says("2GiB");
}

#[test]
fn the_summary_names_rules_that_met_no_event_of_their_kind() {
    let call = json!({"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "a"}});
    let project = project().with("call.log", call.to_string());
    let unapplied =
        |log| project.run(&format!("scan {log} --json")).json()["summary"]["not_applied"].clone();
    assert_eq!(
        [unapplied("call.log"), unapplied("a.log")],
        [json!(["ATR-2026-DRAFT-00000b"]), json!([])]
    );
    project.run("scan call.log").says("Ran 1 of 2 rules");
}

#[test]
fn a_transcript_with_no_tool_traffic_is_named() {
    let turn = json!({"type": "user", "sessionId": "s", "uuid": "u",
        "message": {"role": "user", "content": "a grey seal"}});
    let project = project().with("chat.jsonl", turn.to_string());
    project
        .run("scan chat.jsonl --fail-on low")
        .exits(0)
        .says("no tool traffic: chat.jsonl");
    project
        .run("scan chat.jsonl --fail-on low --conversation")
        .exits(1);
    let spans =
        json!({"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": "a", "spanId": "b"}]}]}]});
    let ran = project
        .with("spans.json", spans.to_string())
        .run("scan spans.json chat.jsonl --json");
    assert_eq!(ran.json()["summary"]["no_traffic"], json!(["chat.jsonl"]));
}
