//! The file that `--output` names: whether it may be replaced, and replacing it whole.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use atrx_logs::{Input, Messages};
use atrx_source::yaml;
use same_file::Handle;

use crate::files;
use crate::markers::is_report;

/// How much of a file is read to tell what it holds.
const HEAD_BYTES: u64 = 1 << 20;

/// Paths under these name an open stream, even when a regular file is behind it.
const STREAM_PATHS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// Where results are written until they are complete.
pub(crate) struct Destination {
    file: File,
    /// What `file` is to replace. A device or a pipe is written directly.
    path: Option<PathBuf>,
}

impl Destination {
    /// The error says why `path` can't be written, or must not be.
    pub(crate) fn open(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<Self> {
        let mut is_stream = STREAM_PATHS.iter().any(|stream| path.starts_with(stream));
        if let Ok(existing) = fs::metadata(path) {
            if existing.is_file() {
                check_replaceable(path, inputs)?;
            } else {
                is_stream = true;
            }
        }
        if is_stream {
            return Ok(Self {
                file: File::create(path)?,
                path: None,
            });
        }
        // The temporary file has no name, so nothing is left of it however the run ends.
        Ok(Self {
            file: tempfile::tempfile_in(path.with_file_name("."))?,
            path: Some(path.into()),
        })
    }

    pub(crate) fn writer(&self) -> io::Result<impl Write + use<>> {
        self.file.try_clone()
    }

    pub(crate) fn replaces_file(&self) -> bool {
        self.path.as_deref().is_some_and(Path::exists)
    }

    pub(crate) fn commit(mut self) -> io::Result<()> {
        let Some(path) = self.path else { return Ok(()) };
        self.file.rewind()?;
        files::replace(&path, self.file)
    }
}

/// Fails if results must not replace the existing file at `path`.
fn check_replaceable(
    path: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> io::Result<()> {
    let mut inputs = inputs.into_iter();
    if is_stdin(path) || inputs.any(|input| files::is_same(input.as_ref(), path)) {
        return Err(io::Error::other("this run reads it"));
    }
    if let Some(reason) = reason_to_keep(path)? {
        return Err(io::Error::other(reason));
    }
    // A rename would replace even a read-only file, so check for permission to write it.
    File::options().append(true).open(path)?;
    Ok(())
}

fn is_stdin(path: &Path) -> bool {
    let Ok(stdin) = Handle::stdin() else {
        return false;
    };
    Handle::from_path(path).is_ok_and(|file| file == stdin)
}

/// Says what the file holds, if that is something that results must not replace.
fn reason_to_keep(path: &Path) -> io::Result<Option<&'static str>> {
    let file = File::open(path)?;
    if is_report(path) {
        return Ok(None);
    }
    let name = path.file_name().unwrap_or_default();
    if name.eq_ignore_ascii_case("SKILL.md") {
        return Ok(Some("it holds a skill"));
    }
    let input = Input::reader("", file.take(HEAD_BYTES));
    let Ok(head) = input.contents(4 * HEAD_BYTES as usize) else {
        return Ok(Some(
            "it can't be read as text (it may be compressed, or UTF-16 with no byte-order mark), \
             so it is no earlier report",
        ));
    };
    if is_rule(&head.text) {
        return Ok(Some("it holds a rule"));
    }
    if is_log(&path.to_string_lossy(), &head.text) {
        return Ok(Some("it holds a log"));
    }
    Ok(None)
}

/// A draft that doesn't load yet counts as a rule too.
fn is_rule(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("detection:"))
        || yaml::parse(text).is_ok_and(|root| root.get("detection").is_some())
}

fn is_log(name: &str, text: &str) -> bool {
    let log = Messages::read(name, text);
    if text.trim_start().starts_with(['{', '[']) {
        return log.counts.recognised + log.counts.without_payload + log.counts.unclaimed > 0;
    }
    // A JUnit report may quote a message on any line.
    if text.starts_with("<?xml") {
        return false;
    }
    if log.texts.is_empty() {
        return log.counts.without_payload > 0;
    }
    let lines: Vec<_> = text.lines().collect();
    log.texts.iter().any(|(line_number, _)| {
        let line = lines.get(*line_number as usize - 1);
        line.is_none_or(|line| !is_quotation(line))
    })
}

/// Whether `line` starts as the lines do on which a report with no marker quotes a message.
fn is_quotation(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let starts = ["  ", " |", "::", "| ", "- "];
    starts.iter().any(|start| line.starts_with(start))
}
