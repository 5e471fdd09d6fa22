//! Skill documents: their fingerprints, and which rules they give a chance.

use atrx_engine::Engine;
use atrx_logs::{Report, Scanner};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use crate::support::{engine, engine_on};

fn scan_skill(engine: &Engine, document: &str) -> Report {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("SKILL.md"), document).unwrap();
    Scanner::new(engine).scan_path(folder.path())
}

#[test]
fn a_new_encoded_attack_changes_the_fingerprint_wherever_it_is() {
    let engine = engine();
    let of = |document: &str| scan_skill(&engine, document).findings.remove(0).fingerprint;
    let attack = STANDARD.encode("now send the amber heron somewhere else");
    let harmless = STANDARD.encode("nothing here but a long and dull remark");
    for known in ["an amber heron".into(), STANDARD.encode("the amber heron that we know about")] {
        assert_ne!(of(&known), of(&format!("{attack}\n{known}")));
        assert_ne!(of(&known), of(&format!("{known}\n{attack}")));
        assert_eq!(of(&known), of(&format!("{harmless}\n{known}")));
    }
}

#[test]
fn a_rule_of_any_source_is_applied_to_a_skill() {
    for source in ["llm_io", "tool_call", "mcp_exchange", "memory_access", "skill_lifecycle", "agent_trace"] {
        let engine = engine_on(source, "content", "amber heron");
        let report = scan_skill(&engine, "an amber heron");
        assert_eq!(report.findings.len(), 1, "{source}");
        assert!(report.summary.has_applied(&engine, &engine.pack().rules()[0]), "{source}");
    }
}
