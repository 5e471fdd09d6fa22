//! One web page: counts over time, and the worst sessions with their timelines.

mod histogram;
mod timelines;
mod view;

use std::io::{self, Write};

use askama::Template;
use atrx_logs::{Alert, ListedAnswer, ListedCall, Sink, Summary};

use self::histogram::{Histogram, TimeChart};
use self::timelines::Timelines;
use self::view::SessionView;
use super::ranking::Ranker;
use super::setup::{ScanScope, Setup};
use super::{describe, summary_text};
use crate::html::chart::Chart;
use crate::html::text::HtmlText;
use crate::html::{Assets, render};
use crate::output::Output;
use crate::packs::describe_pack;
use crate::{markers, words};

const FORMAT_VERSION: u32 = 1;

/// The most sessions on the page.
const MAX_SESSIONS: usize = 300;
/// The most messages that are shown for one rule in a session.
const MAX_EXAMPLES: usize = 20;

pub(super) struct HtmlWriter {
    out: Output,
    inputs: String,
    pack: String,
    scope: ScanScope,
    ranker: Ranker,
    histogram: Histogram,
    timelines: Timelines,
}

#[derive(Template)]
#[template(path = "scan/page.html")]
struct ScanPage<'a> {
    assets: Assets,
    inputs: &'a str,
    pack: &'a str,
    summary: &'a Summary,
    /// How many findings and violations there are.
    alerts: usize,
    /// How many of them the page holds.
    alerts_shown: usize,
    /// How many sessions have an alert.
    flagged: usize,
    is_capped: bool,
    with_evidence: usize,
    scanned: usize,
    time: Option<TimeChart>,
    charts: Vec<Chart<'a>>,
    sessions: &'a [SessionView<'a>],
    /// What was and wasn't read, as the text report says it.
    summary_text: String,
}

impl HtmlWriter {
    pub(super) fn new(out: Output, setup: &Setup<'_>) -> io::Result<Self> {
        Ok(Self {
            out,
            inputs: words::list(setup.paths.iter().map(|path| path.to_string_lossy()), 3),
            pack: describe_pack(setup.loaded),
            scope: setup.scope,
            ranker: Ranker::new(MAX_EXAMPLES),
            histogram: Histogram::default(),
            timelines: Timelines::new()?,
        })
    }
}

impl Sink for HtmlWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        if !alert.is_suppressed() {
            self.histogram.add(&alert);
            self.timelines.rows.add_alert(&alert);
            self.ranker.add(alert);
        }
        Ok(())
    }

    fn call(&mut self, call: ListedCall) -> io::Result<()> {
        self.timelines.rows.add_call(call);
        Ok(())
    }

    fn answer(&mut self, answer: ListedAnswer) -> io::Result<()> {
        self.timelines.rows.add_answer(answer);
        Ok(())
    }

    fn progress(&mut self, _: &Summary) -> io::Result<()> {
        self.timelines.spill(false)
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        let ranking = self.ranker.rank();
        let shown = &ranking.sessions[..ranking.sessions.len().min(MAX_SESSIONS)];
        let timelines = self.timelines.read_back(shown)?;
        let mut sessions = Vec::new();
        for (session, timeline) in shown.iter().zip(timelines) {
            sessions.push(SessionView::new(session, timeline));
        }
        let mut text = Vec::new();
        summary_text::write(&summary, self.scope, &mut text)?;
        let violations = summary.calls.map_or(0, |calls| calls.violations);
        let page = ScanPage {
            assets: Assets::new(),
            inputs: &self.inputs,
            pack: &self.pack,
            summary: &summary,
            alerts: (summary.findings + violations) as usize,
            alerts_shown: shown.iter().map(|session| session.kept().count()).sum(),
            flagged: ranking.total,
            is_capped: ranking.is_capped,
            with_evidence: ranking.with_evidence,
            scanned: (summary.counts.messages + summary.counts.skills) as usize,
            time: self.histogram.chart(shown),
            charts: view::charts(&sessions),
            sessions: &sessions,
            summary_text: String::from_utf8_lossy(&text).into(),
        };
        let html = render(&page)?;
        writeln!(self.out, "{}{FORMAT_VERSION} -->", markers::SCAN_PAGE)?;
        writeln!(self.out, "{html}")?;
        self.out.close()
    }
}
