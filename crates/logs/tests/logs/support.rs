//! One-rule engines, and messages to try them on.

use atrx_engine::{Engine, Options, Pack, SourceFile};
use atrx_logs::{Report, Scanner};
use serde_json::{Value, json};

/// An engine whose one rule looks for `pattern` in `field`.
pub(crate) fn engine_for(field: &str, pattern: &str) -> Engine {
    engine_on("mcp_exchange", field, pattern)
}

/// The same, for a rule with this `agent_source`.
pub(crate) fn engine_on(source: &str, field: &str, pattern: &str) -> Engine {
    engine_of(&[rule(
        "0b5e55",
        source,
        json!({"conditions": [{"field": field, "operator": "regex", "value": pattern}]}),
    )])
}

/// A rule whose id ends in `hex`.
pub(crate) fn rule(hex: &str, source: &str, detection: Value) -> Value {
    json!({
        "id": format!("ATR-2026-DRAFT-{hex}"), "title": "Probe", "severity": "high", "status": "experimental",
        "tags": {"category": "tool-poisoning", "scan_target": "both"}, "agent_source": {"type": source},
        "detection": detection,
    })
}

#[track_caller]
pub(crate) fn engine_of(rules: &[Value]) -> Engine {
    let sources = rules
        .iter()
        .enumerate()
        .map(|(at, rule)| SourceFile::new(format!("{at}.yaml"), format!("{rule:#}")));
    let atrx_engine::Loaded {
        pack,
        diagnostics: errors,
        ..
    } = Pack::builder().sources(sources).build();
    assert_eq!(pack.rules().len(), rules.len(), "{errors:?}");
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
        .alerts
        .iter()
        .map(|found| {
            format!(
                "{} {}",
                found.origin.line,
                found.origin.path.as_deref().unwrap_or("-")
            )
        })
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
    paths
        .map(|path| {
            (
                path.display().to_string(),
                std::fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

/// The line of each finding of a scan that must be complete.
#[track_caller]
pub(crate) fn lines(report: &Report) -> Vec<u64> {
    assert!(report.summary.is_complete(), "{:?}", report.problems);
    let findings = report
        .alerts
        .iter()
        .filter(|alert| alert.finding().is_some());
    findings.map(|alert| alert.origin.line).collect()
}

/// Scans messages, one to a line.
pub(crate) fn scan_with(engine: &Engine, messages: &[Value]) -> Report {
    Scanner::new(engine).scan_text(&log_of(messages))
}

pub(crate) fn log_of(messages: &[Value]) -> String {
    messages
        .iter()
        .map(|message| format!("{message}\n"))
        .collect()
}

/// A record of `message` in a session, so many seconds into an hour.
pub(crate) fn at(session: &str, second: usize, message: Value) -> Value {
    let time = format!("2026-03-01T10:{:02}:{:02}Z", second / 60, second % 60);
    json!({"timestamp": time, "session": session, "message": message})
}

/// The lines of the evidence of each finding that has some.
pub(crate) fn stories(report: &Report) -> Vec<Vec<u64>> {
    let told = report
        .alerts
        .iter()
        .filter(|finding| !finding.finding().unwrap().evidence.is_empty());
    told.map(|finding| {
        finding
            .finding()
            .unwrap()
            .evidence
            .iter()
            .map(|message| message.line)
            .collect()
    })
    .collect()
}

/// The name of each file that was skipped, without its folder, and the reason.
pub(crate) fn skipped(report: &Report) -> Vec<(&str, String)> {
    let files = report.summary.skipped.iter();
    files
        .map(|skipped| {
            (
                skipped.file.rsplit(['/', '\\']).next().unwrap(),
                skipped.reason.clone(),
            )
        })
        .collect()
}
