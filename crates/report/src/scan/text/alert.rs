//! The lines that show what one alert is about.

use std::io::{self, Write};

use anstyle::Style;
use atrx_engine::Severity;
use atrx_logs::{Alert, AlertKind};

use crate::output::{Output, Palette};
use crate::scan::describe;
use crate::{marked, safe};

pub(super) fn style(alert: &Alert, palette: Palette) -> Style {
    if alert.severity() >= Severity::High {
        palette.bad
    } else {
        palette.warn
    }
}

/// The lines that show an alert's evidence, or its match, or the value that a policy refuses and
/// why.
pub(super) fn explanation(alert: &Alert, palette: Palette) -> Vec<String> {
    let dim = palette.dim;
    let mut lines = Vec::new();
    match &alert.kind {
        AlertKind::Finding(finding) if finding.evidence.is_empty() => {
            if let Some(excerpt) = &finding.excerpt {
                lines.push(marked::line(excerpt, style(alert, palette)));
            }
        }
        AlertKind::Finding(finding) => {
            for evidence in &finding.evidence {
                let place = describe::line(&evidence.file, evidence.line, &alert.origin.file);
                let text = evidence.describe();
                lines.push(format!("{dim}{place}{dim:#}  {}", safe::printable(&text)));
            }
        }
        AlertKind::Blocked(blocked) => {
            if let Some(value) = &blocked.value {
                lines.push(format!("{dim}value:{dim:#} {}", safe::printable(value)));
            }
            lines.push(safe::shortened(&blocked.violation.reason, 300));
        }
    }
    if let Some(provenance) = describe::provenance(alert) {
        lines.push(format!("{dim}provenance:{dim:#} {provenance}"));
    }
    lines
}

/// Writes the rule's own message with its first finding. It is repeated only for a finding that has
/// details of its own to fill in.
pub(super) fn write_rule_message(
    alert: &Alert,
    is_first: bool,
    indent: &str,
    out: &mut Output,
) -> io::Result<()> {
    let Some(finding) = alert.finding() else {
        return Ok(());
    };
    if !is_first && finding.details.is_empty() {
        return Ok(());
    }
    let Some(text) = describe::rule_message(alert) else {
        return Ok(());
    };
    let dim = out.palette().dim;
    let label = describe::RULE_MESSAGE_LABEL;
    let text = safe::shortened(&text, 240);
    writeln!(out, "{indent}{dim}{label} {text}{dim:#}")
}
