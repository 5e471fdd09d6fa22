//! The report for people: findings grouped by rule, worst first, then what was and wasn't read.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::Severity;
use atrx_logs::{Breach, Finding};

use super::blocked::Blocked;
use super::coverage;
use super::group::Group;
use super::reporter::{Account, Reporter};
use crate::output::{Output, Palette};
use crate::{safe, words};

/// How many of the rules that fired most are listed, in a report of more rules than that.
const BUSIEST: usize = 5;

type Groups = BTreeMap<(Reverse<Severity>, String), Group>;

pub(super) struct Text {
    /// How many findings are shown for each rule.
    examples: usize,
    groups: Groups,
    suppressed: Groups,
    blocked: Blocked,
}

impl Reporter for Text {
    fn finding(&mut self, finding: Finding, _: &mut Output) -> io::Result<()> {
        let groups = if finding.suppressed { &mut self.suppressed } else { &mut self.groups };
        let group = groups.entry((Reverse(finding.rule.severity), finding.rule.id.clone()));
        group.or_insert_with(|| Group::new(finding.rule.clone())).add(finding, self.examples);
        Ok(())
    }

    fn violation(&mut self, breach: Breach, _: &mut Output) -> io::Result<()> {
        self.blocked.add(breach, self.examples);
        Ok(())
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        self.groups.values().try_for_each(|group| group.write(false, self.examples, out))?;
        self.suppressed.values().try_for_each(|group| group.write(true, self.examples, out))?;
        if self.examples == 0 && self.groups.len() + self.suppressed.len() > 0 {
            writeln!(out)?;
        }
        self.blocked.write(self.examples, out)?;
        self.write_busiest(out)?;
        coverage::write(account, out)?;
        self.write_verdict(account, out)
    }
}

impl Text {
    pub(super) fn new(examples: Option<usize>) -> Self {
        Self {
            examples: examples.unwrap_or(3),
            groups: Groups::new(),
            suppressed: Groups::new(),
            blocked: Blocked::default(),
        }
    }

    fn write_busiest(&self, out: &mut Output) -> io::Result<()> {
        let mut groups: Vec<_> = self.groups.values().collect();
        groups.sort_by_key(|group| Reverse(group.count));
        if groups.len() <= BUSIEST || groups[0].count == 1 {
            return Ok(());
        }
        writeln!(out, "Rules that fired most:")?;
        let width = words::number(groups[0].count).len();
        for Group { count, rule, .. } in groups.into_iter().take(BUSIEST) {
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
            (account.baseline_unmatched, "in the baseline but not met in this scan"),
            (account.suppressed, "suppressed in Markdown code, not counted"),
        ] {
            if number > 0 {
                writeln!(out, "{} {what}.", words::total(number, "finding"))?;
            }
        }
        let mut by_severity = BTreeMap::new();
        for ((severity, _), group) in &self.groups {
            *by_severity.entry(*severity).or_insert(0) += group.count;
        }
        let tally =
            by_severity.iter().map(|(severity, count)| format!("{} {}", words::number(*count), severity.0));
        let noun = if account.baselined + account.baseline_unmatched > 0 { "new finding" } else { "finding" };
        if !self.groups.is_empty() {
            let findings = words::total(account.summary.findings, noun);
            let rules = words::count(self.groups.len(), "rule");
            writeln!(out, "{bold}{findings}{bold:#} from {rules}: {}.", words::list(tally, usize::MAX))?;
        } else if account.is_complete && account.summary.calls.is_some() {
            writeln!(out, "No {noun}s from the rules.")?;
        } else if account.is_complete {
            writeln!(out, "{good}No {noun}s.{good:#}")?;
        }
        if self.groups.values().any(|group| group.count > self.examples) {
            writeln!(out, "To list every finding, use --format jsonl.")?;
        }
        self.blocked.write_verdict(account, self.examples, out)?;
        if !account.is_complete {
            writeln!(out, "{bad}The scan is incomplete{bad:#}, so findings may be missing. See the errors.")?;
        }
        Ok(())
    }
}
