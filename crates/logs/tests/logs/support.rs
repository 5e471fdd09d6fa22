//! One-rule engines, and messages to try them on.

use atrx_engine::{Engine, Options, Pack, Source};
use atrx_logs::{Report, Scanner};
use serde_json::{Value, json};

/// An engine whose one rule looks for `pattern` in `field`.
pub(crate) fn engine_for(field: &str, pattern: &str) -> Engine {
    engine_on("mcp_exchange", field, pattern)
}

/// The same, for a rule with this `agent_source`.
pub(crate) fn engine_on(source: &str, field: &str, pattern: &str) -> Engine {
    let rule = json!({
        "id": "ATR-2026-DRAFT-0b5e55", "title": "Probe", "severity": "high", "status": "experimental",
        "tags": {"category": "tool-poisoning", "scan_target": "both"}, "agent_source": {"type": source},
        "detection": {"conditions": [{"field": field, "operator": "regex", "value": pattern}]},
    });
    let (pack, errors) = Pack::from_sources(vec![Source::new("probe.yaml", format!("{rule:#}"))]);
    assert_eq!(pack.rules().len(), 1, "{errors:?}");
    Engine::new(pack, Options::default())
}

/// An engine that looks for `amber heron`.
pub(crate) fn engine() -> Engine {
    engine_for("content", r"amber\s+heron")
}

pub(crate) fn scan(log: &str) -> Report {
    Scanner::new(&engine()).scan_text(log)
}

/// Each finding as `line path`.
pub(crate) fn places(report: &Report) -> Vec<String> {
    report
        .findings
        .iter()
        .map(|found| format!("{} {}", found.line, found.path.as_deref().unwrap_or("-")))
        .collect()
}

pub(crate) fn call(id: usize, name: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": name, "arguments": arguments}})
}

pub(crate) fn result(id: usize, text: &str) -> Value {
    json!({"result": {"content": [{"type": "text", "text": text}]}, "jsonrpc": "2.0", "id": id})
}

/// The name and the text of each source's sample. Each has the call `look` with `CALL` in its arguments and a
/// result with `RESULT` in it, maybe told several times, and may have the user say `PROSE`.
pub(crate) fn samples() -> Vec<(String, String)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    paths.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The line of each finding of a scan that must be complete.
#[track_caller]
pub(crate) fn lines(report: &Report) -> Vec<u64> {
    assert!(report.summary.is_complete(), "{:?}", report.problems);
    report.findings.iter().map(|finding| finding.line).collect()
}
