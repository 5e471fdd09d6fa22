//! One web page: counts over time, and the worst sessions with their timelines.

mod periods;
mod timelines;
mod view;

use std::io::{self, Write};

use askama::Template;
use atrx_logs::{Alert, ListedAnswer, ListedCall, Sink, Summary};

use self::periods::{Periods, TimeChart};
use self::timelines::Timelines;
use self::view::SessionView;
use super::ranking::Sessions;
use super::setup::{Scope, Setup};
use super::{coverage, describe};
use crate::html::chart::Chart;
use crate::html::text::Text;
use crate::html::{Assets, render};
use crate::output::Output;
use crate::packs::describe_pack;
use crate::{markers, words};

const FORMAT: u32 = 1;

/// The most sessions on the page.
const SESSIONS: usize = 300;
/// The most messages that are shown for one rule in a session.
const EXAMPLES: usize = 20;

pub(super) struct HtmlWriter {
    out: Output,
    inputs: String,
    pack: String,
    scope: Scope,
    sessions: Sessions,
    periods: Periods,
    timelines: Timelines,
}

#[derive(Template)]
#[template(path = "scan/page.html")]
struct Page<'a> {
    assets: Assets,
    inputs: &'a str,
    pack: &'a str,
    summary: &'a Summary,
    /// Findings and violations: how many there are, and how many the page holds.
    alerts: usize,
    alerts_shown: usize,
    /// How many sessions have one.
    flagged: usize,
    is_capped: bool,
    with_evidence: usize,
    scanned: usize,
    time: Option<TimeChart>,
    charts: Vec<Chart<'a>>,
    sessions: &'a [SessionView<'a>],
    coverage: String,
}

impl HtmlWriter {
    pub(super) fn new(out: Output, setup: &Setup<'_>) -> io::Result<Self> {
        Ok(Self {
            out,
            inputs: words::list(setup.paths.iter().map(|path| path.to_string_lossy()), 3),
            pack: describe_pack(setup.loaded),
            scope: setup.scope,
            sessions: Sessions::new(EXAMPLES),
            periods: Periods::default(),
            timelines: Timelines::new()?,
        })
    }
}

impl Sink for HtmlWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        if !alert.is_suppressed() {
            self.periods.add(&alert);
            self.timelines.rows.alert(&alert);
            self.sessions.add(alert);
        }
        Ok(())
    }

    fn call(&mut self, call: ListedCall) -> io::Result<()> {
        self.timelines.rows.call(call);
        Ok(())
    }

    fn answer(&mut self, answer: ListedAnswer) -> io::Result<()> {
        self.timelines.rows.answer(answer);
        Ok(())
    }

    fn progress(&mut self, _: &Summary) -> io::Result<()> {
        self.timelines.spill(false)
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        let ranking = self.sessions.rank();
        let shown = &ranking.sessions[..ranking.sessions.len().min(SESSIONS)];
        let timelines = self.timelines.of(shown)?;
        let sessions = Vec::from_iter(shown.iter().zip(timelines).map(SessionView::new));
        let mut coverage = Vec::new();
        coverage::write(&summary, self.scope, &mut coverage)?;
        let page = Page {
            assets: Assets::new(),
            inputs: &self.inputs,
            pack: &self.pack,
            summary: &summary,
            alerts: (summary.findings + summary.calls.map_or(0, |calls| calls.violations)) as usize,
            alerts_shown: shown.iter().map(|session| session.kept().count()).sum(),
            flagged: ranking.total,
            is_capped: ranking.is_capped,
            with_evidence: ranking
                .sessions
                .iter()
                .filter(|session| session.has_evidence())
                .count(),
            scanned: (summary.counts.messages + summary.counts.skills) as usize,
            time: self.periods.chart(shown),
            charts: view::charts(&sessions),
            sessions: &sessions,
            coverage: String::from_utf8_lossy(&coverage).into(),
        };
        writeln!(
            self.out,
            "{}{FORMAT} -->\n{}",
            markers::SCAN_PAGE,
            render(&page)?
        )?;
        self.out.close()
    }
}
