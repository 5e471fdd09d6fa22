//! The typed rule, and picking rules by name.

use std::ops::Range;

use atrx_engine::{CaseKind, Loaded, Pack, SelectBy, SourceFile, Spanned};

const DETECTION: &str = "detection: {conditions: [{field: content, operator: regex, value: a}]}";

fn pack(texts: impl IntoIterator<Item = String>) -> Pack {
    let sources = texts
        .into_iter()
        .map(|text| SourceFile::new("rule.yaml", text));
    let Loaded {
        pack, diagnostics, ..
    } = Pack::builder().sources(sources).build();
    assert!(diagnostics.is_empty(), "{diagnostics:?}");
    pack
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
    let (rule, written) = (&pack.rules()[0], |span: &Range<usize>| &text[span.clone()]);
    let both = |text: &Spanned<String>| format!("{} at {}", text.value, written(&text.span));
    let metadata = rule.metadata();
    let texts = (metadata
        .authors
        .iter()
        .chain(&metadata.date)
        .chain(&metadata.false_positives))
    .chain(&metadata.response.actions)
    .chain(&rule.conditions[0].values);
    assert_eq!(
        Vec::from_iter(texts.map(both)).join(", "),
        "Tides at Tides, 2026 at 2026, Zoo logs at Zoo logs, alert at alert, block_tool at 'block_tool', a at a, b+ at 'b+'"
    );
    assert_eq!(metadata.references.len(), 2);
    assert!(metadata.cited("cve").chain(metadata.cited("cwe")).eq([
        "CVE-1",
        "CWE-2",
        r#"{"see":"x"}"#
    ]));
    let spans = &metadata.spans;
    let spans = [
        &spans.id,
        &spans.status,
        &spans.maturity,
        &spans.detection,
        &rule.conditions[0].field_span,
    ];
    assert_eq!(
        spans.map(written),
        ["walrus", "walrus", "test", "detection", "user_input"]
    );
    assert_eq!(
        (
            rule.conditions[1].label(),
            rule.conditions[1].operator.as_deref()
        ),
        ("`calm`".into(), Some("contains"))
    );

    let case = &rule.cases(&CaseKind::ALL).0[0];
    assert_eq!(
        (case.notes.concat(), case.techniques.concat()),
        ("Short".into(), "none".into())
    );
    assert_eq!(
        case.layer
            .as_ref()
            .map(|layer| (layer.value, written(&layer.span))),
        Some((1, "Layer 1"))
    );
    assert!(
        rule.definition().contains_key("author") && !rule.definition().contains_key("test_cases")
    );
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
        let selected = pack.select(&Vec::from_iter(names.split(',')), by);
        assert_eq!(
            selected.map_or_else(
                |failure| failure.message,
                |ids| Vec::from_iter(ids).join(" ")
            ),
            picked,
            "{names}"
        );
    }
}
