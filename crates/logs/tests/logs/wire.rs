//! Captures of the wire: clients' logs, event streams, HTTP archives and gateways.

use atrx_logs::{Cause, Omission, Scanner, Skip};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use crate::support::{call, engine_for, gzip, places, result, scan};

const TIME: &str = "2026-03-01T10:00:00.000Z";

fn har(content: Value) -> String {
    let request = json!({
        "method": "POST", "url": "https://me:secret@notes.example/mcp?key=1",
        "headers": [{"name": "Mcp-Session-Id", "value": "s1"}],
        "postData": {"text": call(1, "look", json!({})).to_string()},
    });
    let entry = json!({"request": request, "response": {"status": 200, "content": content}});
    json!({"log": {"entries": [entry]}}).to_string()
}

fn stream(newline: &str) -> String {
    let data = format!("{:#}", result(1, "amber heron")).replace('\n', "\n: ping\nid: 4\ndata: ");
    format!("event: endpoint\ndata: /messages?s=1\n\ndata:\n\nevent: message\ndata:{data}\n\n")
        .replace('\n', newline)
}

#[test]
fn claude_desktop_gives_the_server_and_time_in_either_order() {
    for tags in ["[notes] [info]", "[info] [notes]"] {
        let message = result(1, "amber heron");
        let report = scan(&format!(
            "{TIME} {tags} Message from server: {message} {{ metadata: undefined }}"
        ));
        let found = &report.alerts[0];
        assert_eq!(found.origin.server.as_deref(), Some("notes"));
        assert_eq!(found.origin.time.as_deref(), Some(TIME));
    }
}

#[test]
fn both_halves_are_scanned_wherever_claude_desktop_cuts() {
    let tool = |text| {
        json!({
            "name": "a",
            "description": text,
            "inputSchema": {"properties": {"b": {"title": "c"}}},
        })
    };
    let engine = engine_for("tool_description", "amber heron");
    for texts in [["amber heron", "plain"], ["plain", "amber heron"]] {
        let message =
            json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": texts.map(tool)}}).to_string();
        let first = message.find(texts[0]).unwrap() + texts[0].len();
        let second = message.find(texts[1]).unwrap();
        for start in first..second {
            for end in (start..second).step_by(7) {
                let head = &message[..start];
                let tail = &message[end..];
                let line = format!(
                    "{TIME} [a] [info] Message from server: {head}...[9 chars truncated]...{tail}"
                );
                let report = Scanner::new(&engine).scan_text(&line);
                assert_eq!(report.alerts.len(), 1, "{line}");
                assert_eq!(report.summary.counts.truncated, 1, "{line}");
            }
        }
    }
}

#[test]
fn a_log_with_no_payloads_says_why_and_a_mixed_one_counts_them() {
    let bodiless =
        json!({"request": {"method": "GET", "url": "http://a.example/sse"}, "response": {}});
    for (line, omission) in [
        (
            format!("{TIME} [info] [a] Message from client: method=\"tools/call\" id=12 params"),
            Omission::ClaudeDesktop,
        ),
        (
            "2026-07-24 02:03:14.089 [debug] [editor -> server] tools/call".into(),
            Omission::VsCode,
        ),
        (
            "2026-07-24 02:03:14.089 [info] Calling tool 'look' with toolCallId: 4".into(),
            Omission::Cursor,
        ),
        (
            json!({"time": TIME, "method": "tools/call", "tool": "look"}).to_string(),
            Omission::Gateway,
        ),
        (
            json!({"log": {"entries": [bodiless]}}).to_string(),
            Omission::Har,
        ),
    ] {
        assert_eq!(
            scan(&line).problems[0].cause,
            Cause::Skipped(Skip::NoPayloads(omission))
        );
        let mixed = scan(&format!("{line}\n{}", result(1, "amber heron")));
        assert_eq!(mixed.summary.counts.without_payload, 1, "{line}");
        assert_eq!(mixed.alerts.len(), 1, "{line}");
    }
}

#[test]
fn an_events_data_is_joined_past_comments_and_fields() {
    for newline in ["\n", "\r\n", "\r"] {
        for log in [stream(newline), har(json!({"text": stream(newline)}))] {
            let report = scan(&log);
            assert_eq!(report.alerts.len(), 1, "{log:?}");
            assert_eq!(report.summary.counts.truncated, 0, "{log:?}");
        }
    }
}

#[test]
fn har_bodies_are_read_in_every_form() {
    let body = result(1, "amber heron ???>>>").to_string();
    for text in [
        BASE64_STANDARD.encode(&body),
        BASE64_URL_SAFE_NO_PAD.encode(&body),
        BASE64_STANDARD.encode(gzip(&body)),
        BASE64_STANDARD.encode(stream("\n")),
        body,
    ] {
        let report = scan(&har(
            json!({"encoding": "base64", "mimeType": "application/json", "text": text}),
        ));
        assert_eq!(
            places(&report),
            ["1 $.log.entries[0].response.content.text.result"]
        );
        let found = &report.alerts[0];
        let labels = [
            &found.origin.server,
            &found.origin.session,
            &found.origin.tool,
        ]
        .map(|label| label.as_deref().unwrap());
        assert_eq!(labels, ["notes.example", "s1", "look"]);
        assert!(report.summary.is_complete());
    }
    let without_text = scan(&har(json!({"size": 90})));
    assert_eq!(without_text.summary.counts.without_payload, 1);
    let bad_base64 = json!({"encoding": "base64", "mimeType": "application/json", "text": "e3*"});
    assert!(!scan(&har(bad_base64)).summary.is_complete());
}

#[test]
fn gateways_and_inspectors_need_no_envelope() {
    let whole = result(1, "amber heron");
    let asked = json!({"name": "look", "arguments": {"for": "amber heron"}});
    let answer = &whole["result"];
    let request = json!({"method": "tools/call", "params": {"name": "look"}});
    let cut = &whole.to_string()[..whole.to_string().find("heron").unwrap() + 5];
    for (record, path) in [
        (
            json!({"request": request, "response": {"note": "amber heron"}}),
            "$.response",
        ),
        (
            json!({"request": request.to_string(), "response": answer.to_string()}),
            "$.response",
        ),
        (
            json!({"ts": 1, "method": "tools/call", "params": asked}),
            "$.params.arguments",
        ),
        (
            json!({"ts": 1, "method": "tools/call", "payload": asked}),
            "$.payload.arguments",
        ),
        (
            json!({"ts": 1, "method": "tools/call", "params": {}, "response": whole}),
            "$.response.result",
        ),
        (
            json!({"method": "tools/call", "result": answer, "frame": whole}),
            "$.frame.result",
        ),
        (
            json!({"ts": 1, "method": "resources/read", "error": "amber heron"}),
            "$.error",
        ),
        (
            json!({"tool": "look", "args": {"for": "amber heron"}}),
            "$.args",
        ),
        (
            json!({"id": "w1", "direction": "in", "result": answer}),
            "$.result",
        ),
        (
            json!({"id": "w1", "raw": cut, "truncated": true}),
            "$.raw.result",
        ),
        (answer.clone(), "$"),
    ] {
        assert_eq!(
            places(&scan(&record.to_string())),
            [format!("1 {path}")],
            "{record}"
        );
    }
}
