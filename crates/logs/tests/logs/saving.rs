//! A log gives the same findings in any encoding, layout or compression.

use atrx_logs::{Cause, Input, Limit, Limits, Report, Scanner, Skip};
use serde_json::json;

use crate::support::{call, engine, gzip, log_of, places, result, utf16_be, utf16_le, zstd};

fn scan(bytes: &[u8]) -> Report {
    Scanner::new(&engine()).report([Input::reader("log", bytes)])
}

#[test]
fn a_log_saved_another_way_gives_the_same_findings() {
    let messages = [
        call(1, "look", json!({"for": "é amber heron"})),
        result(1, "amber\nheron 😀"),
        result(2, "no"),
    ];
    let log = log_of(&messages);
    let pretty: String = messages
        .iter()
        .map(|message| format!("{message:#}\n"))
        .collect();
    let marked = format!("\u{feff}{log}");
    let (head, tail) = log.split_at(30);
    let ways: [Vec<u8>; 20] = [
        log.clone().into(),
        marked.clone().into(),
        log.replace('\n', "\r\n").into(),
        log.replace('\n', "\r").into(),
        format!("\n{}", log.replace('\n', "\n \n\n")).into(),
        log.trim_end().into(),
        log.replace("\":", "\":\u{a0}").into(),
        pretty.replace('\n', "\r\n").into(),
        utf16_le(&marked),
        utf16_be(&marked),
        gzip(&pretty),
        gzip(utf16_le(&marked)),
        [gzip(head), gzip(""), gzip(tail)].concat(),
        [zstd(head), zstd(tail)].concat(),
        [b"\x50\x2A\x4D\x18\x01\0\0\0x".to_vec(), zstd(&log)].concat(),
        zstd(gzip(&log)),
        [gzip(&log), vec![0]].concat(),
        [gzip(&log), vec![0; 10_240]].concat(),
        [gzip(head), vec![0; 512], gzip(tail), vec![0; 3]].concat(),
        [zstd(head), vec![0; 512], zstd(tail), vec![0; 3]].concat(),
    ];
    for (way, bytes) in ways.iter().enumerate() {
        let report = scan(bytes);
        let found: Vec<_> = report
            .alerts
            .iter()
            .map(|alert| (alert.origin.path.as_deref(), alert.origin.tool.as_deref()))
            .collect();
        assert_eq!(
            found,
            [
                (Some("$.params.arguments"), Some("look")),
                (Some("$.result"), Some("look"))
            ],
            "{way}"
        );
        assert!(report.summary.is_complete(), "{way}");
        assert_eq!(report.summary.counts.messages, 3, "{way}");
    }
}

#[test]
fn utf16_with_no_mark_is_a_problem_whether_it_is_named_or_found() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("{}\n", result(1, "amber heron"));
    let wide = utf16_le(&text);
    for name in ["a.log", "SKILL.md"] {
        let file = folder.path().join(name);
        std::fs::write(&file, &wide).unwrap();
        for path in [&*file, folder.path()] {
            let report = Scanner::new(&engine()).scan_path(path);
            assert_eq!(report.problems[0].cause, Cause::UnmarkedUtf16);
            assert!(!report.summary.is_complete());
        }
        std::fs::remove_file(file).unwrap();
    }
}

#[test]
fn a_cut_or_corrupt_stream_is_reported_and_its_start_is_scanned() {
    let line = format!("{}\n", result(1, "amber heron"));
    for (name, packed) in [("gzip", gzip(&line)), ("zstd", zstd(&line))] {
        for (end, why) in [
            (&packed[..14], "cut short"),
            (b"not compressed at all", "corrupt"),
            (b"\0\0\0\0 and then not compressed", "corrupt"),
        ] {
            let report = scan(&[&packed, end].concat());
            assert_eq!(places(&report), ["1 $.result"]);
            let problem = report.problems[0].to_string();
            assert!(
                problem.contains(&format!("{name} stream is {why}")),
                "{report:?}"
            );
        }
    }
}

#[test]
fn what_cannot_be_unpacked_is_named() {
    let first_problem = |bytes: &[u8]| scan(bytes).problems[0].to_string();
    assert!(
        first_problem(b"\x28\xB5\x2F\xFD\x00\xA0\x01\0\0")
            .ends_with("window is larger than 128 MiB")
    );
    assert!(first_problem(&gzip(gzip(gzip("{}")))).ends_with("compressed more than 2 times"));
    assert_eq!(
        scan(b"PK\x03\x04...").problems[0].cause,
        Cause::Skipped(Skip::Archive("zip"))
    );
}

#[test]
fn a_record_that_unpacks_past_the_limit_is_refused_and_the_rest_scanned() {
    let engine = engine();
    let limits = Limits {
        record_bytes: 1000,
        ..Limits::default()
    };
    let bomb = zstd(format!(
        "{}\n{}",
        "a".repeat(1 << 20),
        result(1, "amber heron")
    ));
    let report = Scanner::new(&engine)
        .with_limits(limits)
        .report([Input::reader("log", &bomb[..])]);
    assert_eq!(places(&report), ["2 $.result"]);
    assert_eq!(report.problems[0].line, Some(1));
    assert_eq!(
        &report.problems[0].cause,
        &Cause::Refused(Limit::Size(1000))
    );
}

#[test]
fn compressed_skill_documents_are_read() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("skill.md.GZ"), gzip("amber heron")).unwrap();
    std::fs::write(folder.path().join("notes.md.zst"), zstd("amber heron")).unwrap();
    for (path, documents) in [
        (folder.path().to_owned(), 2),
        (folder.path().join("notes.md.zst"), 1),
    ] {
        let report = Scanner::new(&engine()).scan_path(path);
        assert_eq!(report.summary.counts.skills as usize, documents);
        assert_eq!(report.alerts.len(), documents);
    }
}
