use std::time::UNIX_EPOCH;

use atrx_engine::EventKind;
use atrx_logs::{
    Breach, CallCounts, Cause, Contents, Counts, Excerpt, FileReport, Finding, Input, Limit, Limits,
    Messages, Omission, Problem, Report, Request, Requests, Scanner, Skip, Subject, Summary, Update, Wanted,
};
use atrx_policy::PolicySet;
use serde_json::json;

use crate::{WALRUS, engine, file, text};

#[test]
fn a_scan_gives_findings_breaches_and_totals() {
    let (engine, policies) = (engine("pack"), PolicySet::from_yaml("p", &text("policy.yaml")).unwrap());
    let scanner = Scanner::new(&engine).with_policies(&policies).with_jobs(2).with_conversation(true);
    let Report { mut findings, mut breaches, problems, files, summary, .. } =
        scanner.with_time(UNIX_EPOCH).scan_path(file("log.jsonl"));

    let Finding { rule, file, line, message, path, time, session, server, tool, call_id, .. } =
        findings[1].clone();
    let labels = json!([path, time, session, server, tool, call_id]);
    assert_eq!(
        labels,
        json!(["$.message.params.arguments", "2026-12-25T10:00:01Z", "s1", "notes", "run", "2"])
    );
    assert_eq!((&*rule.id, line, message, file.ends_with("log.jsonl")), (WALRUS, 2_u64, 1_u64, true));
    let Finding { subject, matched_conditions, matched_at, excerpt, confidence, suppressed, details, .. } =
        &findings[1];
    assert_eq!((json!(matched_conditions), &**matched_at), (json!(["0"]), "1970-01-01T00:00:00Z"));
    assert!(*confidence > 0.5 && !suppressed && details.is_empty());
    let Subject { kind, content_hash, preview, .. } = &**subject;
    assert_eq!(
        (*kind, content_hash.len(), &**preview),
        (Some(EventKind::ToolCall), 64, "echo purple walrus; id")
    );
    let Excerpt { field, before, matched, after, decoded, .. } = excerpt.clone().unwrap();
    assert_eq!(
        json!([field, before, matched, after, decoded]),
        json!(["content", "echo ", "purple walrus", "; id", false])
    );
    assert_eq!(findings[1].text(), "Found purple walrus in run");

    let Breach { violation, file, line, path, time, session, server, tool, call_id, cut_short, .. } =
        breaches[0].clone();
    assert_eq!(json!([path, time, session, server, tool, call_id]), labels);
    assert_eq!(
        (&*violation.policy, &file, line, cut_short),
        ("shell_allow_list", &files[0].file, 2_u64, false)
    );
    findings[1].redact();
    breaches[0].redact();
    for (tool, fingerprint) in
        [(&findings[1].tool, &findings[1].fingerprint), (&breaches[0].tool, &breaches[0].fingerprint)]
    {
        assert!(tool.is_none() && text("baseline.json").contains(fingerprint));
    }

    let FileReport { counts: Counts { bytes, records, messages, recognised, .. }, skipped, .. } = files[0];
    assert_eq!((bytes, records, messages, recognised, skipped), (1007, 5, 5, 5, None));
    let Summary { files, files_skipped, files_without_traffic, counts, findings, calls, .. } = summary;
    assert_eq!((files, files_skipped, files_without_traffic, findings, summary.problems), (1, 0, 0, 3, 0));
    let Counts { bad_bytes, skills, truncated, refused, unrecognised, noise_lines, without_payload, .. } =
        counts;
    assert_eq!([bad_bytes, skills, truncated, refused, unrecognised, noise_lines, without_payload], [0; 7]);
    let CallCounts { calls_checked, calls_blocked, calls_allowed, calls_undecided, violations, .. } =
        calls.unwrap();
    assert_eq!([calls_checked, calls_blocked, calls_allowed, calls_undecided, violations], [2, 1, 1, 0, 1]);
    assert!(problems.is_empty() && summary.is_complete() && summary.has_applied(&engine, &rule));
    assert_eq!((&json!(summary)["messages"], &json!(summary)["violations"]), (&json!(5), &json!(1)));
}

#[test]
fn updates_stream_until_the_receiver_stops_them() {
    let (engine, mut kinds) = (engine("pack"), Vec::new());
    let inputs = [Input::reader("a", &b"purple walrus"[..]).into_skill(), Input::reader("b", &b""[..])];
    let ended = Scanner::new(&engine).scan(inputs, |update| {
        kinds.push(match update {
            Update::Finding(_) => "finding",
            Update::Breach(_) => "breach",
            Update::File(_) => "file",
            Update::Progress(_) => "progress",
            Update::Problem(problem) => return Err(problem.cause),
            _ => return Ok(()),
        });
        Ok(())
    });
    assert_eq!((ended, kinds), (Err(Cause::Skipped(Skip::Empty)), vec!["finding", "file", "progress"]));
}

#[test]
fn what_is_not_scanned_has_a_cause() {
    let (engine, mut limits) = (engine("pack"), Limits::default());
    (limits.record_bytes, limits.nesting) = (20, 5);
    let report =
        Scanner::new(&engine).with_limits(limits).report(Input::find(file("SKILL.md"), Wanted::Skills));
    let Problem { file: _, line: None, cause, .. } = &report.problems[0] else { panic!("{report:?}") };
    assert_eq!((cause, cause.advice().is_empty()), (&Cause::Refused(Limit::Size(20)), false));
    let report = Scanner::new(&engine).scan_text("[info] Listing offerings");
    assert_eq!(report.problems[0].cause, Cause::Skipped(Skip::NoPayloads(Omission::Cursor)));
    assert!(report.problems[0].to_string().starts_with("<text>: not scanned"));
}

#[test]
fn inputs_are_read_without_rules() {
    let input = Input::find(file("log.jsonl"), Wanted::EveryFile).remove(0);
    assert!(!input.is_skill() && input.name().ends_with("log.jsonl") && input.path().is_some());
    let Contents { text, bad_bytes, .. } = input.contents(2000).unwrap();
    let Messages { texts, problems, counts, .. } = Messages::read("log", &text);
    assert_eq!((&texts[3], problems, counts.messages, bad_bytes), (&(4, "ls".into()), vec![], 5, 0));
}

#[test]
fn live_calls_are_read_one_by_one() {
    let engine = engine("pack");
    let calls = r#"{"id": "a", "name": "run", "arguments": {"command": "purple walrus", "wait": 1.50}}
{"hook_event_name": "PreToolUse", "tool_name": "mcp__notes__run", "tool_input": {}}
{"name": "a", "Name": "b"}"#;
    let seen = Requests::new(calls.as_bytes(), Limits::default(), Some(&engine)).map(|request| {
        let Request { line, id, is_hook, call, evaluation, .. } = request.unwrap();
        let call = call.map_or_else(|cause| cause, |call| format!("{} {:?}", call.tool, call.arguments));
        json!([line, id, is_hook, call, evaluation.map(|evaluation| evaluation.findings.len())])
    });
    let expected = [
        json!([
            1,
            "\"a\"",
            false,
            r#"run Map([("command", Text("purple walrus")), ("wait", Scalar("1.50"))])"#,
            1
        ]),
        json!([2, null, true, "mcp__notes__run Map([])", 0]),
        json!([3, null, false, "is ambiguous: `name` is repeated", null]),
    ];
    assert_eq!(Vec::from_iter(seen), expected);
}
