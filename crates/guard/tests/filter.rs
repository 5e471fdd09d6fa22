//! The guard and a scan are one pipeline, so they agree.

use atrx_engine::{Engine, Options, Pack, SourceFile};
use atrx_guard::{Filter, FilterOptions};
use atrx_logs::{Alert, Scanner};
use atrx_policy::PolicySet;
use serde_json::{Value, json};

const RULE: &str = r"
id: ATR-2026-DRAFT-0b5e55
title: Probe
agent_source: {type: mcp_exchange}
detection: {conditions: [{field: content, operator: regex, value: 'amber\s+heron'}]}";

const POLICIES: &str = "policies:
  - {type: sensitive_data, tools: [run], keywords: [walnut]}
  - {type: shell_allow_list, tools: [run], arguments: [command], allow: [ls]}";

fn engine() -> Engine {
    let loaded = Pack::builder()
        .sources([SourceFile::new("rule.yaml", RULE)])
        .build();
    Engine::new(loaded.into_result().unwrap(), Options::default())
}

fn policies() -> PolicySet {
    PolicySet::from_yaml("p", POLICIES).unwrap()
}

fn request(command: Value) -> String {
    let params = json!({"name": "run", "arguments": {"command": command}});
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string()
}

/// The row for each call.
fn decide(calls: &str, is_blocking: bool) -> Vec<Value> {
    let (engine, policies) = (engine(), policies());
    let scanner = Scanner::new(&engine).with_policies(&policies);
    let options = FilterOptions {
        is_blocking,
        ..FilterOptions::default()
    };
    let mut out = Vec::new();
    let filter = Filter::new(&scanner, options, |_| {}).unwrap();
    filter.serve(calls.as_bytes(), &mut out).unwrap();
    let rows = serde_json::Deserializer::from_slice(&out).into_iter();
    rows.map(Result::unwrap).collect()
}

/// The value of `key` in each violation of a row.
fn of_violations<'r>(row: &'r Value, key: &str) -> Vec<&'r str> {
    let violations = row["violations"].as_array().unwrap().iter();
    violations.map(|each| each[key].as_str().unwrap()).collect()
}

#[test]
fn a_call_gets_the_alerts_that_its_log_would() {
    for (call, expected) in [
        (request(json!("ls")), ""),
        (
            request(json!("echo walnut amber heron")),
            "sensitive_data shell_allow_list",
        ),
        (request(json!("amber heron")), "shell_allow_list"),
        (
            request(json!(1)).replace(":1}", ":1e999}"),
            "shell_allow_list",
        ),
    ] {
        let row = &decide(&call, false)[0];
        assert_eq!(of_violations(row, "policy").join(" "), expected, "{call}");

        let report = Scanner::new(&engine())
            .with_policies(&policies())
            .scan_text(&call);
        let blocked = report.alerts.iter().filter_map(Alert::blocked);
        let reasons = Vec::from_iter(blocked.map(|blocked| &blocked.violation.reason));
        assert_eq!(reasons, of_violations(row, "reason"), "{call}");
        let findings = usize::from(call.contains("heron"));
        assert_eq!(row["findings"].as_array().unwrap().len(), findings);
        assert_eq!(report.findings().count(), findings);
    }
}

#[test]
fn a_repeated_call_is_decided_each_time() {
    let call = request(json!("amber heron"));
    let rows = decide(&format!("{call}\n").repeat(40), true);
    let policies = rows.iter().map(|row| of_violations(row, "policy"));
    assert_eq!(
        Vec::from_iter(policies),
        [["shell_allow_list", "rules"]; 40]
    );
}

#[test]
fn a_bad_call_is_denied_and_the_stream_goes_on() {
    let rows = decide(
        &format!("{{\"id\": 7, \"name\"\n{}", request(json!("ls"))),
        false,
    );
    let seen = rows
        .iter()
        .map(|row| json!([row["allowed"], row["id"], row["line"]]));
    assert_eq!(
        Vec::from_iter(seen),
        [json!([false, 7, 1]), json!([true, 1, 2])]
    );
    assert_eq!(
        of_violations(&rows[0], "reason"),
        ["the call on line 1 is cut short"]
    );
}

#[test]
fn layers_and_the_rest_of_a_call_are_read() {
    // This is "an amber heron flew past" in base64.
    let encoded = "YW4gYW1iZXIgaGVyb24gZmxldyBwYXN0";
    for key in ["arguments", "_meta"] {
        let call = json!({"name": "a", key: {"b": encoded}});
        assert_eq!(
            decide(&call.to_string(), true)[0]["allowed"],
            false,
            "{call}"
        );
    }
}
