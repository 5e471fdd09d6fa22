use fastrand::Rng;
use serde_json::json;

use super::*;
use crate::limits::{Limit, Limits};
use crate::testing::{random_json, random_scraps};

fn parse(text: &str) -> Document<'_> {
    Document::parse(text, 0, Limits::default())
}

fn written(text: &str) -> String {
    stringify(parse(text).root(), None)
}

fn strings(text: &str) -> String {
    Strings::of(parse(text).root()).text.into_owned()
}

#[test]
fn agrees_with_a_strict_reader_on_valid_json() {
    let mut random = Rng::with_seed(2);
    for _ in 0..1000 {
        let value = json!([random_json(&mut random, 4)]);
        let compact = value.to_string();
        let pretty = format!("{value:#}");
        assert_eq!(written(&pretty), compact);
        assert_eq!(
            (parse(&pretty).rest_start, parse(&pretty).root().is_cut()),
            (pretty.len(), false)
        );
        let text = value.to_string();
        assert_eq!(
            parse(&json!([text]).to_string())
                .root()
                .items()
                .next()
                .unwrap()
                .as_str()
                .unwrap(),
            text
        );
    }
}

#[test]
fn every_prefix_of_a_value_is_read_as_cut() {
    let mut random = Rng::with_seed(3);
    for _ in 0..200 {
        let text = json!(["first", random_json(&mut random, 3)]).to_string();
        for (end, _) in text.char_indices().skip(8) {
            assert!(parse(&text[..end]).root().is_cut());
            assert!(strings(&text[..end]).starts_with("first"));
            assert!(written(&text[..end]).starts_with("[\"first\""));
        }
    }
}

#[test]
fn any_text_is_read_with_progress() {
    let mut random = Rng::with_seed(4);
    for _ in 0..5000 {
        let text = format!(
            "{}{}",
            if random.bool() { '{' } else { '[' },
            random_scraps(&mut random, 12)
        );
        let document = Document::parse(
            &text,
            0,
            Limits {
                nesting: 3,
                ..Limits::default()
            },
        );
        assert!(
            document.rest_start > 0 && text.is_char_boundary(document.rest_start),
            "{text}"
        );
        assert!(
            Strings::of(document.root()).text.len() <= text.len(),
            "{text}"
        );
        assert!(
            !parse(&stringify(document.root(), None)).root().is_cut(),
            "{text}"
        );
    }
}

#[test]
fn writes_as_javascript_does() {
    assert_eq!(
        written(r"[1.0, 1e3, -0, 1e21, 1e-7, 12345678901234567890, 1e999]"),
        { "[1,1000,0,1e+21,1e-7,12345678901234567000,null]" }
    );
    assert_eq!(
        written(r#"["\u0026\/\u000A\u001F\u0022\uD83D\uDE00\uD83D"]"#),
        r#"["&/\n\u001f\"😀\ud83d"]"#
    );
    assert_eq!(written("[\"a\tb\\q\"]"), r#"["a\tb\\q"]"#);
    assert_eq!(
        written(r#"{"b":1, "a":2, "b":3,}"#),
        r#"{"b":1,"a":2,"b":3}"#
    );
    let tool = parse(r#"{"icons":[1],"a":{"icons":2},"icons":3}"#);
    assert_eq!(
        stringify(tool.root(), Some("icons")),
        r#"{"a":{"icons":2}}"#
    );
}

#[test]
fn strings_are_distinct_and_in_order() {
    assert_eq!(
        strings(r#"{"a":"x","a":"y","k k":["","\u0078",1,"\ud83d z"]}"#),
        "x\ny\nk k\n\u{fffd} z"
    );
    let many: Vec<String> = (0..300).map(|number| (number % 100).to_string()).collect();
    assert_eq!(strings(&json!(many).to_string()), many[..100].join("\n"));
}

#[test]
fn strings_leave_out_protocol_words_and_media_but_not_prose() {
    assert_eq!(
        strings(r#"{"data":"QUJD","type":"image","mimeType":"a/b","icons":["a b"],"role":"user"}"#),
        ""
    );
    assert_eq!(
        strings(r#"{"x":{"blob":"QQ"},"data":"a b","mimeType":"c\nd","blob":"Qg"}"#),
        "QQ\na b\nc\nd"
    );
    assert_eq!(strings(r#"{"type":{"description":"kept"}}"#), "kept");
}

#[test]
fn nesting_is_read_to_the_limit_and_refused_past_it() {
    let nested = |depth: usize| {
        format!(
            "{}\"deep\"{},\"after\"]",
            "[".repeat(depth),
            "]".repeat(depth - 1)
        )
    };
    assert_eq!(
        (parse(&nested(1000)).refused, &*strings(&nested(1000))),
        (None, "deep\nafter")
    );
    assert_eq!(written(&nested(1000)), nested(1000));
    assert_eq!(
        parse(&nested(1001)).refused,
        Some((Limit::Nesting(1000), 1000))
    );
    assert_eq!(strings(&nested(100_000)), "after");
}
