//! Violations in the text report, grouped by policy and category.

use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_logs::Breach;

use super::group::{Examples, Tally};
use super::reporter::Account;
use super::violation;
use crate::output::{Output, Palette};
use crate::safe;
use crate::words::{self, total};

#[derive(Default)]
pub(super) struct Blocked(BTreeMap<(String, &'static str), Group>);

#[derive(Default)]
struct Group {
    count: usize,
    examples: Examples<Breach>,
    reasons: Tally,
    tools: Tally,
}

impl Blocked {
    pub(super) fn add(&mut self, breach: Breach, examples: usize) {
        let key = (breach.violation.policy.clone(), breach.violation.category.as_str());
        let group = self.0.entry(key).or_default();
        group.count += 1;
        if let Some(tool) = &breach.tool {
            group.tools.add(tool);
        }
        let is_novel = group.reasons.add(&safe::shortened(&breach.violation.reason, 300));
        group.examples.offer(group.count, breach, is_novel, examples);
    }

    pub(super) fn write(&self, examples: usize, out: &mut Output) -> io::Result<()> {
        let Palette { bad, bold, dim, .. } = out.palette();
        for ((policy, category), group) in &self.0 {
            let (policy, number) = (safe::shortened(policy, 100), words::count(group.count, "violation"));
            writeln!(out, "{bad}would block{bad:#} {bold}{policy}{bold:#} {category} ({number})")?;
            let shown = group.examples.chosen(examples);
            for breach in &shown {
                let facts = violation::facts(breach).map(|(name, fact)| match safe::shortened(fact, 80) {
                    fact if matches!(name, "path" | "time") => fact,
                    fact => format!("{name} {fact}"),
                });
                let (file, facts) = (safe::printable(&breach.file), words::list(facts, usize::MAX));
                writeln!(out, "  {file}:{}  {dim}{facts}{dim:#}", breach.line)?;
                writeln!(out, "    {}", safe::shortened(&breach.violation.reason, 300))?;
            }
            if (1..group.count).contains(&shown.len()) {
                writeln!(out, "  {dim}and {} more{dim:#}", words::number(group.count - shown.len()))?;
                group.tools.write("tools", ("", ""), out)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    pub(super) fn write_verdict(
        &self,
        account: &Account,
        examples: usize,
        out: &mut Output,
    ) -> io::Result<()> {
        let Some(calls) = account.summary.calls else { return Ok(()) };
        let Palette { bold, .. } = out.palette();
        let (checked, blocked) =
            (total(calls.calls_checked, "tool call"), total(calls.calls_blocked, "call"));
        writeln!(
            out,
            "Checked {checked} against the policy: {bold}{blocked} would have been blocked{bold:#}."
        )?;
        for (number, noun, what) in [
            (calls.calls_undecided, "call", "cut short, so not known to be allowed"),
            (account.violations_baselined, "violation", "in the baseline, not shown"),
        ] {
            if number > 0 {
                writeln!(out, "  {} {what}", total(number, noun))?;
            }
        }
        if self.0.values().any(|group| group.count > examples) {
            writeln!(out, "To list every violation, use --format jsonl.")?;
        }
        Ok(())
    }
}
