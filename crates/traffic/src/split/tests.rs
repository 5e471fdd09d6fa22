use fastrand::Rng;
use serde_json::{Value, json};

use super::*;
use crate::testing::{random_json, random_scraps};

fn split_with(text: &str, record_bytes: usize, mut chunk: impl FnMut() -> usize) -> Vec<Record> {
    let mut splitter = Splitter::new(Limits {
        record_bytes,
        nesting: 8,
    });
    let mut records = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (head, tail) = rest.split_at(rest.ceil_char_boundary(chunk()));
        splitter.buffer().push_str(head);
        records.extend(splitter.split(false));
        assert!(
            splitter.buffer.len() <= record_bytes + 4,
            "holds too much of {text:?}"
        );
        rest = tail;
    }
    records.extend(splitter.split(true));
    records
}

/// Each record as `line:text`.
fn split(text: &str, record_bytes: usize) -> Vec<String> {
    let records = split_with(text, record_bytes, || text.len());
    records
        .iter()
        .map(|record| {
            format!(
                "{}:{}",
                record.line,
                record.text.as_deref().unwrap_or("refused")
            )
        })
        .collect()
}

#[test]
fn any_chunking_gives_the_same_records() {
    let mut random = Rng::with_seed(5);
    for _ in 0..6000 {
        let mut text = String::new();
        for _ in 0..random.usize(1..4) {
            let value = random_json(&mut random, 3);
            let value = if random.bool() {
                format!("{value:#}")
            } else {
                value.to_string()
            };
            let value = if random.u8(..4) == 0 {
                value.replace(' ', "\u{a0}")
            } else {
                value
            };
            text += &value[..value.floor_char_boundary(random.usize(..=2 * value.len()))];
            text += &random_scraps(&mut random, 12);
        }
        let limit = [12, 40, 120, 10_000][random.usize(..4)];
        let whole = split_with(&text, limit, || text.len());
        assert_eq!(split_with(&text, limit, || 1), whole, "{text:?} at {limit}");
        assert_eq!(
            split_with(&text, limit, || random.usize(1..30)),
            whole,
            "{text:?} at {limit}"
        );
    }
}

#[test]
fn lines_and_pretty_values_are_records() {
    let records = split(
        "noise [x] \"\r\n\r\nA: {\"a\":1} {b}\nB: {\n \"a\": [\n1]\n}\n{\"a\":{}\n,\"b\":2}",
        999,
    );
    assert_eq!(
        records,
        [
            "1:noise [x] \"",
            "3:A: {\"a\":1} {b}",
            "4:B: {\n \"a\": [\n1]\n}",
            "8:{\"a\":{}\n,\"b\":2}"
        ]
    );
}

#[test]
fn a_line_cut_anywhere_leaves_the_next_ones_whole() {
    let message = r#"{"id":1,"result":{"content":[{"text":"a\"b"},[1,true]]}}"#;
    for prefix in ["", "[info] ", "2026-01-01 ", "data: "] {
        for end in 1..message.len() {
            let cut = format!("{prefix}{}", &message[..end]);
            let whole = format!("{prefix}{message}");
            for lines in [vec![&cut, &whole], vec![&cut, &cut, &whole, &whole]] {
                let gap = if prefix == "data: " { 2 } else { 1 };
                let text: String = lines
                    .iter()
                    .map(|line| format!("{line}{}", "\n".repeat(gap)))
                    .collect();
                let expected: Vec<_> = (1..)
                    .step_by(gap)
                    .zip(lines)
                    .map(|(at, line)| format!("{at}:{line}"))
                    .collect();
                assert_eq!(split(&text, 9999), expected);
            }
        }
    }
}

#[test]
fn the_example_in_the_documentation_holds() {
    let [a, b, c, d] = ["1", "2", "3", "4"].map(|digit| digit.repeat(9));
    let cut = r#"{"id":1,"result":"#;
    let whole = r#"{"id":2,"result":{}}"#;
    let log = |items: String| format!(r#"{{"s":"x","log":[{items}]}}"#);
    let records = split(
        &format!("{cut}\n{whole}\n{}", log(format!("{a},{b},{c},{d}"))),
        80,
    );
    let pieces = [format!("{a},{b}"), format!("{c},{d}")].map(|items| format!("3:{}", log(items)));
    assert_eq!(
        records,
        [[format!("1:{cut}"), format!("2:{whole}")], pieces].concat()
    );
}

#[test]
fn the_lines_of_a_server_sent_event_are_joined() {
    assert_eq!(
        split("data: {\"a\":\r\ndata: 1}\r\n\r\ndata: x\n", 999),
        ["1:data: {\"a\":\r\n 1}", "4:data: x"]
    );
}

#[test]
fn pieces_of_a_huge_array_keep_its_shape_lines_and_indices() {
    let entries: Vec<Value> = (0..200)
        .map(|number| json!({"n": number, "list": [1, 2]}))
        .collect();
    let whole = json!({"server": "s", "log": {"pages": [], "entries": entries}, "end": 1});
    for text in [whole.to_string(), format!("{whole:#}")] {
        let records = split_with(&text, 800, || 50);
        let mut seen = Vec::new();
        assert!(records.len() > 10);
        for record in records {
            let piece = record.text.unwrap();
            let value: Value = serde_json::from_str(&piece).unwrap();
            assert_eq!(value["server"], "s");
            assert_eq!(
                record.resumed.last().map_or(0, |array| array.first_index),
                seen.len()
            );
            let line_of_n = |text: &str, nth| {
                text[..text.match_indices("\"n\"").nth(nth).unwrap().0]
                    .matches('\n')
                    .count()
            };
            assert_eq!(
                record.line as usize + line_of_n(&piece, 0),
                1 + line_of_n(&text, seen.len())
            );
            seen.extend(value["log"]["entries"].as_array().unwrap().clone());
        }
        assert_eq!(seen, entries);
    }
}

#[test]
fn a_payload_is_never_divided() {
    let text = json!({"result": {"tools": vec![1; 300]}}).to_string();
    assert_eq!(split(&text, 700), [format!("1:{text}")]);
}

#[test]
fn only_the_oversized_record_is_refused() {
    let long = "x".repeat(500);
    assert_eq!(
        split(&format!("a\n{long}\n{{\"a\":\"{long}\n{{}}\n"), 100),
        ["1:a", "2:refused", "3:refused", "4:{}"]
    );
    assert_eq!(
        split(&format!("[1,\n\"{long}\",\n3]"), 100),
        ["1:[1]", "2:refused", "2:[\n3]"]
    );
    assert_eq!(
        split(&format!("{}\n", &long[..100]), 100),
        [format!("1:{}", &long[..100])]
    );
}

#[test]
fn no_break_spaces_indent_as_spaces_do() {
    for text in [
        "{\n  \"a\": [\n    1\n  ]\n}\n{}",
        "{\"a\": 1\n , \"b\": 2}\n",
        "{ \n\"a\": 1}\n",
    ] {
        let records = split(&text.replace(' ', "\u{a0}"), 1000);
        assert_eq!(
            Vec::from_iter(records.iter().map(|record| record.replace('\u{a0}', " "))),
            split(text, 1000)
        );
    }
}
