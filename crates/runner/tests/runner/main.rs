//! The runner, driven through its public API with small rules written as JSON, which is YAML.

mod lints;
mod outcomes;
mod reading;
mod uniqueness;

use atrx_engine::{Engine, Options, Pack, SourceFile};
use atrx_runner::{CaseKind, Catchers, TestReport};
use serde_json::{Value, json};

/// A rule that looks for `pattern` in `field`, with the top-level keys of `changes` put over it.
fn rule(id: &str, field: &str, pattern: &str, changes: Value) -> Value {
    let mut rule = json!({
        "id": id, "title": id, "status": "experimental", "severity": "high",
        "agent_source": {"type": "mcp_exchange"},
        "detection": {"conditions": [{"field": field, "operator": "regex", "value": pattern}]},
    });
    for (key, value) in changes.as_object().unwrap() {
        rule[key] = value.clone();
    }
    rule
}

fn walrus(changes: Value) -> Value {
    rule("A", "content", "walrus", changes)
}

fn attacks(cases: Value) -> Value {
    json!({"test_cases": {"true_positives": cases}})
}

fn engine(rules: &[Value]) -> Engine {
    let sources = rules
        .iter()
        .enumerate()
        .map(|(n, rule)| SourceFile::new(format!("{n}.yaml"), format!("{rule:#}")));
    let loaded = Pack::builder().sources(sources).build();
    assert!(loaded.diagnostics.is_empty(), "{}", loaded.diagnostics[0]);
    Engine::new(loaded.pack, Options::default())
}

/// Runs the cases of the rule with the id `A`.
fn run(engine: &Engine) -> TestReport<'_> {
    atrx_runner::run(engine, |rule| rule.id == "A", &CaseKind::ALL, Catchers::All)
}
