//! Messages inside the logs of containers, terminals, logfmt, CSV and Python, and in packed HTTP
//! bodies.

use std::io::Write;

use atrx_logs::{Cause, Input, Scanner};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::{DeflateEncoder, ZlibEncoder};
use serde_json::{Value, json};

use crate::support::{engine, engine_for, lines, result, samples, scan};

const TIME: &str = "2026-02-03T04:05:06.000000007Z";

fn docker(stream: &str, piece: &str) -> String {
    // The keys may come in any order, so two orders are tried.
    let record = if piece.len().is_multiple_of(2) {
        json!({"log": piece, "stream": stream, "time": TIME})
    } else {
        json!({"time": TIME, "stream": stream, "log": piece})
    };
    format!("{record}\n")
}

fn cri(stream: &str, piece: &str) -> String {
    match piece.strip_suffix('\n') {
        Some(line) => format!("{TIME} {stream} F {line}\n"),
        None => format!("{TIME} {stream} P {piece}\n"),
    }
}

#[test]
fn a_containers_line_is_joined_wherever_it_was_cut() {
    let engine = engine_for("content", "amber heron\nwren");
    let message = result(1, "amber heron\nwren");
    for text in [
        format!("{message}\n"),
        format!("{message:#}\n"),
        format!(
            "\x1b[1mlevel=info\x1b[0m msg={}\n",
            json!(message.to_string())
        ),
    ] {
        for wrap in [docker, cri] {
            let out = |part: &str| -> String {
                let pieces = part.split_inclusive('\n');
                pieces.map(|piece| wrap("stdout", piece)).collect()
            };
            for cut in 1..text.len() {
                let log = [
                    wrap("stdout", "ready\n"),
                    out(&text[..cut]),
                    wrap("stderr", "{ slow\n"),
                    out(&text[cut..]),
                ]
                .concat();
                let report = Scanner::new(&engine).scan_text(&log);
                assert_eq!(
                    lines(&report),
                    [if text.starts_with("{\n") { 3 } else { 2 }],
                    "{log}"
                );
                assert_eq!(report.alerts[0].origin.time.as_deref(), Some(TIME), "{log}");
                assert_eq!(report.summary.counts.truncated, 0, "{log}");
            }
        }
    }
}

#[test]
fn each_source_reads_the_same_in_each_wrapper() {
    let engine = engine_for("content", "CALL|RESULT");
    let wrappers: [fn(&str) -> String; 6] = [
        |line| docker("stdout", &format!("{line}\n")),
        |line| format!("time={TIME} msg={}\n", json!(format!("got {line}"))),
        |line| format!("{TIME},\"{}\",200\r\n", line.replace('"', "\"\"")),
        |line| format!("DEBUG:wire:read b'{}\\n'\n", line.replace('\\', "\\\\")),
        |line| {
            format!(
                "INFO:app:it's {}\n",
                python(&serde_json::from_str(line).unwrap())
            )
        },
        |line| {
            format!(
                "{}\n",
                line.replace("{\"", "\x1b[1;39m{\x1b[0m\x1b[34;1m\"")
                    .replace(",\"", ",\n  \x1b[34;1m\"")
            )
        },
    ];
    for (name, log) in samples() {
        let fingerprints = |log: &str| -> Vec<String> {
            let alerts = Scanner::new(&engine).scan_text(log).alerts;
            alerts.into_iter().map(|alert| alert.fingerprint).collect()
        };
        for wrap in wrappers {
            let wrapped = String::from_iter(log.lines().map(wrap));
            assert_eq!(
                fingerprints(&wrapped),
                fingerprints(&log),
                "{name}: {wrapped}"
            );
        }
    }
}

/// `value` as Python prints it.
fn python(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::String(text) => format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'")),
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(python)).join(", "))
        }
        Value::Object(members) => {
            let members: Vec<_> = members
                .iter()
                .map(|(key, value)| format!("'{key}': {}", python(value)))
                .collect();
            format!("{{{}}}", members.join(", "))
        }
        other => other.to_string(),
    }
}

#[test]
fn the_python_sdks_debug_lines_are_messages() {
    for line in [
        concat!(
            "got root=JSONRPCResponse(jsonrpc='2.0', id=1, ",
            r"result={'content': [{'text': 'it\'s an amber\nheron'}]})"
        ),
        concat!(
            "got jsonrpc='2.0' id=1 result=CallToolResult(",
            r#"content=[TextContent(text='{"a": 1} amber\theron', meta=None)])"#
        ),
    ] {
        assert_eq!(lines(&scan(line)), [1], "{line}");
    }
}

#[test]
fn a_tables_rows_have_the_names_of_its_header_and_keep_their_lines() {
    let cell = format!("{:#}", result(1, "amber heron")).replace('"', "\"\"");
    let height = cell.lines().count() as u64;
    for delimiter in [",", ";", "\t"] {
        let rows = [
            ["type", "name", "output"],
            ["LOG", "", &format!("\"{cell}\"")],
            ["", "", ""],
            ["TOOL", "look", "amber heron"],
        ];
        let table = String::from_iter(rows.map(|row| row.join(delimiter) + "\r\n"));
        assert_eq!(lines(&scan(&table)), [2, 3 + height], "{table}");
        let titled = format!("An export{delimiter}{delimiter}\n{table}");
        assert_eq!(
            lines(&Scanner::new(&engine()).report([Input::reader("a.CSV", titled.as_bytes())])),
            [3, 4 + height]
        );
    }
    assert_eq!(
        lines(&scan(&format!(
            "time,message\n{TIME},{}\n",
            result(1, "a, amber heron")
        ))),
        [2]
    );
}

#[test]
fn a_packed_body_is_unpacked_or_named() {
    let message = result(1, &"amber heron ".repeat(9)).to_string();
    let har = |bytes: &[u8], encoding: &str| {
        let headers = json!([{"name": "Content-Encoding", "value": encoding}]);
        let content = json!({
            "mimeType": "application/json",
            "encoding": "base64",
            "text": BASE64_STANDARD.encode(bytes),
        });
        let response = json!({"headers": headers, "content": content});
        let entry = json!({"request": {"url": "a"}, "response": response});
        scan(&json!({"log": {"entries": [entry]}}).to_string())
    };
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::best());
    let mut raw = DeflateEncoder::new(Vec::new(), Compression::best());
    zlib.write_all(message.as_bytes()).unwrap();
    raw.write_all(message.as_bytes()).unwrap();
    for (packed, encoding) in [
        (zlib.finish().unwrap(), "deflate"),
        (raw.finish().unwrap(), "deflate"),
        (BASE64_STANDARD.decode(BROTLI).unwrap(), "br"),
    ] {
        assert_eq!(lines(&har(&packed, encoding)), [1]);
    }
    assert!(matches!(
        har(&[0xFF; 64], "identity").problems[0].cause,
        Cause::Malformed(_)
    ));
}

/// A result with "amber heron" in it.
const BROTLI: &str = "G6QAAIzTFfcjnGxyhEqHcluq40Jby2JQHGhQYfVZsejABpyIRPsS8Ah\
                      wXVxWU7LiLDq4FCibiAmhoKMz7oy0HfmfvVSvAg==";
