//! `--output` loses nothing, and a closed pipe passes no gate.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::scan::{RULE, project, result};
use crate::support::Project;

fn atrx(project: &Project, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_atrx"));
    command
        .current_dir(project.path())
        .args(line.split(' '))
        .stderr(Stdio::null());
    command
}

#[test]
fn a_file_that_the_run_reads_is_refused_by_any_name() {
    let project = project().with("notes.txt", "an amber heron");
    fs::hard_link(
        project.path().join("notes.txt"),
        project.path().join("link.txt"),
    )
    .unwrap();
    project
        .run("scan-skill notes.txt --output link.txt")
        .exits(2)
        .says("this run reads it");
    let notes = File::open(project.path().join("notes.txt")).unwrap();
    assert_eq!(
        atrx(&project, "scan-skill - --output notes.txt")
            .stdin(notes)
            .status()
            .unwrap()
            .code(),
        Some(2)
    );
    assert_eq!(
        fs::read_to_string(project.path().join("notes.txt")).unwrap(),
        "an amber heron"
    );
}

#[test]
fn a_log_a_rule_or_a_skill_is_never_replaced() {
    let message = result("x");
    let wide = Vec::from_iter(
        format!("\u{feff}{message}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    for (name, contents) in [
        ("b", message.clone().into_bytes()),
        ("b", wide),
        ("b", format!("starting\n2026-01-01 <- {message}").into()),
        ("b", format!("{:#}", json!([{"body": message}])).into()),
        (
            "b",
            br#"{"type":"user","message":{"content":"hello"}}"#.into(),
        ),
        (
            "b",
            format!("{{\n  \"format_version\": 1,\n  \"messages\": [{message}]}}").into(),
        ),
        ("b", b"\x1f\x8b\x08\0".into()),
        ("b", RULE.into()),
        ("b", "id: 'broken\ndetection:\n".into()),
        ("SKILL.md", "# A skill".into()),
    ] {
        let project = project().with(name, &contents);
        project
            .run(&format!("scan a.log --output {name}"))
            .exits(2)
            .says(&format!("cannot write {name}: it "));
        assert_eq!(fs::read(project.path().join(name)).unwrap(), contents);
    }
}

#[test]
fn any_earlier_report_is_replaced_even_if_it_quotes_a_message() {
    let quoted = r#"{"id":1,"result":{"a":"amber heron"}}"#;
    let cases = format!(
        "test_cases: {{true_negatives: [{{input: '{quoted}', expected: not_triggered, descripton: x}}]}}\n"
    );
    let project = project()
        .with("rules/heron.yaml", format!("{RULE}{cases}"))
        .with("b.log", result(quoted))
        .with("b.txt", quoted);
    for (command, formats) in [
        ("scan b.log", "text json jsonl sarif"),
        ("test rules", "text json jsonl junit github"),
        ("validate rules", "text json jsonl junit github sarif"),
        ("match --file b.txt", "text json jsonl"),
        ("measure rules --benign b.log", "text json jsonl"),
        ("stats", "text json"),
    ] {
        for format in formats.split(' ').flat_map(|format| [format; 2]) {
            let ran = project.run(&format!("{command} --format {format} --output report"));
            assert!(ran.code < 2, "{command} as {format}: {}", ran.stderr);
        }
    }
}

#[test]
fn an_interrupted_run_leaves_the_old_report_and_nothing_else() {
    let project = project().with("out/report", "old");
    let mut scan = atrx(&project, "scan - --format jsonl --output out/report")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // More than a pipe holds, so the scan is under way once this is written.
    scan.stdin
        .as_ref()
        .unwrap()
        .write_all(result("amber heron").repeat(10_000).as_bytes())
        .unwrap();
    scan.kill().and_then(|()| scan.wait()).unwrap();
    assert_eq!(fs::read_dir(project.path().join("out")).unwrap().count(), 1);
    assert_eq!(
        fs::read_to_string(project.path().join("out/report")).unwrap(),
        "old"
    );
}

#[cfg(unix)]
#[test]
fn links_permissions_and_devices_stay_what_they_are() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = project().with("report", "old");
    let report = project.path().join("report");
    let link = project.path().join("link");
    fs::set_permissions(&report, fs::Permissions::from_mode(0o600))
        .and_then(|()| symlink("report", &link))
        .unwrap();
    project.run("scan a.log --output link").exits(0);
    assert!(link.is_symlink() && fs::read_to_string(&report).unwrap().contains("amber heron"));
    assert_eq!(
        report.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    project
        .run("scan a.log --output /dev/stdout")
        .exits(0)
        .says("amber heron");
}

#[test]
fn a_scan_that_a_closed_pipe_cut_short_passes_no_gate() {
    let project = project().with("b.log", result("amber heron").repeat(2000));
    for (flags, code) in [("", 0), (" --fail-on high", 2), (" --fail-on low", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = atrx(&project, &format!("scan b.log --format jsonl{flags}"))
            .stdout(writer)
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(code), "{flags}");
    }
}
