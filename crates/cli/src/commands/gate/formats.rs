//! The gate's findings, handed to each writer.

use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::Severity;
use atrx_runner::{GateFinding, GateKind, GateWeight};
use serde::Serialize;
use serde_json::{Value, json};

use super::run::{GateRun, NO_CORPUS, PARTIAL_CORPUS};
use crate::output::Output;
use crate::status::Status;
use crate::writers::json::DiagnosticRow;
use crate::writers::junit::{Check, Ending, Junit};
use crate::writers::sarif::{Descriptor, Entry, Level, Log, Notice};
use crate::writers::{github, snippet};

const FORMAT_VERSION: u32 = 1;

pub(super) fn text(out: &mut Output, run: &GateRun) -> io::Result<()> {
    let palette = out.palette();
    for finding in &run.report.findings {
        writeln!(out, "{}\n", snippet::render(&finding.diagnostic, palette))?;
    }
    writeln!(out, "{}", run.changes())?;
    run.caveat().map_or(Ok(()), |caveat| writeln!(out, "{caveat}"))?;
    let style = if run.status() == Status::Clean { palette.good } else { palette.bad };
    writeln!(out, "{style}{}{style:#}", run.verdict())
}

pub(super) fn github(out: &mut Output, run: &GateRun) -> io::Result<()> {
    run.report.findings.iter().try_for_each(|finding| github::annotate(out, &finding.diagnostic))?;
    run.caveat().map_or(Ok(()), |caveat| github::notice(out, "atrx gate", caveat))?;
    github::notice(out, "atrx gate", &format!("{} {}", run.verdict(), run.changes()))
}

pub(super) fn json(out: &mut Output, run: &GateRun) -> io::Result<()> {
    let findings: Vec<_> = run.report.findings.iter().map(row).collect();
    out.json_document(&json!({"summary": summary(run), "findings": findings}))
}

pub(super) fn json_lines(out: &mut Output, run: &GateRun) -> io::Result<()> {
    run.report.findings.iter().try_for_each(|finding| out.json_line(&row(finding)))?;
    out.json_line(&summary(run))
}

#[derive(Serialize)]
struct Row<'a> {
    kind: &'static str,
    regression: bool,
    rule: Option<&'a str>,
    attack: Option<&'a str>,
    #[serde(flatten)]
    diagnostic: DiagnosticRow<'a>,
}

fn row(finding: &GateFinding) -> Row<'_> {
    Row {
        kind: finding.kind.as_str(),
        regression: finding.kind.weight() == GateWeight::Regression,
        rule: finding.rule.as_deref(),
        attack: finding.attack.as_deref(),
        diagnostic: DiagnosticRow::new(&finding.diagnostic),
    }
}

fn summary(run: &GateRun) -> Value {
    let not_run = GateKind::every().filter(|kind| !run.was_checked(*kind));
    json!({
        "format_version": FORMAT_VERSION,
        "exit_status": run.status().code(),
        "regressions": run.count(GateWeight::Regression),
        "undecided": run.count(GateWeight::Undecided),
        "notes": run.count(GateWeight::Note),
        "not_run": not_run.map(GateKind::as_str).collect::<Vec<_>>(),
        "benign_samples": run.samples,
        "rules": run.head.pack.rules().len(),
        "base_rules": run.base.pack.rules().len(),
        "added": run.report.added,
        "changed": run.report.changed,
        "removed": run.report.removed,
    })
}

/// A suite for each kind, so that a check that passed or was not run shows too.
pub(super) fn junit(out: &mut Output, run: &GateRun) -> io::Result<()> {
    let mut junit = Junit::new("atrx gate");
    for kind in GateKind::every() {
        let mut checks: Vec<_> = run.of_kind(kind).map(check).collect();
        if checks.is_empty() && kind.weight() == GateWeight::Regression {
            let ending = if run.was_checked(kind) { Ending::Passed } else { Ending::Skipped(NO_CORPUS) };
            checks.push(Check::new(kind.title(), &run.head.name, 1, ending));
        }
        if !checks.is_empty() {
            junit.add_suite(kind.as_str(), checks);
        }
    }
    if run.corpus_status != Status::Clean {
        let source = atrx_engine::Source::new("--benign", "").into();
        let error = atrx_engine::Diagnostic::error("unreadable-file", &source, 0..0, PARTIAL_CORPUS);
        junit.add_suite("errors", [Check::broken(&error)]);
    }
    junit.write(out)
}

fn check(finding: &GateFinding) -> Check<'_> {
    let found = &finding.diagnostic;
    let (ending, remarks) = match finding.kind.weight() {
        GateWeight::Regression => (Ending::Failed(found), Vec::new()),
        GateWeight::Undecided => (Ending::Broken(found), Vec::new()),
        GateWeight::Note => {
            (Ending::Passed, found.help.iter().flat_map(|it| it.lines()).map(Into::into).collect())
        }
    };
    Check { remarks, ..Check::new(&found.message, found.source.name(), found.position().0, ending) }
}

pub(super) fn sarif(out: &mut Output, run: &GateRun) -> io::Result<()> {
    let mut log = Log::default();
    for finding in &run.report.findings {
        log.add(entry(finding), || Descriptor {
            title: finding.kind.title().into(),
            ..Descriptor::default()
        });
    }
    let notice = |level, message| Notice { level, message, location: None };
    let mut notices = Vec::from_iter(run.caveat().map(|caveat| notice(Level::Warning, caveat.to_owned())));
    notices.extend((run.status() == Status::Incomplete).then(|| notice(Level::Error, run.verdict())));
    log.write(out, notices, json!({"summary": summary(run)}))
}

fn entry(finding: &GateFinding) -> Entry {
    let found = &finding.diagnostic;
    // What is marked, not where, so that an alert outlives edits above it.
    let marked = found.source.text().get(found.span.clone()).unwrap_or_default().split_whitespace();
    let identity = format!("{:?}", (found.code, &finding.rule, &finding.attack, marked.collect::<Vec<_>>()));
    let severity = if finding.kind.weight() == GateWeight::Note { Severity::Low } else { Severity::High };
    let properties = BTreeMap::from([("code", found.code.to_owned())]);
    Entry { properties, ..Entry::of(found, finding.kind.as_str(), severity, &identity) }
}
