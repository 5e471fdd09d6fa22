//! Writers that were killed or that wrote at once, and bytes that are not the file's text.

use atrx_engine::EventKind;
use atrx_logs::{Cause, Input, Report, Scanner};
use serde_json::json;

use crate::support::{
    call, engine, engine_for, engine_on, gzip, lines, problems, result, samples, utf16_be,
    utf16_le, zstd,
};

fn kinds(report: &Report) -> Vec<Option<EventKind>> {
    report
        .findings()
        .map(|finding| finding.subject.kind)
        .collect()
}

#[test]
fn a_record_glued_to_a_cut_one_is_read_at_every_cut_point_of_each_source() {
    let engine = engine_for("content", r"\b(CALL|RESULT)\b");
    let scan = |log: &str| kinds(&Scanner::new(&engine).scan_text(log));
    for (name, log) in samples() {
        let mut records = Vec::from_iter(log.lines());
        records.dedup();
        for (index, cut) in records.iter().enumerate() {
            let whole = records[(index + 1) % records.len()];
            let expected = scan(whole);
            if expected.is_empty() {
                continue;
            }
            let cut = cut.replace("CALL", "none").replace("RESULT", "none");
            // Rules ignore case, so Cline's heading would match too.
            let cut = cut.replace("Result:", "none");
            for end in 1..cut.len() {
                let prefix = if end % 4 == 0 {
                    "2026-02-03 04:05:06 [info] "
                } else {
                    ""
                };
                let glued = format!("{prefix}{}{prefix}{whole}\n", &cut[..end]);
                assert_eq!(scan(&glued), expected, "{name}: {glued}");
            }
        }
    }
}

#[test]
fn a_message_that_is_only_cut_stays_one_message() {
    let engine = engine();
    let whole = result(7, "amber heron").to_string();
    for end in whole.find("\"}]").unwrap()..whole.len() {
        let report = Scanner::new(&engine).scan_text(&whole[..end]);
        assert_eq!(report.summary.counts.messages, 1, "{end}");
        assert_eq!(
            report.alerts[0].origin.path.as_deref(),
            Some("$.result"),
            "{end}"
        );
    }
}

#[test]
fn the_rest_of_a_torn_message_is_scanned_wherever_it_was_torn() {
    let other = format!("{}\n", result(2, "fine"));
    for (source, message) in [
        ("llm_io", result(1, "an amber heron")),
        ("tool_call", call(1, "a", json!({"b": "an amber heron"}))),
    ] {
        let engine = engine_on(source, "content", "amber heron");
        let text = message.to_string();
        let start = text.find("amber").unwrap();
        for cut in 1..=start {
            let (head, tail) = text.split_at(cut);
            for between in ["WARN slow\n", "\nWARN slow\n", &other, other.trim()] {
                let log = format!("{other}{head}{between}{tail}\n{other}");
                let report = Scanner::new(&engine).scan_text(&log);
                assert_eq!(report.alerts.len(), 1, "{log}");
            }
        }
        // An earlier message of the other kind never ends, and another writer goes on after this
        // one.
        let stale = if source == "llm_io" {
            call(3, "a", json!({"b": "c"}))
        } else {
            result(3, "c")
        };
        let stale = stale.to_string();
        let crowded = format!(
            "{}\n{}\n{}WARN\n",
            &stale[..stale.len() - 2],
            &text[..start],
            &text[start..]
        );
        assert_eq!(lines(&Scanner::new(&engine).scan_text(&crowded)), [3]);
        let end = start + "amber heron".len();
        let twice = format!(
            "{}WARN\n{}WARN\n{other}{}\n",
            &text[..start],
            &text[start..end],
            &text[end..]
        );
        assert_eq!(lines(&Scanner::new(&engine).scan_text(&twice)), [4]);
    }
}

#[test]
fn the_end_of_a_line_that_a_shipper_divided_is_scanned() {
    let engine = engine_on("tool_call", "tool_args", "amber heron");
    let text = call(1, "a", json!({"b": "an amber heron"})).to_string();
    let pieces: [&str; 2] = text.split_at(text.find("amber").unwrap()).into();
    let log = pieces
        .map(|piece| json!({"host": "a", "MESSAGE": piece}).to_string())
        .join("\n");
    assert_eq!(lines(&Scanner::new(&engine).scan_text(&log)), [2]);
}

#[test]
fn noise_after_a_cut_message_is_still_noise() {
    let log = format!(
        "{}\nan amber heron {{ at: 1 }}\n{}\n",
        &result(1, "some words").to_string()[..50],
        result(2, "fine")
    );
    assert_eq!(lines(&Scanner::new(&engine()).scan_text(&log)), [0; 0]);
}

#[test]
fn bytes_that_are_not_the_files_text_are_named() {
    let engine = engine();
    let line = format!("{}\n", result(1, "fine 请"));
    let gzip = gzip(&line);
    let zstd = zstd(&line);
    let plain = line.as_bytes().to_vec();
    let odd = format!(" {line}").into_bytes();
    let marked = format!("\u{feff}{line}");
    for (start, others) in [
        (
            plain.clone(),
            vec![
                utf16_le(&line),
                utf16_be(&marked),
                gzip.clone(),
                zstd.clone(),
            ],
        ),
        (
            utf16_le(&marked),
            vec![
                plain.clone(),
                odd.clone(),
                utf16_be(&line),
                gzip.clone(),
                zstd.clone(),
            ],
        ),
        (
            utf16_be(&marked),
            vec![plain.clone(), odd, utf16_le(&marked), gzip, zstd],
        ),
    ] {
        for (index, other) in others.iter().enumerate() {
            let log = [&start[..], other].concat();
            for input in [
                Input::reader("log", &log[..]),
                Input::reader("skill", &log[..]).into_skill(),
            ] {
                let report = Scanner::new(&engine).report([input]);
                assert_eq!(
                    problems(&report),
                    [(Some(2), Cause::NotText)],
                    "{index} after {:?}",
                    &start[..2]
                );
            }
        }
    }
    for noise in [&[0; 18][..], b"caf\xe9 \xff"] {
        let log = [&plain, noise, b"\n", &plain].concat();
        let report = Scanner::new(&engine).report([Input::reader("log", &log[..])]);
        assert_eq!(problems(&report), [(Some(2), Cause::NotText)]);
    }
    let noise = "════════════════════ 设置已经加载完毕，これはただのログです".as_bytes();
    let log = [&plain, noise, b"\n", noise, &plain].concat();
    assert_eq!(
        lines(&Scanner::new(&engine).report([Input::reader("log", &log[..])])),
        [0; 0]
    );
}

/// No part of such a line may be read again for each other part.
#[test]
fn a_long_line_of_damage_is_read_to_its_end() {
    let whole = result(1, "amber heron");
    for (start, piece) in [
        ("", r#"{"jsonrpc":"2.0","result":{"a":"b"#),
        ("{", r#""arguments":{"a":1},"#),
        ("a='b' ", "c=<"),
    ] {
        let report =
            Scanner::new(&engine()).scan_text(&format!("{start}{}\n{whole}", piece.repeat(20_000)));
        assert_eq!(lines(&report), [2], "{piece}");
    }
}

#[test]
fn a_record_is_counted_as_truncated_once_wherever_it_is_cut() {
    let engine = engine();
    let whole = format!("{}\n", result(1, "fine"));
    let record = format!(
        r#"{{"time":"2026-02-03T04:05:06Z","n":12,"message":{},"server":"notes"}}"#,
        result(2, "fine too")
    );
    for end in 2..record.len() {
        let cut = &record[..end];
        for log in [
            format!("{whole}{cut}"),
            format!("{whole}[info] {cut}\n{whole}"),
        ] {
            let report = Scanner::new(&engine).scan_text(&log);
            assert_eq!(report.summary.counts.truncated, 1, "{log}");
        }
    }
    for noise in ["loading [", "state {", "{ at: 1", r#"{"a":1}"#] {
        let report = Scanner::new(&engine).scan_text(&format!("{whole}{noise}"));
        assert_eq!(report.summary.counts.truncated, 0, "{noise}");
    }
}

#[test]
fn utf16_that_is_appended_to_a_table_is_named() {
    let engine = engine();
    let header = "time,message\n";
    let cell = result(1, "fine").to_string().replace('"', "\"\"");
    let row = format!("noon,\"{cell}\"");
    let line = format!("{row}\n");
    for (start, first_line) in [
        (format!("{header}{line}"), 3),
        (format!("{header}{row}"), 2),
        (header.into(), 2),
    ] {
        for appended in [utf16_le(&line), utf16_be(&line), utf16_le(&row)] {
            let log = [start.as_bytes(), &appended].concat();
            let report = Scanner::new(&engine).report([Input::reader("log.csv", &log[..])]);
            assert_eq!(problems(&report), [(Some(first_line), Cause::NotText)]);
        }
    }
}
