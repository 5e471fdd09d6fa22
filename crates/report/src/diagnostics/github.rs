//! Annotations for GitHub Actions, written as workflow commands.

use std::io::{self, Write};

use atrx_engine::Diagnostic;

use super::help_lines;
use super::list::DiagnosticList;
use crate::{safe, words};

/// Writes an annotation for each issue, and then the caveats and the verdict.
pub(crate) fn write(out: &mut impl Write, list: &DiagnosticList) -> io::Result<()> {
    // GitHub shows only a step's first few annotations.
    let mut issues: Vec<_> = list.issues.iter().collect();
    issues.sort_by_key(|issue| !issue.is_urgent);
    for issue in issues {
        annotate(out, &issue.diagnostic)?;
    }
    for caveat in &list.caveats {
        notice(out, caveat.title, &caveat.message)?;
    }
    notice(out, list.command, &list.verdict)
}

/// Writes `diagnostic` as one annotation on its line.
fn annotate(out: &mut impl Write, diagnostic: &Diagnostic) -> io::Result<()> {
    let command = words::level(diagnostic.level);
    let name = diagnostic.source.name();
    // GitHub compares the name with the paths in the diff, which have no `./`.
    let file = property(name.trim_start_matches("./"));
    let (line, column) = diagnostic.position();
    let title = property(diagnostic.code);
    write!(
        out,
        "::{command} file={file},line={line},col={column},title={title}::{}",
        data(&diagnostic.message)
    )?;
    for note in help_lines(diagnostic) {
        write!(out, "%0A{}", data(note))?;
    }
    writeln!(out)
}

/// Writes an annotation about the run as a whole.
fn notice(out: &mut impl Write, title: &str, message: &str) -> io::Result<()> {
    writeln!(out, "::notice title={}::{}", property(title), data(message))
}

/// Printable text has no line break, so it can't start a command of its own.
fn data(text: &str) -> String {
    safe::printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_end_a_property_or_start_a_command() {
        let mut out = Vec::new();
        notice(&mut out, "a,b::c", "100%0A\n::error::x").unwrap();
        assert_eq!(out, b"::notice title=a%2Cb%3A%3Ac::100%250A\\n::error::x\n");
    }
}
