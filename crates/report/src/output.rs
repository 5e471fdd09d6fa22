//! Where results and remarks go.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use atrx_source::Failure;
use serde::Serialize;

use crate::destination::Destination;
use crate::status::Status;
use crate::{safe, words};

/// The styles of one stream, all empty where it takes no colour. Write `{bad}text{bad:#}`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Palette {
    /// For what passed.
    pub good: Style,
    /// For failures and errors.
    pub bad: Style,
    /// For warnings.
    pub warn: Style,
    /// For headings.
    pub bold: Style,
    /// For details.
    pub dim: Style,
}

impl Palette {
    /// The styles of standard error.
    pub fn for_stderr() -> Self {
        Self::new(AutoStream::choice(&io::stderr()))
    }

    /// Whether any style does anything.
    pub fn has_colour(&self) -> bool {
        *self != Self::default()
    }

    /// The style of the verdict on a run that ended with `status`.
    pub(crate) fn verdict_style(&self, status: Status) -> Style {
        if status == Status::Clean {
            self.good
        } else {
            self.bad
        }
    }

    fn new(choice: ColorChoice) -> Self {
        if choice == ColorChoice::Never {
            return Self::default();
        }
        Self {
            good: AnsiColor::Green.on_default().bold(),
            bad: AnsiColor::Red.on_default().bold(),
            warn: AnsiColor::Yellow.on_default().bold(),
            bold: Style::new().bold(),
            dim: Style::new().dimmed(),
        }
    }
}

/// Standard output or the `--output` file, buffered. A file is left as it was until `close`.
pub struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    palette: Palette,
    destination: Option<Destination>,
}

impl Output {
    /// Opens `path`, or standard output for none or `-`. Refuses to replace one of the run's
    /// `inputs`, a log or a rule.
    pub fn open(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Failure> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Self::stdout());
        };
        let refuse = |cause: io::Error| {
            Failure::new(format!("cannot write {}: {cause}", path.display()))
                .with_advice("give --output another file, in a folder that exists")
        };
        let destination = Destination::open(path, inputs).map_err(refuse)?;
        let writer = Box::new(destination.writer().map_err(refuse)?);
        Ok(Self {
            destination: Some(destination),
            ..Self::new(writer, Palette::default())
        })
    }

    /// Standard output, in colour if it takes that.
    pub fn stdout() -> Self {
        let palette = Palette::new(AutoStream::choice(&io::stdout()));
        if palette.has_colour() {
            Self::new(Box::new(AutoStream::always(io::stdout())), palette)
        } else {
            Self::new(Box::new(io::stdout()), palette)
        }
    }

    fn new(writer: Box<dyn Write + Send>, palette: Palette) -> Self {
        Self {
            writer: BufWriter::with_capacity(64 << 10, writer),
            palette,
            destination: None,
        }
    }

    /// Flushes the results, and puts them in the place of the `--output` file.
    pub fn close(&mut self) -> io::Result<()> {
        self.flush()?;
        match self.destination.take() {
            Some(destination) => destination.commit(),
            None => Ok(()),
        }
    }

    /// Whether `close` would put the results in the place of a file.
    pub fn replaces_file(&self) -> bool {
        self.destination
            .as_ref()
            .is_some_and(Destination::replaces_file)
    }

    pub(crate) fn palette(&self) -> Palette {
        self.palette
    }

    /// Writes one row of JSON Lines.
    pub(crate) fn json_line(&mut self, row: &impl Serialize) -> io::Result<()> {
        self.json_text(&serde_json::to_string(row)?)
    }

    /// Writes one row of JSON Lines that a scan has masked already, so it only needs escaping.
    pub(crate) fn scanned_json_line(&mut self, row: &impl Serialize) -> io::Result<()> {
        let json = serde_json::to_string(row)?;
        writeln!(self, "{}", atrx_source::escape::json(&json))
    }

    /// Writes an indented JSON document.
    pub(crate) fn json_document(&mut self, document: &impl Serialize) -> io::Result<()> {
        self.json_text(&serde_json::to_string_pretty(document)?)
    }

    fn json_text(&mut self, json: &str) -> io::Result<()> {
        writeln!(self, "{}", safe::json(json))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes an indented line, such as `3 files not scanned`, for each count that is not zero. A count
/// is a number, a singular noun and a remark.
pub(crate) fn write_counts(out: &mut impl Write, counts: &[(u64, &str, &str)]) -> io::Result<()> {
    for &(number, noun, remark) in counts {
        if number > 0 {
            writeln!(out, "  {} {remark}", words::count(number, noun))?;
        }
    }
    Ok(())
}

/// Writes the line that marks the results of a run on a pack as incomplete.
pub(crate) fn write_incomplete(out: &mut Output) -> io::Result<()> {
    let bad = out.palette().bad;
    writeln!(
        out,
        "{bad}Incomplete{bad:#}: something could not be read or decided; see the errors."
    )
}

/// Writes a line to standard error. Hostile text in it must already be printable.
pub fn note(line: impl Display) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}
