//! The alerts of one rule, or of one policy and category, in the text report: what they have in common,
//! and a few that differ.

use std::io::{self, Write};

use anstyle::Style;
use atrx_logs::{Alert, AlertKind};

use super::alert;
use crate::output::{Output, Palette};
use crate::scan::describe;
use crate::scan::tally::Tally;
use crate::{marked, safe, words};

type Values = Tally<String, 200>;

pub(super) struct Group {
    /// It stands for all in the heading.
    pub(super) first: Alert,
    pub(super) count: usize,
    /// Examples, each with its place in the group.
    novel: Vec<(usize, Alert)>,
    /// Those whose text was seen before. They are shown if there is room.
    repeats: Vec<(usize, Alert)>,
    /// What matched, or a violation's reason.
    texts: Values,
    tools: Values,
}

impl Group {
    pub(super) fn new(first: Alert) -> Self {
        let (novel, repeats, texts, tools) = Default::default();
        Self {
            first,
            count: 0,
            novel,
            repeats,
            texts,
            tools,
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
        let kept = if text.is_none_or(|text| self.texts.add(text.clone()) == 0) {
            &mut self.novel
        } else {
            &mut self.repeats
        };
        if kept.len() < examples {
            kept.push((self.count, alert));
        }
    }

    pub(super) fn write(&self, examples: usize, out: &mut Output) -> io::Result<()> {
        let palette @ Palette { bold, dim, .. } = out.palette();
        let style = alert::style(&self.first, palette);
        let (verdict, name, title, noun) = match &self.first.kind {
            AlertKind::Finding(it) => (
                it.rule.severity.as_str(),
                &it.rule.id,
                &*it.rule.title,
                "finding",
            ),
            AlertKind::Blocked(it) => (
                "would block",
                &it.violation.policy,
                it.violation.category.as_str(),
                "violation",
            ),
        };
        let number = words::count(
            self.count,
            if self.first.is_suppressed() {
                "suppressed finding"
            } else {
                noun
            },
        );
        let (name, short_title) = (safe::printable(name), safe::shortened(title, 100));
        writeln!(
            out,
            "{style}{verdict}{style:#} {bold}{name}{bold:#} {short_title} ({number})"
        )?;
        if examples == 0 {
            return Ok(());
        }
        let mut shown: Vec<_> = self
            .novel
            .iter()
            .chain(&self.repeats)
            .take(examples)
            .collect();
        shown.sort_by_key(|(place, _)| place);
        for (index, (_, alert)) in shown.iter().enumerate() {
            alert::write_own_words(alert, index == 0, "  ", out)?;
            let (file, line) = (safe::printable(&alert.origin.file), alert.origin.line);
            writeln!(
                out,
                "  {file}:{line}  {dim}{}{dim:#}",
                describe::whereabouts(alert, |_| true)
            )?;
            alert::grounds(alert, palette)
                .iter()
                .try_for_each(|line| writeln!(out, "    {line}"))?;
        }
        if self.count > shown.len() {
            writeln!(
                out,
                "  {dim}and {} more{dim:#}",
                words::number(self.count - shown.len())
            )?;
            if self.first.finding().is_some() {
                let mark = |text: &str| marked::mark(text, Style::new());
                write_commonest("matches", &self.texts, mark, out)?;
            }
            write_commonest(
                "tools",
                &self.tools,
                |tool| safe::printable(tool).into(),
                out,
            )?;
        }
        writeln!(out)
    }
}

/// Such as `tools: fetch (12), read (3) and 2 more`.
fn write_commonest(
    label: &str,
    values: &Values,
    show: impl Fn(&str) -> String,
    out: &mut Output,
) -> io::Result<()> {
    let counts = values.commonest_first().into_iter();
    let shown = counts.map(|(value, count)| {
        format!(
            "{} ({})",
            show(&words::abridged(value, 30)),
            words::number(count)
        )
    });
    let (dim, more) = (
        out.palette().dim,
        if values.is_full() { " at least" } else { "" },
    );
    match words::list(shown, 3) {
        list if list.is_empty() => Ok(()),
        list => writeln!(out, "  {dim}{label}:{dim:#} {list}{more}"),
    }
}
