//! The findings of the text report by session: a line for each of the worst, and then their messages.

use std::collections::HashSet;
use std::io::{self, Write};

use atrx_logs::Origin;

use super::alert;
use crate::output::{Output, Palette};
use crate::scan::describe;
use crate::scan::ranking::{Item, Ranking, Session};
use crate::{safe, words};

/// How many sessions are shown.
const SESSIONS: usize = 20;
/// How many messages they share between them, unless more examples are asked for.
const MESSAGES: usize = 60;
/// How many of a message's findings are shown with their grounds.
const RULES: usize = 3;

/// Returns how many findings it has shown.
pub(super) fn write(ranking: &mut Ranking, examples: usize, out: &mut Output) -> io::Result<usize> {
    let shown = ranking.sessions.len().min(SESSIONS);
    if shown > 3 || shown > 0 && examples == 0 {
        write_overview(ranking, shown, out)?;
    }
    let (mut explained, mut findings) = (HashSet::new(), 0);
    for session in ranking
        .sessions
        .iter_mut()
        .take(shown)
        .filter(|_| examples > 0)
    {
        session.cut(examples.max(MESSAGES / shown));
        findings += session.kept().count();
        write_session(session, &mut explained, out)?;
    }
    Ok(findings)
}

/// Such as `12 sessions have findings, 3 of them with evidence`.
pub(super) fn totals(ranking: &Ranking) -> String {
    let with_evidence = ranking
        .sessions
        .iter()
        .filter(|session| session.has_evidence())
        .count();
    let least = if ranking.is_capped { "At least " } else { "" };
    format!(
        "{least}{} with findings, {} with evidence",
        words::count(ranking.total, "session"),
        words::number(with_evidence)
    )
}

fn write_overview(ranking: &Ranking, shown: usize, out: &mut Output) -> io::Result<()> {
    let palette @ Palette { bad, bold, dim, .. } = out.palette();
    writeln!(out, "{bold}{}.{bold:#} The worst first:", totals(ranking))?;
    let names = Vec::from_iter(ranking.sessions[..shown].iter().map(|session| {
        let Origin { session, file, .. } = &session.worst().origin;
        session.as_ref().map_or_else(
            || safe::printable(file).into(),
            |id| safe::shortened(id, 40),
        )
    }));
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0)
        .min(41);
    for (session, name) in ranking.sessions.iter().zip(names) {
        let (worst, evidence) = (
            session.worst(),
            if session.has_evidence() {
                "evidence"
            } else {
                ""
            },
        );
        let (style, title) = (
            alert::style(worst, palette),
            safe::shortened(&describe::title(worst), 60),
        );
        let more = Some(session.alerts - 1)
            .filter(|more| *more > 0)
            .map(|more| format!(" {dim}+{}{dim:#}", words::number(more)));
        write!(
            out,
            "  {style}{:<8}{style:#}  {bad}{evidence:<8}{bad:#}",
            worst.severity()
        )?;
        writeln!(out, "  {name:<width$}  {title}{}", more.unwrap_or_default())?;
    }
    if ranking.total > shown {
        writeln!(
            out,
            "  {dim}and {} more: see --format html{dim:#}",
            words::number(ranking.total - shown)
        )?;
    }
    writeln!(out)
}

/// `explained` are the rules whose own words have been shown.
fn write_session(
    session: &Session,
    explained: &mut HashSet<String>,
    out: &mut Output,
) -> io::Result<()> {
    let Palette { bold, dim, .. } = out.palette();
    writeln!(
        out,
        "{bold}{}{bold:#} ({})",
        describe::session(&session.worst().origin),
        words::count(session.alerts, "finding")
    )?;
    session
        .items
        .iter()
        .try_for_each(|item| write_item(item, explained, out))?;
    match session.alerts - session.kept().count() {
        0 => writeln!(out),
        more => writeln!(out, "  {dim}and {} more{dim:#}\n", words::number(more)),
    }
}

fn write_item(item: &Item, explained: &mut HashSet<String>, out: &mut Output) -> io::Result<()> {
    let palette @ Palette { bold, dim, .. } = out.palette();
    let first = &item.worst().origin;
    let place = describe::whereabouts(item.worst(), |name| {
        matches!(name, "path" | "time" | "server" | "tool")
    });
    writeln!(
        out,
        "  {}:{}  {dim}{place}{dim:#}",
        safe::printable(&first.file),
        first.line
    )?;
    let mut seen = HashSet::new();
    for (index, alert) in item.alerts.iter().enumerate() {
        let (style, id, origin) = (alert::style(alert, palette), alert.id(), &alert.origin);
        // A list of tools is one message.
        let own = describe::whereabouts(alert, |name| {
            name.starts_with("condition") && alert.evidence().is_empty()
                || name == "tool" && origin.tool != first.tool
        });
        let line = (origin.line != first.line).then(|| format!("line {}", origin.line));
        let own = words::list(
            line.iter().chain([&own]).filter(|it| !it.is_empty()),
            usize::MAX,
        );
        write!(
            out,
            "    {style}{}{style:#} {bold}{}{bold:#} ",
            alert.severity(),
            safe::printable(&id)
        )?;
        write!(out, "{}", safe::shortened(&describe::title(alert), 100))?;
        if own.is_empty() {
            writeln!(out)?
        } else {
            writeln!(out, " {dim}({own}){dim:#}")?
        }
        let grounds = alert::grounds(alert, palette);
        if index < RULES {
            if seen.insert(grounds.clone()) {
                grounds
                    .iter()
                    .try_for_each(|line| writeln!(out, "      {line}"))?;
            }
            alert::write_own_words(alert, explained.insert(id.into()), "      ", out)?;
        }
    }
    Ok(())
}
