//! The results of `atrx coverage`: the rules for each id of the public frameworks, and the
//! redundant rules.

use std::io::{self, Write};

use atrx_engine::Rule;
use atrx_runner::{Framework, FrameworkEntry, TestReport};
use serde::Serialize;
use serde_json::json;

use crate::output::{self, Output, Palette};
use crate::rows::{self, Format, ids};
use crate::safe::{printable, shortened};
use crate::words::{self, count, number};

const TITLE_WIDTH: usize = 40;

/// What a pack covers, and which of its rules are redundant.
pub struct CoverageRun<'a> {
    /// Each entry of each framework.
    pub cited: Vec<FrameworkEntry<'a>>,
    /// The results of every case in the pack.
    pub report: &'a TestReport<'a>,
    /// For each rule of the report that is redundant, the rules that cover it.
    pub redundant: Vec<Option<Vec<&'a Rule>>>,
    /// Whether everything could be read and decided.
    pub is_complete: bool,
}

#[derive(Serialize)]
struct IdRow<'a> {
    framework: &'static str,
    id: &'a str,
    title: &'a str,
    rules: Vec<&'a str>,
    idle_rules: Vec<&'a str>,
}

#[derive(Serialize)]
struct RuleRow<'a> {
    rule: &'a str,
    redundant: bool,
    covered_by: Vec<&'a str>,
    has_own_attack: Option<bool>,
    title: &'a str,
    file: &'a str,
}

#[derive(Serialize)]
struct SummaryRow<'a> {
    rules: usize,
    rules_redundant: usize,
    rules_without_own_attack: usize,
    ids_without_rules: Vec<&'a str>,
    complete: bool,
}

/// Writes the rules of each id, and the redundant rules. With `verbose`, the text names every rule.
pub fn write(
    out: &mut Output,
    format: Format,
    run: &CoverageRun<'_>,
    verbose: bool,
) -> io::Result<()> {
    let id_rows: Vec<_> = run.cited.iter().map(IdRow::new).collect();
    let rules = rule_rows(run);
    let summary = SummaryRow::new(run, &rules);
    match format {
        Format::Text => write_text(out, &run.cited, &rules, &summary, verbose),
        Format::Json => out.json_document(&json!({
            "format_version": rows::FORMAT_VERSION,
            "ids": id_rows,
            "rules": rules,
            "summary": summary,
        })),
        Format::Jsonl => {
            for row in &id_rows {
                out.json_line(row)?;
            }
            rows::json_lines(out, &rules, &summary)
        }
    }
}

impl<'a> IdRow<'a> {
    fn new(cited: &'a FrameworkEntry<'_>) -> Self {
        Self {
            framework: cited.framework.key,
            id: &cited.id,
            title: cited.title,
            rules: ids(&cited.rules),
            idle_rules: ids(&cited.idle_rules),
        }
    }
}

fn rule_rows<'a>(run: &'a CoverageRun<'_>) -> Vec<RuleRow<'a>> {
    let mut rows = Vec::new();
    for (tested, covered_by) in run.report.rules.iter().zip(&run.redundant) {
        rows.push(RuleRow {
            rule: &tested.rule.id,
            redundant: covered_by.is_some(),
            covered_by: ids(covered_by.as_deref().unwrap_or_default()),
            // A draft or a retired rule protects nobody, so it is not judged.
            has_own_attack: tested.has_own_attack().filter(|_| tested.rule.is_active()),
            title: &tested.rule.title,
            file: tested.rule.source.name(),
        });
    }
    rows
}

impl<'a> SummaryRow<'a> {
    fn new(run: &'a CoverageRun<'_>, rules: &[RuleRow]) -> Self {
        let gaps = run.cited.iter().filter(|cited| cited.is_gap());
        Self {
            rules: rules.len(),
            rules_redundant: rules.iter().filter(|row| row.redundant).count(),
            rules_without_own_attack: rules
                .iter()
                .filter(|row| row.has_own_attack == Some(false))
                .count(),
            ids_without_rules: gaps.map(|cited| cited.id.as_str()).collect(),
            complete: run.is_complete,
        }
    }
}

fn write_text(
    out: &mut Output,
    cited: &[FrameworkEntry],
    rules: &[RuleRow],
    summary: &SummaryRow,
    verbose: bool,
) -> io::Result<()> {
    let bold = out.palette().bold;
    let max_named = if verbose { usize::MAX } else { 2 };
    for framework in Framework::ALL {
        writeln!(out, "{bold}{}{bold:#}", framework.name)?;
        let mut is_cited = false;
        for entry in cited {
            if entry.framework.key == framework.key {
                is_cited = true;
                write_id(out, entry, max_named)?;
            }
        }
        if !is_cited {
            writeln!(out, "  No rule cites it.")?;
        }
        writeln!(out)?;
    }
    if summary.rules_redundant > 0 {
        write_redundant(out, rules, max_named)?;
    }
    write_summary(out, rules, summary)
}

fn write_id(out: &mut Output, entry: &FrameworkEntry, max_named: usize) -> io::Result<()> {
    let Palette { warn, dim, .. } = out.palette();
    let title = shortened(entry.title, TITLE_WIDTH - 1);
    write!(out, "  {:<13}  {title:<TITLE_WIDTH$}  ", entry.id)?;
    if entry.rules.is_empty() {
        write!(out, "{warn}{:>5}{warn:#}", "none")?;
    } else {
        let named = words::list(ids(&entry.rules), max_named);
        let total = number(entry.rules.len());
        write!(out, "{total:>5}  {}", printable(&named))?;
    }
    if !entry.idle_rules.is_empty() {
        let idle = number(entry.idle_rules.len());
        write!(out, "  {dim}(and {idle} that can't fire){dim:#}")?;
    }
    writeln!(out)
}

fn write_redundant(out: &mut Output, rules: &[RuleRow], max_named: usize) -> io::Result<()> {
    let Palette { bold, dim, .. } = out.palette();
    writeln!(
        out,
        "{bold}Redundant: these can be deleted together, and the gate still passes{bold:#}"
    )?;
    for row in rules.iter().filter(|row| row.redundant) {
        let file = printable(row.file);
        writeln!(out, "  {}  {dim}{file}{dim:#}", printable(row.rule))?;
        let covered_by = words::list(&row.covered_by, max_named);
        writeln!(out, "    covered by {}", printable(&covered_by))?;
    }
    writeln!(out)
}

fn write_summary(out: &mut Output, rules: &[RuleRow], summary: &SummaryRow) -> io::Result<()> {
    let gaps = &summary.ids_without_rules;
    if gaps.is_empty() {
        writeln!(out, "Every OWASP id has a rule.")?;
    } else {
        let total = count(gaps.len(), "OWASP id");
        writeln!(out, "No rule for {total}: {}.", gaps.join(", "))?;
    }
    let redundant = number(summary.rules_redundant);
    let total = count(summary.rules, "rule");
    writeln!(out, "{redundant} of {total} redundant.")?;
    let needed = rules
        .iter()
        .filter(|row| row.has_own_attack == Some(false) && !row.redundant)
        .count();
    let remark = "with no attack of their own lack cover that is as strong, or can't be judged";
    output::write_counts(out, &[(needed as u64, "more rule", remark)])?;
    if !summary.complete {
        output::write_incomplete(out)?;
    }
    Ok(())
}
