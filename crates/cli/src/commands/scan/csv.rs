//! CSV for a spreadsheet: a row for each alert as it is found.

use std::io::{self, Write};

use atrx_logs::{Account, Alert, Origin};

use super::{Reporter, facts};
use crate::output::Output;
use crate::safe;

/// Without the mark, Excel takes the file for its system's code page.
pub(super) const OPENING: &str = "\u{feff}severity,rule_id,title,time,";
const OTHER_COLUMNS: &str = "session,user,server,tool,file,line,path,found_in,matched,context,evidence,suppressed,fingerprint,format_version";
const VERSION: &str = "1";

#[derive(Default)]
pub(super) struct Csv {
    has_header: bool,
}

impl Csv {
    fn write_header(&mut self, out: &mut Output) -> io::Result<()> {
        if std::mem::replace(&mut self.has_header, true) {
            Ok(())
        } else {
            write!(out, "{OPENING}{OTHER_COLUMNS}\r\n")
        }
    }
}

impl Reporter for Csv {
    fn alert(&mut self, alert: Alert, out: &mut Output) -> io::Result<()> {
        self.write_header(out)?;
        let Origin { file, line, path, time, session, server, tool, user, .. } = alert.origin();
        let (found_in, matched, context) = match &alert {
            Alert::Finding(finding) => {
                let excerpt = finding.excerpt.as_ref();
                let context = excerpt.map(|it| [&*it.before, &it.matched, &it.after].concat());
                (finding.subject.form.name(), excerpt.map(|it| &*it.matched), context)
            }
            Alert::Breach(breach) => ("call", breach.value.as_deref(), Some(breach.violation.reason.clone())),
        };
        let story = Vec::from_iter(
            alert.evidence().iter().map(|it| format!("{}:{} {}", it.file, it.line, it.told())),
        );
        let [time, session, user, server, tool, path, matched] =
            [time, session, user, server, tool, path, matched].map(Option::unwrap_or_default);
        let cells = [
            [alert.severity().as_str(), &alert.id(), &facts::title(&alert), time, session, user].map(cell),
            [server, tool, file, &line.to_string(), path, found_in].map(cell),
            [
                matched,
                &context.unwrap_or_default(),
                &story.join(" → "),
                &alert.is_suppressed().to_string(),
                alert.fingerprint(),
                VERSION,
            ]
            .map(cell),
        ];
        let mut row = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        row.write_record(cells.as_flattened())?;
        out.write_all(&row.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    fn finish(&mut self, _: &Account, out: &mut Output) -> io::Result<()> {
        self.write_header(out)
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
