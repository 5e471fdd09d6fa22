//! Reading cases. One that is traffic must be read whole, or a true negative would pass on what was never scanned.

use std::sync::LazyLock;

use atrx_engine::{Case, CaseKind, CaseLog, Diagnostic, Engine, Options, Pack, Rule, Spanned};
use atrx_logs::{Cause, Scanner, Skip};

use crate::delivery;

/// A case is read, or tried on its own rule, with no index of a pack.
pub(crate) static NO_RULES: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Pack::default(), Options::default()));

/// Reads a rule's cases of the given kinds. A case that can't be read gives an error, and keeps its index.
pub fn read_cases(rule: &Rule, kinds: &[CaseKind]) -> (Vec<Case>, Vec<Diagnostic>) {
    let (mut cases, mut diagnostics) = rule.cases(kinds);
    cases.retain(|case| {
        unread(rule, case)
            .map(|error| diagnostics.push(error))
            .is_none()
    });
    (cases, diagnostics)
}

/// Why a scan of the case's messages would be incomplete, if it would.
pub(crate) fn unread(rule: &Rule, case: &Case) -> Option<Diagnostic> {
    const PASTE: &str = "paste each message whole, as its log has it";
    let log = case.log.as_ref()?;
    let report = delivery::scan(Scanner::new(&NO_RULES), case);
    let (counts, reads_spans) = (report.summary.counts, rule.detection.is_trace());
    let is_unknown = |entry: &&Spanned<String>| {
        Scanner::new(&NO_RULES)
            .scan_text(&entry.value)
            .summary
            .files
            == 0
    };
    let may_be_unknown = log.path.is_none() && counts.unrecognised + counts.noise_lines > 0;
    let mut problems = report.problems.iter();
    let (entry, cause, help) = if let Some(entry) = log
        .entries
        .iter()
        .filter(|_| may_be_unknown)
        .find(is_unknown)
    {
        (
            entry,
            "has an item that is no message of a kind that atrx knows".to_owned(),
            PASTE,
        )
    } else if let Some(problem) =
        problems.find(|it| !(reads_spans && it.cause == Cause::Skipped(Skip::NoSpanPayloads)))
    {
        (
            entry_on(log, problem.line),
            format!("can't be scanned whole: {problem}"),
            problem.cause.advice(),
        )
    } else if counts.messages == 0 && !reads_spans {
        (&log.entries[0], "holds no tool traffic".to_owned(), PASTE)
    } else {
        return None;
    };
    let message = format!("{}: {} {cause}", rule.id, case.name());
    Some(Diagnostic::error("case-log", &rule.source, entry.span.clone(), message).with_help(help))
}

/// The entry that gave a line of the log.
fn entry_on(log: &CaseLog, line: Option<u64>) -> &Spanned<String> {
    let mut lines = log
        .entries
        .iter()
        .flat_map(|entry| entry.value.trim_end().split('\n').map(move |_| entry));
    line.and_then(|line| lines.nth(line as usize - 1))
        .unwrap_or(&log.entries[0])
}
