//! Nothing unread is called clean.

use std::io::{self, Read};

use atrx_logs::{Cause, Input, Limit, Limits, Scanner, Skip};

use crate::support::{engine, places, problems, result, scan, skipped, write_file};

#[test]
fn every_line_is_counted_as_something() {
    let log = [
        b"starting [1]\n\n{\"level\":\"info\"}\n",
        &b"{\"id\":1,\"result\":\"amber heron \xff\"}\n"[..],
    ]
    .concat();
    let report = Scanner::new(&engine()).report([Input::reader("log", &log[..])]);
    let counts = report.summary.counts;
    assert_eq!(counts.records, 3);
    assert_eq!(counts.noise_lines, 1);
    assert_eq!(counts.unrecognised, 1);
    assert_eq!(counts.messages, 1);
    assert_eq!(counts.bytes, log.len() as u64);
    assert_eq!(counts.bad_bytes, 1);
    assert_eq!(report.summary.findings, 1);
}

#[test]
fn a_named_input_with_no_payload_is_a_problem() {
    for (log, skip) in [
        (" \n", Skip::Empty),
        ("sent tools/call", Skip::NoJson),
        ("{\"a\":1}", Skip::UnknownShape),
    ] {
        let report = scan(log);
        assert_eq!(report.problems[0].cause, Cause::Skipped(skip));
        assert!(!report.summary.is_complete());
    }
}

#[test]
fn records_past_a_limit_are_refused_by_line_and_the_rest_is_scanned() {
    let nested = |depth| {
        format!(
            "{{\"id\":1,\"result\":{}\"amber heron\"{}}}",
            "[".repeat(depth),
            "]".repeat(depth)
        )
    };
    let log = [
        nested(999),
        nested(1000),
        result(1, &"x".repeat(5000)).to_string(),
        nested(1),
    ]
    .join("\n");
    let limits = Limits {
        record_bytes: 4000,
        ..Limits::default()
    };
    let report = Scanner::new(&engine()).with_limits(limits).scan_text(&log);
    assert_eq!(
        problems(&report),
        [
            (Some(2), Cause::Refused(Limit::Nesting(1000))),
            (Some(3), Cause::Refused(Limit::Size(4000)))
        ]
    );
    assert_eq!(places(&report), ["1 $.result", "4 $.result"]);
}

#[test]
fn what_came_before_a_read_error_is_scanned() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    let log = result(1, "amber heron").to_string();
    let report =
        Scanner::new(&engine()).report([Input::reader("log", log.as_bytes().chain(Broken))]);
    assert_eq!(report.alerts.len(), 1);
    assert_eq!(
        report.problems[0].to_string(),
        "log: cannot be read: the disk is gone"
    );
}

#[test]
fn a_folder_lists_what_it_skips() {
    let folder = tempfile::tempdir().unwrap();
    let log = result(1, "amber heron").to_string();
    for (name, text) in [
        ("README.md", "amber heron"),
        ("a.log", &log),
        ("b.txt", "hello"),
        ("c/skill.MD", "amber heron"),
    ] {
        write_file(folder.path(), name, text);
    }
    let report = Scanner::new(&engine())
        .with_jobs(2)
        .scan_path(folder.path());
    assert_eq!(
        skipped(&report),
        [
            ("README.md", Skip::NotASkill.to_string()),
            ("b.txt", Skip::NoJson.to_string())
        ]
    );
    assert_eq!(report.summary.files, 2);
    assert_eq!(places(&report), ["1 $.result", "1 -"]);
    assert!(report.summary.is_complete());
}

#[test]
fn a_schema_with_the_keys_of_a_message_is_not_one() {
    let report = scan(r#"{"properties":{"id":{"type":"string"},"result":{"type":"string"}}}"#);
    assert_eq!(report.problems[0].cause, Cause::Skipped(Skip::UnknownShape));
}

#[test]
fn a_message_of_too_many_parts_is_refused() {
    let report = scan(&format!(
        r#"{{"id":1,"result":{{"tools":[{}0]}}}}"#,
        "0,".repeat(100_000)
    ));
    assert_eq!(
        report.problems[0].cause,
        Cause::Refused(Limit::Parts(100_000))
    );
}
