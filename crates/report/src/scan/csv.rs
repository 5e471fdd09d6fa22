//! CSV for a spreadsheet: a row for each alert as it is found.

use std::io::{self, Write};

use atrx_logs::{Alert, AlertKind, Handling, Sink, Summary};

use super::describe;
use crate::output::Output;
use crate::{markers, safe};

/// The header goes on with these after [`markers::CSV`].
const OTHER_COLUMNS: &str = "session,user,server,tool,file,line,path,found_in,matched,context,\
                             evidence,suppressed,fingerprint,format_version,provenance,handling";
const FORMAT_VERSION: &str = "1";

pub(super) struct CsvWriter {
    out: Output,
    has_header: bool,
}

impl CsvWriter {
    pub(super) fn new(out: Output) -> Self {
        Self {
            out,
            has_header: false,
        }
    }

    fn write_header(&mut self) -> io::Result<()> {
        if !self.has_header {
            self.has_header = true;
            write!(self.out, "{}{OTHER_COLUMNS}\r\n", markers::CSV)?;
        }
        Ok(())
    }
}

impl Sink for CsvWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        self.write_header()?;
        let mut row = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::new());
        row.write_record(cells(&alert))?;
        let bytes = row.into_inner().map_err(csv::IntoInnerError::into_error)?;
        self.out.write_all(&bytes)
    }

    fn progress(&mut self, _: &Summary) -> io::Result<()> {
        self.out.flush()
    }

    fn finish(&mut self, _: Summary) -> io::Result<()> {
        self.write_header()?;
        self.out.close()
    }
}

/// An alert's cells, in the order of the header.
fn cells(alert: &Alert) -> [String; 20] {
    let mut matched = "";
    let mut context = String::new();
    let found_in = match &alert.kind {
        AlertKind::Finding(finding) => {
            if let Some(excerpt) = &finding.excerpt {
                matched = &excerpt.matched;
                context = excerpt.text();
            }
            finding.subject.form.name()
        }
        AlertKind::Blocked(blocked) => {
            matched = blocked.value.as_deref().unwrap_or_default();
            context = alert.text();
            "call"
        }
    };
    let mut evidence = Vec::new();
    for message in alert.evidence() {
        let description = message.describe();
        evidence.push(format!("{}:{} {description}", message.file, message.line));
    }
    let origin = &alert.origin;
    [
        alert.severity().as_str(),
        &alert.id(),
        &describe::title(alert),
        origin.time.as_deref().unwrap_or_default(),
        origin.session.as_deref().unwrap_or_default(),
        origin.user.as_deref().unwrap_or_default(),
        origin.server.as_deref().unwrap_or_default(),
        origin.tool.as_deref().unwrap_or_default(),
        &origin.file,
        &origin.line.to_string(),
        origin.path.as_deref().unwrap_or_default(),
        found_in,
        matched,
        &context,
        &evidence.join(" → "),
        &alert.is_suppressed().to_string(),
        &alert.fingerprint,
        FORMAT_VERSION,
        &describe::provenance(alert).unwrap_or_default(),
        origin.handling.map_or("", Handling::as_str),
    ]
    .map(cell)
}

/// `text` on one line, with an apostrophe before what would start a formula.
fn cell(text: &str) -> String {
    let mut parts = Vec::new();
    // Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon, even
    // between quotes.
    for part in safe::printable(text).split(';') {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            parts.push(format!("'{part}"));
        } else {
            parts.push(part.to_owned());
        }
    }
    parts.join(";")
}
