//! The part of a report for people that says what was and wasn't read, and which rules had no chance to fire.

use std::io::{self, Write};

use atrx_logs::{SkippedFile, Summary};

use super::describe;
use super::setup::Scope;
use crate::output::{self, Output};
use crate::words::{self, count};
use crate::{markers, safe};

/// How many skipped files are named.
const SKIPPED: usize = 20;

pub(super) fn write(summary: &Summary, scope: Scope, out: &mut impl Write) -> io::Result<()> {
    write_inputs(summary, scope, out)?;
    write_period(summary, scope, out)?;
    write_rules(summary, out)?;
    write_hidden(summary, out)
}

pub(super) fn write_incomplete(summary: &Summary, out: &mut Output) -> io::Result<()> {
    let bad = out.palette().bad;
    match summary.is_complete() {
        true => Ok(()),
        false => {
            writeln!(
                out,
                "{bad}The scan is incomplete{bad:#}, so findings may be missing. See the errors."
            )
        }
    }
}

fn write_inputs(
    summary: &Summary,
    Scope {
        only_skills,
        reads_conversation,
        ..
    }: Scope,
    out: &mut impl Write,
) -> io::Result<()> {
    let counts = summary.counts;
    let scanned = match (counts.messages, counts.skills) {
        (0, skills) if skills > 0 || only_skills => count(skills, "skill document"),
        (messages, 0) => count(messages, "message"),
        (messages, skills) => {
            format!(
                "{} and {}",
                count(messages, "message"),
                count(skills, "skill document")
            )
        }
    };
    writeln!(
        out,
        "{}{scanned} in {}.",
        markers::SCAN_TEXT,
        count(summary.files, "file")
    )?;
    if !summary.no_traffic.is_empty() {
        let (number, files) = (
            count(summary.files_without_traffic, "file"),
            &summary.no_traffic,
        );
        writeln!(
            out,
            "  {number} with no tool traffic: {}",
            safe::printable(&words::list(files.iter(), 3))
        )?;
        if !reads_conversation {
            writeln!(
                out,
                "    --conversation scans what the user and the assistant wrote"
            )?;
        }
    }
    output::counts(
        out,
        &[
            (
                counts.truncated,
                "message",
                "cut short, scanned as far as possible",
            ),
            (
                counts.without_payload,
                "message",
                "logged with no payload, not scanned",
            ),
            (counts.bad_bytes, "bad byte sequence", "read as U+FFFD"),
            (counts.noise_lines, "line", "with no JSON, not scanned"),
            (
                counts.unrecognised,
                "JSON object",
                "of no known kind, not scanned",
            ),
            (
                counts.unclaimed,
                "record",
                "with the look of tool traffic, not scanned",
            ),
            (counts.refused, "record", "refused"),
            (
                summary.sessions.evicted,
                "message",
                "forgotten, whole or in part, to bound the memory of sessions",
            ),
            (
                summary.sessions.untimed,
                "message",
                "with no time that can be read, left out of windows",
            ),
            (
                summary.sessions.out_of_order,
                "message",
                "out of order in time, so that a window may have missed some",
            ),
            (summary.files_skipped, "file", "not scanned"),
        ],
    )?;
    for SkippedFile { file, reason } in summary.skipped.iter().take(SKIPPED) {
        writeln!(out, "    skipped {}: {reason}", safe::printable(file))?;
    }
    if summary.skipped.len() > SKIPPED {
        writeln!(out, "    and more, which --format json lists")?;
    }
    Ok(())
}

fn write_period(summary: &Summary, scope: Scope, out: &mut impl Write) -> io::Result<()> {
    let Some(counts) = summary.period else {
        return Ok(());
    };
    let ends = ["since", "until"]
        .iter()
        .zip([scope.period.since, scope.period.until])
        .filter_map(|(word, end)| Some(format!("{word} {}Z", describe::utc(end?))));
    writeln!(
        out,
        "Reported only what happened {}.",
        Vec::from_iter(ends).join(" and ")
    )?;
    output::counts(
        out,
        &[
            (counts.outside_period, "message", "outside that period"),
            (
                counts.undated,
                "message",
                "with no time that can be read, kept",
            ),
        ],
    )
}

fn write_hidden(summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    let hidden = [
        (
            summary.ignored - summary.violations_ignored,
            "finding",
            "ignored by [[scan.ignore]], not shown",
        ),
        (
            summary.violations_ignored,
            "violation",
            "ignored by [[scan.ignore]], not shown",
        ),
        (summary.baselined, "finding", "in the baseline, not shown"),
        (
            summary.violations_baselined.unwrap_or_default(),
            "violation",
            "in the baseline, not shown",
        ),
        (
            summary.baseline_unmatched,
            "finding",
            "in the baseline but not met in this scan",
        ),
        (
            summary.suppressed,
            "finding",
            "suppressed in Markdown code, not counted",
        ),
    ];
    let mut hidden = hidden.into_iter().filter(|(number, ..)| *number > 0);
    hidden.try_for_each(|(number, noun, what)| writeln!(out, "{} {what}.", count(number, noun)))
}

fn write_rules(summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    let Summary {
        rules_loaded,
        rules_left_out,
        not_applied,
        unevaluable,
        ..
    } = summary;
    let ran = rules_loaded - rules_left_out - not_applied.len() - unevaluable.len();
    if ran == *rules_loaded {
        return Ok(());
    }
    writeln!(
        out,
        "Ran {} of {}.",
        words::number(ran),
        words::count(*rules_loaded, "rule")
    )?;
    let reasons = words::list(
        unevaluable
            .iter()
            .map(|idle| format!("{} ({})", idle.rule, idle.reason)),
        3,
    );
    for (number, what) in [
        (
            *rules_left_out,
            "left out by the options, or draft or deprecated".into(),
        ),
        (
            not_applied.len(),
            format!(
                "for kinds of event that were not met: {}",
                words::list(not_applied, 3)
            ),
        ),
        (unevaluable.len(), format!("unevaluable: {reasons}")),
    ] {
        if number > 0 {
            writeln!(
                out,
                "  {} {}",
                words::count(number, "rule"),
                safe::printable(&what)
            )?;
        }
    }
    Ok(())
}
