//! The files in which Claude Code saves results that are too large for a transcript.

use atrx_engine::EventKind;
use atrx_logs::{Cause, Input, InputFilter, Limit, Limits, Report, Scanner, Skip};
use serde_json::json;

use crate::support::{engine, file_name, finding, gzip, problems, result, skipped, write_file};

fn scan_saved(name: &str, contents: impl AsRef<[u8]>) -> Report {
    let folder = tempfile::tempdir().unwrap();
    write_file(folder.path(), &format!("s1/tool-results/{name}"), contents);
    Scanner::new(&engine()).scan_path(folder.path())
}

#[test]
fn a_file_is_one_result_of_its_session_whatever_it_holds() {
    let blocks = json!([{"type": "text", "text": "amber\nheron"}, {"type": "text", "text": "b"}]);
    let quoted = format!("{0}\n{0}\n", result(1, "amber heron"));
    for (name, contents) in [
        ("t1.txt", "a log\namber\nheron\n".into()),
        ("t1.txt", quoted.into()),
        ("t1.txt", "BZh9 is how bzip2 starts, amber heron".into()),
        (
            "t1.txt",
            format!("{} amber heron", "\x01".repeat(99)).into(),
        ),
        ("t1.json", format!("{blocks:#}").into()),
        ("t1.md", "# An amber heron".into()),
        ("t1.txt.gz", gzip("amber heron")),
    ] {
        let report = scan_saved(name, contents);
        assert!(report.summary.is_complete(), "{report:?}");
        assert_eq!(report.summary.counts.messages, 1, "{name}");
        assert_eq!(report.alerts.len(), 1, "{name}");
        let origin = &report.alerts[0].origin;
        assert_eq!(
            [&origin.session, &origin.call_id, &origin.time].map(Option::as_deref),
            [Some("s1"), Some("t1"), None]
        );
        let found = finding(&report, 0);
        assert_eq!(found.subject.kind, Some(EventKind::ToolResponse));
        assert!(found.layers.is_empty(), "{name}");
    }
}

#[test]
fn what_is_not_text_is_skipped() {
    for (name, contents, skip) in [
        ("a.png", &b"\x89PNG\r\n\x1a\n"[..], Skip::Binary),
        ("a.pdf", b"%PDF-1.7 amber heron", Skip::Binary),
        ("a.bin", &[0x81; 99], Skip::Binary),
        ("a.txt", b"\n", Skip::Empty),
    ] {
        let report = scan_saved(name, contents);
        assert_eq!(skipped(&report), [(name, skip.to_string())]);
        assert_eq!(problems(&report), []);
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let limits = Limits {
        record_bytes: 100,
        ..Limits::default()
    };
    let input = Input::reader("s1/tool-results/t1.txt", &[b'a'; 101][..]);
    let report = Scanner::new(&engine()).with_limits(limits).report([input]);
    assert_eq!(
        problems(&report),
        [(None, Cause::Refused(Limit::Size(100)))]
    );
    assert_eq!(report.summary.counts.refused, 1);
}

#[test]
fn a_named_transcript_brings_its_results_and_none_is_read_twice() {
    let folder = tempfile::tempdir().unwrap();
    for name in [
        "s1.jsonl",
        "s1/tool-results/t1.txt",
        "s2/tool-results/t2.txt",
    ] {
        write_file(folder.path(), name, "text");
    }
    let names = |paths: &[&str]| {
        let find = |path| Input::find(folder.path().join(path), InputFilter::Everything);
        let mut inputs: Vec<_> = paths.iter().flat_map(find).collect();
        Input::drop_repeated_results(&mut inputs);
        Vec::from_iter(
            inputs
                .iter()
                .map(|input| file_name(input.name()).to_owned()),
        )
    };
    for paths in [
        &["s1.jsonl"][..],
        &["s1", "s1.jsonl"],
        &["s1.jsonl", "s2/../s1/tool-results/t1.txt"],
    ] {
        assert_eq!(names(paths), ["t1.txt", "s1.jsonl"], "{paths:?}");
    }
}

#[test]
fn a_skill_cannot_hide_a_program_among_results() {
    let folder = tempfile::tempdir().unwrap();
    write_file(folder.path(), "SKILL.md", "# A skill");
    write_file(folder.path(), "tool-results/a.bin", [0x81; 99]);
    let report = Scanner::new(&engine()).scan_path(folder.path());
    assert!(matches!(problems(&report)[..], [(None, Cause::Opaque(_))]));
}
