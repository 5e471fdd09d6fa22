//! The lines that show what one alert is about.

use std::io::{self, Write};

use anstyle::Style;
use atrx_engine::Severity;
use atrx_logs::{Alert, AlertKind};

use crate::output::{Output, Palette};
use crate::scan::describe;
use crate::{marked, safe};

pub(super) fn style(alert: &Alert, Palette { bad, warn, .. }: Palette) -> Style {
    if alert.severity() >= Severity::High {
        bad
    } else {
        warn
    }
}

/// Its evidence, its match, or why a policy refuses it and the value at fault.
pub(super) fn grounds(alert: &Alert, palette: Palette) -> Vec<String> {
    let dim = palette.dim;
    match &alert.kind {
        AlertKind::Finding(finding) if !finding.evidence.is_empty() => {
            Vec::from_iter(finding.evidence.iter().map(|it| {
                let file = if it.file == alert.origin.file {
                    "line ".into()
                } else {
                    safe::printable(&it.file) + ":"
                };
                format!(
                    "{dim}{file}{}{dim:#}  {}",
                    it.line,
                    safe::printable(&it.describe())
                )
            }))
        }
        AlertKind::Finding(finding) => Vec::from_iter(
            finding
                .excerpt
                .iter()
                .map(|excerpt| marked::line(excerpt, style(alert, palette))),
        ),
        AlertKind::Blocked(blocked) => {
            let value = blocked
                .value
                .iter()
                .map(|value| format!("{dim}value:{dim:#} {}", safe::printable(value)));
            value
                .chain([safe::shortened(&blocked.violation.reason, 300)])
                .collect()
        }
    }
}

/// The rule's own message, if this is its `first` finding or the message tells more of each than its grounds do.
pub(super) fn write_own_words(
    alert: &Alert,
    is_first: bool,
    indent: &str,
    out: &mut Output,
) -> io::Result<()> {
    let Some(finding) = alert.finding() else {
        return Ok(());
    };
    let dim = out.palette().dim;
    let text = (is_first || !finding.details.is_empty())
        .then(|| describe::own_words(alert))
        .flatten();
    text.map_or(Ok(()), |text| {
        writeln!(
            out,
            "{indent}{dim}{} {}{dim:#}",
            describe::OWN_WORDS,
            safe::shortened(&text, 240)
        )
    })
}
