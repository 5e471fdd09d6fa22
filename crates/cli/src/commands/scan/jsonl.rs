//! JSON Lines: a row for each finding and violation as it is found, then a summary row.

use std::io;

use atrx_logs::{Breach, Excerpt, Finding};
use serde::Serialize;

use super::reporter::{Account, Reporter};
use super::violation;
use crate::output::Output;

pub(super) struct JsonLines {
    pub(super) corpus_version: String,
}

#[derive(Serialize)]
pub(super) struct Row<'a> {
    rule_id: &'a str,
    title: &'a str,
    message: String,
    severity: &'a str,
    category: &'a str,
    file: &'a str,
    line: u64,
    path: Option<&'a str>,
    time: Option<&'a str>,
    session: Option<&'a str>,
    server: Option<&'a str>,
    tool: Option<&'a str>,
    call_id: Option<&'a str>,
    event_type: &'a str,
    matched_conditions: &'a [String],
    confidence: f64,
    excerpt: Option<&'a Excerpt>,
    fingerprint: &'a str,
    suppressed: bool,
    corpus_version: &'a str,
    input_identifier: String,
    matched_at: &'a str,
}

impl<'a> Row<'a> {
    pub(super) fn of(finding: &'a Finding, corpus_version: &'a str) -> Self {
        Self {
            rule_id: &finding.rule.id,
            title: &finding.rule.title,
            message: finding.text(),
            severity: finding.rule.severity.as_str(),
            category: &finding.rule.category,
            file: &finding.file,
            line: finding.line,
            path: finding.path.as_deref(),
            time: finding.time.as_deref(),
            session: finding.session.as_deref(),
            server: finding.server.as_deref(),
            tool: finding.tool.as_deref(),
            call_id: finding.call_id.as_deref(),
            event_type: finding.subject.kind.map_or("skill", |kind| kind.as_str()),
            matched_conditions: &finding.matched_conditions,
            confidence: finding.confidence,
            excerpt: finding.excerpt.as_ref(),
            fingerprint: &finding.fingerprint,
            suppressed: finding.suppressed,
            corpus_version,
            input_identifier: format!("sha256:{}", finding.subject.content_hash),
            matched_at: &finding.matched_at,
        }
    }
}

impl Reporter for JsonLines {
    fn finding(&mut self, finding: Finding, out: &mut Output) -> io::Result<()> {
        out.json_line(&Row::of(&finding, &self.corpus_version))
    }

    fn violation(&mut self, breach: Breach, out: &mut Output) -> io::Result<()> {
        out.json_line(&violation::Row::of(&breach))
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        out.json_line(&account.to_json())
    }
}
