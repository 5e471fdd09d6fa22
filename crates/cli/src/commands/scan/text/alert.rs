//! The lines that show what one alert is about.

use std::io::{self, Write};

use anstyle::Style;
use atrx_engine::Severity;
use atrx_logs::{Alert, Excerpt};

use crate::commands::scan::facts;
use crate::output::{Output, Palette};
use crate::{marked, safe};

pub(super) fn style(alert: &Alert, Palette { bad, warn, .. }: Palette) -> Style {
    if alert.severity() >= Severity::High { bad } else { warn }
}

/// Its evidence, its match, or why a policy refuses it and the value at fault.
pub(super) fn grounds(alert: &Alert, palette: Palette) -> Vec<String> {
    let dim = palette.dim;
    match alert {
        Alert::Finding(finding) if !finding.evidence.is_empty() => {
            Vec::from_iter(finding.evidence.iter().map(|it| {
                let file =
                    if it.file == finding.file { "line ".into() } else { safe::printable(&it.file) + ":" };
                format!("{dim}{file}{}{dim:#}  {}", it.line, safe::printable(&it.told()))
            }))
        }
        Alert::Finding(finding) => {
            Vec::from_iter(finding.excerpt.iter().map(|Excerpt { before, matched, after, .. }| {
                marked::line([before, matched, after], &finding.layers, style(alert, palette))
            }))
        }
        Alert::Breach(breach) => {
            let value =
                breach.value.iter().map(|value| format!("{dim}value:{dim:#} {}", safe::printable(value)));
            value.chain([safe::shortened(&breach.violation.reason, 300)]).collect()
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
    let (Alert::Finding(finding), dim) = (alert, out.palette().dim) else { return Ok(()) };
    let text = (is_first || !finding.details.is_empty()).then(|| facts::own_words(finding)).flatten();
    text.map_or(Ok(()), |text| {
        writeln!(out, "{indent}{dim}{} {}{dim:#}", facts::OWN_WORDS, safe::shortened(&text, 240))
    })
}
