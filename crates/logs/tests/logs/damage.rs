//! Writers that were killed or that wrote at once, and bytes that are not the file's text.

use std::io::Write;

use atrx_engine::EventKind;
use atrx_logs::{Cause, Input, Report, Scanner};
use serde_json::json;

use crate::support::{call, engine, engine_for, engine_on, lines, result, samples};

fn kinds(report: &Report) -> Vec<Option<EventKind>> {
    report
        .alerts
        .iter()
        .map(|finding| finding.finding().unwrap().subject.kind)
        .collect()
}

#[test]
fn a_record_glued_to_a_cut_one_is_read_at_every_cut_point_of_each_source() {
    let engine = engine_for("content", r"\b(CALL|RESULT)\b");
    let scan = |log: &str| kinds(&Scanner::new(&engine).scan_text(log));
    for (name, log) in samples() {
        let mut records = Vec::from_iter(log.lines());
        records.dedup();
        for (cut, whole) in records
            .iter()
            .zip(records.iter().cycle().skip(1))
            .filter(|(_, whole)| !scan(whole).is_empty())
        {
            let (cut, expected) = (
                cut.replace("CALL", "none").replace("RESULT", "none"),
                scan(whole),
            );
            for (end, prefix) in
                (1..cut.len()).zip(["", "", "", "2026-02-03 04:05:06 [info] "].iter().cycle())
            {
                let glued = format!("{prefix}{}{prefix}{whole}\n", &cut[..end]);
                assert_eq!(scan(&glued), expected, "{name}: {glued}");
            }
        }
    }
}

#[test]
fn a_message_that_is_only_cut_stays_one_message() {
    let (engine, whole) = (engine(), result(7, "amber heron").to_string());
    for end in whole.find("\"}]").unwrap()..whole.len() {
        let report = Scanner::new(&engine).scan_text(&whole[..end]);
        assert_eq!(
            (
                report.summary.counts.messages,
                report.alerts[0].origin.path.as_deref()
            ),
            (1, Some("$.result")),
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
        let (engine, text) = (
            engine_on(source, "content", "amber heron"),
            message.to_string(),
        );
        let start = text.find("amber").unwrap();
        for (cut, between) in (1..=start).flat_map(|cut| {
            ["WARN slow\n", "\nWARN slow\n", &other, other.trim()].map(|it| (cut, it))
        }) {
            let log = format!("{other}{}{between}{}\n{other}", &text[..cut], &text[cut..]);
            assert_eq!(
                Scanner::new(&engine).scan_text(&log).alerts.len(),
                1,
                "{log}"
            );
        }
        // An earlier message of the other kind never ends, and another writer goes on after this one.
        let stale = if source == "llm_io" {
            call(3, "a", json!({"b": "c"}))
        } else {
            result(3, "c")
        }
        .to_string();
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
    let (engine, text) = (
        engine_on("tool_call", "tool_args", "amber heron"),
        call(1, "a", json!({"b": "an amber heron"})).to_string(),
    );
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
    let (engine, line) = (engine(), format!("{}\n", result(1, "fine 请")));
    let little = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let big = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(line.as_bytes()).unwrap();
    let (gzip, zstd) = (
        gzip.finish().unwrap(),
        zstd::encode_all(line.as_bytes(), 1).unwrap(),
    );
    let (plain, odd) = (line.as_bytes().to_vec(), format!(" {line}").into_bytes());
    let marked = format!("\u{feff}{line}");
    for (start, others) in [
        (
            plain.clone(),
            vec![little(&line), big(&marked), gzip.clone(), zstd.clone()],
        ),
        (
            little(&marked),
            vec![
                plain.clone(),
                odd.clone(),
                big(&line),
                gzip.clone(),
                zstd.clone(),
            ],
        ),
        (
            big(&marked),
            vec![plain.clone(), odd, little(&marked), gzip, zstd],
        ),
    ] {
        for (index, other) in others.iter().enumerate() {
            let log = [&start[..], other].concat();
            for input in [
                Input::reader("log", &log[..]),
                Input::reader("skill", &log[..]).into_skill(),
            ] {
                let problems = Scanner::new(&engine).report([input]).problems;
                let problems = Vec::from_iter(
                    problems
                        .iter()
                        .map(|problem| (problem.line, &problem.cause)),
                );
                assert_eq!(
                    problems,
                    [(Some(2), &Cause::NotText)],
                    "{index} after {:?}",
                    &start[..2]
                );
            }
        }
    }
    for noise in [&[0; 18][..], b"caf\xe9 \xff"] {
        let log = [&plain, noise, b"\n", &plain].concat();
        let report = Scanner::new(&engine).report([Input::reader("log", &log[..])]);
        let problems = Vec::from_iter(
            report
                .problems
                .iter()
                .map(|problem| (problem.line, &problem.cause)),
        );
        assert_eq!(problems, [(Some(2), &Cause::NotText)]);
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
