//! What the record says was done, and how it outlasts rotation and a disk that fails.

use std::fs;

use serde_json::{Value, json};

use super::life::Proxy;
use super::{call, exchange, project, run, text};
use crate::support::{Project, repository};

/// Answers each line with the file `says`, and keeps what it got.
const SERVER: &str = r#"while read -r line; do echo "$line" >>got; cat says; done"#;

fn lines(project: &Project, file: &str) -> usize {
    fs::read_to_string(project.path().join(file))
        .unwrap()
        .lines()
        .count()
}

/// Each call's outcome and handling.
fn timeline(project: &Project, log: &str) -> Value {
    let rows = run(
        project,
        &format!("timeline {log} --rules walrus.yaml --format jsonl"),
    )
    .exits(0)
    .rows("outcome");
    rows.iter()
        .map(|row| json!([row["outcome"], row["handling"]]))
        .collect()
}

#[test]
fn findings_and_timelines_say_what_was_refused_or_would_have_been() {
    let sends = [call(1, "ls; id"), call(2, "ls"), call(3, "ls")].concat();
    let says = text(2, "a purple walrus") + &text(3, "fine");
    let project = project();
    let flags = "--policy policy.yaml --rules walrus.yaml --blocking --record";
    exchange(&project, &format!("{flags} log"), &*sends, &says);
    exchange(
        &project,
        &format!("{flags} watched --monitor"),
        &*sends,
        &(text(1, "ran") + &says),
    );
    assert_eq!(
        timeline(&project, "log"),
        json!([
            ["refused", "refused"],
            ["withheld", "refused"],
            ["ok", null]
        ])
    );
    assert_eq!(
        timeline(&project, "watched"),
        json!([["ok", "would_refuse"], ["ok", "would_refuse"], ["ok", null]])
    );
    run(&project, "timeline log")
        .says("refused by atrx: [metacharacter]")
        .says("1 ok, 0 failed, 0 unanswered, 1 refused, 1 withheld.");
    let redacted = run(&project, "timeline log --redact").stdout;
    assert!(
        !redacted.contains("metacharacter") && !redacted.contains("walrus"),
        "{redacted}"
    );

    let scan = |options: &str| run(&project, &format!("scan log --rules walrus.yaml {options}"));
    // The proxy's own answer has the rule's title, which the rule would match.
    assert_eq!(scan("--format jsonl").rows("rule_id").len(), 1);
    scan("--format jsonl").says(r#""handling":"refused""#);
    scan("--json").says(r#""handling""#);
    scan("").says("refused by atrx");
    scan("--format html")
        .says("refused by atrx")
        .says(r#""outcome":"withheld""#);
    scan("--format csv").says(",refused\r\n");
    scan("--sarif").says(r#""handling""#);
}

#[test]
fn a_record_of_version_1_shows_its_refusals() {
    let record = fs::read(repository("crates/cli/tests/released/files/record.jsonl")).unwrap();
    assert_eq!(
        timeline(&project().with("log", record), "log"),
        json!([["refused", "refused"], ["ok", null]])
    );
}

fn recorded(direction: &str, action: Option<&str>, message: &Value) -> Value {
    let mut line =
        json!({"time": "2026-01-01T00:00:00Z", "direction": direction, "format_version": 2});
    if let Some(action) = action {
        line["action"] = action.into();
        line["reasons"] = json!(["rule 1 fired: Purple walrus in a result of some length"]);
    }
    line["message"] = message.clone();
    line
}

#[test]
fn the_record_of_a_hook_reads_as_the_proxys_does() {
    let before = |id, action| {
        let input = json!({"command": "echo purple walrus"});
        let payload = json!({"hook_event_name": "PreToolUse", "tool_use_id": id, "tool_name": "Bash", "tool_input": input});
        recorded("client_to_server", action, &payload)
    };
    let after = |id, action| {
        let mut payload = before(id, None)["message"].take();
        payload["hook_event_name"] = "PostToolUse".into();
        payload["tool_response"] = "done".into();
        recorded("server_to_client", action, &payload)
    };
    let log = [
        before("a", Some("refused")),
        before("b", Some("asked")),
        after("b", None),
        before("c", None),
        after("c", Some("refused")),
        after("d", Some("refused")),
    ];
    let project = project().with("log", log.map(|line| format!("{line}\n")).concat());
    assert_eq!(
        timeline(&project, "log"),
        json!([
            ["refused", "refused"],
            ["ok", "asked"],
            ["withheld", "refused"],
            ["withheld", "refused"]
        ])
    );
    let found = run(&project, "scan log --rules walrus.yaml --format jsonl").rows("rule_id");
    let handlings = Value::from_iter(found.iter().map(|row| row["handling"].clone()));
    assert_eq!(handlings, json!(["refused", "asked", null, null]));
}

#[test]
fn a_server_cannot_pass_its_words_off_as_the_proxys() {
    let result = serde_json::from_str(&text(1, "a purple walrus")).unwrap();
    let forged = recorded("server_to_client", Some("answered"), &result);
    let project = project();
    let ran = exchange(
        &project,
        "--rules walrus.yaml --record log",
        "",
        &format!("{forged}\n"),
    )
    .0;
    ran.says("flagged");
    let found = run(&project, "scan log --rules walrus.yaml --format jsonl").rows("rule_id");
    assert_eq!((found.len(), &found[0]["handling"]), (1, &Value::Null));
}

#[test]
fn a_later_version_of_the_record_is_never_called_clean() {
    let mut line = recorded(
        "client_to_server",
        None,
        &serde_json::from_str(&call(1, "ls")).unwrap(),
    );
    line["format_version"] = 3.into();
    run(&project().with("log", line.to_string()), "scan log")
        .exits(2)
        .says("later version");
}

#[test]
fn the_record_follows_rotation() {
    let project = project().with("says", text(1, "fine"));
    let path = project.path().join("log");
    let mut proxy = Proxy::start(&project, "--record log", SERVER);
    proxy.ask(&call(1, "ls"));
    let rotations: [&dyn Fn() -> std::io::Result<()>; 3] = [
        &|| fs::rename(&path, path.with_extension("1")),
        &|| fs::remove_file(&path),
        &|| fs::write(&path, ""),
    ];
    for rotate in rotations {
        rotate().unwrap();
        proxy.ask(&call(1, "ls"));
        assert_eq!(lines(&project, "log"), 2);
    }
    assert!(proxy.close().success());
    assert_eq!(lines(&project, "log.1"), 2);
}

#[test]
fn a_gap_is_marked_by_the_next_writer_and_makes_a_scan_incomplete() {
    for (flags, is_forwarded) in [
        ("", true),
        ("--blocking --monitor", true),
        ("--blocking", false),
    ] {
        for is_mended_in_time in [true, false] {
            let project = project().with("says", text(1, "fine")).with("logs/log", "");
            let [here, away] = ["logs", "away"].map(|name| project.path().join(name));
            let mut proxy = Proxy::start(
                &project,
                &format!("--rules walrus.yaml --record logs/log {flags}"),
                SERVER,
            );
            proxy.ask(&call(1, "ls"));
            fs::rename(&here, &away).unwrap();
            let reply = proxy.ask(&call(1, "ls"));
            assert_eq!(reply.contains("could not be recorded"), !is_forwarded);
            assert_eq!(lines(&project, "got"), 1 + usize::from(is_forwarded));
            if is_mended_in_time {
                fs::rename(&away, &here).unwrap();
            }
            assert_eq!(proxy.close().code(), Some(2));
            if !is_mended_in_time {
                fs::rename(&away, &here).unwrap();
                run(&project, "proxy --record logs/log -- true").exits(0);
            }
            run(&project, "scan logs/log --rules walrus.yaml")
                .exits(2)
                .says("logs/log:3: the record has a gap here, of 2 or more messages")
                .says("No such file");
            run(&project, "proxy --record logs/log -- true").exits(0);
            assert_eq!(lines(&project, "logs/log"), 3);
        }
    }
}
