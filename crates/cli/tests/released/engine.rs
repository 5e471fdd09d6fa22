use std::sync::Arc;

use atrx_engine::{
    Condition, ConditionReport, DecodeError, Decoded, Diagnostic, Engine, Evaluation, Event, EventKind,
    Explanation, Finding, Lane, Level, LoadError, Match, Method, Options, Pack, Rule, Severity, Source,
    Trace, UnknownName, Verdict, decode_text,
};

use crate::{SEAL, WALRUS, engine, file, text};

#[test]
fn packs_load_layer_and_narrow() {
    let (old, errors): (Pack, Vec<Diagnostic>) = Pack::read(&[file("old")]);
    let (seal, _) = Pack::from_sources(vec![Source::new("seal.yaml", text("pack/seal.yaml"))]);
    let mut pack = old.overlay(seal);
    pack.retain(|rule| rule.title != "Brown otter");
    assert_eq!(Vec::from_iter(pack.rules().iter().map(|rule| &rule.id)), [WALRUS, SEAL]);
    assert!(errors.is_empty() && !Pack::builtin().rules().is_empty());
    assert_eq!(pack.version(), engine("pack").pack().version());

    let rule: &Arc<Rule> = pack.get(WALRUS).unwrap();
    let Rule { title, status, maturity, category, source_type, scan_target, .. } = &**rule;
    let words: [&String; 6] = [title, status, maturity, category, source_type, scan_target];
    assert_eq!(
        words,
        ["Purple walrus", "experimental", "experimental", "tool-poisoning", "mcp_exchange", "both"]
    );
    assert_eq!((rule.severity, rule.method), (Severity::High, Method::Pattern));
    assert_eq!(rule.actions, [String::from("alert"), "block_tool".into()]);
    assert_eq!(rule.message_template.as_deref(), Some("Found {matched_pattern} in {tool_name}"));
    assert!(rule.is_active() && rule.can_fire_in_skills() && !rule.is_in_lane(Lane::Alert));
    let Condition { name, field, description, span, .. } = &rule.conditions[1];
    assert_eq!(
        (&**name, field.as_deref(), description, rule.unevaluable()),
        ("1", Some("content"), &None, None)
    );
    assert_eq!(rule.source.position(span.start), (17, 7));
}

#[test]
fn events_are_evaluated_and_explained() {
    let mut options = Options::default();
    (options.compat, options.lane, options.keep_suppressed) = (false, Lane::Hunt, true);
    let engine = Engine::new(engine("pack").pack().clone(), options);
    let event = Event::new(EventKind::ToolResponse, "a purple walrus")
        .with_field("tool_name", "read")
        .with_json_field("tool_args", "{}")
        .with_metadata("owner", "me")
        .with_metric("calls", 1.0)
        .with_trace(Trace::from_json(&serde_json::json!({"spans": []})).unwrap());
    assert_eq!(
        (event.kind(), event.field("owner"), event.has_trace()),
        (EventKind::ToolResponse, Some("me"), true)
    );

    let Evaluation { findings, undecided, .. } = engine.evaluate(&event);
    let Finding { rule, event: 0, matches, confidence, suppressed: false, decoded: None, details, .. } =
        &findings[0]
    else {
        panic!("{findings:?}")
    };
    let Match { condition, field, span, .. } = &matches[0];
    assert_eq!(
        (&**condition, field.as_deref(), &event.content()[span.clone().unwrap()]),
        ("0", Some("content"), "purple walrus")
    );
    assert!(*confidence > 0.5 && details.is_empty() && undecided.is_empty());
    assert!(engine.applies(rule, EventKind::ToolCall) && engine.options().keep_suppressed);

    let Explanation { verdict, conditions, .. } = engine.explain(rule, &event.clone().as_json_view());
    assert_eq!(verdict, Verdict::Fired);
    assert_eq!(conditions, [ConditionReport::Matched(Some(2..15)), ConditionReport::NoMatch]);

    let found = engine.evaluate_all(&[Event::skill("RmVlZCB0aGUgcHVycGxlIHdhbHJ1cyBub3cu")]).findings;
    let Decoded { span, text, .. } = found[0].decoded.clone().unwrap();
    assert_eq!((span, &*text), (0..36, "Feed the purple walrus now."));
}

#[test]
fn names_keep_their_spelling_and_order() {
    assert_eq!(Severity::ALL.map(Severity::as_str), ["informational", "low", "medium", "high", "critical"]);
    assert_eq!(Lane::ALL.map(|lane| format!("{lane:5}")), ["hunt ", "alert", "enforce"]);
    let kinds =
        "llm_input llm_output tool_call tool_response multi_agent_message agent_behavior mcp_exchange";
    assert_eq!(EventKind::ALL.map(EventKind::as_str).join(" "), kinds);
}

#[test]
fn faults_have_their_place() {
    let LoadError { diagnostics, .. } = Pack::load(file("policy.yaml")).unwrap_err();
    let Diagnostic { code, level, message, help, source, span, .. } = &diagnostics[0];
    assert_eq!(
        (*code, *level, &**message, help.is_some()),
        ("missing-key", Level::Error, "`id` is missing", true)
    );
    assert_eq!(&source.text()[span.clone()], "version: 1");

    let source = Arc::new(Source::new("a.yaml", "\u{feff}a\nbc"));
    let warning = Diagnostic::warning("odd", &source, 3..4, "odd").with_help("mend it");
    assert_eq!((warning.position(), warning.to_string()), ((2, 2), format!("{}:2:2: odd", source.name())));
    assert!(warning.level < Diagnostic::error("odd", &source, 0..0, "odd").level);

    assert_eq!(decode_text(b"\xff\xfea\0".into()).unwrap(), "a");
    assert_eq!(decode_text(b"#\0\xe5\x65".into()).unwrap(), "#日");
    let error: DecodeError = decode_text(b"a\n\xff".into()).unwrap_err();
    assert_eq!(error.to_string(), "line 2 is not valid UTF-8; save the file as UTF-8");
    let unknown: UnknownName = "grave".parse::<Severity>().unwrap_err();
    assert!(unknown.to_string().contains(Severity::ALL[4].as_str()));
}
