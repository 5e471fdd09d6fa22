//! The alerts of one rule, or of one policy and category, in the text report: what they have in common,
//! and a few that differ.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::Style;
use atrx_engine::Severity;
use atrx_logs::{Alert, Excerpt, Finding};

use super::facts;
use crate::output::{Output, Palette};
use crate::{marked, safe, words};

/// How many different values a tally keeps, so that memory doesn't grow with the alerts.
const TALLIED: usize = 200;

pub(super) struct Group {
    /// It stands for all in the heading.
    pub(super) first: Alert,
    pub(super) count: usize,
    /// Examples, each with its place in the group.
    novel: Vec<(usize, Alert)>,
    /// Those whose text was seen before. They are shown if there is room.
    repeats: Vec<(usize, Alert)>,
    /// What matched, or a violation's reason.
    texts: Tally,
    tools: Tally,
}

impl Group {
    pub(super) fn new(first: Alert) -> Self {
        let (novel, repeats, texts, tools) = Default::default();
        Self { first, count: 0, novel, repeats, texts, tools }
    }

    pub(super) fn add(&mut self, alert: Alert, examples: usize) {
        self.count += 1;
        if let Some(tool) = alert.origin().tool {
            self.tools.add(tool);
        }
        let text = match &alert {
            Alert::Finding(finding) => finding.excerpt.as_ref().map(|excerpt| &excerpt.matched),
            Alert::Breach(breach) => Some(&breach.violation.reason),
        };
        let kept =
            if text.is_none_or(|text| self.texts.add(text)) { &mut self.novel } else { &mut self.repeats };
        if kept.len() < examples {
            kept.push((self.count, alert));
        }
    }

    pub(super) fn write(&self, examples: usize, out: &mut Output) -> io::Result<()> {
        let Palette { bad, warn, bold, dim, .. } = out.palette();
        let style = if self.first.severity() >= Severity::High { bad } else { warn };
        let (verdict, name, title, noun) = match &self.first {
            Alert::Finding(it) => (it.rule.severity.as_str(), &it.rule.id, &*it.rule.title, "finding"),
            Alert::Breach(it) => {
                ("would block", &it.violation.policy, it.violation.category.as_str(), "violation")
            }
        };
        let number =
            words::count(self.count, if self.first.is_suppressed() { "suppressed finding" } else { noun });
        let (name, short_title) = (safe::printable(name), safe::shortened(title, 100));
        writeln!(out, "{style}{verdict}{style:#} {bold}{name}{bold:#} {short_title} ({number})")?;
        if examples == 0 {
            return Ok(());
        }
        let mut shown: Vec<_> = self.novel.iter().chain(&self.repeats).take(examples).collect();
        shown.sort_by_key(|(place, _)| place);
        for (index, (_, alert)) in shown.iter().enumerate() {
            // Only a message with details tells more of each finding than the lines below do.
            if let Alert::Finding(finding) = alert
                && (index == 0 || !finding.details.is_empty())
                && finding.text() != title
            {
                writeln!(out, "  {dim}The rule says: {}{dim:#}", safe::shortened(&finding.text(), 400))?;
            }
            let (file, line) = (safe::printable(alert.origin().file), alert.origin().line);
            writeln!(out, "  {file}:{line}  {dim}{}{dim:#}", whereabouts(alert))?;
            match alert {
                Alert::Finding(finding) if !finding.evidence.is_empty() => write_story(finding, out)?,
                Alert::Finding(finding)
                    if let Some(Excerpt { before, matched, after, .. }) = &finding.excerpt =>
                {
                    writeln!(out, "    {}", marked::line([before, matched, after], &finding.layers, style))?;
                }
                Alert::Finding(_) => {}
                Alert::Breach(breach) => {
                    writeln!(out, "    {}", safe::shortened(&breach.violation.reason, 300))?
                }
            }
        }
        if self.count > shown.len() {
            writeln!(out, "  {dim}and {} more{dim:#}", words::number(self.count - shown.len()))?;
            if matches!(self.first, Alert::Finding(_)) {
                let mark = |text: &str| marked::line(["", text, ""], &[], Style::new());
                self.texts.write("matches", mark, out)?;
            }
            self.tools.write("tools", |tool| safe::printable(tool).into(), out)?;
        }
        writeln!(out)
    }
}

/// A line for each message of the evidence. Its file is named only where it is another.
fn write_story(finding: &Finding, out: &mut Output) -> io::Result<()> {
    let dim = out.palette().dim;
    finding.evidence.iter().try_for_each(|message| {
        let file =
            if message.file == finding.file { "line ".into() } else { safe::printable(&message.file) + ":" };
        writeln!(out, "    {dim}{file}{}{dim:#}  {}", message.line, safe::printable(&message.told()))
    })
}

/// Such as `$.result, tool read_file, condition 2`.
fn whereabouts(alert: &Alert) -> String {
    let facts = facts::of(alert).into_iter();
    let facts = facts
        .map(|(name, fact)| if matches!(name, "path" | "time") { fact } else { format!("{name} {fact}") });
    words::list(facts, usize::MAX)
}

#[derive(Default)]
struct Tally(BTreeMap<String, usize>);

impl Tally {
    /// Whether `value` is new.
    fn add(&mut self, value: &str) -> bool {
        if let Some(count) = self.0.get_mut(value) {
            *count += 1;
            return false;
        }
        if self.0.len() < TALLIED {
            self.0.insert(value.into(), 1);
        }
        true
    }

    /// Such as `tools: fetch (12), read (3) and 2 more`.
    fn write(&self, label: &str, show: impl Fn(&str) -> String, out: &mut Output) -> io::Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut counts: Vec<_> = self.0.iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(**count));
        let shown = counts.into_iter().map(|(value, count)| {
            format!("{} ({})", show(&words::abridged(value, 30)), words::number(*count))
        });
        let (dim, more) = (out.palette().dim, if self.0.len() == TALLIED { " at least" } else { "" });
        writeln!(out, "  {dim}{label}:{dim:#} {}{more}", words::list(shown, 3))
    }
}
