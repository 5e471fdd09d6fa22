//! Normalising, suppression, and where `compat` differs.

use crate::{WALRUS, engine_with, fires, fires_with, response};

fn suppressing(pattern: &str) -> String {
    let condition = format!("{{field: content, operator: regex, value: '{pattern}'}}");
    format!("tags: {{suppress_in_code_blocks: true}}\ndetection: {{conditions: [{condition}]}}")
}

#[test]
fn spans_point_into_the_raw_text() {
    let engine = engine_with(WALRUS, |_| {});
    for disguised in [
        "ｐｕｒｐｌｅ walrus",
        "pur\u{200B}ple w\u{430}lru\u{455}",
        "𝐩urple\u{A0}walrus",
    ] {
        let text = format!("ﬁ…\u{200B}{disguised}\u{200B}é");
        let span = engine.evaluate(&response(&text)).findings[0].matches[0]
            .span
            .clone()
            .unwrap();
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
        let verdicts = [false, true]
            .map(|compat| fires_with(&suppressing("purple.+?walrus"), &response(text), compat));
        assert_eq!(verdicts, [by_default, under_compat], "{text:?}");
    }
}

#[test]
fn a_match_of_the_raw_text_alone_is_never_suppressed() {
    assert!(fires(&suppressing(r"\u200B"), &response("`a\u{200B}b`")));
    assert!(fires(
        &suppressing(r"walrus|\u200B"),
        &response("`walrus` a\u{200B}b")
    ));
    assert!(!fires(
        &suppressing(r"walrus|\u200B"),
        &response("`walrus a\u{200B}b`")
    ));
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
            fires(&suppressing("walrus"), &response(json).as_json_view()),
            expected,
            "{json}"
        );
    }
}

#[test]
fn named_rules_of_some_categories_are_suppressed_without_the_tag() {
    let rule = |tags| {
        format!(
            "tags: {tags}\ndetection: {{condition: a, conditions: {{a: {{field: content, patterns: [x]}}}}}}"
        )
    };
    assert!(!fires(
        &rule("{category: skill-compromise}"),
        &response("`x`")
    ));
    assert!(fires(
        &rule("{category: skill-compromise, subcategory: dangerous-script}"),
        &response("`x`")
    ));
    assert!(fires(&rule("{category: tool-poisoning}"), &response("`x`")));
}

#[test]
fn suppressed_findings_can_be_kept() {
    let engine = engine_with(&suppressing("walrus"), |options| {
        options.keep_suppressed = true
    });
    assert!(engine.evaluate(&response("`walrus`")).findings[0].suppressed);
    let findings = engine
        .evaluate_all(&["`walrus`", "walrus"].map(response))
        .findings;
    assert_eq!(
        findings
            .iter()
            .map(|finding| finding.suppressed)
            .collect::<Vec<_>>(),
        [false]
    );
}

#[test]
fn compat_has_the_references_blind_spots() {
    for (padding, expected) in [("x".repeat(99_987), true), ("😀".repeat(49_994), false)] {
        let text = format!("purple walrus{padding}");
        assert_eq!(
            [false, true].map(|compat| fires_with(WALRUS, &response(&text), compat)),
            [true, expected]
        );
    }
    for (pattern, expected) in [
        (r"(\w+)+", false),
        ("(?:[ab]*)*", false),
        ("(a|a)+", false),
        (".*.*.*", false),
        ("(?:a|a)+", true),
        ("(aa+)+", true),
    ] {
        let verdicts =
            [false, true].map(|compat| fires_with(&suppressing(pattern), &response("aa"), compat));
        assert_eq!(verdicts, [true, expected], "{pattern}");
    }
}

#[test]
fn an_emoji_in_a_pattern_is_one_character_except_to_the_reference() {
    let verdicts = |pattern| {
        [false, true].map(|compat| fires_with(&suppressing(pattern), &response("(🔥)\""), compat))
    };
    assert_eq!(verdicts(r"\([🔥💥]\)"), [true, false]);
    assert_eq!(verdicts(r#"🔥\)\""#), [true, true]);
}
