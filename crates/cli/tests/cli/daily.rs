//! A scan that runs each day: a baseline that grows, ignores, and reports that can be shared.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, Ran, TEAM, WALRUS, call, result};

const DAILY: &str = "scan logs --format jsonl --baseline seen.json --write-baseline seen.json";

fn project() -> Project {
    Project::new().with("rules/walrus.yaml", WALRUS)
}

fn attack(session: &str) -> String {
    result((session, "2026-03-01T10:00:00Z"), 1, "purple walrus")
}

fn column(project: &Project, line: &str, key: &str) -> Value {
    let rows = project.run(line).rows("rule_id");
    rows.into_iter().map(|mut row| row[key].take()).collect()
}

#[test]
fn each_finding_is_reported_once_however_its_log_comes_and_goes() {
    let mut project = project();
    for (sessions, new) in [
        (&["a"][..], json!(["a"])),
        (&["a", "b"], json!(["b"])),
        (&["b"], json!([])),
        (&["late", "a", "b", "b"], json!(["late", "b"])),
        (&["b", "b", "a", "late"], json!([])),
    ] {
        let log = String::from_iter(sessions.iter().map(|session| attack(session)));
        project = project.with("logs/a.jsonl", log);
        assert_eq!(column(&project, DAILY, "session"), new, "{sessions:?}");
    }
}

#[test]
fn a_new_finding_fails_once_and_an_empty_file_is_no_baseline_yet() {
    let project = project()
        .with("logs/a.jsonl", attack("a"))
        .with("seen.json", "")
        .with("atrx.toml", "[scan]\nfail-on = 'low'");
    project.run("scan logs --baseline gone.json").exits(2);
    project.run(DAILY).exits(1).says("Added 1 finding to");
    project.run(DAILY).exits(0).says("Added 0 findings to");
    let damaged = project.with("seen.json", "{\"version\": 2,\n");
    damaged.run(DAILY).exits(2).says("seen.json:2:");
}

#[test]
fn a_broken_log_does_not_bring_back_what_was_reported() {
    let project = project().with("logs/a.jsonl", attack("a"));
    project.run(DAILY).exits(0);
    let project = project
        .with("logs/b.jsonl", attack("b"))
        .with("logs/c.jsonl.gz", b"\x1f\x8b\x08cut")
        .with("other.json", r#"{"version": 2, "findings": []}"#);
    project
        .run("scan logs --baseline seen.json --write-baseline other.json")
        .exits(2)
        .says("never replaces a baseline");
    assert_eq!(project.run(DAILY).exits(2).rows("rule_id").len(), 1);
    assert_eq!(project.run(DAILY).exits(2).rows("rule_id").len(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_finding_that_reached_nobody_is_not_accepted() {
    let project = project().with("logs/a.jsonl", attack("a"));
    for format in ["jsonl", "html", "text"] {
        let line = DAILY.replace("jsonl", format) + " --output /dev/full";
        project.run(&line).exits(2).says("cannot write seen.json");
    }
    assert_eq!(column(&project, DAILY, "session"), json!(["a"]));
}

#[test]
fn a_baseline_of_version_1_grows_and_keeps_its_entries() {
    let project = project().with("logs/a.jsonl", attack("a"));
    let row = &project.run("scan logs --format jsonl").rows("rule_id")[0];
    let entry = json!({"rule_id": row["rule_id"], "fingerprint": row["fingerprint"], "count": 1});
    let old = json!({"version": 1, "findings": [entry]}).to_string();
    let project = project
        .with("seen.json", old)
        .with("logs/b.jsonl", call(("b", ""), 1, "t", "purple walrus"));
    assert_eq!(column(&project, DAILY, "session"), json!(["b"]));
    assert_eq!(column(&project, DAILY, "session"), json!([]));
}

fn by_user(user: &str, session: &str, tool: &str) -> String {
    let params = json!({"name": tool, "arguments": {"text": "purple walrus"}});
    let message = json!({"id": 1, "method": "tools/call", "params": params});
    let record = json!({"timestamp": "2026-03-01T10:00:00Z", "session": session, "user": user,
        "server": "desk", "message": message});
    format!("{record}\n")
}

#[test]
fn an_ignore_names_a_file_a_user_a_tool_or_a_fingerprint() {
    let project = project()
        .with("logs/docs/a.jsonl", by_user("ana", "a", "look"))
        .with("logs/live/b.jsonl", by_user("bo", "b", "look"))
        .with("logs/live/c.jsonl", by_user("ana", "c", "send"));
    let prints = column(&project, "scan logs --format jsonl", "fingerprint");
    for (keys, left) in [
        ("file = '../logs/docs/**'", json!(["b", "c"])),
        ("file = '../**/[bc].jsonl'\nuser = 'ana'", json!(["a", "b"])),
        ("user = 'ana'\nrule = '00000a'", json!(["b"])),
        ("tool = 'look'", json!(["c"])),
        (&format!("fingerprint = {}", prints[2]), json!(["a", "b"])),
        ("file = 'logs/**'", json!(["a", "b", "c"])),
    ] {
        let config = format!("[[scan.ignore]]\nreason = 'Ours.'\n{keys}");
        fs::create_dir_all(project.path().join("conf")).unwrap();
        fs::write(project.path().join("conf/c.toml"), config).unwrap();
        let line = "scan ./logs --config conf/c.toml --format jsonl";
        assert_eq!(column(&project, line, "session"), left, "{keys}");
    }
}

#[test]
fn an_ignore_that_names_nothing_or_names_it_badly_is_refused() {
    for (keys, error) in [
        ("", "atrx.toml:1:1: an ignore needs a `rule`, `tool`"),
        ("tool = 't'\nmatched = 'x'", "atrx.toml:1:1: an ignore with"),
        ("file = 'a[b'", "atrx.toml:3:8: error parsing glob"),
        ("fingerprint = 'ab12'", "atrx.toml:3:15: give `fingerprint`"),
    ] {
        project()
            .with("log", attack("a"))
            .with(
                "atrx.toml",
                format!("[[scan.ignore]]\nreason = 'r'\n{keys}"),
            )
            .run("scan log")
            .exits(2)
            .says(error);
    }
}

fn redacted_names(project: &Project, key: &str) -> Vec<[Value; 2]> {
    let mut command = project.command();
    command.args(["scan", "log", "--redact", "--format", "jsonl"]);
    let ran = Ran::from(command.env("ATRX_REDACT_KEY", key).output().unwrap());
    let rows = ran.exits(0).rows("rule_id").into_iter();
    rows.map(|mut row| ["session", "user"].map(|key| row[key].take()))
        .collect()
}

#[test]
fn pseudonyms_are_steady_and_depend_on_a_secret() {
    let log = [("ana", "alpha"), ("ana", "beta"), ("bo", "alpha")]
        .map(|(user, session)| by_user(user, session, "look"))
        .concat();
    let [one, other] = [(); 2].map(|()| project().with("log", &log));
    let names = redacted_names(&one, "");
    assert!(names[0][0] == names[2][0] && names[0][0] != names[1][0]);
    assert!(names[0][1] == names[1][1] && names[0][1] != names[2][1]);
    assert_eq!(redacted_names(&one, ""), names);
    assert_ne!(redacted_names(&other, ""), names);
    assert_eq!(redacted_names(&one, "k"), redacted_names(&other, "k"));
    // A stored key must give the same names in every later release.
    let stored = other.with(".state/atrx/redact/key.v1", "k");
    assert_eq!(
        json!(redacted_names(&stored, "")[0]),
        json!(["s-b34ee8c6a20e", "u-b0ff82792036"])
    );

    let session = names[0][0].as_str().unwrap();
    one.run(&format!("timeline log --redact --session {session}"))
        .exits(0)
        .says("2 calls");
    for format in ["text", "json", "jsonl", "sarif", "csv", "html"] {
        let ran = one.run(&format!("scan log --redact --format {format}"));
        let shown = ran.says(session).says("look").says("2026-03-01").stdout;
        for name in ["alpha", "\"ana\"", "user ana", "desk"] {
            assert!(!shown.contains(name), "{format}: {name}");
        }
    }
}

#[test]
fn with_nowhere_to_keep_a_key_the_names_are_still_hidden() {
    let project = project()
        .with("log", by_user("ana", "alpha", "look"))
        .with(".state", "not a folder");
    let ran = project.run("scan log --redact --format jsonl").exits(0);
    assert!(!ran.says("for this run alone").stdout.contains("alpha"));
}

#[test]
fn sarif_links_each_piece_of_evidence_from_the_message() {
    let log = Project::new()
        .with("log", TEAM)
        .run("scan log --sarif")
        .json();
    let mut linked = 0;
    for result in log["runs"][0]["results"].as_array().unwrap() {
        let text = result["message"]["text"].as_str().unwrap();
        for place in result["relatedLocations"].as_array().into_iter().flatten() {
            let line = &place["physicalLocation"]["region"]["startLine"];
            let link = format!(" on line {line}]({})", place["id"]);
            assert!(text.contains(&link), "{text}");
            linked += 1;
        }
    }
    assert!(linked >= 4);
}
