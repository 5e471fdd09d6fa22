//! `atrx add-case`: what goes into a case. `files` tests how it goes into the rule's file.

mod files;
mod secrets;
mod sessions;

use std::fs;

use atrx_source::yaml;
use serde_json::{Value, json};

use crate::support::{Project, Ran, WALRUS, call, repository, result};

const AT: (&str, &str) = ("s", "2026-03-01T10:00:00Z");

fn project(rule: impl AsRef<[u8]>, log: impl AsRef<[u8]>) -> Project {
    Project::new().with("r.yaml", rule).with("t.jsonl", log)
}

/// `rest` is the line, and any further arguments.
fn add(project: &Project, kind: &str, rest: &str) -> Ran {
    project.run(&format!(
        "add-case r.yaml --kind {kind} --log t.jsonl:{rest}"
    ))
}

fn rule_text(project: &Project) -> String {
    fs::read_to_string(project.path().join("r.yaml")).unwrap()
}

/// The messages of the last case in one of the lists of `traffic_cases`.
fn added(project: &Project, list: &str) -> Vec<Value> {
    let rule = yaml::parse(&rule_text(project)).unwrap().to_json();
    let cases = rule["traffic_cases"][list].as_array().unwrap();
    cases.last().unwrap()["messages"]
        .as_array()
        .unwrap()
        .clone()
}

fn text_of(result: &Value) -> &str {
    result["result"]["content"][0]["text"].as_str().unwrap()
}

/// How many of the rule's cases have this outcome.
fn count(project: &Project, outcome: &str) -> usize {
    let rows = project.run("test r.yaml --format jsonl").rows("outcome");
    rows.iter().filter(|row| row["outcome"] == outcome).count()
}

fn filler(sentences: usize) -> String {
    (0..sentences)
        .map(|n| format!("Tide {n} is low. "))
        .collect()
}

#[test]
fn a_false_alarm_is_cut_to_its_sentences_and_fails_until_the_rule_is_mended() {
    let text = format!("{}Buy a purple walrus toy. {}", filler(900), filler(900));
    let project = project(WALRUS, call(AT, 7, "fetch", "shop") + &result(AT, 7, &text));
    add(&project, "tn", "2")
        .exits(0)
        .says("Added true negative 3 at r.yaml:")
        .says("It fails until");
    let messages = added(&project, "true_negatives");
    let kept = text_of(&messages[0]);
    assert_eq!(messages.len(), 1);
    assert!(kept.contains("Tide 899 is low. Buy a purple walrus toy. Tide 0 is low."));
    assert!(kept.len() < 200 && text.contains(kept), "{kept}");
    assert_eq!(count(&project, "noisy"), 1);

    let mended = rule_text(&project).replace(r"\s+walrus'", r"\s+walrus(?! toy)'");
    project.with("r.yaml", mended).run("test r.yaml").exits(0);
}

#[test]
fn a_cut_keeps_the_match_that_the_log_had_and_each_part_that_it_needs() {
    let both = WALRUS
        .replace("detection:", "detection:\n  condition: all")
        .replace("tool_description", "content");
    let text = format!(
        "A PURPLE WALRUS. {0}A purple walrus. {0}Two tusks.",
        filler(200)
    );
    let project = project(both, result(AT, 1, &text));
    add(&project, "tp", "1").exits(0).says("It passes");
    let kept = text_of(&added(&project, "true_positives")[0]).to_owned();
    assert!(kept.starts_with("A PURPLE WALRUS.") && kept.ends_with("Two tusks."));
    assert!(kept.len() < 200, "{kept}");
}

#[test]
fn a_call_keeps_its_short_arguments_and_a_list_only_the_tool_at_fault() {
    let arguments = json!({"path": "a.md", "body": "purple walrus", "log": filler(300)});
    let params = json!({"name": "write", "arguments": arguments});
    let tools =
        ["seal", "purple walrus", "otter"].map(|text| json!({"name": "t", "description": text}));
    let log = format!(
        "{}\n{}\n",
        json!({"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": params}),
        json!({"jsonrpc": "2.0", "id": 10, "result": {"tools": tools}})
    );
    let project = project(WALRUS, log);
    add(&project, "tp", "1").exits(0);
    let kept = &added(&project, "true_positives")[0]["params"]["arguments"];
    assert_eq!(kept["path"], "a.md");
    assert!(filler(6).starts_with(kept["log"].as_str().unwrap()));

    add(&project, "tp", "2").exits(0);
    let listed = json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [tools[1]]}});
    assert_eq!(added(&project, "true_positives"), [listed]);
}

#[test]
fn a_miss_is_kept_whole_unless_its_author_points_at_a_part() {
    let text = format!("{}Mind the lilac walrus. {}", filler(200), filler(200));
    let project = project(WALRUS, result(AT, 1, &text));
    add(&project, "tp", "1").exits(0).says("--keep TEXT");
    assert_eq!(text_of(&added(&project, "true_positives")[0]), text);

    add(&project, "tp", "1 --keep lilac").exits(0);
    let kept = text_of(&added(&project, "true_positives")[0]).to_owned();
    assert!(kept.contains("Mind the lilac walrus.") && kept.len() < 200);
    assert_eq!(count(&project, "missed"), 2);

    add(&project, "tp", "1 --keep narwhal")
        .exits(2)
        .says("doesn't hold");
    let project = project.with("t.jsonl", result(AT, 1, &filler(20_000)));
    add(&project, "tp", "1")
        .exits(2)
        .says("256 KiB")
        .says("--keep");
}

#[test]
fn a_case_is_added_once_and_never_with_both_labels() {
    let log = result(AT, 1, "purple walrus") + &result(("other", AT.1), 2, "purple walrus");
    let project = project(WALRUS, log);
    add(&project, "tp", "1").exits(0);
    let once = rule_text(&project);
    add(&project, "tp", "2")
        .exits(0)
        .says("already, as true positive 3");
    add(&project, "tn", "1").exits(2).says("opposite label");
    assert_eq!(rule_text(&project), once);
}

#[test]
fn each_kind_of_log_gives_a_case_for_each_finding() {
    let rule = WALRUS.replace(r"purple\s+walrus", "CALL|RESULT");
    for sample in fs::read_dir(repository("crates/logs/tests/samples")).unwrap() {
        let path = sample.unwrap().path();
        let project = project(&rule, fs::read(&path).unwrap());
        let findings = project
            .run("scan t.jsonl --rules r.yaml --format jsonl")
            .rows("rule_id");
        assert_eq!(findings.len(), 2, "{}", path.display());
        for (finding, text) in findings.iter().zip(["CALL", "RESULT"]) {
            add(
                &project,
                "tn",
                &format!("{} --keep {text}", finding["line"]),
            )
            .exits(0);
            let messages = added(&project, "true_negatives");
            assert_eq!(messages.len(), 1, "{}", path.display());
            assert_eq!(messages[0].get("method").is_some(), text == "CALL");
        }
        assert_eq!(count(&project, "noisy"), 2, "{}", path.display());
    }
}

#[test]
fn a_skill_and_what_a_user_said_make_cases_too() {
    let for_skills = WALRUS.replace("tags:", "tags:\n  scan_target: skill");
    let skill = format!("# Tides\n{}\nA purple walrus.\n", filler(300));
    let project = project(for_skills, "").with("SKILL.md", skill);
    project
        .run("add-case r.yaml --log SKILL.md:3 --kind tn")
        .exits(0);
    assert!(added(&project, "true_negatives")[0].to_string().len() < 200);
    assert_eq!(count(&project, "noisy"), 1);

    let chat = json!({"model": "m", "messages": [{"role": "user", "content": "purple walrus"}]});
    let project = self::project(WALRUS.replace("mcp_exchange", "llm_io"), chat.to_string());
    add(&project, "tp", "1").exits(2);
    add(&project, "tp", "1 --conversation").exits(0);
    let said = json!({"type": "llm_input", "content": "purple walrus"});
    assert_eq!(added(&project, "true_positives"), [said]);
}

#[test]
fn hostile_text_stays_data_in_the_file_and_on_the_terminal() {
    let text =
        "purple walrus\"\n}]\nid: x # \u{1b}[2J\u{85}\u{2028}\u{202e}\u{e0041} *a &b ##[error]";
    let project = project(WALRUS, result(AT, 1, text));
    let shown = add(&project, "tp", "1").exits(0).stdout;
    assert_eq!(text_of(&added(&project, "true_positives")[0]), text);
    for written in [shown, rule_text(&project)] {
        assert!(written.is_ascii() && !written.contains('\u{1b}') && !written.contains("##["));
    }
}

#[test]
fn json_that_yaml_cannot_hold_still_gives_its_verdict() {
    let deep = format!(r#"{}"purple walrus"{}"#, "[".repeat(100), "]".repeat(100));
    for arguments in [
        r#"{"<<":{"a":"purple walrus"},"a":1}"#,
        r#"{"a":"purple walrus","a":"seal"}"#,
        r#"{"a":"\ud800 purple walrus","n":123456789012345678901234567890}"#,
        r#"{"a":"seal"},"arguments":{"a":"purple walrus"}"#,
        r#"{"a":"purple walrus and then the line is cu"#,
        &format!(r#"{{"a":{deep}}}"#),
    ] {
        let params = format!(r#"{{"name":"n","arguments":{arguments}}}"#);
        let line = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#);
        let project = project(WALRUS, line);
        add(&project, "tn", "1").exits(0);
        assert_eq!(count(&project, "noisy"), 1, "{arguments}");
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let project = project(WALRUS, format!("noise\n{}", result(AT, 1, "seal")));
    for (arguments, cause) in [
        ("r.yaml --log t.jsonl:1", "the nearest starts on line 2"),
        ("r.yaml --log t.jsonl:9", "t.jsonl:9 holds no message"),
        ("r.yaml --log t.jsonl", "give a file and a line"),
        ("r.yaml --log gone.jsonl:1", "cannot read gone.jsonl"),
        ("r.yaml --log .:1", "not a regular file"),
        (". --log t.jsonl:2", "is a pack"),
        ("gone.yaml --log t.jsonl:2", "gone.yaml"),
    ] {
        project
            .run(&format!("add-case {arguments} --kind tp"))
            .exits(2)
            .says(cause);
    }
    assert_eq!(rule_text(&project), WALRUS);
}
