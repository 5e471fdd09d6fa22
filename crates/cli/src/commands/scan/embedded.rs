//! A scan for a host program, which gets the rows of `--format jsonl` and has nothing printed.

use std::convert::Infallible;

use atrx_engine::Engine;
use atrx_logs::{Input, Scanner, Update};
use serde_json::json;

use super::jsonl::Row;
use super::reporter::Account;

/// Scans on the calling thread, and returns each row as JSON, the summary last. `rules_loaded` and
/// `corpus_version` are those of the pack before any rule was left out of `engine`.
pub fn scan_rows(
    engine: &Engine,
    rules_loaded: usize,
    corpus_version: &str,
    reads_conversation: bool,
    inputs: Vec<Input<'_>>,
) -> Vec<String> {
    let mut account = Account { rules_loaded, reads_conversation, ..Account::default() };
    let mut rows = Vec::new();
    let scanner = Scanner::new(engine).with_conversation(reads_conversation).with_time(super::scan_time());
    let Ok(summary) = scanner.scan(inputs, |update| {
        match update {
            Update::Finding(finding) => rows.push(json!(Row::of(&finding, corpus_version)).to_string()),
            Update::Problem(problem) => account.add_problem(problem),
            Update::File(report) => account.add_file(&report),
            Update::Progress(summary) => account.set_summary(summary),
            _ => {}
        }
        Ok::<(), Infallible>(())
    });
    account.add_rules(engine);
    account.is_complete = summary.is_complete();
    rows.push(account.to_json().to_string());
    rows
}
