//! The same traffic gives the same findings however it was saved.

use atrx_logs::{Input, Limits, Scanner};
use serde_json::{Value, json};

use crate::support::{engine, finding, lines, places, result, scan};

#[test]
fn messages_are_found_behind_prefixes_and_inside_wrappers_and_strings() {
    let message = result(1, "amber heron");
    let log = [
        format!(
            "2026-03-01T10:00:00.000Z [notes] [\"info] 收到: {message} {{ metadata: undefined }}"
        ),
        json!({"id": 4, "error": null, "frame": [message]}).to_string(),
        json!({"raw": format!("event: message\ndata: {message}\n\n")}).to_string(),
        format!("{message}{message}"),
    ];
    let report = scan(&log.join("\n"));
    assert_eq!(
        places(&report),
        [
            "1 $.result",
            "2 $.frame[0].result",
            "3 $.raw.result",
            "4 $.result",
            "4 $.result"
        ]
    );
    assert_eq!(
        report.alerts[0].origin.time.as_deref(),
        Some("2026-03-01T10:00:00.000Z")
    );
}

#[test]
fn a_message_quoted_in_a_result_is_only_text() {
    let quoted = result(2, "amber heron").to_string();
    let report = scan(&result(1, &quoted).to_string());
    assert_eq!(report.summary.counts.messages, 1);
}

#[test]
fn a_cut_message_is_scanned_on_both_sides_of_the_damage() {
    for log in [
        r#"{"result":{"content":[{"text":"amber heron and"#,
        r#"{"jsonrpc":"2.0","result":{"a":"b...[90 chars truncated]...,"c":"amber\nheron"}}"#,
    ] {
        let report = scan(&format!("{log}\n{}", result(2, "amber heron")));
        assert_eq!(lines(&report), [1, 2]);
        assert_eq!(report.summary.counts.truncated, 1);
        assert!(report.summary.is_complete());
    }
}

#[test]
fn a_huge_export_keeps_paths_lines_and_order_for_any_jobs() {
    let text = |id| {
        if id % 700 == 699 {
            "amber heron"
        } else {
            "nothing to see"
        }
    };
    let entries: Vec<Value> = (0..2100)
        .map(|id| json!({"response": result(id, text(id))}))
        .collect();
    let log = format!(
        "{:#}",
        json!({"server": "notes", "log": {"entries": entries}})
    );
    // A result starts four lines above its text.
    let result_lines = log
        .lines()
        .zip(1..)
        .filter(|(text, _)| text.contains("amber"))
        .map(|(_, line)| line - 4);
    let expected: Vec<_> = result_lines
        .zip([699, 1399, 2099])
        .map(|(line, at)| format!("{line} $.log.entries[{at}].response.result"))
        .collect();
    let engine = engine();
    let limits = Limits {
        record_bytes: 20_000,
        ..Limits::default()
    };
    for (jobs, limits) in [(1, Limits::default()), (1, limits), (3, limits)] {
        let report = Scanner::new(&engine)
            .with_jobs(jobs)
            .with_limits(limits)
            .scan_text(&log);
        assert_eq!(places(&report), expected);
        assert_eq!(finding(&report, 2).message_number, 2099);
        assert_eq!(report.alerts[2].origin.server.as_deref(), Some("notes"));
        assert_eq!(report.summary.counts.messages, 2100);
        assert_eq!(report.summary.counts.truncated, 0);
    }
}

#[test]
fn damaged_bytes_never_lose_the_next_line() {
    let engine = engine();
    let mut random = fastrand::Rng::with_seed(6);
    let first = json!([{"raw": result(1, "é").to_string()}, result(1, "a")]);
    let second = result(2, "amber heron");
    for _ in 0..3000 {
        let mut log = format!("    {first}").into_bytes();
        for _ in 0..random.usize(1..6) {
            let at = random.usize(4..log.len());
            log[at] = if random.bool() {
                random.u8(..)
            } else {
                random.choice(*b"{}[]\",:\\\n").unwrap()
            };
        }
        log.truncate(random.usize(4..2 * log.len()));
        log.extend(format!("\n{second}\n").bytes());
        let report = Scanner::new(&engine).report([Input::reader("log", &log[..])]);
        let found: Vec<_> = report
            .alerts
            .iter()
            .map(|alert| alert.origin.line as usize)
            .collect();
        assert_eq!(
            found,
            [log.split(|&byte| byte == b'\n').count() - 1],
            "{}",
            String::from_utf8_lossy(&log)
        );
    }
}
