//! A session as the page shows it, and the charts that filter the sessions.

use std::collections::BTreeSet;

use atrx_logs::{Alert, AlertKind, Evidence, PayloadForm};

use super::timelines::Timeline;
use crate::html::chart::{self, Chart, Label};
use crate::html::text::Text;
use crate::scan::call_rows::{CallRow, CallState};
use crate::scan::describe;
use crate::scan::ranking::Session;

/// The most bars of a chart of rules, tools or other names. The search finds the rest.
const BARS: usize = 10;

pub(super) struct SessionView<'a> {
    pub(super) session: &'a Session,
    pub(super) name: String,
    pub(super) messages: Vec<Vec<AlertView<'a>>>,
    pub(super) alerts_left_out: usize,
    pub(super) steps: Vec<Step<'a>>,
    /// How many rows of its timeline come after the last that is shown.
    pub(super) rows_after: usize,
}

pub(super) struct AlertView<'a> {
    pub(super) alert: &'a Alert,
    pub(super) id: String,
    /// Its match, or the value that a policy refuses.
    pub(super) quoted: Option<Text>,
    pub(super) remarks: Vec<String>,
}

/// A row of a timeline.
pub(super) struct Step<'a> {
    /// How many rows just before it are left out.
    pub(super) gap: usize,
    pub(super) row: CallRow,
    /// Each piece of evidence in it, with the line of the finding that it led to.
    pub(super) leads: Vec<(&'a Evidence, u64)>,
}

impl<'a> SessionView<'a> {
    pub(super) fn new((session, timeline): (&'a Session, Timeline)) -> Self {
        let mut next = 0;
        let steps = Vec::from_iter(timeline.rows.into_iter().map(|(place, row)| Step {
            gap: place - std::mem::replace(&mut next, place + 1),
            leads: leads(session, &row),
            row,
        }));
        Self {
            session,
            name: describe::session(&session.worst().origin),
            messages: session
                .items
                .iter()
                .map(|item| item.alerts.iter().map(AlertView::new).collect())
                .collect(),
            alerts_left_out: session.alerts - session.kept().count(),
            steps,
            rows_after: timeline.length - next,
        }
    }

    pub(super) fn has_calls(&self) -> bool {
        self.rows_after > 0
            || self
                .steps
                .iter()
                .any(|step| step.gap > 0 || step.row.outcome.is_some())
    }
}

fn leads<'a>(session: &'a Session, row: &CallRow) -> Vec<(&'a Evidence, u64)> {
    let stories = session
        .kept()
        .filter_map(|alert| alert.evidence().split_last());
    let earlier = stories.flat_map(|(own, earlier)| earlier.iter().map(|it| (it, own.line)));
    let is_here = |it: &Evidence| {
        let line = if it.form == PayloadForm::Result {
            row.result_line.unwrap_or(row.origin.line)
        } else {
            row.origin.line
        };
        it.file == row.origin.file
            && it.line == line
            && (it.tool.is_none() || it.tool == row.origin.tool)
    };
    let mut seen = BTreeSet::new();
    earlier
        .filter(|(it, line)| is_here(it) && seen.insert((it.form.name(), *line)))
        .take(3)
        .collect()
}

impl Step<'_> {
    pub(super) fn is_joined(&self) -> bool {
        !self.leads.is_empty() || self.row.fired.iter().any(|fired| !fired.after.is_empty())
    }

    pub(super) fn outcome(&self) -> Label<'static> {
        match self.row.outcome {
            None => Label::plain("no call"),
            Some(CallState::Ok) => Label::good("ok"),
            Some(other) => Label::warn(other.as_str()),
        }
    }
}

impl<'a> AlertView<'a> {
    fn new(alert: &'a Alert) -> Self {
        let (quoted, remarks) = match &alert.kind {
            AlertKind::Finding(finding) => {
                let quoted = finding
                    .excerpt
                    .as_ref()
                    .filter(|_| finding.evidence.is_empty())
                    .map(|it| {
                        let span = it.before.len()..it.before.len() + it.matched.len();
                        Text::marked(&it.text(), vec![span])
                    });
                let layers = (!finding.layers.is_empty())
                    .then(|| format!("Decoded from {}.", finding.layers.join(", then ")));
                let own_words = describe::own_words(alert)
                    .map(|text| format!("{} {text}", describe::OWN_WORDS));
                (quoted, layers.into_iter().chain(own_words).collect())
            }
            AlertKind::Blocked(blocked) => (
                blocked.value.as_deref().map(Text::new),
                vec![blocked.violation.reason.clone()],
            ),
        };
        Self {
            alert,
            id: alert.id().into(),
            quoted,
            remarks,
        }
    }

    pub(super) fn place(&self) -> String {
        let facts = describe::whereabouts(self.alert, |name| {
            matches!(name, "path" | "server" | "tool")
        });
        format!(
            "Line {}{}{facts}",
            self.alert.origin.line,
            if facts.is_empty() { "" } else { ", " }
        )
    }
}

pub(super) fn charts<'a>(sessions: &'a [SessionView<'a>]) -> Vec<Chart<'a>> {
    let rows = || sessions.iter().enumerate();
    let evidence = rows().map(|(row, it)| match it.session.has_evidence() {
        true => (row, (0, Label::bad("With evidence"))),
        false => (row, (1, Label::plain("Matches only"))),
    });
    let severities = rows().map(|(row, it)| (row, chart::severity(it.session.worst().severity())));
    let by_name = |title, name: fn(&'a AlertView<'a>) -> Option<&'a str>| {
        let names = rows().flat_map(|(row, it)| {
            let names = BTreeSet::from_iter(it.messages.iter().flatten().filter_map(name));
            names
                .into_iter()
                .map(move |name| (row, (0, Label::plain(name))))
        });
        let mut chart = Chart::ranked(title, "sessions", names);
        if chart.bars.len() > BARS {
            chart.bars.truncate(BARS);
            chart.unit = "sessions, the commonest";
        }
        chart
    };
    let charts = [
        Chart::ranked("Evidence", "sessions", evidence),
        Chart::ranked("Severity", "sessions", severities),
        by_name("Rules", |it| Some(&it.id)),
        by_name("Tools", |it| it.alert.origin.tool.as_deref()),
        by_name("Servers", |it| it.alert.origin.server.as_deref()),
        by_name("Users", |it| it.alert.origin.user.as_deref()),
    ];
    charts
        .into_iter()
        .filter(|chart| !chart.bars.is_empty())
        .collect()
}
