//! The summaries of several scans merge into that of one.

use atrx_logs::{Input, Scanner, Summary};
use serde_json::json;

use crate::support::{call, engine, log_of, result};

fn summary_of(logs: &[(&'static str, &str)]) -> Summary {
    let inputs = Vec::from_iter(
        logs.iter()
            .map(|(name, log)| Input::reader(name, log.as_bytes())),
    );
    Scanner::new(&engine()).report(inputs).summary
}

#[test]
fn merging_gives_what_one_scan_would() {
    let calls = log_of(&[
        call(1, "look", json!({"text": "amber heron"})),
        result(1, "fine"),
    ]);
    let results = log_of(&[result(2, "amber heron")]);
    for (second, is_complete) in [(results.as_str(), true), ("no JSON here", false)] {
        let logs = [("a.log", calls.as_str()), ("b.log", second)];
        let whole = summary_of(&logs);
        // Spark sends each summary as JSON, and merges them in any order.
        let sent = |log| serde_json::from_value::<Summary>(json!(summary_of(&[log]))).unwrap();
        let mut merged = sent(logs[1]);
        merged.merge(&sent(logs[0]));
        assert_eq!(json!(merged), json!(whole));
        assert_eq!(merged.is_complete(), is_complete);
    }
}
