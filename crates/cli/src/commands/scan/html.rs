//! One web page: counts over time, and the worst sessions with their timelines.

mod periods;
mod timelines;
mod view;

use std::io::{self, Write};
use std::path::PathBuf;

use askama::Template;
use atrx_engine::Loaded;
use atrx_logs::{Account, Alert, Answer, Call};

use self::periods::{Periods, TimeChart};
use self::timelines::Timelines;
use self::view::SessionView;
use super::job::Scope;
use super::sessions::Sessions;
use super::text::coverage;
use super::{Reporter, facts};
use crate::output::Output;
use crate::writers::html::chart::Chart;
use crate::writers::html::text::Text;
use crate::writers::html::{Assets, render};
use crate::{packs, words};

pub(super) const OPENING: &str = "<!-- atrx scan, format ";
const FORMAT: u32 = 1;

/// The most sessions on the page.
const SESSIONS: usize = 300;
/// The most messages that are shown for one rule in a session.
const EXAMPLES: usize = 20;

pub(super) struct Html {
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
    account: &'a Account,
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

impl Html {
    pub(super) fn new(paths: &[PathBuf], loaded: &Loaded, scope: Scope) -> io::Result<Self> {
        Ok(Self {
            inputs: words::list(paths.iter().map(|path| path.to_string_lossy()), 3),
            pack: packs::describe(loaded),
            scope,
            sessions: Sessions::new(EXAMPLES),
            periods: Periods::default(),
            timelines: Timelines::new()?,
        })
    }
}

impl Reporter for Html {
    fn alert(&mut self, alert: Alert, _: &mut Output) -> io::Result<()> {
        if !alert.is_suppressed() {
            self.periods.add(&alert);
            self.timelines.rows.alert(&alert);
            self.sessions.add(alert);
        }
        Ok(())
    }

    fn call(&mut self, call: Call, _: &mut Output) -> io::Result<()> {
        self.timelines.rows.call(call);
        Ok(())
    }

    fn answer(&mut self, answer: Answer) {
        self.timelines.rows.answer(answer);
    }

    fn pause(&mut self, _: &mut Output) -> io::Result<()> {
        self.timelines.spill(false)
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        let ranking = self.sessions.rank();
        let shown = &ranking.sessions[..ranking.sessions.len().min(SESSIONS)];
        let timelines = self.timelines.of(shown)?;
        let sessions = Vec::from_iter(shown.iter().zip(timelines).map(SessionView::new));
        let mut coverage = Vec::new();
        coverage::write(account, self.scope, &mut coverage)?;
        let page = Page {
            assets: Assets::new(),
            inputs: &self.inputs,
            pack: &self.pack,
            account,
            alerts: (account.summary.findings + account.summary.calls.map_or(0, |calls| calls.violations))
                as usize,
            alerts_shown: shown.iter().map(|session| session.kept().count()).sum(),
            flagged: ranking.total,
            is_capped: ranking.is_capped,
            with_evidence: ranking.sessions.iter().filter(|session| session.has_evidence()).count(),
            scanned: (account.summary.counts.messages + account.summary.counts.skills) as usize,
            time: self.periods.chart(shown),
            charts: view::charts(&sessions),
            sessions: &sessions,
            coverage: String::from_utf8_lossy(&coverage).into(),
        };
        writeln!(out, "{OPENING}{FORMAT} -->\n{}", render(&page)?)
    }
}
