//! The message on one line of a log, seen in a scan of that log.

use std::sync::Mutex;

use atrx_engine::{Engine, Failure, Method};
use atrx_logs::{Cause, Input, Payload, Problem, Scanner, Update};
use atrx_secrets::Masker;

use super::{Account, Accounts, Outcome, Presentation};

/// What the rules made of a line.
#[non_exhaustive]
pub struct AtLine<'e> {
    /// As for a text, with a presentation for each payload.
    pub accounts: Vec<Account<'e>>,
    /// What kept it from being scanned whole.
    pub problems: Vec<Problem>,
}

#[derive(Default)]
struct Seen<'e> {
    accounts: Accounts<'e>,
    /// The first line of the first message on the line.
    start: Option<u64>,
    /// The line of a message that is closest to it.
    nearest: Option<u64>,
    is_passed: bool,
    /// It knows the credentials of every message so far.
    masker: Masker,
}

/// Explains the messages that `line` is part of. With `conversation`, what people and models say is a message too.
pub fn of_line<'e>(
    engine: &'e Engine,
    input: Input<'_>,
    line: u64,
    conversation: bool,
    every_rule: bool,
) -> Result<AtLine<'e>, Failure> {
    let seen = Mutex::new(Seen { masker: Masker::new(engine.options().show_secrets), ..Seen::default() });
    let (file, mut problems) = (input.name().clone(), Vec::new());
    let lock = || seen.lock().expect("one thread scans");
    let observer = |lines: std::ops::RangeInclusive<u64>, payloads: &[Payload<'_>]| {
        let seen = &mut *lock();
        payloads.iter().take(1).for_each(|payload| payload.teach(&mut seen.masker));
        seen.nearest =
            seen.nearest.into_iter().chain([*lines.start()]).min_by_key(|other| other.abs_diff(line));
        seen.is_passed |= *lines.start() > line;
        if lines.contains(&line) {
            seen.start.get_or_insert(*lines.start());
            // In a message of several lines, a line may pick one of its tools. A list of tools leaves an empty result.
            let is_picked =
                |payload: &&Payload| payload.lines.contains(&line) && !payload.events[0].content().is_empty();
            let picks = payloads.iter().any(|payload| is_picked(&payload));
            for payload in payloads.iter().filter(|payload| !picks || is_picked(payload)) {
                seen.accounts.add_payload(engine, payload, every_rule, &seen.masker);
            }
        }
    };
    let trace_rule =
        engine.pack().rules().iter().find(|rule| rule.method == Method::Trace && rule.is_active());
    let scanner = Scanner::new(engine).with_conversation(conversation);
    // The error only ends the scan early. Traces are judged at the end of their file.
    let _ = scanner.observe([input], Some(&observer), |update| {
        let seen = &mut *lock();
        match update {
            Update::Finding(found)
                if found.line == line && matches!(found.rule.method, Method::Trace | Method::Other) =>
            {
                let what = if found.rule.method == Method::Trace {
                    "a span of a trace"
                } else {
                    "the last of several messages"
                };
                let (presentation, reason) = (what.into(), "matched".into());
                let rule = engine.pack().get(&found.rule.id).expect("the scan reports its own rules");
                seen.accounts.add(
                    rule,
                    Presentation { presentation, outcome: Outcome::Matched, reason, conditions: Vec::new() },
                );
                seen.start.get_or_insert(line);
            }
            Update::Problem(problem) if !matches!(problem.cause, Cause::Undecided(_)) => {
                let is_here = |at| at == line || Some(at) == seen.start;
                problems.extend(problem.line.map_or(seen.start.is_none(), is_here).then_some(problem));
            }
            Update::Progress(summary) if seen.is_passed && seen.start.is_some() => {
                return trace_rule.filter(|rule| summary.has_applied(engine, rule)).map(drop).ok_or(());
            }
            _ => {}
        }
        Ok(())
    });
    let Seen { accounts, start, nearest, .. } = seen.into_inner().expect("one thread scans");
    match (start, problems.first()) {
        (Some(_), _) => Ok(AtLine { accounts: accounts.finish(), problems }),
        (None, Some(problem)) => Err(Failure::new(problem.to_string()).with_advice(problem.cause.advice())),
        (None, None) => {
            let nearest =
                nearest.map(|line| format!("; the nearest starts on line {line}")).unwrap_or_default();
            let advice = "give the line of a finding; for what a user or a model said, add --conversation";
            Err(Failure::new(format!("{file}:{line} holds no message{nearest}")).with_advice(advice))
        }
    }
}
