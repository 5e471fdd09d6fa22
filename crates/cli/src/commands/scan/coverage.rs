//! The part of the text report that says what was and wasn't read, and which rules had no chance to fire.

use std::io::{self, Write};

use atrx_logs::Account;

use crate::output::Output;
use crate::safe;
use crate::words::{self, count};

/// How many skipped files are named.
const SKIPPED: usize = 20;

pub(super) fn write_inputs(
    account: &Account,
    only_skills: bool,
    reads_conversation: bool,
    out: &mut Output,
) -> io::Result<()> {
    let (summary, counts) = (account.summary, account.summary.counts);
    let scanned = match (counts.messages, counts.skills) {
        (0, skills) if skills > 0 || only_skills => count(skills, "skill document"),
        (messages, 0) => count(messages, "message"),
        (messages, skills) => {
            format!("{} and {}", count(messages, "message"), count(skills, "skill document"))
        }
    };
    writeln!(out, "Scanned {scanned} in {}.", count(summary.files, "file"))?;
    if !account.no_traffic.is_empty() {
        let (number, files) = (count(summary.files_without_traffic, "file"), &account.no_traffic);
        writeln!(out, "  {number} with no tool traffic: {}", safe::printable(&words::list(files, 3)))?;
        if !reads_conversation {
            writeln!(out, "    --conversation scans what the user and the assistant wrote")?;
        }
    }
    out.counts(&[
        (counts.truncated, "message", "cut short, scanned as far as possible"),
        (counts.without_payload, "message", "logged with no payload, not scanned"),
        (counts.bad_bytes, "bad byte sequence", "read as U+FFFD"),
        (counts.noise_lines, "line", "with no JSON, not scanned"),
        (counts.unrecognised, "JSON object", "of no known kind, not scanned"),
        (counts.unclaimed, "record", "with the look of tool traffic, not scanned"),
        (counts.refused, "record", "refused"),
        (summary.sessions.evicted, "message", "forgotten, whole or in part, to bound the memory of sessions"),
        (summary.sessions.untimed, "message", "with no time that can be read, left out of windows"),
        (
            summary.sessions.out_of_order,
            "message",
            "out of order in time, so that a window may have missed some",
        ),
        (summary.files_skipped, "file", "not scanned"),
    ])?;
    for (file, skip) in account.skipped.iter().take(SKIPPED) {
        writeln!(out, "    skipped {}: {skip}", safe::printable(file))?;
    }
    if account.skipped.len() > SKIPPED {
        writeln!(out, "    and more, which --format json lists")?;
    }
    Ok(())
}

pub(super) fn write_rules(account: &Account, out: &mut Output) -> io::Result<()> {
    let Account { rules_loaded, rules_left_out, not_applied, unevaluable, .. } = account;
    let ran = rules_loaded - rules_left_out - not_applied.len() - unevaluable.len();
    if ran == *rules_loaded {
        return Ok(());
    }
    writeln!(out, "Ran {} of {}.", words::number(ran), words::count(*rules_loaded, "rule"))?;
    let reasons = words::list(unevaluable.iter().map(|(id, reason)| format!("{id} ({reason})")), 3);
    for (number, what) in [
        (*rules_left_out, "left out by the options, or draft or deprecated".into()),
        (not_applied.len(), format!("for kinds of event that were not met: {}", words::list(not_applied, 3))),
        (unevaluable.len(), format!("unevaluable: {reasons}")),
    ] {
        if number > 0 {
            writeln!(out, "  {} {}", words::count(number, "rule"), safe::printable(&what))?;
        }
    }
    Ok(())
}
