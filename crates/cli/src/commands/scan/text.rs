//! The report for people: findings grouped by rule, worst first, then what was and wasn't read.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::Severity;
use atrx_logs::{Account, Alert};

use super::group::Group;
use super::{Reporter, Settings, coverage};
use crate::output::{Output, Palette};
use crate::{safe, words};

/// How many of the rules that fired most are listed, in a report of more rules than that.
const BUSIEST: usize = 5;

type Groups = BTreeMap<(Reverse<Severity>, String), Group>;

pub(super) struct Text {
    /// How many alerts are shown for each group.
    examples: usize,
    only_skills: bool,
    reads_conversation: bool,
    findings: Groups,
    suppressed: Groups,
    blocked: Groups,
}

impl Reporter for Text {
    fn alert(&mut self, alert: Alert, _: &mut Output) -> io::Result<()> {
        let groups = match alert {
            Alert::Breach(_) => &mut self.blocked,
            _ if alert.is_suppressed() => &mut self.suppressed,
            _ => &mut self.findings,
        };
        let group = groups.entry((Reverse(alert.severity()), alert.id().into()));
        group.or_insert_with(|| Group::new(alert.clone())).add(alert, self.examples);
        Ok(())
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        let groups =
            || [&self.findings, &self.suppressed, &self.blocked].into_iter().flat_map(Groups::values);
        groups().try_for_each(|group| group.write(self.examples, out))?;
        if self.examples == 0 && groups().next().is_some() {
            writeln!(out)?;
        }
        self.write_busiest(out)?;
        coverage::write_inputs(account, self.only_skills, self.reads_conversation, out)?;
        coverage::write_rules(account, out)?;
        self.write_verdict(account, out)
    }
}

impl Text {
    pub(super) fn new(settings: &Settings, only_skills: bool) -> Self {
        let (examples, reads_conversation) =
            (settings.examples.unwrap_or(3), settings.conversation.unwrap_or_default());
        let (findings, suppressed, blocked) = Default::default();
        Self { examples, only_skills, reads_conversation, findings, suppressed, blocked }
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
            let Alert::Finding(finding) = first else { continue };
            let rule = &finding.rule;
            let (id, title) = (safe::printable(&rule.id), safe::shortened(&rule.title, 70));
            writeln!(out, "  {:>width$}  {id}  {:<8}  {title}", words::number(*count), rule.severity)?;
        }
        writeln!(out, "Look at one with --include ID --examples 20, drop it with --exclude ID,")?;
        writeln!(out, "or accept these findings with --write-baseline FILE.\n")
    }

    fn write_verdict(&self, account: &Account, out: &mut Output) -> io::Result<()> {
        let Palette { good, bad, bold, .. } = out.palette();
        for (number, what) in [
            (account.baselined, "in the baseline, not shown"),
            (account.baseline.total(), "in the baseline but not met in this scan"),
            (account.suppressed, "suppressed in Markdown code, not counted"),
        ] {
            if number > 0 {
                writeln!(out, "{} {what}.", words::count(number, "finding"))?;
            }
        }
        let mut by_severity = BTreeMap::new();
        for ((severity, _), group) in &self.findings {
            *by_severity.entry(*severity).or_insert(0) += group.count;
        }
        let tally =
            by_severity.iter().map(|(severity, count)| format!("{} {}", words::number(*count), severity.0));
        let noun = if account.baselined + account.baseline.total() > 0 { "new finding" } else { "finding" };
        if !self.findings.is_empty() {
            let findings = words::count(account.summary.findings, noun);
            let rules = words::count(self.findings.len(), "rule");
            writeln!(out, "{bold}{findings}{bold:#} from {rules}: {}.", words::list(tally, usize::MAX))?;
        } else if account.is_complete && account.summary.calls.is_some() {
            writeln!(out, "No {noun}s from the rules.")?;
        } else if account.is_complete {
            writeln!(out, "{good}No {noun}s.{good:#}")?;
        }
        if self.findings.values().any(|group| group.count > self.examples) {
            writeln!(out, "To list every finding, use --format jsonl.")?;
        }
        self.write_calls(account, out)?;
        if !account.is_complete {
            writeln!(out, "{bad}The scan is incomplete{bad:#}, so findings may be missing. See the errors.")?;
        }
        Ok(())
    }

    fn write_calls(&self, account: &Account, out: &mut Output) -> io::Result<()> {
        let Some(calls) = account.summary.calls else { return Ok(()) };
        let bold = out.palette().bold;
        let (checked, blocked) =
            (words::count(calls.calls_checked, "tool call"), words::count(calls.calls_blocked, "call"));
        writeln!(
            out,
            "Checked {checked} against the policy: {bold}{blocked} would have been blocked{bold:#}."
        )?;
        out.counts(&[
            (calls.calls_undecided, "call", "cut short, so not known to be allowed"),
            (account.violations_baselined, "violation", "in the baseline, not shown"),
        ])?;
        if self.blocked.values().any(|group| group.count > self.examples) {
            writeln!(out, "To list every violation, use --format jsonl.")?;
        }
        Ok(())
    }
}
