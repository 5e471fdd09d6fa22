//! The gate's findings, handed to each writer.

use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::Severity;
use atrx_runner::{GateFinding, GateKind, GateWeight};
use serde::Serialize;
use serde_json::{Value, json};

use super::session::{NO_CORPUS, PARTIAL_CORPUS, Session};
use crate::output::Output;
use crate::status::Status;
use crate::writers::json::DiagnosticRow;
use crate::writers::junit::{Check, Ending, Junit};
use crate::writers::sarif::{Alert, Descriptor, Level, Log, Notice, diagnostic};
use crate::writers::{github, snippet};

const FORMAT_VERSION: u32 = 1;

pub(super) fn text(out: &mut Output, session: &Session) -> io::Result<()> {
    let palette = out.palette();
    for finding in &session.report.findings {
        writeln!(out, "{}\n", snippet::render(&finding.diagnostic, palette))?;
    }
    writeln!(out, "{}", session.changes())?;
    session.caveat().map_or(Ok(()), |caveat| writeln!(out, "{caveat}"))?;
    let style = if session.status() == Status::Clean { palette.good } else { palette.bad };
    writeln!(out, "{style}{}{style:#}", session.verdict())
}

pub(super) fn github(out: &mut Output, session: &Session) -> io::Result<()> {
    session.report.findings.iter().try_for_each(|finding| github::annotate(out, &finding.diagnostic))?;
    session.caveat().map_or(Ok(()), |caveat| github::notice(out, "atrx gate", caveat))?;
    github::notice(out, "atrx gate", &format!("{} {}", session.verdict(), session.changes()))
}

pub(super) fn json(out: &mut Output, session: &Session) -> io::Result<()> {
    let findings: Vec<_> = session.report.findings.iter().map(row).collect();
    out.json_document(&json!({"summary": summary(session), "findings": findings}))
}

pub(super) fn json_lines(out: &mut Output, session: &Session) -> io::Result<()> {
    session.report.findings.iter().try_for_each(|finding| out.json_line(&row(finding)))?;
    out.json_line(&summary(session))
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

fn summary(session: &Session) -> Value {
    let not_run = GateKind::ALL.into_iter().filter(|kind| !session.was_checked(*kind));
    json!({
        "format_version": FORMAT_VERSION,
        "exit_status": session.status().code(),
        "regressions": session.count(GateWeight::Regression),
        "undecided": session.count(GateWeight::Undecided),
        "notes": session.count(GateWeight::Note),
        "not_run": not_run.map(GateKind::as_str).collect::<Vec<_>>(),
        "benign_samples": session.samples,
        "rules": session.head.pack.rules().len(),
        "base_rules": session.base.pack.rules().len(),
        "added": session.report.added,
        "changed": session.report.changed,
        "removed": session.report.removed,
    })
}

/// A suite for each kind, so that a check that passed or was not run shows too.
pub(super) fn junit(out: &mut Output, session: &Session) -> io::Result<()> {
    let mut junit = Junit::new("atrx gate");
    let whole_pack = |name: &str, ending| Check {
        name: name.to_owned(),
        file: &session.head.name,
        line: 1,
        ending,
        remarks: Vec::new(),
    };
    for kind in GateKind::ALL {
        let mut checks: Vec<_> = session.of_kind(kind).map(check).collect();
        if checks.is_empty() && kind.weight() == GateWeight::Regression {
            let ending = if session.was_checked(kind) { Ending::Passed } else { Ending::Skipped(NO_CORPUS) };
            checks.push(whole_pack(kind.title(), ending));
        }
        if !checks.is_empty() {
            junit.add_suite(kind.as_str(), checks);
        }
    }
    if session.corpus_status != Status::Clean {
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
    Check {
        name: found.message.clone(),
        file: found.source.name(),
        line: found.position().0,
        ending,
        remarks,
    }
}

pub(super) fn sarif(out: &mut Output, session: &Session) -> io::Result<()> {
    let mut log = Log::default();
    for finding in &session.report.findings {
        log.add(alert(finding), || Descriptor {
            title: finding.kind.title().to_owned(),
            description: String::new(),
            help: String::new(),
            tags: Vec::new(),
            security_severity: None,
        });
    }
    let notice = |level, message| Notice { level, message, place: None };
    let mut notices =
        Vec::from_iter(session.caveat().map(|caveat| notice(Level::Warning, caveat.to_owned())));
    notices.extend((session.status() == Status::Incomplete).then(|| notice(Level::Error, session.verdict())));
    log.write(out, notices, json!({"summary": summary(session)}))
}

fn alert(finding: &GateFinding) -> Alert {
    let found = &finding.diagnostic;
    // What is marked, not where, so that an alert outlives edits above it.
    let marked = found.source.text().get(found.span.clone()).unwrap_or_default().split_whitespace();
    let identity = format!("{:?}", (found.code, &finding.rule, &finding.attack, marked.collect::<Vec<_>>()));
    Alert {
        rule: finding.kind.as_str().to_owned(),
        severity: if finding.kind.weight() == GateWeight::Note { Severity::Low } else { Severity::High },
        message: diagnostic::message(found),
        place: diagnostic::place(found),
        fingerprint: diagnostic::fingerprint(&identity),
        suppression: None,
        properties: BTreeMap::from([("code", found.code.to_owned())]),
    }
}
