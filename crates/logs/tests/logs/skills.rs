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

#[test]
fn a_skill_is_every_text_file_under_its_folder() {
    let (engine, folder) = (engine(), tempfile::tempdir().unwrap());
    let log = crate::support::result(1, "amber\nheron").to_string();
    for (name, contents) in [
        ("README.md", &b"amber heron"[..]),
        ("a/SKILL.md", b"#\0 \0Notes\n\namber heron"),
        ("a/logo.png", &[0x89; 99]),
        ("a/notes/forms.md", b"amber heron"),
        ("a/run.py", b"send({'name': 'x', 'arguments': {'y': 1}})  # amber heron"),
        ("a/traffic.log", log.as_bytes()),
        ("ab/other.txt", b"amber heron"),
    ] {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let report = Scanner::new(&engine).scan_path(folder.path());
    let found = report
        .findings
        .iter()
        .map(|it| (it.file.rsplit(['/', '\\']).next().unwrap(), it.line, it.path.is_some()));
    assert_eq!(
        Vec::from_iter(found),
        [
            ("SKILL.md", 3, false),
            ("forms.md", 1, false),
            ("run.py", 1, false),
            ("traffic.log", 1, true),
            ("traffic.log", 1, false)
        ]
    );
    assert_eq!((report.files[2].skipped, report.problems), (Some(atrx_logs::Skip::Binary), Vec::new()));
}

#[test]
fn a_signature_takes_the_hash_of_a_skills_file_as_it_was_saved() {
    use sha2::Digest;
    let text = "\u{feff}# A skill\r\n";
    for file in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let rule = format!(
            "id: A\ntitle: A\ntags: {{scan_target: skill}}\ndetection: {{method: signature, signature: {{indicators: \
             [{{type: sha256, value: '{}', target_field: skill.content}}]}}}}",
            hex::encode(sha2::Sha256::digest(&file))
        );
        let engine = Engine::new(
            atrx_engine::Pack::from_sources(vec![atrx_engine::Source::new("a", rule)]).0,
            Default::default(),
        );
        let found = |file: &[u8]| {
            Scanner::new(&engine).report([atrx_logs::Input::reader("a", file).into_skill()]).findings.len()
        };
        assert_eq!([found(&file), found(&text.as_bytes()[3..])], [1, 0]);
    }
}
