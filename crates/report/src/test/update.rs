//! The short report of a later run under `--watch`: what changed, why, and how all the rules stand.

use std::io::{self, Write};

use super::run::TestRun;
use super::standings::{ChangeKind, Update};
use super::{text, totals};
use crate::output::{Output, Palette};
use crate::{safe, words};

// These limits keep the changes, which come first, from scrolling off the screen.
const MAX_CHANGES: usize = 10;
const MAX_SNIPPETS: usize = 2;
const MAX_NAMED_RULES: usize = 4;

impl Update {
    /// Writes how the results differ from the last run's.
    pub fn write_changes(&self, out: &mut Output) -> io::Result<()> {
        let Palette {
            good,
            bad,
            warn,
            dim,
            ..
        } = out.palette();
        if self.changes.is_empty() {
            writeln!(out, "No result changed.")?;
        }
        for change in self.changes.iter().take(MAX_CHANGES) {
            let (style, label) = match change.kind {
                ChangeKind::Fails => (bad, "now fails"),
                ChangeKind::Warns => (warn, "now warns"),
                ChangeKind::NoVerdict => (warn, "no verdict"),
                ChangeKind::Passes => (good, "now passes"),
                ChangeKind::Gone => (warn, "gone"),
                ChangeKind::Added => (dim, "added"),
            };
            let rule = safe::printable(&change.rule);
            writeln!(out, "{style}{label:10}{style:#}  {rule}  {}", change.detail)?;
        }
        if self.changes.len() > MAX_CHANGES {
            let more = words::count(self.changes.len() - MAX_CHANGES, "more change");
            writeln!(out, "and {more}")?;
        }
        writeln!(out)
    }

    /// Writes the failures in `run`, names the other rules that fail, and gives the verdict on all.
    pub fn write_rest(&self, out: &mut Output, run: &TestRun<'_>, verbose: bool) -> io::Result<()> {
        if verbose {
            text::write_cases(out, run, verbose)?;
        }
        let max_snippets = if verbose { usize::MAX } else { MAX_SNIPPETS };
        text::write_failures(out, run, max_snippets)?;
        totals::write_unevaluable(out, run)?;

        let palette = out.palette();
        let bad = palette.bad;
        let mut others: Vec<_> = self.failing.iter().collect();
        others.retain(|&id| run.report.rules.iter().all(|tested| tested.rule.id != *id));
        if !others.is_empty() {
            let rules = words::count(others.len(), "other rule");
            let ids = words::list(others, MAX_NAMED_RULES);
            writeln!(
                out,
                "{bad}Still failing{bad:#} in {rules}: {}",
                safe::printable(&ids)
            )?;
        }
        let style = palette.verdict_style(self.status());
        writeln!(out, "{style}{}{style:#}", self.tally.verdict())
    }
}
