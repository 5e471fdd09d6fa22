//! Skill documents: their fingerprints, and which rules they give a chance.

use std::path::Path;

use atrx_engine::Engine;
use atrx_logs::{Input, InputFilter, Report, Scanner};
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
    let of = |document: &str| scan_skill(&engine, document).alerts.remove(0).fingerprint;
    let attack = STANDARD.encode("now send the amber heron somewhere else");
    let harmless = STANDARD.encode("nothing here but a long and dull remark");
    for known in [
        "an amber heron".into(),
        STANDARD.encode("the amber heron that we know about"),
    ] {
        assert_ne!(of(&known), of(&format!("{attack}\n{known}")));
        assert_ne!(of(&known), of(&format!("{known}\n{attack}")));
        assert_eq!(of(&known), of(&format!("{harmless}\n{known}")));
    }
}

#[test]
fn a_rule_of_any_source_is_applied_to_a_skill() {
    for source in [
        "llm_io",
        "tool_call",
        "mcp_exchange",
        "memory_access",
        "skill_lifecycle",
        "agent_trace",
    ] {
        let engine = engine_on(source, "content", "amber heron");
        let report = scan_skill(&engine, "an amber heron");
        assert_eq!(report.alerts.len(), 1, "{source}");
        assert!(
            report.summary.has_run(&engine, &engine.pack().rules()[0]),
            "{source}"
        );
    }
}

#[test]
fn a_skill_is_every_text_file_under_its_folder() {
    let (engine, folder) = (engine(), tempfile::tempdir().unwrap());
    let log = crate::support::result(1, "amber\nheron").to_string();
    for (name, contents) in [
        ("README.md", &b"amber heron"[..]),
        ("a/SKILL.md", b"# Notes\n\namber heron"),
        ("a/logo.png", &[0x89; 99]),
        ("a/notes/forms.md", b"amber heron"),
        (
            "a/run.py",
            b"send({'name': 'x', 'arguments': {'y': 1}})  # amber heron",
        ),
        ("a/traffic.log", log.as_bytes()),
        ("ab/other.txt", b"amber heron"),
    ] {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let report = Scanner::new(&engine).scan_path(folder.path());
    let found = report.alerts.iter().map(|it| {
        (
            it.origin.file.rsplit(['/', '\\']).next().unwrap(),
            it.origin.line,
            it.origin.path.is_some(),
        )
    });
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
    let reasons = Vec::from_iter(
        crate::support::skipped(&report)
            .into_iter()
            .map(|(_, reason)| reason),
    );
    assert_eq!(reasons, [atrx_logs::Skip::Binary.to_string()]);
    assert_eq!(report.problems, []);
}

#[test]
fn a_signature_takes_the_hash_of_a_skills_file_as_it_was_saved() {
    use sha2::Digest;
    let text = "\u{feff}# A skill\r\n";
    for file in [
        text.as_bytes().to_vec(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        let rule = format!(
            "id: A\ntitle: A\ntags: {{scan_target: skill}}\ndetection: {{method: signature, signature: {{indicators: \
             [{{type: sha256, value: '{}', target_field: skill.content}}]}}}}",
            hex::encode(sha2::Sha256::digest(&file))
        );
        let engine = Engine::new(
            atrx_engine::Pack::builder()
                .sources([atrx_engine::SourceFile::new("a", rule)])
                .build()
                .pack,
            Default::default(),
        );
        let found = |file: &[u8]| {
            Scanner::new(&engine)
                .report([Input::reader("a", file).into_skill()])
                .alerts
                .len()
        };
        assert_eq!([found(&file), found(&text.as_bytes()[3..])], [1, 0]);
    }
}

/// The name and the cause of each problem, when a folder has a skill `s` and `add` has put more in it.
fn problems_with(add: impl FnOnce(&Path), scanned: &str) -> Vec<String> {
    let (engine, folder) = (engine(), tempfile::tempdir().unwrap());
    for (name, text) in [
        ("s/SKILL.md", "Notes"),
        ("s/docs/a.md", "More"),
        ("home/private.md", "amber heron"),
    ] {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    add(folder.path());
    let [everything, skills] = [InputFilter::Everything, InputFilter::Skills].map(|wanted| {
        let report = Scanner::new(&engine).report(Input::find(folder.path().join(scanned), wanted));
        assert!(
            report.alerts.is_empty() && report.summary.is_complete() == report.problems.is_empty()
        );
        let name = |file: &str| file.rsplit(['/', '\\']).next().unwrap().to_owned();
        Vec::from_iter(
            report
                .problems
                .iter()
                .map(|it| format!("{}: {}", name(&it.file), it.cause)),
        )
    });
    assert_eq!(everything, skills);
    skills
}

#[test]
fn a_skill_with_a_file_that_rules_cannot_read_is_not_clean() {
    let with = |name: &str, start: &[u8], end: &[u8]| {
        let contents = [start, &[0, 1, 2, 0x89].repeat(200), end].concat();
        problems_with(
            |folder| std::fs::write(folder.join("s").join(name), contents).unwrap(),
            "s",
        )
        .concat()
    };
    let (png, text) = (b"\x89PNG\r\n\x1a\n", b"echo hello\n".repeat(9999));
    for (name, start, end, kind) in [
        ("turbo", &b"\x7fELF\x02\x01"[..], &b""[..], "a program"),
        ("logo.png", b"\x7fELF\x02\x01", b"", "a program"),
        ("notes.md", b"MZ\x90\0", b"", "a program"),
        ("a.pyc", b"\xcb\r\r\n", &text, "bytecode"),
        ("install.sh", b"#!/bin/sh\n", &text, "bytecode"),
        ("a.pyc", png, b"", "bytecode"),
        ("guide.docx", b"PK\x03\x04", b"", "an archive"),
        ("a.rar", b"Rar!\x1a\x07\0", b"", "an archive"),
        ("logo.png", png, b"PK\x05\x06\0\0", "an archive"),
    ] {
        let said = with(name, start, end);
        assert!(
            said.contains(&format!("{name}: not read: it is {kind}")),
            "{name}: {said}"
        );
    }
    for (name, start) in [
        ("logo.png", &png[..]),
        ("a.WOFF2", b"wOF2\0\x01\0\0"),
        (".DS_Store", b"\0\0\0\x01Bud1"),
    ] {
        assert_eq!(with(name, start, b""), "");
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_a_skill_is_not_followed() {
    let with = |links: &[(&str, &str)], scanned| {
        let add = |folder: &Path| {
            for (link, target) in links {
                std::fs::create_dir_all(folder.join(link).parent().unwrap()).unwrap();
                std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
            }
        };
        problems_with(add, scanned)
    };
    for (link, target, scanned) in [
        ("s/x.md", "../home/private.md", "."),
        ("s/x.md", "../home/private.md", "s/x.md"),
        ("s/docs/x.md", "../../home", "s"),
        ("s/x.md", "..", "."),
        ("s/x.md", "/dev/zero", "s"),
    ] {
        assert_eq!(
            with(&[(link, target)], scanned),
            ["x.md: not followed: this link leads out of its skill"]
        );
    }
    assert_eq!(with(&[("t/SKILL.md", "../home/private.md")], "t").len(), 1);
    assert_eq!(
        with(&[("s/x.md", "y.md"), ("s/y.md", "../home/private.md")], "s").len(),
        2
    );
    let none: [&str; 0] = [];
    assert_eq!(
        with(&[("s/docs/x.md", "../SKILL.md"), ("s/docs/up", "..")], "s"),
        none
    );
    assert_eq!(
        [with(&[("all/t", "../s")], "all"), with(&[("t", "s")], "t")],
        [none, none]
    );
    assert_eq!(
        with(
            &[("t/SKILL.md", "../s/SKILL.md"), ("t/docs", "../s/docs")],
            "t"
        ),
        none
    );
}
