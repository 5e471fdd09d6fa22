//! `atrx test`: cases as deliveries, and cases that are messages.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, WALRUS, pack_with};
use crate::triage::utf16;

pub(crate) const CALL: &str = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"note","arguments":{"text":"a purple walrus"}}}"#;
pub(crate) const RESULT: &str =
    r#"{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"a grey seal"}]}}"#;

/// The walrus rule with these true positives, in YAML's flow style, and no other case.
pub(crate) fn with_attacks(cases: &[&str]) -> String {
    let cases = String::from_iter(cases.iter().map(|case| format!("    - {case}\n")));
    format!(
        "{}test_cases:\n  true_positives:\n{cases}",
        WALRUS.split("test_cases:").next().unwrap()
    )
}

#[track_caller]
fn first_case(project: &Project, code: i32) -> Value {
    project
        .run("test rules/walrus.yaml --format jsonl")
        .exits(code)
        .rows("kind")
        .remove(0)
}

#[test]
fn a_case_says_on_which_deliveries_its_rule_fires() {
    let on_calls = |field: &str, value: &str, case| {
        let rule = with_attacks(&[case])
            .replace("mcp_exchange", "tool_call")
            .replace(r"purple\s+walrus", value);
        rule.replace("field: content", &format!("field: {field}"))
    };
    let on_name = |case| on_calls("tool_name", "^drop$", case);
    let on_keys = |case| on_calls("tool_args", r#"^\{\s*"path""#, case);
    for (rule, deliveries) in [
        (WALRUS.into(), json!(["call", "definition", "result"])),
        (
            WALRUS.replace("experimental", "draft"),
            json!(["call", "definition", "result"]),
        ),
        (
            WALRUS.replace("mcp_exchange", "llm_io"),
            json!(["definition", "result"]),
        ),
        (on_name("{tool_name: drop}"), json!(["call", "definition"])),
        // As a test, a call with no name has its text for one.
        (on_name("{input: drop}"), json!([])),
        (on_keys(r#"{input: "{\n \"path\": 1}"}"#), json!(["call"])),
    ] {
        let row = first_case(&pack_with(&rule), 0);
        assert_eq!(
            (&row["outcome"], &row["in_traffic"]),
            (&json!("passed"), &deliveries),
            "{rule}"
        );
    }
}

#[test]
fn a_rule_that_fires_on_no_delivery_is_named_with_the_reason() {
    let unreached = WALRUS
        .replace("mcp_exchange", "multi_agent_comm")
        .replace("field: tool_description", "field: content");
    for (rule, reason) in [
        (
            unreached,
            "as a call: the source filter keeps `multi_agent_comm` rules off `tool_call` events",
        ),
        (
            WALRUS.replace("field: content", "field: agent_message"),
            "`agent_message`",
        ),
    ] {
        let project = pack_with(rule);
        let ran = project
            .run("test")
            .exits(0)
            .says("00000a fires on none of its attacks in real messages")
            .says(reason);
        ran.says("not in traffic")
            .says("1 rule fired on no real message");
        assert_eq!(
            project.run("test --json").json()["summary"]["rules_not_in_traffic"],
            json!(["ATR-2026-DRAFT-00000a"])
        );
    }
}

#[test]
fn a_semantic_rule_says_that_only_its_fallback_ran() {
    let project = pack_with(WALRUS.replace(
        "detection:",
        "detection:\n  method: semantic\n  semantic: {fallback_method: pattern}",
    ));
    assert_eq!(first_case(&project, 0)["fallback_only"], true);
    project
        .run("test")
        .says("fallback only")
        .says("no model, for 1 semantic rule");
    assert_eq!(first_case(&pack_with(WALRUS), 0)["fallback_only"], false);
}

#[test]
fn messages_are_scanned_with_their_rule_and_with_the_pack() {
    let wrapped = format!(r#"{{"time": "2026-01-01T00:00:00Z", "message": {CALL}}}"#);
    for first in [
        CALL,
        &wrapped,
        &format!("'2026-01-01T00:00:00Z sent {CALL}'"),
    ] {
        let row = first_case(
            &pack_with(with_attacks(&[&format!("messages: [{first}, {RESULT}]")])),
            0,
        );
        assert_eq!(
            [&row["in_traffic"], &row["matched_conditions"]],
            [&json!(["call"]), &json!([1])]
        );
        assert_eq!(row["also_matched_by"], json!(["ATR-2026-DRAFT-00000b"]));
    }
    let calls = with_attacks(&[&format!("messages: [{CALL}]")]);
    pack_with(calls.replace("mcp_exchange", "llm_io"))
        .run("test")
        .exits(1)
        .says("runs on none of its messages");
    pack_with(calls.replace("a purple", "a mauve"))
        .run("test")
        .exits(1)
        .says("no match in `content` for condition 1");
    pack_with(calls.replace("a purple walrus", "YSBsYXJnZSBwdXJwbGUgd2FscnVz"))
        .run("test")
        .exits(0);
}

#[test]
fn messages_that_a_scan_would_not_read_whole_are_an_error() {
    for (case, message) in [
        (
            format!("messages: [{CALL}, {{text: a purple walrus}}]"),
            "has an item that is no message",
        ),
        (
            "messages: [a purple walrus]".into(),
            "has an item that is no message",
        ),
        ("messages: []".into(), "has no list of messages"),
        (format!("messages: {CALL}"), "has no list of messages"),
        (
            format!("{{messages: [{CALL}], log: a.jsonl}}"),
            "has both `messages` and `log`",
        ),
        (
            "log: absent.jsonl".into(),
            "can't read the log \"absent.jsonl\"",
        ),
        (
            "log: seal.yaml".into(),
            "can't be scanned whole: seal.yaml: not scanned",
        ),
    ] {
        let project = pack_with(with_attacks(&[&case]));
        project
            .run("test")
            .exits(2)
            .says(message)
            .says("rules/walrus.yaml:21:");
        project.run("validate").exits(1).says(message);
    }
    let both = with_attacks(&[&format!("{{input: a purple walrus, messages: [{RESULT}]}}")]);
    pack_with(both)
        .run("test")
        .exits(0)
        .says("its `messages` is not run");
}

#[test]
fn a_log_is_read_from_inside_the_pack_however_it_was_saved() {
    let rule = with_attacks(&["log: ../logs/a.jsonl"]);
    let log = format!("starting\r\n{RESULT}\r\n\r\n{CALL}\r\n");
    for bytes in [log.clone().into_bytes(), utf16(&log)] {
        let project = Project::new()
            .with("rules/deep/walrus.yaml", &rule)
            .with("rules/logs/a.jsonl", bytes);
        for path in ["", "rules", "rules/deep", "./rules/deep/walrus.yaml"] {
            project
                .run(&format!("test {path}"))
                .exits(0)
                .says("in traffic: call");
        }
        let folder = project.path();
        fs::create_dir(folder.join("package")).unwrap();
        fs::rename(folder.join("rules"), folder.join("package/rules")).unwrap();
        assert!(
            std::process::Command::new("tar")
                .args(["czf", "pack.tgz", "package"])
                .current_dir(folder)
                .status()
                .unwrap()
                .success()
        );
        project.run("test pack.tgz").exits(0);
        project
            .run("test package/rules/deep")
            .exits(2)
            .says("inside the pack");
    }
}

#[test]
fn a_log_outside_the_pack_is_never_read() {
    let project = Project::new().with("secret.jsonl", CALL);
    let whole = project.path().join("secret.jsonl");
    let project = [
        "../secret.jsonl",
        "a/../../secret.jsonl",
        whole.to_str().unwrap(),
    ]
    .into_iter()
    .fold(project, |project, path| {
        let project = project.with(
            "rules/walrus.yaml",
            with_attacks(&[&format!("log: '{path}'")]),
        );
        project
            .run("test")
            .exits(2)
            .says("not a relative path inside the pack");
        project
    });
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(whole, project.path().join("rules/link")).unwrap();
        let project = project.with("rules/walrus.yaml", with_attacks(&["log: link"]));
        project
            .run("test")
            .exits(2)
            .says("it links out of the pack");
    }
}

#[test]
fn many_near_equal_rules_are_all_listed_where_they_are_asked_for() {
    let copy = |number: usize| {
        with_attacks(&["input: a purple walrus"]).replace("00000a", &format!("{number:06}"))
    };
    let project = (0..100).fold(Project::new(), |project, n| {
        project.with(&format!("rules/{n}.yaml"), copy(n))
    });
    project
        .run("test")
        .exits(0)
        .says("0 caught by their rule alone, 100 by other rules too");
    project.run("test --id 000007").says("and 96 more");
    let rows = project.run("test --format jsonl").rows("kind");
    assert!(
        rows.iter()
            .all(|row| row["also_matched_by"].as_array().unwrap().len() == 99)
    );
    assert_eq!(
        project.run("coverage --json").json()["summary"]["rules_redundant"],
        99
    );
}

#[test]
fn a_case_of_messages_is_shown_by_what_its_last_one_says() {
    let cases =
        [[RESULT, CALL], [CALL, RESULT]].map(|both| format!("messages: [{}]", both.join(", ")));
    let ran = pack_with(with_attacks(&[&cases[0], &cases[1]])).run("test rules/walrus.yaml");
    assert!(!ran.stdout.contains("jsonrpc"), "{}", ran.stdout);
    ran.exits(0)
        .says("a purple walrus\"}")
        .says("line 22   a grey seal");
}
