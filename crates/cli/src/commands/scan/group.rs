//! One rule's findings in the text report: what they have in common, and a few that differ.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use atrx_engine::{Rule, Severity};
use atrx_logs::{Excerpt, Finding};

use crate::output::{Output, Palette};
use crate::{safe, words};

/// How many different values a tally keeps, so that memory doesn't grow with the findings.
const TALLIED: usize = 200;

pub(super) struct Group {
    pub(super) rule: Arc<Rule>,
    pub(super) count: usize,
    examples: Examples<Finding>,
    matches: Tally,
    tools: Tally,
}

/// A few of a group's members, each with its place in the group.
pub(super) struct Examples<T> {
    novel: Vec<(usize, T)>,
    /// Those whose text was seen before. They are shown if there is room.
    repeats: Vec<(usize, T)>,
}

impl<T> Default for Examples<T> {
    fn default() -> Self {
        Self { novel: Vec::new(), repeats: Vec::new() }
    }
}

impl<T> Examples<T> {
    pub(super) fn offer(&mut self, place: usize, member: T, is_novel: bool, most: usize) {
        let kept = if is_novel { &mut self.novel } else { &mut self.repeats };
        if kept.len() < most {
            kept.push((place, member));
        }
    }

    pub(super) fn chosen(&self, most: usize) -> Vec<&T> {
        let mut shown: Vec<_> = self.novel.iter().chain(&self.repeats).take(most).collect();
        shown.sort_by_key(|(place, _)| place);
        shown.into_iter().map(|(_, member)| member).collect()
    }
}

#[derive(Default)]
pub(super) struct Tally(BTreeMap<String, usize>);

impl Tally {
    /// Whether `value` is new.
    pub(super) fn add(&mut self, value: &str) -> bool {
        if let Some(count) = self.0.get_mut(value) {
            *count += 1;
            return false;
        }
        if self.0.len() < TALLIED {
            self.0.insert(value.into(), 1);
        }
        true
    }

    pub(super) fn write(&self, label: &str, marks: (&str, &str), out: &mut Output) -> io::Result<()> {
        let Palette { dim, .. } = out.palette();
        if self.0.is_empty() {
            Ok(())
        } else {
            writeln!(out, "  {dim}{label}:{dim:#} {}", self.commonest(marks))
        }
    }

    /// Such as `fetch (12), read (3) and 2 more`.
    fn commonest(&self, (opening, closing): (&str, &str)) -> String {
        let mut counts: Vec<_> = self.0.iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(**count));
        let shown = counts.into_iter().map(|(value, count)| {
            format!("{opening}{}{closing} ({})", safe::shortened(value, 30), words::number(*count))
        });
        words::list(shown, 3) + if self.0.len() == TALLIED { " at least" } else { "" }
    }
}

impl Group {
    pub(super) fn new(rule: Arc<Rule>) -> Self {
        let (examples, matches, tools) = Default::default();
        Self { rule, count: 0, examples, matches, tools }
    }

    pub(super) fn add(&mut self, finding: Finding, examples: usize) {
        self.count += 1;
        if let Some(tool) = &finding.tool {
            self.tools.add(tool);
        }
        let is_novel = finding.excerpt.as_ref().is_none_or(|excerpt| self.matches.add(&excerpt.matched));
        self.examples.offer(self.count, finding, is_novel, examples);
    }

    pub(super) fn write(&self, is_suppressed: bool, examples: usize, out: &mut Output) -> io::Result<()> {
        let Palette { bad, warn, bold, dim, .. } = out.palette();
        let Rule { severity, id, title, .. } = &*self.rule;
        let style = if *severity >= Severity::High { bad } else { warn };
        let (id, short_title) = (safe::printable(id), safe::shortened(title, 100));
        let number = words::count(self.count, if is_suppressed { "suppressed finding" } else { "finding" });
        writeln!(out, "{style}{severity}{style:#} {bold}{id}{bold:#} {short_title} ({number})")?;
        if examples == 0 {
            return Ok(());
        }
        let shown = self.examples.chosen(examples);
        for (index, finding) in shown.iter().enumerate() {
            // Only a trace rule's message tells more of each finding than the lines below do.
            let text = finding.text();
            if (index == 0 || !finding.details.is_empty()) && text != *title {
                writeln!(out, "  {dim}The rule says: {}{dim:#}", safe::shortened(&text, 400))?;
            }
            let (file, line) = (safe::printable(&finding.file), finding.line);
            writeln!(out, "  {file}:{line}  {dim}{}{dim:#}", whereabouts(finding))?;
            if let Some(Excerpt { before, matched, after, decoded, .. }) = &finding.excerpt {
                let [before, matched, after] = [before, matched, after].map(|text| safe::printable(text));
                let note = if *decoded { " (decoded from base64)" } else { "" };
                writeln!(out, "    {before}{style}»{matched}«{style:#}{after}{note}")?;
            }
        }
        if self.count > shown.len() {
            writeln!(out, "  {dim}and {} more{dim:#}", words::number(self.count - shown.len()))?;
            self.matches.write("matches", ("»", "«"), out)?;
            self.tools.write("tools", ("", ""), out)?;
        }
        writeln!(out)
    }
}

/// Such as `$.result, tool read_file, condition 2`.
fn whereabouts(finding: &Finding) -> String {
    let conditions = Some(finding.matched_conditions.join(" ")).filter(|names| !names.is_empty());
    let facts = [
        ("", &finding.path),
        ("", &finding.time),
        ("session ", &finding.session),
        ("server ", &finding.server),
        ("tool ", &finding.tool),
        (if finding.matched_conditions.len() == 1 { "condition " } else { "conditions " }, &conditions),
    ];
    let known = facts
        .into_iter()
        .filter_map(|(label, fact)| Some(label.to_owned() + &safe::shortened(fact.as_ref()?, 80)));
    words::list(known, usize::MAX)
}
