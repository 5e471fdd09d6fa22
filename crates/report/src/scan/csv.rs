//! CSV for a spreadsheet: a row for each alert as it is found.

use std::io::{self, Write};

use atrx_logs::{Alert, AlertKind, Excerpt, Sink, Summary};

use super::describe;
use crate::output::Output;
use crate::{markers, safe};

/// The header goes on with these after [`markers::CSV`].
const OTHER_COLUMNS: &str = "session,user,server,tool,file,line,path,found_in,matched,context,evidence,suppressed,fingerprint,format_version";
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
        let (found_in, matched, context) = match &alert.kind {
            AlertKind::Finding(finding) => {
                let excerpt = finding.excerpt.as_ref();
                (
                    finding.subject.form.name(),
                    excerpt.map(|excerpt| &*excerpt.matched),
                    excerpt.map(Excerpt::text),
                )
            }
            AlertKind::Blocked(blocked) => ("call", blocked.value.as_deref(), Some(alert.text())),
        };
        let evidence = alert.evidence().iter();
        let evidence: Vec<_> = evidence
            .map(|message| format!("{}:{} {}", message.file, message.line, message.describe()))
            .collect();
        let origin = &alert.origin;
        let cells = [
            alert.severity().as_str(),
            &alert.id(),
            &describe::title(&alert),
            origin.time.as_deref().unwrap_or_default(),
            origin.session.as_deref().unwrap_or_default(),
            origin.user.as_deref().unwrap_or_default(),
            origin.server.as_deref().unwrap_or_default(),
            origin.tool.as_deref().unwrap_or_default(),
            &origin.file,
            &origin.line.to_string(),
            origin.path.as_deref().unwrap_or_default(),
            found_in,
            matched.unwrap_or_default(),
            &context.unwrap_or_default(),
            &evidence.join(" → "),
            &alert.is_suppressed().to_string(),
            &alert.fingerprint,
            FORMAT_VERSION,
        ]
        .map(cell);
        let mut row = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::new());
        row.write_record(cells)?;
        self.out
            .write_all(&row.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    fn progress(&mut self, _: &Summary) -> io::Result<()> {
        self.out.flush()
    }

    fn finish(&mut self, _: Summary) -> io::Result<()> {
        self.write_header()?;
        self.out.close()
    }
}

/// `text` on one line, with an apostrophe before what would start a formula. Where the decimal mark is a comma,
/// a spreadsheet starts a new cell at each semicolon, even between quotes.
fn cell(text: &str) -> String {
    let text = safe::printable(text);
    let guarded = text.split(';').map(|part| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            format!("'{part}")
        } else {
            part.into()
        }
    });
    Vec::from_iter(guarded).join(";")
}
