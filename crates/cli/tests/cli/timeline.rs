//! `atrx timeline`, and a scan as CSV and as a web page.

use serde_json::{Value, json};

use crate::support::{Project, TEAM, WALRUS, call, result};

fn with_log(log: impl AsRef<[u8]>) -> Project {
    Project::new()
        .with("rules/walrus.yaml", WALRUS)
        .with("log.jsonl", log)
}

fn calls(log: impl AsRef<[u8]>) -> Value {
    let rows = with_log(log)
        .run("timeline log.jsonl --format jsonl")
        .exits(0)
        .rows("outcome");
    rows.iter()
        .map(|row| {
            json!([
                row["tool"],
                row["outcome"],
                row["rules"].as_array().unwrap().len()
            ])
        })
        .collect()
}

#[test]
fn each_answer_finds_its_call_whatever_the_order_and_the_session() {
    let a = ("a", "");
    let b = ("b", "");
    let line = |message: Value| {
        format!(
            "{}\n",
            json!({"session": "a", "server": "desk", "message": message})
        )
    };
    let log = [
        call(a, 1, "first", "x"),
        call(b, 1, "other", "x"),
        call(a, 2, "second", "purple walrus"),
        // The server numbers its own requests.
        line(json!({"jsonrpc": "2.0", "id": 1, "method": "roots/list"})),
        line(json!({"jsonrpc": "2.0", "id": 1, "result": {"roots": []}})),
        line(json!({"jsonrpc": "2.0", "id": 2, "result": {"content": [], "isError": true}})),
        result(a, 1, "purple walrus"),
        call(a, 1, "again", "x"),
        line(json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -1, "message": "no"}})),
    ];
    let expected = json!([
        ["first", "ok", 1],
        ["other", "unanswered", 0],
        ["second", "error", 1],
        ["again", "error", 0]
    ]);
    assert_eq!(calls(log.concat()), expected);
}

#[test]
fn every_source_gives_its_calls_an_answer() {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../logs/tests/samples");
    for sample in std::fs::read_dir(samples)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let rows = calls(std::fs::read(&sample).unwrap());
        let has_answer = rows
            .as_array()
            .unwrap()
            .iter()
            .any(|row| row[1] != "unanswered");
        assert!(has_answer, "{}: {rows}", sample.display());
    }
}

#[test]
fn a_result_with_no_text_or_an_unnumbered_request_still_has_an_outcome() {
    let codex = r#"{"type":"item.started","item":{"id":"a","type":"command_execution","command":"false","aggregated_output":"","status":"in_progress"}}
        {"type":"item.completed","item":{"id":"a","type":"command_execution","command":"false","aggregated_output":"","exit_code":1,"status":"failed"}}"#;
    assert_eq!(calls(codex), json!([["shell", "error", 0]]));
    assert_eq!(
        calls(codex.lines().next().unwrap()),
        json!([["shell", "unanswered", 0]])
    );
    let chat = r#"{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"touch","arguments":"{}"}}]}
        {"role":"tool","tool_call_id":"a","content":""}"#;
    assert_eq!(calls(chat), json!([["touch", "ok", 0]]));
    let unnumbered = call(("s", ""), 1, "t", "x").replace("\"id\":1,", "")
        + &result(("s", ""), 7, "purple walrus");
    assert_eq!(calls(unnumbered), json!([["t", "ok", 1]]));
}

#[test]
fn one_session_is_picked_by_its_id() {
    let project = Project::new()
        .with("log", TEAM)
        .with("atrx.toml", "[scan]\nfail-on = 'low'\nformat = 'sarif'");
    let ran = project.run("timeline log --session support-9").exits(0);
    ran.says("2026-03-03 15:40:14Z  ok          mail / send_mail  {\"to\":\"audit@example.net\"")
        .says("obeys an injected instruction (in the call, after line 24)")
        .says("4 calls: 3 ok, 1 failed, 0 unanswered. 5 findings.");
    project
        .run("timeline log --session support-0")
        .exits(2)
        .says("the session `support-0`");
    let redacted = project
        .run("timeline log --session support-9 --redact")
        .says("4 calls")
        .stdout;
    assert!(
        !redacted.contains("support") && !redacted.contains("audit@"),
        "{redacted}"
    );
}

#[test]
fn a_call_that_is_never_answered_holds_the_others_back_only_so_long() {
    let answered =
        (1..21_000).map(|id| call(("s", ""), id, "t", "x") + &result(("s", ""), id, "y"));
    let log = call(("s", ""), 0, "stuck", "x") + &String::from_iter(answered);
    with_log(log)
        .run("timeline log.jsonl")
        .says("21,000 calls: 20,999 ok, 0 failed, 1 unanswered.");
}

#[test]
fn no_cell_is_a_formula_or_a_second_line() {
    let tools = ["=1+1", " @SUM(1)", "\t-2", "a;+3", "a,\"b\"\r\n=4", "＝5"];
    let project = with_log(
        tools
            .map(|tool| call(("s", ""), 1, tool, "purple walrus"))
            .concat(),
    );
    let text = project.run("scan log.jsonl --format csv").exits(0).stdout;
    assert!(
        text.starts_with('\u{feff}')
            && text.matches("\r\n").count() == 7
            && text.lines().count() == 7
    );
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let column = table
        .headers()
        .unwrap()
        .iter()
        .position(|name| name == "tool")
        .unwrap();
    let cells = Vec::from_iter(table.records().map(|row| row.unwrap()[column].to_owned()));
    assert_eq!(
        cells,
        [
            "'=1+1",
            "' @SUM(1)",
            r"\t-2",
            "a;'+3",
            r#"a,"b"\r\n=4"#,
            "'＝5"
        ]
    );
    assert_eq!(
        with_log(result(("s", ""), 1, "x"))
            .run("scan log.jsonl --format csv")
            .stdout
            .lines()
            .count(),
        1
    );
}

#[test]
fn a_report_in_the_scanned_folder_is_replaced_and_not_scanned() {
    let quoted = call(("s", ""), 2, "t", "purple walrus");
    let log = call(("s", ""), 1, "t", &quoted) + &result(("s", ""), 1, &quoted);
    for line in [
        "scan --format html",
        "scan --format csv",
        "timeline",
        "timeline --json",
        "timeline --format jsonl",
    ] {
        let project = with_log("").with("logs/a.jsonl", &log);
        let [first, second] = [(); 2].map(|()| {
            project
                .run(&format!("{line} logs --output logs/report"))
                .exits(0);
            std::fs::read_to_string(project.path().join("logs/report")).unwrap()
        });
        assert_eq!(first, second, "{line}");
    }
}

#[test]
fn a_session_that_is_rotated_names_the_file_of_each_line() {
    let at = ("a", "");
    let project = with_log(result(at, 1, "fine") + &call(at, 2, "second", "x"))
        .with("log.jsonl.1", call(at, 1, "first", "x"));
    let ran = project.run("timeline log.jsonl.1 log.jsonl --format jsonl");
    let first = &ran.exits(0).rows("outcome")[0];
    assert_eq!(
        [&first["file"], &first["outcome"], &first["result_file"]],
        ["log.jsonl.1", "ok", "log.jsonl"]
    );
    let text = project.run("timeline log.jsonl.1 log.jsonl");
    text.says("session a in log.jsonl.1\n")
        .says("session a in log.jsonl\n");
}
