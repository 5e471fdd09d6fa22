//! A session as the page shows it, and the charts that filter the sessions.

use std::collections::BTreeSet;

use atrx_logs::{Alert, AlertKind, Evidence, PayloadForm};

use super::timelines::Timeline;
use crate::html::chart::{self, Chart, Label};
use crate::html::text::HtmlText;
use crate::scan::call_rows::{CallRow, CallState};
use crate::scan::describe;
use crate::scan::ranking::RankedSession;

/// The most bars of a chart of rules, tools or other names. The search finds the rest.
const MAX_BARS: usize = 10;
/// The most pieces of evidence that one row of a timeline shows.
const MAX_EVIDENCE: usize = 3;

pub(super) struct SessionView<'a> {
    pub(super) session: &'a RankedSession,
    pub(super) name: String,
    pub(super) messages: Vec<Vec<AlertView<'a>>>,
    pub(super) alerts_left_out: usize,
    pub(super) steps: Vec<TimelineStep<'a>>,
    /// How many rows of its timeline come after the last that is shown.
    pub(super) rows_after: usize,
}

pub(super) struct AlertView<'a> {
    pub(super) alert: &'a Alert,
    pub(super) id: String,
    /// Its match, or the value that a policy refuses.
    pub(super) quoted: Option<HtmlText>,
    pub(super) remarks: Vec<String>,
}

/// A row of a timeline.
pub(super) struct TimelineStep<'a> {
    /// How many rows just before it are left out.
    pub(super) gap: usize,
    pub(super) row: CallRow,
    /// Each piece of evidence in it, with the message that it led to.
    pub(super) evidence: Vec<(&'a Evidence, &'a Evidence)>,
}

impl<'a> SessionView<'a> {
    pub(super) fn new(session: &'a RankedSession, timeline: Timeline) -> Self {
        let mut steps = Vec::new();
        let mut next_index = 0;
        for (index, row) in timeline.rows {
            steps.push(TimelineStep {
                gap: index - next_index,
                evidence: evidence_in_row(session, &row),
                row,
            });
            next_index = index + 1;
        }
        let mut messages = Vec::new();
        for message in &session.messages {
            messages.push(message.alerts.iter().map(AlertView::new).collect());
        }
        Self {
            session,
            name: describe::session(&session.worst().origin),
            messages,
            alerts_left_out: session.alerts - session.kept().count(),
            steps,
            rows_after: timeline.length - next_index,
        }
    }

    pub(super) fn has_calls(&self) -> bool {
        let suggests_call = |step: &TimelineStep| step.gap > 0 || step.row.outcome.is_some();
        self.rows_after > 0 || self.steps.iter().any(suggests_call)
    }
}

/// The evidence that `row` holds for later findings, each with the message of its finding.
fn evidence_in_row<'a>(
    session: &'a RankedSession,
    row: &CallRow,
) -> Vec<(&'a Evidence, &'a Evidence)> {
    let mut found = Vec::new();
    let mut seen = BTreeSet::new();
    for alert in session.kept() {
        let Some((own, earlier)) = alert.evidence().split_last() else {
            continue;
        };
        for evidence in earlier {
            if is_in_row(evidence, row) && seen.insert((evidence.form.name(), &own.file, own.line))
            {
                found.push((evidence, own));
                if found.len() == MAX_EVIDENCE {
                    return found;
                }
            }
        }
    }
    found
}

fn is_in_row(evidence: &Evidence, row: &CallRow) -> bool {
    let (file, line) = match &row.result {
        Some(result) if evidence.form == PayloadForm::Result => result.clone(),
        _ => row.place(),
    };
    evidence.file == file
        && evidence.line == line
        && (evidence.tool.is_none() || evidence.tool == row.origin.tool)
}

impl TimelineStep<'_> {
    /// Whether this row led to a later finding, or has a finding that rests on earlier rows.
    pub(super) fn is_part_of_evidence(&self) -> bool {
        let mut alerts = self.row.alerts.iter();
        !self.evidence.is_empty() || alerts.any(|alert| !alert.earlier.is_empty())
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
        let mut quoted = None;
        let mut remarks = Vec::new();
        match &alert.kind {
            AlertKind::Finding(finding) => {
                // Evidence is shown in place of the match.
                if finding.evidence.is_empty()
                    && let Some(excerpt) = &finding.excerpt
                {
                    let start = excerpt.before.len();
                    let span = start..start + excerpt.matched.len();
                    quoted = Some(HtmlText::marked(&excerpt.text(), vec![span]));
                }
                if !finding.layers.is_empty() {
                    remarks.push(format!("Decoded from {}.", finding.layers.join(", then ")));
                }
                if let Some(provenance) = describe::provenance(alert) {
                    remarks.push(format!("Provenance: {provenance}"));
                }
                if let Some(text) = describe::rule_message(alert) {
                    remarks.push(format!("{} {text}", describe::RULE_MESSAGE_LABEL));
                }
            }
            AlertKind::Blocked(blocked) => {
                quoted = blocked.value.as_deref().map(HtmlText::new);
                remarks.push(blocked.violation.reason.clone());
            }
        }
        Self {
            alert,
            id: alert.id().into(),
            quoted,
            remarks,
        }
    }

    pub(super) fn place(&self) -> String {
        let line = self.alert.origin.line;
        let details = describe::selected_details(self.alert, |name| {
            matches!(name, "path" | "server" | "tool" | "handling")
        });
        if details.is_empty() {
            format!("Line {line}")
        } else {
            format!("Line {line}, {details}")
        }
    }
}

pub(super) fn charts<'a>(sessions: &'a [SessionView<'a>]) -> Vec<Chart<'a>> {
    let mut evidence = Vec::new();
    let mut severities = Vec::new();
    for (row, view) in sessions.iter().enumerate() {
        let ranked = if view.session.has_evidence() {
            (0, Label::bad("With evidence"))
        } else {
            (1, Label::plain("Matches only"))
        };
        evidence.push((row, ranked));
        severities.push((row, chart::severity(view.session.worst().severity())));
    }
    let mut charts = vec![
        Chart::ranked("Evidence", "sessions", evidence),
        Chart::ranked("Severity", "sessions", severities),
        chart_of_names("Rules", sessions, |view| Some(&view.id)),
        chart_of_names("Tools", sessions, |view| view.alert.origin.tool.as_deref()),
        chart_of_names("Servers", sessions, |view| {
            view.alert.origin.server.as_deref()
        }),
        chart_of_names("Users", sessions, |view| view.alert.origin.user.as_deref()),
    ];
    charts.retain(|chart| !chart.bars.is_empty());
    charts
}

/// Counts the sessions in which each name occurs. `name_of` gives an alert's name, if it has one.
fn chart_of_names<'a>(
    title: &'static str,
    sessions: &'a [SessionView<'a>],
    name_of: fn(&'a AlertView<'a>) -> Option<&'a str>,
) -> Chart<'a> {
    let mut items = Vec::new();
    for (row, view) in sessions.iter().enumerate() {
        let names: BTreeSet<_> = view.messages.iter().flatten().filter_map(name_of).collect();
        for name in names {
            items.push((row, (0, Label::plain(name))));
        }
    }
    let mut chart = Chart::ranked(title, "sessions", items);
    if chart.bars.len() > MAX_BARS {
        chart.bars.truncate(MAX_BARS);
        chart.unit = "sessions, the commonest";
    }
    chart
}
