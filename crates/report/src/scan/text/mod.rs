//! The report for people: findings by session or by rule, worst first, then what was and wasn't
//! read.

mod alert;
mod by_session;
mod group;
mod verdict;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::Severity;
use atrx_logs::{Alert, Sink, Summary};

use self::group::Group;
use super::ranking::Ranker;
use super::setup::{GroupBy, ScanScope, Setup};
use super::summary_text;
use super::tally::Tally;
use crate::output::{self, Output, Palette};
use crate::{safe, words};

/// How many alerts of one rule are shown by default.
const DEFAULT_EXAMPLES: usize = 3;
/// How many of the rules that fired most are listed, in a report of more rules than that.
const BUSIEST_RULES: usize = 5;

type Groups = BTreeMap<(Reverse<Severity>, String), Group>;

/// The alerts so far, in the groups that the report shows.
struct TextReport {
    /// How many alerts are shown for each group, or for each rule in a session.
    examples: usize,
    scope: ScanScope,
    /// There is none when the findings are shown by rule.
    ranker: Option<Ranker>,
    findings: Groups,
    suppressed: Groups,
    blocked: Groups,
    /// How many findings with no evidence each pair of a rule and a tool has given.
    noise: Tally<(String, Option<String>), 10_000>,
}

pub(super) struct TextWriter {
    out: Output,
    report: TextReport,
}

impl TextWriter {
    pub(super) fn new(out: Output, setup: &Setup<'_>) -> Self {
        let examples = setup.examples.unwrap_or(DEFAULT_EXAMPLES);
        let by_session = match setup.group_by {
            Some(group_by) => group_by == GroupBy::Session,
            None => !setup.scope.only_skills,
        };
        let ranker = if by_session {
            Some(Ranker::new(examples))
        } else {
            None
        };
        let report = TextReport {
            examples,
            scope: setup.scope,
            ranker,
            findings: Groups::new(),
            suppressed: Groups::new(),
            blocked: Groups::new(),
            noise: Tally::default(),
        };
        Self { out, report }
    }
}

impl Sink for TextWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        self.report.add(alert);
        Ok(())
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        self.report.write(&summary, &mut self.out)?;
        self.out.close()
    }
}

impl TextReport {
    fn add(&mut self, alert: Alert) {
        if alert.blocked().is_some() {
            group_for(&mut self.blocked, &alert).add(alert, self.examples);
            return;
        }
        if alert.is_suppressed() {
            group_for(&mut self.suppressed, &alert).add(alert, self.examples);
            return;
        }
        if alert.evidence().is_empty() {
            let pair = (alert.id().into(), alert.origin.tool.clone());
            self.noise.add(pair);
        }
        let group = group_for(&mut self.findings, &alert);
        match &mut self.ranker {
            Some(ranker) => {
                // The ranker keeps the examples, and the group only counts for the totals.
                group.count += 1;
                ranker.add(alert);
            }
            None => group.add(alert, self.examples),
        }
    }

    fn write(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let mut ranking = self.ranker.as_mut().map(Ranker::rank);
        let mut groups = Vec::new();
        let mut shown = 0;
        if let Some(ranking) = &mut ranking {
            shown = by_session::write(ranking, self.examples, out)?;
        } else {
            for group in self.findings.values() {
                shown += group.count.min(self.examples);
                groups.push(group);
            }
        }
        groups.extend(self.suppressed.values());
        groups.extend(self.blocked.values());
        for group in &groups {
            group.write(self.examples, out)?;
        }
        if self.examples == 0 && !groups.is_empty() {
            writeln!(out)?;
        }
        self.write_busiest(out)?;
        // Skills name no tool, and an ignore with no tool would drop the whole rule.
        if !self.scope.only_skills {
            self.write_ignore(out)?;
        }
        summary_text::write(summary, self.scope, out)?;
        if let Some(ranking) = ranking
            && ranking.total > 1
        {
            writeln!(
                out,
                "{}. To see one's calls, use atrx timeline LOG --session ID.",
                by_session::totals(&ranking)
            )?;
        }
        self.write_totals(summary, shown, out)?;
        if self.scope.vets {
            let worst = self.findings.keys().next().map(|(severity, _)| severity.0);
            verdict::write(worst, summary, out)?;
        }
        Ok(())
    }

    /// Suggests an ignore for the rule and tool that gave the most findings.
    fn write_ignore(&self, out: &mut Output) -> io::Result<()> {
        let Some(&((rule, tool), count)) = self.noise.commonest_first().first() else {
            return Ok(());
        };
        if count < 2 {
            return Ok(());
        }
        writeln!(
            out,
            "The noisiest rule and tool gave {}. If they are false, add this to atrx.toml:",
            words::count(count, "finding")
        )?;
        writeln!(out, "\n{}", ignore_to_paste(rule, tool.as_deref()))
    }

    fn write_busiest(&self, out: &mut Output) -> io::Result<()> {
        let mut groups: Vec<_> = self.findings.values().collect();
        groups.sort_by_key(|group| Reverse(group.count));
        if groups.len() <= BUSIEST_RULES || groups[0].count == 1 {
            return Ok(());
        }
        writeln!(out, "Rules that fired most:")?;
        let width = words::number(groups[0].count).len();
        for Group { count, first, .. } in groups.into_iter().take(BUSIEST_RULES) {
            let Some(finding) = first.finding() else {
                continue;
            };
            let rule = &finding.rule;
            let id = safe::printable(&rule.id);
            let title = safe::shortened(&rule.title, 70);
            writeln!(
                out,
                "  {:>width$}  {id}  {:<8}  {title}",
                words::number(*count),
                rule.severity
            )?;
        }
        writeln!(
            out,
            "Look at one with --include ID --group-by rule, or drop it with --exclude ID.\n"
        )
    }

    fn write_totals(&self, summary: &Summary, shown: usize, out: &mut Output) -> io::Result<()> {
        let Palette { good, bold, .. } = out.palette();

        let noun = if summary.baselined + summary.baseline_unmatched > 0 {
            "new finding"
        } else {
            "finding"
        };
        if !self.findings.is_empty() {
            let findings = words::count(summary.findings, noun);
            let rules = words::count(self.findings.len(), "rule");
            writeln!(
                out,
                "{bold}{findings}{bold:#} from {rules}: {}.",
                self.counts_by_severity()
            )?;
        } else if summary.is_complete() && summary.calls.is_some() {
            writeln!(out, "No {noun}s from the rules.")?;
        } else if summary.is_complete() && summary.judged_nothing() {
            writeln!(
                out,
                "{bold}No rule could run on this{bold:#}, so it was not checked."
            )?;
        } else if summary.is_complete() {
            writeln!(out, "{good}No {noun}s.{good:#}")?;
        }
        if summary.findings > shown as u64 {
            writeln!(out, "To list every finding, use --format jsonl.")?;
        }
        self.write_calls(summary, out)?;
        summary_text::write_incomplete(summary, out)
    }

    /// The counts of the findings, worst first, such as `2 critical, 5 high`.
    fn counts_by_severity(&self) -> String {
        let mut counts = BTreeMap::new();
        for ((severity, _), group) in &self.findings {
            *counts.entry(*severity).or_insert(0) += group.count;
        }
        let mut parts = Vec::new();
        for (Reverse(severity), count) in counts {
            parts.push(format!("{} {severity}", words::number(count)));
        }
        parts.join(", ")
    }

    fn write_calls(&self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let Some(calls) = summary.calls else {
            return Ok(());
        };
        let bold = out.palette().bold;
        let checked = words::count(calls.calls_checked, "tool call");
        let blocked = words::count(calls.calls_blocked, "call");
        writeln!(
            out,
            "Checked {checked} against the policy: {bold}{blocked} would have been blocked{bold:#}."
        )?;
        output::write_counts(
            out,
            &[(
                calls.calls_undecided,
                "call",
                "cut short, so not known to be allowed",
            )],
        )?;
        let mut groups = self.blocked.values();
        if groups.any(|group| group.count > self.examples) {
            writeln!(out, "To list every violation, use --format jsonl.")?;
        }
        Ok(())
    }
}

/// The group that `alert` belongs in. It is made if this is its first alert.
fn group_for<'g>(groups: &'g mut Groups, alert: &Alert) -> &'g mut Group {
    let key = (Reverse(alert.severity()), alert.id().into());
    groups
        .entry(key)
        .or_insert_with(|| Group::new(alert.clone()))
}

/// The lines of an ignore, for the settings file.
fn ignore_to_paste(rule: &str, tool: Option<&str>) -> String {
    let mut lines = format!("[[scan.ignore]]\nrule = {}\n", toml_string(rule));
    if let Some(tool) = tool {
        lines += &format!("tool = {}\n", toml_string(tool));
    }
    lines + "reason = \"Say why these are harmless.\"\n"
}

/// `text` in quotes, escaped so that it is printable and TOML reads it back as it was.
fn toml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if atrx_source::escape::is_hostile(c) || matches!(c, '"' | '\\' | '#') {
            quoted += &format!("\\U{:08x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted.push('"');
    quoted
}
