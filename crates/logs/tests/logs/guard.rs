//! The guard and a scan are one pipeline, so they agree.

use atrx_logs::{Decision, Guard, Scanner};
use atrx_policy::PolicySet;
use serde_json::{Value, json};

use crate::support::{call, engine};

const POLICIES: &str = "policies:
  - {type: sensitive_data, tools: [mcp__notes__run], keywords: [walnut]}
  - {type: shell_allow_list, tools: [run], arguments: [command], allow: [ls]}";

fn hook(command: &str) -> Value {
    json!({"hook_event_name": "PreToolUse", "tool_name": "mcp__notes__run", "tool_input": {"command": command}})
}

fn decide(calls: &str, is_blocking: bool) -> Vec<Decision> {
    let (engine, policies) = (engine(), PolicySet::from_yaml("p", POLICIES).unwrap());
    let guard = Guard::new(Scanner::new(&engine).with_policies(&policies), calls.as_bytes());
    guard.with_blocking(is_blocking).map(Result::unwrap).collect()
}

fn policies_of(decision: &Decision) -> String {
    Vec::from_iter(decision.violations.iter().map(|violation| &*violation.policy)).join(" ")
}

#[test]
fn a_call_gets_the_alerts_that_its_log_would() {
    let (engine, policies) = (engine(), PolicySet::from_yaml("p", POLICIES).unwrap());
    for (call, expected) in [
        (hook("ls").to_string(), ""),
        (hook("echo walnut amber heron").to_string(), "sensitive_data shell_allow_list"),
        (call(1, "run", json!({"command": "amber heron"})).to_string(), "shell_allow_list"),
        (call(1, "run", json!({"command": 1})).to_string().replace(":1}", ":1e999}"), "shell_allow_list"),
    ] {
        let (decision, report) =
            (&decide(&call, false)[0], Scanner::new(&engine).with_policies(&policies).scan_text(&call));
        assert_eq!(policies_of(decision), expected, "{call}");
        assert!(
            decision.violations.iter().eq(report.breaches.iter().map(|breach| &breach.violation)),
            "{call}"
        );
        assert_eq!([decision.fired.len(), report.findings.len()], [usize::from(call.contains("heron")); 2]);
    }
}

#[test]
fn a_repeated_call_is_decided_each_time() {
    for call in [hook("amber heron"), call(1, "run", json!({"command": "amber heron"}))] {
        let decisions = decide(&format!("{call}\n").repeat(40), true);
        assert_eq!(Vec::from_iter(decisions.iter().map(policies_of)), ["shell_allow_list rules"; 40]);
    }
}

#[test]
fn a_bad_call_is_denied_and_the_stream_goes_on() {
    let decisions = decide(&format!("{{\"id\": 7, \"name\"\n{}", hook("ls")), false);
    let seen = decisions.iter().map(|it| (it.is_allowed(), it.id.as_deref(), it.fault.as_deref(), it.line));
    assert!(seen.eq([(false, Some("7"), Some("is cut short"), 1), (true, None, None, 2)]), "{decisions:?}");
}
