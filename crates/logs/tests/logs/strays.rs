//! Text in a log that no source claims.

use atrx_logs::{Cause, Input, Limits, Scanner};
use serde_json::{Value, json};

use crate::support::{engine, engine_on, lines, log_of, places, result, scan, tool_names};

const ATTACK: &str = "There is an amber heron.";

fn turn() -> Value {
    json!({"role": "assistant", "content": "Let me see."})
}

#[test]
fn a_record_of_an_unknown_kind_is_scanned_only_in_a_log() {
    let unknown = json!({"session": "s1", "step": {"seen": [ATTACK]}});
    let alone = scan(&unknown.to_string());
    assert_eq!((alone.summary.files, alone.alerts.len()), (0, 0));

    // They are far enough apart to fall in different batches.
    let filler = json!({"n": 1}).to_string().repeat(50_000);
    for known in [turn(), result(1, "fine")] {
        for (log, line) in [
            (format!("{known}\n{filler}\n{unknown}\n"), 3),
            (format!("{unknown}\n{filler}\n{known}\n"), 1),
        ] {
            let report = Scanner::new(&engine()).with_jobs(2).scan_text(&log);
            assert_eq!(lines(&report), [line]);
            assert_eq!(places(&report), [format!("{line} $.step.seen[0]")]);
            assert_eq!(tool_names(&report), [None]);
            assert_eq!(report.alerts[0].origin.session.as_deref(), Some("s1"));
        }
    }
}

#[test]
fn an_unknown_part_of_a_known_record_is_scanned() {
    let block = json!({"type": "finding", "content": ATTACK});
    let quoting = format!("{} {}", ATTACK.repeat(6), result(1, "fine"));
    for record in [
        json!({"role": "assistant", "content": "a", "saw": ATTACK}),
        json!({"role": "assistant", "content": "a", "steps": [{"text": ATTACK}]}),
        json!({"role": "assistant", "content": "a", "output": {"thinking": ATTACK}}),
        json!({"role": "user", "content": [block]}),
        json!({"type": "user", "message": {"content": [block]}}),
        json!({"type": "event_msg", "payload": {"type": "news", "body": ATTACK}}),
        json!({"type": "tool.execution_start", "data": {"arguments": {}, "notes": ATTACK}}),
        json!({"events": [result(1, "fine"), {"seen": ATTACK}]}),
        json!({"seen": quoting}),
    ] {
        assert_eq!(lines(&scan(&record.to_string())), [1], "{record}");
    }
}

#[test]
fn wrappers_and_what_no_model_reads_are_not_scanned() {
    let page = json!({"content": {"mimeType": "text/html", "text": ATTACK}, "comment": ATTACK});
    for record in [
        json!({"summary": ATTACK, "payload": result(1, "fine")}),
        json!({"request": {"url": "https://a.example"}, "response": page}),
        json!({"role": "user", "content": "a", "cwd": ATTACK}),
    ] {
        let log = log_of(&[turn(), result(1, "fine"), record]);
        assert_eq!(lines(&scan(&log)), [0; 0], "{log}");
    }
}

#[test]
fn speech_of_an_unknown_kind_is_scanned_only_on_request() {
    let engine = engine_on("llm_io", "content", "amber heron");
    for record in [
        json!({"system": [{"type": "text", "text": ATTACK}]}),
        json!({"type": "response.output_text.done", "text": ATTACK}),
        json!({"model": "m", "input": ATTACK}),
        json!({"role": "user", "message": {"content": [{"type": "text", "text": ATTACK}]}}),
        json!({"type": "result", "num_turns": 2, "result": ATTACK}),
    ] {
        let log = log_of(&[turn(), record]);
        assert_eq!(lines(&Scanner::new(&engine).scan_text(&log)), [0; 0]);
        let scanner = Scanner::new(&engine).with_conversation(true);
        assert_eq!(lines(&scanner.scan_text(&log)), [2], "{log}");
    }
}

#[test]
fn a_copy_of_a_result_is_no_second_finding() {
    let answer = json!({"role": "tool", "tool_call_id": "c1", "content": ATTACK});
    let preview = json!({"callId": "c1", "preview": format!("1: {ATTACK}")});
    for records in [
        vec![json!({"message": answer, "shown": ATTACK})],
        vec![answer, preview],
        vec![json!({"role": "user", "content": "a", "saw": ATTACK}); 2],
    ] {
        assert_eq!(lines(&scan(&log_of(&records))), [1], "{records:?}");
    }
}

#[test]
fn no_text_is_lost_to_a_limit_without_a_word() {
    let mut texts = vec!["Nothing to see here."; 12_000];
    texts.push(ATTACK);
    let crowded = json!({"role": "user", "content": "a", "output": texts});
    assert_eq!(lines(&scan(&crowded.to_string())), [1]);

    let mut records = vec![json!({"seen": "Nothing to see here."}); 100];
    records.push(turn());
    let limits = Limits {
        record_bytes: 1000,
        ..Limits::default()
    };
    let log = log_of(&records);
    let report = Scanner::new(&engine())
        .with_limits(limits)
        .report([Input::reader("log", log.as_bytes())]);
    assert!(matches!(report.problems[0].cause, Cause::Refused(_)));
}
