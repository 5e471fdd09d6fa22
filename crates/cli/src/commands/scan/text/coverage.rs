//! The part of a report for people that says what was and wasn't read, and which rules had no chance to fire.

use std::io::{self, Write};

use atrx_logs::Account;

use crate::commands::scan::job::Scope;
use crate::commands::scan::moment;
use crate::output::{self, Output};
use crate::safe;
use crate::words::{self, count};

/// How many skipped files are named.
const SKIPPED: usize = 20;

pub(in crate::commands::scan) fn write(
    account: &Account,
    scope: Scope,
    out: &mut impl Write,
) -> io::Result<()> {
    write_inputs(account, scope, out)?;
    write_period(account, scope, out)?;
    write_rules(account, out)?;
    write_hidden(account, out)
}

pub(in crate::commands::scan) fn write_incomplete(account: &Account, out: &mut Output) -> io::Result<()> {
    let bad = out.palette().bad;
    match account.is_complete {
        true => Ok(()),
        false => {
            writeln!(out, "{bad}The scan is incomplete{bad:#}, so findings may be missing. See the errors.")
        }
    }
}

fn write_inputs(
    account: &Account,
    Scope { only_skills, reads_conversation, .. }: Scope,
    out: &mut impl Write,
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
    output::counts(
        out,
        &[
            (counts.truncated, "message", "cut short, scanned as far as possible"),
            (counts.without_payload, "message", "logged with no payload, not scanned"),
            (counts.bad_bytes, "bad byte sequence", "read as U+FFFD"),
            (counts.noise_lines, "line", "with no JSON, not scanned"),
            (counts.unrecognised, "JSON object", "of no known kind, not scanned"),
            (counts.unclaimed, "record", "with the look of tool traffic, not scanned"),
            (counts.refused, "record", "refused"),
            (
                summary.sessions.evicted,
                "message",
                "forgotten, whole or in part, to bound the memory of sessions",
            ),
            (summary.sessions.untimed, "message", "with no time that can be read, left out of windows"),
            (
                summary.sessions.out_of_order,
                "message",
                "out of order in time, so that a window may have missed some",
            ),
            (summary.files_skipped, "file", "not scanned"),
        ],
    )?;
    for (file, skip) in account.skipped.iter().take(SKIPPED) {
        writeln!(out, "    skipped {}: {skip}", safe::printable(file))?;
    }
    if account.skipped.len() > SKIPPED {
        writeln!(out, "    and more, which --format json lists")?;
    }
    Ok(())
}

fn write_period(account: &Account, scope: Scope, out: &mut impl Write) -> io::Result<()> {
    let Some(counts) = account.summary.period else { return Ok(()) };
    let ends = ["since", "until"]
        .iter()
        .zip(scope.period)
        .filter_map(|(word, end)| Some(format!("{word} {}Z", moment::shown(end?))));
    writeln!(out, "Reported only what happened {}.", Vec::from_iter(ends).join(" and "))?;
    output::counts(
        out,
        &[
            (counts.outside_period, "message", "outside that period"),
            (counts.undated, "message", "with no time that can be read, kept"),
        ],
    )
}

fn write_hidden(account: &Account, out: &mut impl Write) -> io::Result<()> {
    let hidden = [
        (account.ignored[0], "finding", "ignored by [[scan.ignore]], not shown"),
        (account.ignored[1], "violation", "ignored by [[scan.ignore]], not shown"),
        (account.baselined, "finding", "in the baseline, not shown"),
        (account.violations_baselined, "violation", "in the baseline, not shown"),
        (account.baseline.total(), "finding", "in the baseline but not met in this scan"),
        (account.suppressed, "finding", "suppressed in Markdown code, not counted"),
    ];
    let mut hidden = hidden.into_iter().filter(|(number, ..)| *number > 0);
    hidden.try_for_each(|(number, noun, what)| writeln!(out, "{} {what}.", count(number, noun)))
}

fn write_rules(account: &Account, out: &mut impl Write) -> io::Result<()> {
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
