//! The trace and signature methods, and rules that can't be evaluated.

use atrx_engine::{Event, EventKind, Trace, Verdict};
use serde_json::{Value, json};

use crate::{engine, fires, fires_under_compat, response};

fn traced(spans: Value) -> Event<'static> {
    Event::new(EventKind::LlmInput, "")
        .with_trace(Trace::from_json(&json!({ "spans": spans })).unwrap())
}

fn trace_rule(primitives: &str) -> String {
    format!("detection: {{method: trace, trace: {{{primitives}}}}}")
}

#[test]
fn forbid_and_require_go_by_order() {
    let read = json!({"id": "r", "kind": "RETRIEVER"});
    let send = json!({"id": "t", "span.kind": "TOOL"});
    let read_then_send = traced(json!([read, send]));
    let send_then_read = traced(json!([send, read]));

    let forbid =
        trace_rule("forbid: [{shape: {span.kind: TOOL}, preceded_by: {span.kind: RETRIEVER}}]");
    assert!(fires(&forbid, &read_then_send));
    assert!(!fires(&forbid, &send_then_read));
    assert!(!fires(&forbid, &response("no trace")));

    let require = trace_rule(
        "require: [{target_shape: {span.kind: TOOL}, \
         must_be_preceded_by: {one_of_shapes: [{span.kind: RETRIEVER}]}}]",
    );
    assert!(!fires(&require, &read_then_send));
    assert!(fires(&require, &send_then_read));

    let template = "response: {message_template: '{{trace.preceded_by_span.id}}'}";
    let engine = engine(&format!("{forbid}\n{template}"));
    let evaluation = engine.evaluate(&read_then_send);
    let details = &evaluation.findings[0].details;
    let values: Vec<_> = details.iter().map(|(_, value)| value).collect();
    assert_eq!(values, ["t", "r"]);
}

#[test]
fn predicates_read_dotted_paths() {
    let event = traced(json!([{"attributes": {"tool.args": {"to": "b", "size": 42}, "own": "a"}}]));
    for (predicate, expected) in [
        ("tool.args.to: b", true),
        ("tool.args.to: {in: [a, c]}", false),
        (
            "tool.args.to: {exists: true, not_equals: '${span.attributes.own}'}",
            true,
        ),
        ("tool.args.size: 42.0", true),
        ("tool.args.size: {regex: '^4'}", true),
        ("missing: {not_in: [a]}", true),
        ("missing: {exists: true}", false),
    ] {
        let rule = trace_rule(&format!(
            "forbid: [{{shape: {{attributes: {{{predicate}}}}}}}]"
        ));
        assert_eq!(fires(&rule, &event), expected, "{predicate}");
    }
}

#[test]
fn an_invariant_holds_within_each_group() {
    let rule = trace_rule("invariant: [{attribute: user.id, across: session}]");
    let span = |session, user| json!({"attributes": {"session.id": session, "user.id": user}});
    let steady = traced(json!([span(1, "a"), span(2, "b"), span(1, "a")]));
    let drifting = traced(json!([span(1, "a"), span(2, "b"), span(1, "b")]));
    assert!(!fires(&rule, &steady));
    assert!(fires(&rule, &drifting));
}

#[test]
fn signatures_match_exactly() {
    let sha256 = "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD";
    let blake2b = "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319";
    for (kind, value, field, expected) in [
        ("sha256", sha256, "abc", true),
        ("sha256", sha256, sha256, true),
        ("sha256", sha256, "abd", false),
        ("blake2b-256", blake2b, "abc", true),
        ("package_name", "walrus", "Walrus", false),
        (
            "registry_url",
            "https://example.com/A",
            "HTTPS://Example.com:443/A/#top",
            true,
        ),
        (
            "registry_url",
            "https://example.com/A",
            "https://example.com/a",
            false,
        ),
    ] {
        let indicator = format!("{{type: {kind}, value: '{value}', target_field: skill.x}}");
        let rule =
            format!("detection: {{method: signature, signature: {{indicators: [{indicator}]}}}}");
        assert_eq!(
            fires(&rule, &response("").with_field("skill.x", field)),
            expected,
            "{kind} on {field}"
        );
    }
}

#[test]
fn what_cannot_be_evaluated_says_why_and_never_fires() {
    let sound = "{field: content, operator: regex, value: x}";
    for (detection, reason) in [
        (
            format!("method: semantic, conditions: [{sound}]"),
            "fallback_method",
        ),
        ("method: behavioral".into(), "behavioral"),
        (format!("method: psychic, conditions: [{sound}]"), "psychic"),
        (
            format!("condition: all, conditions: [{sound}, {{steps: []}}]"),
            "steps",
        ),
        (
            "conditions: [{field: content, operator: ast, value: x}]".into(),
            "ast",
        ),
    ] {
        let engine = engine(&format!("detection: {{{detection}}}"));
        let rule = &engine.pack().rules()[0];
        assert!(rule.unevaluable().unwrap().contains(reason), "{detection}");
        assert_eq!(
            engine.explain_case(rule, &response("x")).verdict,
            Verdict::Unevaluable
        );
        assert!(engine.evaluate(&response("x")).findings.is_empty());
    }
    let fallback = format!(
        "detection: {{method: semantic, semantic: {{fallback_method: pattern}}, \
         conditions: [{sound}]}}"
    );
    assert!(fires(&fallback, &response("x")));
}

#[test]
fn a_language_narrows_a_condition_only_as_the_reference_does() {
    for (language, text, is_guessed) in [
        ("en", "x", true),
        ("en", "x é", false),
        ("es", "x é", true),
        ("zh-Hans", "x 國", true),
        ("zh-Hant", "x 國の", false),
        ("ja", "x 國の", true),
        ("ar", "x の ب", true),
        ("de", "x", false),
    ] {
        let rule = format!(
            "detection: {{conditions: \
             [{{field: content, operator: regex, value: x, language: {language}}}]}}"
        );
        let event = response(text);
        assert!(fires(&rule, &event), "{language} on {text}");
        assert_eq!(
            fires_under_compat(&rule, &event),
            is_guessed,
            "{language} on {text}"
        );
    }
}

#[test]
fn a_signature_reads_the_name_in_a_skills_front_matter() {
    let rule = "tags: {scan_target: skill}\n\
                detection: {method: signature, signature: {indicators: \
                [{type: package_name, value: '@bad/kit', target_field: skill.manifest.name}]}}";
    for (document, expected) in [
        ("---\nname: '@bad/kit'\n---\n# Kit", true),
        (
            "---\r\ndescription: a: b\r\nname: @bad/kit\r\n---\r\n",
            true,
        ),
        ("---\nname: '@bad/kit2'\n---\n", false),
        ("---\nname: kit\n---\nname: '@bad/kit'\n", false),
    ] {
        assert_eq!(fires(rule, &Event::skill(document)), expected, "{document}");
    }
}

#[test]
fn an_unevaluable_condition_is_neither_true_nor_false() {
    use Verdict::{Fired, NotFired, Unevaluable};
    // The verdicts are on the texts "a", "b" and "c". With none, the whole rule can't run.
    for (expression, verdicts) in [
        ("any", Some([Fired, Fired, Unevaluable])),
        ("a OR model", Some([Fired, Unevaluable, Unevaluable])),
        ("a OR NOT model", Some([Fired, Unevaluable, Unevaluable])),
        ("a OR b AND model", Some([Fired, Unevaluable, NotFired])),
        ("NOT (a AND model)", Some([Unevaluable, Fired, Fired])),
        ("all", None),
        ("NOT model", None),
        ("a AND NOT model", None),
        ("NOT (a OR model)", None),
    ] {
        let detection = format!(
            "detection: {{condition: {expression}, conditions: {{\
             a: {{field: content, patterns: [a]}}, b: {{field: content, patterns: [b]}}, \
             model: {{field: content, match_type: ml_classifier}}}}}}"
        );
        let engine = engine(&detection);
        let rule = &engine.pack().rules()[0];
        assert_eq!(
            rule.unevaluable().is_some(),
            verdicts.is_none(),
            "{expression}"
        );
        assert_eq!(
            rule.partly_unevaluable().is_some(),
            verdicts.is_some(),
            "{expression}"
        );
        for (text, verdict) in ["a", "b", "c"]
            .into_iter()
            .zip(verdicts.unwrap_or([Unevaluable; 3]))
        {
            let event = response(text);
            assert_eq!(
                engine.explain(rule, &event).verdict,
                verdict,
                "{expression} on {text}"
            );
            assert_eq!(
                fires(&detection, &event),
                verdict == Fired,
                "{expression} on {text}"
            );
        }
    }
}

#[test]
fn an_unevaluable_condition_that_is_not_used_takes_nothing_away() {
    let engine = engine(
        "detection: {condition: a, \
         conditions: {a: {field: content, patterns: [a]}, b: {steps: []}}}",
    );
    let rule = &engine.pack().rules()[0];
    assert_eq!(rule.partly_unevaluable(), None);
    assert_eq!(
        engine.explain(rule, &response("c")).verdict,
        Verdict::NotFired
    );
}
