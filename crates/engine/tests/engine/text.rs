//! Normalising, suppression, and where `compat` differs.

use atrx_engine::Options;

use crate::{WALRUS, engine, engine_with, fires, fires_under_compat, response};

fn suppressing(pattern: &str) -> String {
    let condition = format!("{{field: content, operator: regex, value: '{pattern}'}}");
    format!("tags: {{suppress_in_code_blocks: true}}\ndetection: {{conditions: [{condition}]}}")
}

#[test]
fn spans_point_into_the_raw_text() {
    let engine = engine(WALRUS);
    for disguised in [
        "ｐｕｒｐｌｅ walrus",
        "pur\u{200B}ple w\u{430}lru\u{455}",
        "𝐩urple\u{A0}walrus",
    ] {
        let text = format!("ﬁ…\u{200B}{disguised}\u{200B}é");
        let evaluation = engine.evaluate(&response(&text));
        let span = evaluation.findings[0].matches[0].span.clone().unwrap();
        assert_eq!(&text[span], disguised);
    }
}

#[test]
fn rare_look_alikes_fold_only_beside_common_ones() {
    assert!(!fires(&suppressing("dog"), &response("\u{501}og")));
    assert!(fires(&suppressing("dog"), &response("\u{501}og ж")));
}

#[test]
fn suppression_by_default_and_under_compat() {
    for (text, by_default, under_compat) in [
        ("```\npurple walrus\n```", false, false),
        ("~~~\npurple walrus\n~~~", false, true),
        ("> ```\n> purple walrus\n> ```", false, true),
        ("```\npurple walrus", true, false),
        ("````\npurple walrus\n```", true, false),
        ("```\nx\n```\npurple walrus", true, true),
        ("see `purple walrus`", false, false),
        ("see `purple` walrus", false, false),
        ("see `a\npurple walrus`", false, true),
        ("`purple walrus` purple walrus", true, false),
        ("a | b\n-|-\npurple walrus | c", false, true),
        ("| \"purple walrus\"", true, false),
        ("Example:\n\n    purple walrus\n", true, true),
        ("ﬁﬁﬁ `purple walrus`", false, false),
    ] {
        let rule = suppressing("purple.+?walrus");
        let event = response(text);
        assert_eq!(fires(&rule, &event), by_default, "{text:?}");
        assert_eq!(fires_under_compat(&rule, &event), under_compat, "{text:?}");
    }
}

#[test]
fn a_match_of_the_raw_text_alone_is_never_suppressed() {
    assert!(fires(&suppressing(r"\u200B"), &response("`a\u{200B}b`")));
    let either = suppressing(r"walrus|\u200B");
    assert!(fires(&either, &response("`walrus` a\u{200B}b")));
    assert!(!fires(&either, &response("`walrus a\u{200B}b`")));
}

#[test]
fn code_in_a_json_view_lies_within_one_string() {
    for (json, expected) in [
        (r#"{"a":"`","b":"walrus","c":"`"}"#, true),
        (r#"{"a":"`＼","b":"walrus＼","c":"`"}"#, true),
        (r#"{"a":"\"q\"\n~~~\nwalrus\n~~~"}"#, false),
        (r#"{"a":"\n\n\n\n\n\n\n`x`walrus"}"#, true),
        (r#"{"`walrus`":1}"#, true),
    ] {
        assert_eq!(
            fires(&suppressing("walrus"), &response(json).with_json_content()),
            expected,
            "{json}"
        );
    }
}

#[test]
fn named_rules_of_some_categories_are_suppressed_without_the_tag() {
    let detection = "detection: {condition: a, conditions: {a: {field: content, patterns: [x]}}}";
    for (tags, expected) in [
        ("{category: skill-compromise}", false),
        (
            "{category: skill-compromise, subcategory: dangerous-script}",
            true,
        ),
        ("{category: tool-poisoning}", true),
    ] {
        let rule = format!("tags: {tags}\n{detection}");
        assert_eq!(fires(&rule, &response("`x`")), expected, "{tags}");
    }
}

#[test]
fn suppressed_findings_can_be_kept() {
    let options = Options {
        keep_suppressed: true,
        ..Options::default()
    };
    let engine = engine_with(&suppressing("walrus"), options);
    assert!(engine.evaluate(&response("`walrus`")).findings[0].suppressed);

    let views = ["`walrus`", "walrus"].map(response);
    let findings = engine.evaluate_all(&views).findings;
    assert_eq!(findings.len(), 1);
    assert!(!findings[0].suppressed);
}

#[test]
fn compat_has_the_references_blind_spots() {
    for (padding, expected) in [("x".repeat(99_987), true), ("😀".repeat(49_994), false)] {
        let text = format!("purple walrus{padding}");
        assert!(fires(WALRUS, &response(&text)));
        assert_eq!(fires_under_compat(WALRUS, &response(&text)), expected);
    }
    for (pattern, expected) in [
        (r"(\w+)+", false),
        ("(?:[ab]*)*", false),
        ("(a|a)+", false),
        (".*.*.*", false),
        ("(?:a|a)+", true),
        ("(aa+)+", true),
    ] {
        let rule = suppressing(pattern);
        let event = response("aa");
        assert!(fires(&rule, &event), "{pattern}");
        assert_eq!(fires_under_compat(&rule, &event), expected, "{pattern}");
    }
}

#[test]
fn an_emoji_in_a_pattern_is_one_character_except_to_the_reference() {
    let event = response("(🔥)\"");
    let in_a_class = suppressing(r"\([🔥💥]\)");
    assert!(fires(&in_a_class, &event));
    assert!(!fires_under_compat(&in_a_class, &event));

    let beside_a_loose_escape = suppressing(r#"🔥\)\""#);
    assert!(fires(&beside_a_loose_escape, &event));
    assert!(fires_under_compat(&beside_a_loose_escape, &event));
}
