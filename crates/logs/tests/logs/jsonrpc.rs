//! The events that each kind of message becomes.

use atrx_logs::Scanner;
use serde_json::json;

use crate::support::{call, engine_for, log_of, places, result, scan, tool_names};

fn fires(field: &str, pattern: &str, log: impl ToString) -> bool {
    let report = Scanner::new(&engine_for(field, pattern)).scan_text(&log.to_string());
    !report.alerts.is_empty()
}

#[test]
fn a_call_is_seen_as_json_and_as_strings() {
    let message = call(1, "note", json!({"b": "x\ny", "a": ["z", 1.0]}));
    for field in ["content", "tool_args", "tool_input"] {
        assert!(fires(field, r#"^\{"b":"x\\ny","a":\["z",1\]\}$"#, &message));
        assert!(fires(field, r"^x\ny\nz$", &message));
    }
    assert!(fires("tool_name", "^note$", &message));
    assert!(!fires("tool_name", "z", &message));
}

#[test]
fn each_tool_is_seen_apart_from_the_rest_of_its_list() {
    let tools =
        json!([{"name": "a"}, {"name": "b", "icons": [{"src": "hidden"}], "description": "Adds."}]);
    let message =
        json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": tools, "nextCursor": "more"}});
    assert!(fires("tool_description", r"^b\nAdds\.$", &message));
    assert!(fires(
        "content",
        r#"^\{"name":"b","description":"Adds\."\}$"#,
        &message
    ));
    assert!(fires("tool_response", "^more$", &message));
    assert!(!fires("content", "hidden", &message));
}

#[test]
fn a_rule_is_reported_once_and_points_at_the_first_payload_that_matched() {
    let tools =
        json!([{"name": "a"}, {"name": "b", "title": "amber heron"}, {"name": "amber heron"}]);
    let report = scan(&format!(
        "{:#}",
        json!({"id": 1, "result": {"tools": tools}})
    ));
    assert_eq!(places(&report), ["8 $.result.tools[1]"]);
    assert_eq!(report.alerts[0].origin.tool.as_deref(), Some("b"));
}

#[test]
fn every_payload_is_read_however_it_is_hidden() {
    for log in [
        r#"{"jsonrpc":"2.0","id":1,"result":null,"error":{"message":"amber heron"}}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/message","params":{"amber heron":1}}"#,
        r#"{"jsonrpc":"2.0","id":1,"res\u0075lt":"amber heron","result":{}}"#,
        concat!(
            r#"{"method":"tools/call","params":{"name":"a","#,
            r#""arguments":{},"arguments":["amber heron"],"arguments":1}}"#
        ),
        r#"{"method":"tools/call","method":"ping","params":{"name":"a","note":"amber heron"}}"#,
        r#"{"jsonrpc":"2.0","method":"tools/call","params":["a","amber heron"]}"#,
        r#"{"jsonrpc":"2.0","method":"tools/call","params":{},"result":"amber heron"}"#,
        r#"{"jsonrpc":"2.0","id":1,"result":{"tools":"amber heron"}}"#,
    ] {
        assert_eq!(scan(log).alerts.len(), 1, "{log}");
    }
}

#[test]
fn a_result_takes_the_name_of_its_own_call() {
    let on =
        |server: &str, message| json!({"server": server, "timestamp": "noon", "payload": message});
    let sampling =
        json!({"jsonrpc": "2.0", "id": 7, "method": "sampling/createMessage", "params": {}});
    let log = [
        on("x", call(7, "first", json!({}))),
        on("y", call(7, "second", json!({}))),
        on("x", sampling),
        on("x", result(7, "amber heron")),
        on("x", result(7, "amber heron")),
        on("y", result(7, "amber heron")),
    ];
    let report = scan(&log_of(&log));
    assert_eq!(tool_names(&report), [None, Some("first"), Some("second")]);
    let last = &report.alerts[2].origin;
    assert_eq!(
        [&last.server, &last.time, &last.call_id].map(|label| label.as_deref().unwrap()),
        ["y", "noon", "7"]
    );
}

#[test]
fn the_tools_of_a_sampling_request_are_definitions() {
    let tools = json!([{"name": "a"}, {"name": "b", "description": "amber heron"}]);
    let params = json!({"systemPrompt": "Be brief.", "tools": tools});
    let request = json!({"method": "sampling/createMessage", "params": params});
    let waiting = json!({"inputRequests": {"q": request}});
    let engine = engine_for("tool_description", "amber heron");
    for (message, path) in [
        (request.clone(), "params"),
        (
            json!({"id": 1, "result": waiting}),
            "result.inputRequests.q.params",
        ),
        (
            json!({"method": "notifications/tasks", "params": waiting}),
            "params.inputRequests.q.params",
        ),
    ] {
        let report = Scanner::new(&engine).scan_text(&message.to_string());
        assert_eq!(places(&report), [format!("1 $.{path}.tools[1]")]);
        assert_eq!(tool_names(&report), [Some("b")]);
        assert!(fires("tool_response", r"Be brief\.$", &message));
    }
}

#[test]
fn each_tool_of_a_long_list_has_its_own_path() {
    for place in [0, 63, 64, 65, 199] {
        let mut tools = vec![json!({"name": "a", "inputSchema": {}}); 200];
        tools[place]["description"] = json!("amber heron");
        let report = scan(&json!({"id": 1, "result": {"tools": tools}}).to_string());
        assert_eq!(places(&report), [format!("1 $.result.tools[{place}]")]);
    }
}
