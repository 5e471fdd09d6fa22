//! The findings of the text report by session: a line for each of the worst, and then their
//! messages.

use std::collections::HashSet;
use std::io::{self, Write};

use atrx_logs::{Alert, Origin};

use super::alert;
use crate::output::{Output, Palette};
use crate::scan::describe;
use crate::scan::ranking::{MessageAlerts, RankedSession, Ranking};
use crate::{safe, words};

/// How many sessions are shown.
const MAX_SESSIONS: usize = 20;
/// How many messages they share between them, unless more examples are asked for.
const SHARED_MESSAGES: usize = 60;
/// How many of a message's findings are shown with their explanations.
const MAX_EXPLAINED: usize = 3;
/// With more sessions than this, an overview comes first.
const FEW_SESSIONS: usize = 3;

/// Writes the worst sessions, and returns how many findings it has shown.
pub(super) fn write(ranking: &mut Ranking, examples: usize, out: &mut Output) -> io::Result<usize> {
    let shown = ranking.sessions.len().min(MAX_SESSIONS);
    if shown == 0 {
        return Ok(0);
    }
    if shown > FEW_SESSIONS || examples == 0 {
        write_overview(ranking, shown, out)?;
    }
    if examples == 0 {
        return Ok(0);
    }
    let mut rules_seen = HashSet::new();
    let mut findings = 0;
    for session in &mut ranking.sessions[..shown] {
        session.truncate(examples.max(SHARED_MESSAGES / shown));
        findings += session.kept().count();
        write_session(session, &mut rules_seen, out)?;
    }
    Ok(findings)
}

/// The counts of sessions, such as `12 sessions with findings, 3 with evidence`.
pub(super) fn totals(ranking: &Ranking) -> String {
    let at_least = if ranking.is_capped { "At least " } else { "" };
    let sessions = words::count(ranking.total, "session");
    let with_evidence = words::number(ranking.with_evidence);
    format!("{at_least}{sessions} with findings, {with_evidence} with evidence")
}

fn write_overview(ranking: &Ranking, shown: usize, out: &mut Output) -> io::Result<()> {
    let palette = out.palette();
    let Palette { bad, bold, dim, .. } = palette;
    writeln!(out, "{bold}{}.{bold:#} The worst first:", totals(ranking))?;
    let sessions = &ranking.sessions[..shown];
    let names: Vec<_> = sessions.iter().map(short_name).collect();
    let longest = names.iter().map(|name| name.chars().count()).max();
    let width = longest.unwrap_or(0).min(41);
    for (session, name) in sessions.iter().zip(names) {
        let worst = session.worst();
        let style = alert::style(worst, palette);
        write!(out, "  {style}{:<8}{style:#}", worst.severity())?;
        let evidence = if session.has_evidence() {
            "evidence"
        } else {
            ""
        };
        write!(out, "  {bad}{evidence:<8}{bad:#}")?;
        let title = safe::shortened(&describe::title(worst), 60);
        write!(out, "  {name:<width$}  {title}")?;
        if session.alerts > 1 {
            write!(out, " {dim}+{}{dim:#}", words::number(session.alerts - 1))?;
        }
        writeln!(out)?;
    }
    if ranking.total > shown {
        let more = words::number(ranking.total - shown);
        writeln!(out, "  {dim}and {more} more: see --format html{dim:#}")?;
    }
    writeln!(out)
}

/// The session's id, or its file if it has none. It is printable.
fn short_name(session: &RankedSession) -> String {
    let origin = &session.worst().origin;
    match &origin.session {
        Some(id) => safe::shortened(id, 40),
        None => safe::printable(&origin.file).into_owned(),
    }
}

/// `rules_seen` holds the rules whose own message has been shown.
fn write_session(
    session: &RankedSession,
    rules_seen: &mut HashSet<String>,
    out: &mut Output,
) -> io::Result<()> {
    let Palette { bold, dim, .. } = out.palette();
    let name = describe::session(&session.worst().origin);
    let findings = words::count(session.alerts, "finding");
    writeln!(out, "{bold}{name}{bold:#} ({findings})")?;
    for message in &session.messages {
        write_message(message, rules_seen, out)?;
    }
    let more = session.alerts - session.kept().count();
    if more > 0 {
        writeln!(out, "  {dim}and {} more{dim:#}", words::number(more))?;
    }
    writeln!(out)
}

fn write_message(
    message: &MessageAlerts,
    rules_seen: &mut HashSet<String>,
    out: &mut Output,
) -> io::Result<()> {
    let palette = out.palette();
    let dim = palette.dim;
    let origin = &message.worst().origin;
    let file = safe::printable(&origin.file);
    let details = describe::selected_details(message.worst(), |name| {
        matches!(name, "path" | "time" | "server" | "tool" | "handling")
    });
    writeln!(out, "  {file}:{}  {dim}{details}{dim:#}", origin.line)?;
    let mut explanations_seen = HashSet::new();
    for (index, alert) in message.alerts.iter().enumerate() {
        write_heading(alert, origin, out)?;
        if index >= MAX_EXPLAINED {
            continue;
        }
        let explanation = alert::explanation(alert, palette);
        if explanations_seen.insert(explanation.clone()) {
            for line in &explanation {
                writeln!(out, "      {line}")?;
            }
        }
        let is_first = rules_seen.insert(alert.id().into());
        alert::write_rule_message(alert, is_first, "      ", out)?;
    }
    Ok(())
}

fn write_heading(alert: &Alert, message_origin: &Origin, out: &mut Output) -> io::Result<()> {
    let palette = out.palette();
    let Palette { bold, dim, .. } = palette;
    let style = alert::style(alert, palette);
    write!(out, "    {style}{}{style:#} ", alert.severity())?;
    write!(out, "{bold}{}{bold:#} ", safe::printable(&alert.id()))?;
    write!(out, "{}", safe::shortened(&describe::title(alert), 100))?;

    // A list of tools is one message, so its alerts may differ in their line and their tool.
    let mut remarks = Vec::new();
    if alert.origin.line != message_origin.line {
        remarks.push(format!("line {}", alert.origin.line));
    }
    let details = describe::selected_details(alert, |name| match name {
        "condition" | "conditions" => alert.evidence().is_empty(),
        "handling" => alert.origin.handling != message_origin.handling,
        "tool" => alert.origin.tool != message_origin.tool,
        _ => false,
    });
    if !details.is_empty() {
        remarks.push(details);
    }
    if !remarks.is_empty() {
        write!(out, " {dim}({}){dim:#}", remarks.join(", "))?;
    }
    writeln!(out)
}
