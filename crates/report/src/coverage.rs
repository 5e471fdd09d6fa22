//! The results of `atrx coverage`: the rules for each id of the public frameworks, and the rules that could go.

use std::io::{self, Write};

use atrx_engine::Rule;
use atrx_runner::{Cited, Framework, TestReport};
use serde::Serialize;
use serde_json::json;

use crate::output::{self, Output, Palette};
use crate::rows::{self, Format, ids};
use crate::safe::{printable, shortened};
use crate::words::{self, count, number};

const TITLE_WIDTH: usize = 40;

/// What a pack covers, and what it has to spare.
pub struct CoverageRun<'a> {
    /// Each entry of each framework.
    pub cited: Vec<Cited<'a>>,
    /// The results of every case in the pack.
    pub report: &'a TestReport<'a>,
    /// For each rule of the report that is redundant, the rules that cover it.
    pub redundant: Vec<Option<Vec<&'a Rule>>>,
    /// Everything could be read and decided.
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
struct Summary<'a> {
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
    let mut id_rows = Vec::new();
    for cited in &run.cited {
        id_rows.push(IdRow {
            framework: cited.framework.key,
            id: &cited.id,
            title: cited.title,
            rules: ids(&cited.rules),
            idle_rules: ids(&cited.idle_rules),
        });
    }
    let mut rules = Vec::new();
    for (tested, covered_by) in run.report.rules.iter().zip(&run.redundant) {
        rules.push(RuleRow {
            rule: &tested.rule.id,
            redundant: covered_by.is_some(),
            covered_by: ids(covered_by.as_deref().unwrap_or_default()),
            has_own_attack: tested.has_own_attack(),
            title: &tested.rule.title,
            file: tested.rule.source.name(),
        });
    }
    let summary = Summary {
        rules: rules.len(),
        rules_redundant: rules.iter().filter(|row| row.redundant).count(),
        rules_without_own_attack: run.report.without_own_attack().count(),
        ids_without_rules: run
            .cited
            .iter()
            .filter(|cited| cited.is_gap())
            .map(|cited| cited.id.as_str())
            .collect(),
        complete: run.is_complete,
    };
    match format {
        Format::Text => write_text(out, &run.cited, &rules, &summary, verbose),
        Format::Json => out.json_document(
            &json!({"format_version": rows::FORMAT_VERSION, "ids": id_rows, "rules": rules, "summary": summary}),
        ),
        Format::Jsonl => {
            for row in &id_rows {
                out.json_line(row)?;
            }
            rows::json_lines(out, &rules, &summary)
        }
    }
}

fn write_text(
    out: &mut Output,
    cited: &[Cited],
    rules: &[RuleRow],
    summary: &Summary,
    verbose: bool,
) -> io::Result<()> {
    let Palette { bold, bad, dim, .. } = out.palette();
    let named = if verbose { usize::MAX } else { 2 };
    for framework in Framework::ALL {
        writeln!(out, "{bold}{}{bold:#}", framework.name)?;
        let entries = Vec::from_iter(
            cited
                .iter()
                .filter(|entry| entry.framework.key == framework.key),
        );
        entries
            .iter()
            .try_for_each(|entry| write_entry(out, entry, named))?;
        writeln!(
            out,
            "{}",
            if entries.is_empty() {
                "  No rule cites it.\n"
            } else {
                ""
            }
        )?;
    }
    if summary.rules_redundant > 0 {
        writeln!(
            out,
            "{bold}Redundant: these can be deleted together, and the gate still passes{bold:#}"
        )?;
        for row in rules.iter().filter(|row| row.redundant) {
            let covered_by = words::list(&row.covered_by, named);
            writeln!(
                out,
                "  {}  {dim}{}{dim:#}",
                printable(row.rule),
                printable(row.file)
            )?;
            writeln!(out, "    covered by {}", printable(&covered_by))?;
        }
        writeln!(out)?;
    }
    match summary.ids_without_rules.join(", ") {
        gaps if gaps.is_empty() => writeln!(out, "Every OWASP id has a rule.")?,
        gaps => writeln!(
            out,
            "No rule for {}: {gaps}.",
            count(summary.ids_without_rules.len(), "OWASP id")
        )?,
    }
    writeln!(
        out,
        "{} of {} redundant.",
        number(summary.rules_redundant),
        count(summary.rules, "rule")
    )?;
    let needed = rules
        .iter()
        .filter(|row| row.has_own_attack == Some(false) && !row.redundant)
        .count();
    output::counts(
        out,
        &[(
            needed as u64,
            "more rule",
            "with no attack of their own must stay, or can't be judged",
        )],
    )?;
    if !summary.complete {
        writeln!(
            out,
            "{bad}Incomplete{bad:#}: something could not be read or decided; see the errors."
        )?;
    }
    Ok(())
}

fn write_entry(out: &mut Output, entry: &Cited, named: usize) -> io::Result<()> {
    let Palette { warn, dim, .. } = out.palette();
    write!(
        out,
        "  {:<13}  {:<TITLE_WIDTH$}  ",
        entry.id,
        shortened(entry.title, TITLE_WIDTH - 1)
    )?;
    match words::list(entry.rules.iter().map(|rule| &rule.id), named) {
        _ if entry.rules.is_empty() => write!(out, "{warn}{:>5}{warn:#}", "none")?,
        ids => write!(out, "{:>5}  {}", number(entry.rules.len()), printable(&ids))?,
    }
    match entry.idle_rules.len() {
        0 => writeln!(out),
        idle => writeln!(out, "  {dim}(and {} that can't fire){dim:#}", number(idle)),
    }
}
