//! The report for people: findings by session or by rule, worst first, then what was and wasn't read.

mod alert;
mod by_session;
mod group;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::Severity;
use atrx_logs::{Alert, Sink, Summary};

use self::group::Group;
use super::coverage;
use super::ranking::Sessions;
use super::setup::{GroupBy, Scope, Setup};
use super::tally::Tally;
use crate::output::{self, Output, Palette};
use crate::{safe, words};

/// How many alerts of one rule are shown by default.
const EXAMPLES: usize = 3;
/// How many of the rules that fired most are listed, in a report of more rules than that.
const BUSIEST: usize = 5;

type Groups = BTreeMap<(Reverse<Severity>, String), Group>;

/// The alerts so far, in the groups that the report shows.
struct Alerts {
    /// How many alerts are shown for each group, or for each rule in a session.
    examples: usize,
    scope: Scope,
    /// Unless the findings are shown by rule.
    sessions: Option<Sessions>,
    findings: Groups,
    suppressed: Groups,
    blocked: Groups,
    /// The rule and the tool of each finding with no evidence.
    noise: Tally<(String, Option<String>), 10_000>,
}

pub(super) struct TextWriter {
    out: Output,
    alerts: Alerts,
}

impl TextWriter {
    pub(super) fn new(out: Output, setup: &Setup<'_>) -> Self {
        let examples = setup.examples.unwrap_or(EXAMPLES);
        let by_session = setup
            .group_by
            .map_or(!setup.scope.only_skills, |by| by == GroupBy::Session);
        let alerts = Alerts {
            examples,
            scope: setup.scope,
            sessions: by_session.then(|| Sessions::new(examples)),
            findings: Groups::new(),
            suppressed: Groups::new(),
            blocked: Groups::new(),
            noise: Tally::default(),
        };
        Self { out, alerts }
    }
}

impl Sink for TextWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        self.alerts.add(alert);
        Ok(())
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        self.alerts.write(&summary, &mut self.out)?;
        self.out.close()
    }
}

impl Alerts {
    fn add(&mut self, alert: Alert) {
        let (groups, sessions) = if alert.blocked().is_some() {
            (&mut self.blocked, None)
        } else if alert.is_suppressed() {
            (&mut self.suppressed, None)
        } else {
            if alert.evidence().is_empty() {
                self.noise
                    .add((alert.id().into(), alert.origin.tool.clone()));
            }
            (&mut self.findings, self.sessions.as_mut())
        };
        let group = groups.entry((Reverse(alert.severity()), alert.id().into()));
        let group = group.or_insert_with(|| Group::new(alert.clone()));
        match sessions {
            Some(sessions) => {
                group.count += 1;
                sessions.add(alert);
            }
            None => group.add(alert, self.examples),
        }
    }

    fn write(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let mut ranking = self.sessions.as_mut().map(Sessions::rank);
        let shown = match &mut ranking {
            Some(ranking) => by_session::write(ranking, self.examples, out)?,
            None => self
                .findings
                .values()
                .map(|group| group.count.min(self.examples))
                .sum(),
        };
        let by_rule = ranking.is_none().then_some(&self.findings);
        let groups = || {
            by_rule
                .into_iter()
                .chain([&self.suppressed, &self.blocked])
                .flat_map(Groups::values)
        };
        groups().try_for_each(|group| group.write(self.examples, out))?;
        if self.examples == 0 && groups().next().is_some() {
            writeln!(out)?;
        }
        self.write_busiest(out)?;
        // Without its tool, an ignore would drop the whole rule.
        if !summary.redacted && !self.scope.only_skills {
            self.write_ignore(out)?;
        }
        coverage::write(summary, self.scope, out)?;
        if let Some(ranking) = ranking.filter(|ranking| ranking.total > 1) {
            writeln!(
                out,
                "{}. To see one's calls, use atrx timeline LOG --session ID.",
                by_session::totals(&ranking)
            )?;
        }
        self.write_verdict(summary, shown, out)
    }

    fn write_ignore(&self, out: &mut Output) -> io::Result<()> {
        let Some(&((rule, tool), count @ 2..)) = self.noise.commonest_first().first() else {
            return Ok(());
        };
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
        if groups.len() <= BUSIEST || groups[0].count == 1 {
            return Ok(());
        }
        writeln!(out, "Rules that fired most:")?;
        let width = words::number(groups[0].count).len();
        for Group { count, first, .. } in groups.into_iter().take(BUSIEST) {
            let Some(finding) = first.finding() else {
                continue;
            };
            let rule = &finding.rule;
            let (id, title) = (safe::printable(&rule.id), safe::shortened(&rule.title, 70));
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

    fn write_verdict(&self, summary: &Summary, shown: usize, out: &mut Output) -> io::Result<()> {
        let Palette { good, bold, .. } = out.palette();
        let mut by_severity = BTreeMap::new();
        for ((severity, _), group) in &self.findings {
            *by_severity.entry(*severity).or_insert(0) += group.count;
        }
        let tally = by_severity
            .iter()
            .map(|(severity, count)| format!("{} {}", words::number(*count), severity.0));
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
                words::list(tally, usize::MAX)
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
        coverage::write_incomplete(summary, out)
    }

    fn write_calls(&self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let Some(calls) = summary.calls else {
            return Ok(());
        };
        let bold = out.palette().bold;
        let (checked, blocked) = (
            words::count(calls.calls_checked, "tool call"),
            words::count(calls.calls_blocked, "call"),
        );
        writeln!(
            out,
            "Checked {checked} against the policy: {bold}{blocked} would have been blocked{bold:#}."
        )?;
        output::counts(
            out,
            &[(
                calls.calls_undecided,
                "call",
                "cut short, so not known to be allowed",
            )],
        )?;
        if self
            .blocked
            .values()
            .any(|group| group.count > self.examples)
        {
            writeln!(out, "To list every violation, use --format jsonl.")?;
        }
        Ok(())
    }
}

/// The lines of an ignore. They are printable, and TOML reads the names back as they were.
fn ignore_to_paste(rule: &str, tool: Option<&str>) -> String {
    let line = |key, text: &str| {
        let escaped = text.chars().map(|c| {
            match atrx_source::escape::is_hostile(c) || matches!(c, '"' | '\\' | '#') {
                true => format!("\\U{:08x}", u32::from(c)),
                false => c.into(),
            }
        });
        format!("{key} = \"{}\"\n", String::from_iter(escaped))
    };
    let tool = tool.map(|tool| line("tool", tool)).unwrap_or_default();
    format!(
        "[[scan.ignore]]\n{}{tool}{}",
        line("rule", rule),
        line("reason", "Say why these are harmless.")
    )
}
