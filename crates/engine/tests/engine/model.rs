//! The typed rule, and picking rules by name.

use std::ops::Range;

use atrx_engine::{CaseKind, Pack, SelectBy, SourceFile, Spanned};

const DETECTION: &str = "detection: {conditions: [{field: content, operator: regex, value: a}]}";

fn pack(texts: impl IntoIterator<Item = String>) -> Pack {
    let sources = texts
        .into_iter()
        .map(|text| SourceFile::new("rule.yaml", text));
    Pack::builder()
        .sources(sources)
        .build()
        .into_result()
        .unwrap()
}

#[test]
fn each_part_of_a_rule_has_its_value_and_its_place() {
    let text = "id: walrus
title: Walrus
maturity: test
author: Tides
date: 2026
references: {cve: CVE-1, cwe: [CWE-2, {see: x}], none: []}
response: {actions: [alert, 'block_tool']}
detection:
  condition: loud AND NOT calm
  false_positives: [Zoo logs]
  conditions:
    loud: {field: user_input, patterns: [a, 'b+'], case_sensitive: true}
    calm: {field: content, match_type: contains, patterns: [c]}
test_cases:
  true_positives:
    - {input: b, reason: Short, bypass_technique: none, matched_condition: Layer 1}
";
    let pack = pack([text.into()]);
    let rule = &pack.rules()[0];
    let metadata = rule.metadata();
    let written = |span: &Range<usize>| &text[span.clone()];
    let placed = |texts: &[Spanned<String>]| -> Vec<String> {
        texts
            .iter()
            .map(|text| format!("{} at {}", text.value, written(&text.span)))
            .collect()
    };
    assert_eq!(placed(&metadata.authors), ["Tides at Tides"]);
    assert_eq!(placed(metadata.date.as_slice()), ["2026 at 2026"]);
    assert_eq!(placed(&metadata.false_positives), ["Zoo logs at Zoo logs"]);
    assert_eq!(
        placed(&metadata.response.actions),
        ["alert at alert", "block_tool at 'block_tool'"]
    );
    assert_eq!(placed(&rule.conditions[0].values), ["a at a", "b+ at 'b+'"]);

    assert_eq!(metadata.references.len(), 2);
    assert!(metadata.cited("cve").eq(["CVE-1"]));
    assert!(metadata.cited("cwe").eq(["CWE-2", r#"{"see":"x"}"#]));

    assert_eq!(written(&metadata.spans.id), "walrus");
    assert_eq!(written(&metadata.spans.status), "walrus");
    assert_eq!(written(&metadata.spans.maturity), "test");
    assert_eq!(written(&metadata.spans.detection), "detection");
    assert_eq!(written(&rule.conditions[0].field_span), "user_input");
    assert_eq!(rule.conditions[1].label(), "`calm`");
    assert_eq!(rule.conditions[1].operator.as_deref(), Some("contains"));

    let (cases, _) = rule.cases(&CaseKind::ALL);
    assert_eq!(cases[0].notes, ["Short"]);
    assert_eq!(cases[0].techniques, ["none"]);
    let layer = cases[0].layer.as_ref().unwrap();
    assert_eq!(layer.value, 1);
    assert_eq!(written(&layer.span), "Layer 1");

    assert!(rule.definition().contains_key("author"));
    assert!(!rule.definition().contains_key("test_cases"));
}

#[test]
fn a_trace_rule_names_each_attribute_that_it_reads() {
    let pack = pack(["id: a
title: A
response: {message_template: '{{#if trace.matched_span.attributes.shown }}!{{/if}}'}
detection:
  method: trace
  trace:
    forbid:
      - shape: {attributes: {own: {not_in: ['${span.attributes.other}', plain]}}}
        preceded_by: {attributes: {earlier: 1}}
    invariant: [{attribute: steady, across: session}]"
        .into()]);
    assert_eq!(
        pack.rules()[0].span_attributes(),
        ["shown", "earlier", "other", "own", "session.id", "steady"]
    );
}

#[test]
fn names_pick_rules_by_id_or_category() {
    let rules = [
        ("A-1", "tool-use"),
        ("B-A-1", "tools"),
        ("B-21", "1"),
        ("C-tools", "other"),
    ];
    let pack = pack(rules.map(|(id, category)| {
        format!("id: {id}\ntitle: T\ntags: {{category: '{category}'}}\n{DETECTION}")
    }));
    for (names, by, picked) in [
        ("a-1", SelectBy::Id, "A-1 B-A-1"),
        ("b-*,tools", SelectBy::Id, "B-21 B-A-1 C-tools"),
        ("TOOL*", SelectBy::Category, "A-1 B-A-1"),
        ("a-1", SelectBy::IdOrCategory, "A-1"),
        ("1, tools", SelectBy::IdOrCategory, "B-21 B-A-1"),
        ("21", SelectBy::IdOrCategory, "B-21"),
        ("a-1,2", SelectBy::Id, r#""2" picks no rule"#),
        ("a-1", SelectBy::Category, r#""a-1" picks no rule"#),
    ] {
        let list: Vec<&str> = names.split(',').collect();
        let actual = match pack.select(&list, by) {
            Ok(ids) => Vec::from_iter(ids).join(" "),
            Err(failure) => failure.message,
        };
        assert_eq!(actual, picked, "{names}");
    }
}

#[test]
fn a_source_is_listed_once() {
    let reader = "id: B\ntitle: T\n\
        detection: {conditions: [{field: session.source_rules, operator: regex, value: A}]}";
    let chain = "correlation: {id: C, title: T}\n\
        source_rules: [{alias: any, rule_id_pattern: '*'}]\n\
        correlation_logic: {type: count_threshold, count: {rule_alias: any, threshold: 2}, \
        join_keys: [session.id]}";
    let pack = pack([
        format!("id: A\ntitle: T\n{DETECTION}"),
        reader.into(),
        chain.into(),
    ]);
    let sources = pack.sources_of(pack.get("C").unwrap());
    assert_eq!(
        Vec::from_iter(sources.iter().map(|rule| &rule.id)),
        ["A", "B"]
    );
}
