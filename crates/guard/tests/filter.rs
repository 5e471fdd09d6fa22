//! The guard and a scan are one pipeline, so they agree.

use atrx_engine::{Engine, Options, Pack, SourceFile};
use atrx_guard::{DecidedCall, Filter, FilterOptions};
use atrx_logs::{Alert, Scanner};
use atrx_policy::PolicySet;
use serde_json::{Value, json};

const RULE: &str = r"
id: ATR-2026-DRAFT-0b5e55
title: Probe
agent_source: {type: mcp_exchange}
detection: {conditions: [{field: content, operator: regex, value: 'amber\s+heron'}]}";

const POLICIES: &str = "policies:
  - {type: sensitive_data, tools: [mcp__notes__run], keywords: [walnut]}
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

fn hook(command: &str) -> Value {
    json!({
        "hook_event_name": "PreToolUse",
        "tool_name": "mcp__notes__run",
        "tool_input": {"command": command},
    })
}

fn request(command: Value) -> Value {
    let params = json!({"name": "run", "arguments": {"command": command}});
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
}

fn decide(calls: &str, is_blocking: bool) -> Vec<DecidedCall> {
    let engine = engine();
    let policies = policies();
    let options = FilterOptions {
        is_blocking,
        ..FilterOptions::default()
    };
    let filter = Filter::new(&engine, &policies, options, calls.as_bytes()).unwrap();
    filter.map(Result::unwrap).collect()
}

fn policies_of(call: &DecidedCall) -> String {
    let violations = call.decision.violations.iter();
    Vec::from_iter(violations.map(|violation| &*violation.policy)).join(" ")
}

#[test]
fn a_call_gets_the_alerts_that_its_log_would() {
    for (call, expected) in [
        (hook("ls").to_string(), ""),
        (
            hook("echo walnut amber heron").to_string(),
            "sensitive_data shell_allow_list",
        ),
        (
            request(json!("amber heron")).to_string(),
            "shell_allow_list",
        ),
        (
            request(json!(1)).to_string().replace(":1}", ":1e999}"),
            "shell_allow_list",
        ),
    ] {
        let decided = &decide(&call, false)[0];
        assert_eq!(policies_of(decided), expected, "{call}");

        let report = Scanner::new(&engine())
            .with_policies(&policies())
            .scan_text(&call);
        let blocked = report.alerts.iter().filter_map(Alert::blocked);
        assert!(
            blocked
                .map(|blocked| &blocked.violation)
                .eq(&decided.decision.violations),
            "{call}"
        );
        let findings = usize::from(call.contains("heron"));
        assert_eq!(decided.decision.fired.len(), findings);
        assert_eq!(report.findings().count(), findings);
    }
}

#[test]
fn a_repeated_call_is_decided_each_time() {
    for call in [hook("amber heron"), request(json!("amber heron"))] {
        let calls = decide(&format!("{call}\n").repeat(40), true);
        assert_eq!(
            Vec::from_iter(calls.iter().map(policies_of)),
            ["shell_allow_list rules"; 40]
        );
    }
}

#[test]
fn a_bad_call_is_denied_and_the_stream_goes_on() {
    let calls = decide(&format!("{{\"id\": 7, \"name\"\n{}", hook("ls")), false);
    let seen = calls.iter().map(|call| {
        (
            call.decision.is_allowed(),
            call.id.as_deref(),
            call.decision.fault.as_deref(),
            call.line,
        )
    });
    let expected = [
        (false, Some("7"), Some("is cut short"), 1),
        (true, None, None, 2),
    ];
    assert_eq!(Vec::from_iter(seen), expected);
}

#[test]
fn layers_and_the_rest_of_a_call_are_read() {
    // This is "an amber heron flew past" in base64.
    let encoded = "YW4gYW1iZXIgaGVyb24gZmxldyBwYXN0";
    for key in ["arguments", "_meta"] {
        let call = json!({"name": "a", key: {"b": encoded}});
        assert!(
            !decide(&call.to_string(), true)[0].decision.is_allowed(),
            "{call}"
        );
    }
}
