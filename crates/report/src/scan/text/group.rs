//! The alerts of one rule, or of one policy and category, in the text report: what they have in
//! common, and a few that differ.

use std::io::{self, Write};

use anstyle::Style;
use atrx_logs::{Alert, AlertKind};

use super::alert;
use crate::output::Output;
use crate::scan::describe;
use crate::scan::tally::Tally;
use crate::{marked, safe, words};

type Values = Tally<String, 200>;

pub(super) struct Group {
    /// The alert that the heading is taken from.
    pub(super) first: Alert,
    pub(super) count: usize,
    /// Examples whose text was new, each with its position in the group.
    novel: Vec<(usize, Alert)>,
    /// Examples whose text was seen before. They are shown if there is room.
    repeats: Vec<(usize, Alert)>,
    /// What matched, or a violation's reason.
    texts: Values,
    tools: Values,
}

impl Group {
    pub(super) fn new(first: Alert) -> Self {
        Self {
            first,
            count: 0,
            novel: Vec::new(),
            repeats: Vec::new(),
            texts: Values::default(),
            tools: Values::default(),
        }
    }

    pub(super) fn add(&mut self, alert: Alert, examples: usize) {
        self.count += 1;
        if let Some(tool) = &alert.origin.tool {
            self.tools.add(tool.into());
        }
        let text = match &alert.kind {
            AlertKind::Finding(finding) => finding.excerpt.as_ref().map(|excerpt| &excerpt.matched),
            AlertKind::Blocked(blocked) => Some(&blocked.violation.reason),
        };
        let is_novel = match text {
            Some(text) => self.texts.add(text.clone()) == 0,
            None => true,
        };
        let kept = if is_novel {
            &mut self.novel
        } else {
            &mut self.repeats
        };
        if kept.len() < examples {
            kept.push((self.count, alert));
        }
    }

    pub(super) fn write(&self, examples: usize, out: &mut Output) -> io::Result<()> {
        self.write_heading(out)?;
        if examples == 0 {
            return Ok(());
        }
        let mut shown: Vec<_> = self.novel.iter().chain(&self.repeats).collect();
        shown.truncate(examples);
        shown.sort_by_key(|(position, _)| position);
        for (index, (_, alert)) in shown.iter().enumerate() {
            write_example(alert, index == 0, out)?;
        }
        if self.count > shown.len() {
            self.write_remainder(self.count - shown.len(), out)?;
        }
        writeln!(out)
    }

    fn write_heading(&self, out: &mut Output) -> io::Result<()> {
        let palette = out.palette();
        let bold = palette.bold;
        let style = alert::style(&self.first, palette);
        let mut write = |verdict: &str, name: &str, title: &str, noun: &str| {
            let name = safe::printable(name);
            let title = safe::shortened(title, 100);
            let count = words::count(self.count, noun);
            writeln!(
                out,
                "{style}{verdict}{style:#} {bold}{name}{bold:#} {title} ({count})"
            )
        };
        match &self.first.kind {
            AlertKind::Finding(finding) => {
                let rule = &finding.rule;
                let noun = if finding.suppressed {
                    "suppressed finding"
                } else {
                    "finding"
                };
                write(rule.severity.as_str(), &rule.id, &rule.title, noun)
            }
            AlertKind::Blocked(blocked) => {
                let policy = &blocked.violation.policy;
                let category = blocked.violation.category.as_str();
                write("would block", policy, category, "violation")
            }
        }
    }

    /// Says that there are `more` alerts, and names the group's commonest matches and tools.
    fn write_remainder(&self, more: usize, out: &mut Output) -> io::Result<()> {
        let dim = out.palette().dim;
        writeln!(out, "  {dim}and {} more{dim:#}", words::number(more))?;
        if self.first.finding().is_some() {
            let mark = |text: &str| marked::mark(text, Style::new());
            write_commonest("matches", &self.texts, mark, out)?;
        }
        let printable = |tool: &str| safe::printable(tool).into_owned();
        write_commonest("tools", &self.tools, printable, out)
    }
}

/// Writes one alert of a group: where it is, and its explanation.
fn write_example(alert: &Alert, is_first: bool, out: &mut Output) -> io::Result<()> {
    let palette = out.palette();
    let dim = palette.dim;
    alert::write_rule_message(alert, is_first, "  ", out)?;
    let file = safe::printable(&alert.origin.file);
    let details = describe::selected_details(alert, |_| true);
    writeln!(out, "  {file}:{}  {dim}{details}{dim:#}", alert.origin.line)?;
    for line in alert::explanation(alert, palette) {
        writeln!(out, "    {line}")?;
    }
    Ok(())
}

/// Writes a line such as `tools: fetch (12), read (3) and 2 more`. `show` must make a value
/// printable.
fn write_commonest(
    label: &str,
    values: &Values,
    show: impl Fn(&str) -> String,
    out: &mut Output,
) -> io::Result<()> {
    let mut shown = Vec::new();
    for (value, count) in values.commonest_first() {
        let value = show(&words::abridged(value, 30));
        shown.push(format!("{value} ({})", words::number(count)));
    }
    if shown.is_empty() {
        return Ok(());
    }
    let dim = out.palette().dim;
    let list = words::list(shown, 3);
    let at_least = if values.is_full() { " at least" } else { "" };
    writeln!(out, "  {dim}{label}:{dim:#} {list}{at_least}")
}
