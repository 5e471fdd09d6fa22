//! Reading a rule's cases.
//!
//! A case that holds messages must be read whole, or a true negative would pass on what was never
//! scanned.

use std::sync::LazyLock;

use atrx_engine::{Case, CaseKind, CaseLog, Diagnostic, Engine, Options, Pack, Rule, Spanned};
use atrx_logs::{Cause, Scanner, Skip};

use crate::delivery;

/// An empty engine, for reading a case or trying it on its own rule. Neither needs a pack.
pub(crate) static NO_RULES: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Pack::default(), Options::default()));

/// Reads a rule's cases of the given kinds. A case that can't be read gives an error, and keeps its
/// index.
pub fn read_cases(rule: &Rule, kinds: &[CaseKind]) -> (Vec<Case>, Vec<Diagnostic>) {
    let (mut cases, mut diagnostics) = rule.cases(kinds);
    cases.retain(|case| match log_error(rule, case) {
        Some(error) => {
            diagnostics.push(error);
            false
        }
        None => true,
    });
    (cases, diagnostics)
}

/// An error that says why a scan of the case's messages would be incomplete, if it would.
pub(crate) fn log_error(rule: &Rule, case: &Case) -> Option<Diagnostic> {
    const PASTE: &str = "paste each message whole, as its log has it";
    let log = case.log.as_ref()?;
    let error = |entry: &Spanned<String>, cause: &str| {
        let message = format!("{}: {} {cause}", rule.id, case.name());
        Diagnostic::error("case-log", &rule.source, entry.span.clone(), message)
    };
    let report = delivery::scan(Scanner::new(&NO_RULES), case);
    let counts = report.summary.counts;

    let may_have_unknown = log.path.is_none() && counts.unrecognised + counts.noise_lines > 0;
    if may_have_unknown && let Some(entry) = first_unknown_entry(log) {
        let cause = "has an item that is no message of a kind that atrx knows";
        return Some(error(entry, cause).with_help(PASTE));
    }

    // A trace rule reads the spans themselves, so it needs no tool traffic in them.
    let reads_spans = rule.detection.is_trace();
    for problem in &report.problems {
        if reads_spans && problem.cause == Cause::Skipped(Skip::NoSpanPayloads) {
            continue;
        }
        let entry = entry_on_line(log, problem.line);
        let cause = format!("can't be scanned whole: {problem}");
        return Some(error(entry, &cause).with_help(problem.cause.advice()));
    }
    if counts.messages == 0 && !reads_spans {
        return Some(error(&log.entries[0], "holds no tool traffic").with_help(PASTE));
    }
    None
}

/// The first entry that a scan does not recognise when given that entry alone.
fn first_unknown_entry(log: &CaseLog) -> Option<&Spanned<String>> {
    log.entries.iter().find(|entry| {
        let report = Scanner::new(&NO_RULES).scan_text(&entry.value);
        report.summary.files == 0
    })
}

/// The entry that gave a line of the log, or else the first entry.
fn entry_on_line(log: &CaseLog, line: Option<u64>) -> &Spanned<String> {
    if let Some(line) = line {
        let mut last_line = 0;
        for entry in &log.entries {
            last_line += entry.value.trim_end().split('\n').count() as u64;
            if line <= last_line {
                return entry;
            }
        }
    }
    &log.entries[0]
}
