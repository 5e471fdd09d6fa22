//! One tracker pairs calls with results, so findings and the list of calls agree.

use std::convert::Infallible;

use atrx_logs::{Alert, Input, ListedAnswer, ListedCall, Scanner, Sink, Summary};
use serde_json::{Value, json};

use crate::support::{call, engine, log_of, result, scan, tool_names};

/// The number of the call that each finding, call and answer belongs to.
#[derive(Default)]
struct Numbers {
    findings: Vec<(Option<u64>, Option<String>)>,
    calls: Vec<Option<u64>>,
    answers: Vec<u64>,
}

impl Sink for Numbers {
    type Error = Infallible;

    fn alert(&mut self, alert: Alert) -> Result<(), Infallible> {
        self.findings
            .push((alert.origin.call_number, alert.origin.tool));
        Ok(())
    }

    fn call(&mut self, call: ListedCall) -> Result<(), Infallible> {
        self.calls.push(call.origin.call_number);
        Ok(())
    }

    fn answer(&mut self, answer: ListedAnswer) -> Result<(), Infallible> {
        self.answers.push(answer.call_number);
        Ok(())
    }

    fn finish(&mut self, _: Summary) -> Result<(), Infallible> {
        Ok(())
    }
}

fn without_id(mut message: Value) -> Value {
    message.as_object_mut().unwrap().remove("id");
    message
}

#[test]
fn a_result_belongs_to_its_call_with_or_without_ids() {
    let messages = [
        call(1, "look", json!({})),
        result(1, "fine"),
        call(2, "fetch", json!({})),
        result(2, "amber heron"),
    ];
    for log in [log_of(&messages), log_of(&messages.clone().map(without_id))] {
        let mut numbers = Numbers::default();
        let engine = engine();
        let scanner = Scanner::new(&engine).with_calls(true);
        let Ok(()) = scanner.scan([Input::reader("log", log.as_bytes())], &mut numbers);
        assert_eq!(numbers.calls, [Some(0), Some(2)], "{log}");
        assert_eq!(numbers.answers, [0, 2], "{log}");
        assert_eq!(numbers.findings, [(Some(2), Some("fetch".into()))], "{log}");
    }
}

#[test]
fn a_task_s_result_belongs_to_the_call_that_started_it() {
    let content = json!([{"type": "text", "text": "amber heron"}]);
    for (started, method) in [
        (json!({"resultType": "task", "taskId": "t"}), "tasks/get"),
        (json!({"task": {"taskId": "t"}}), "tasks/result"),
    ] {
        let log = [
            call(1, "fetch", json!({})),
            json!({"jsonrpc": "2.0", "id": 1, "result": started}),
            call(2, "other", json!({})),
            json!({"jsonrpc": "2.0", "id": 3, "method": method, "params": {"taskId": "t"}}),
            json!({"jsonrpc": "2.0", "id": 3, "result": {"content": content}}),
            json!({
                "jsonrpc": "2.0",
                "method": "notifications/tasks",
                "params": {"taskId": "t", "result": {"content": content}},
            }),
        ];
        assert_eq!(
            tool_names(&scan(&log_of(&log))),
            [Some("fetch"); 2],
            "{method}"
        );
    }
}
