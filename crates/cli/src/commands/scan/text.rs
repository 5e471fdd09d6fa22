//! The report for people: findings grouped by rule, worst first, then what was and wasn't read.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::Severity;
use atrx_logs::{Excerpt, Finding};

use super::reporter::{Account, Reporter};
use crate::output::{Output, Palette};
use crate::{safe, words};

/// How many findings are shown for each rule.
const EXAMPLES: usize = 3;

/// How many skipped files are named.
const SKIPPED: usize = 20;

#[derive(Default)]
pub(super) struct Text {
    groups: BTreeMap<(Reverse<Severity>, String), Group>,
}

#[derive(Default)]
struct Group {
    count: usize,
    examples: Vec<Finding>,
}

impl Reporter for Text {
    fn finding(&mut self, finding: Finding, _: &mut Output) -> io::Result<()> {
        let group = self.groups.entry((Reverse(finding.rule.severity), finding.rule.id.clone())).or_default();
        group.count += 1;
        if group.examples.len() < EXAMPLES {
            group.examples.push(finding);
        }
        Ok(())
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        self.groups.values().try_for_each(|group| write_group(group, out))?;
        write_coverage(account, out)?;
        self.write_verdict(account, out)
    }
}

impl Text {
    fn write_verdict(&self, account: &Account, out: &mut Output) -> io::Result<()> {
        let Palette { good, bad, bold, .. } = out.palette();
        let mut by_severity = BTreeMap::new();
        for ((severity, _), group) in &self.groups {
            *by_severity.entry(*severity).or_insert(0) += group.count;
        }
        let tally =
            by_severity.iter().map(|(severity, count)| format!("{} {}", words::number(*count), severity.0));
        if !self.groups.is_empty() {
            let (findings, rules) =
                (count(account.summary.findings, "finding"), words::count(self.groups.len(), "rule"));
            writeln!(out, "{bold}{findings}{bold:#} from {rules}: {}.", words::list(tally, usize::MAX))?;
        } else if account.is_complete {
            writeln!(out, "{good}No findings.{good:#}")?;
        }
        if self.groups.values().any(|group| group.count > EXAMPLES) {
            writeln!(out, "To list every finding, use --format jsonl.")?;
        }
        if !account.is_complete {
            writeln!(out, "{bad}The scan is incomplete{bad:#}, so findings may be missing. See the errors.")?;
        }
        Ok(())
    }
}

fn write_group(group: &Group, out: &mut Output) -> io::Result<()> {
    let Palette { bad, warn, bold, dim, .. } = out.palette();
    let Some(rule) = group.examples.first().map(|finding| &finding.rule) else { return Ok(()) };
    let style = if rule.severity >= Severity::High { bad } else { warn };
    let (severity, id, title) = (rule.severity, safe::printable(&rule.id), safe::shortened(&rule.title, 100));
    writeln!(
        out,
        "{style}{severity}{style:#} {bold}{id}{bold:#} {title} ({})",
        words::count(group.count, "finding")
    )?;
    for finding in &group.examples {
        writeln!(
            out,
            "  {}:{}  {dim}{}{dim:#}",
            safe::printable(&finding.file),
            finding.line,
            whereabouts(finding)
        )?;
        if let Some(Excerpt { before, matched, after, decoded, .. }) = &finding.excerpt {
            let [before, matched, after] = [before, matched, after].map(|text| safe::printable(text));
            let note = if *decoded { " (decoded from base64)" } else { "" };
            writeln!(out, "    {before}{style}»{matched}«{style:#}{after}{note}")?;
        }
    }
    if group.count > EXAMPLES {
        writeln!(out, "  {dim}and {} more{dim:#}", words::number(group.count - EXAMPLES))?;
    }
    writeln!(out)
}

/// Such as `$.result, tool read_file, condition 2`.
fn whereabouts(finding: &Finding) -> String {
    let conditions = Some(finding.matched_conditions.join(" ")).filter(|names| !names.is_empty());
    let facts = [
        ("", &finding.path),
        ("", &finding.time),
        ("server ", &finding.server),
        ("tool ", &finding.tool),
        (if finding.matched_conditions.len() == 1 { "condition " } else { "conditions " }, &conditions),
    ];
    let known = facts
        .into_iter()
        .filter_map(|(label, fact)| Some(label.to_owned() + &safe::shortened(fact.as_ref()?, 80)));
    words::list(known, usize::MAX)
}

fn write_coverage(account: &Account, out: &mut Output) -> io::Result<()> {
    let (summary, counts) = (account.summary, account.summary.counts);
    let scanned = match (counts.messages, counts.skills) {
        (0, skills) if skills > 0 || account.only_skills => count(skills, "skill document"),
        (messages, 0) => count(messages, "message"),
        (messages, skills) => {
            format!("{} and {}", count(messages, "message"), count(skills, "skill document"))
        }
    };
    writeln!(out, "Scanned {scanned} in {}.", count(summary.files, "file"))?;
    for (number, noun, what) in [
        (counts.truncated, "message", "cut short, scanned as far as possible"),
        (counts.bad_bytes, "bad byte sequence", "read as U+FFFD"),
        (counts.noise_lines, "line", "with no JSON, not scanned"),
        (counts.unrecognised, "JSON object", "of no known kind, not scanned"),
        (counts.refused, "record", "refused"),
        (summary.files_skipped, "file", "not scanned"),
    ] {
        if number > 0 {
            writeln!(out, "  {} {what}", count(number, noun))?;
        }
    }
    for (file, skip) in account.skipped.iter().take(SKIPPED) {
        writeln!(out, "    skipped {}: {skip}", safe::printable(file))?;
    }
    if account.skipped.len() > SKIPPED {
        writeln!(out, "    and more, which --format json lists")?;
    }
    if !account.unevaluable.is_empty() {
        let rules = account.unevaluable.iter().map(|(id, reason)| format!("{id} ({reason})"));
        let number = words::count(account.unevaluable.len(), "rule");
        writeln!(out, "  {number} unevaluable, not run: {}", safe::printable(&words::list(rules, 3)))?;
    }
    Ok(())
}

fn count(number: u64, noun: &str) -> String {
    words::count(usize::try_from(number).unwrap_or(usize::MAX), noun)
}
