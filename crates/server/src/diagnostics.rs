//! A diagnostic in the protocol's terms.

use std::ops::Range;

use atrx_engine::{Diagnostic, Level};
use atrx_report::safe;
use atrx_source::first_line;
use lsp_types::{DiagnosticSeverity, NumberOrString};

use crate::buffer::Buffer;

/// The bytes that an editor underlines. All of a long case would be too much.
pub(crate) fn underlined(diagnostic: &Diagnostic) -> Range<usize> {
    first_line(&diagnostic.source, &diagnostic.span)
}

pub(crate) fn convert(buffer: &Buffer, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let mut lines = vec![safe::printable(&diagnostic.message)];
    for line in diagnostic.help.as_deref().unwrap_or_default().lines() {
        lines.push(safe::printable(line));
    }
    let severity = match diagnostic.level {
        Level::Error => DiagnosticSeverity::ERROR,
        Level::Warning => DiagnosticSeverity::WARNING,
    };
    lsp_types::Diagnostic {
        range: buffer.range(&underlined(diagnostic)),
        severity: Some(severity),
        code: Some(NumberOrString::String(diagnostic.code.into())),
        source: Some("atrx".into()),
        message: lines.join("\n"),
        ..lsp_types::Diagnostic::default()
    }
}
