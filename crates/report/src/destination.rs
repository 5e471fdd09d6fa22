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

/// Where results are written until they are whole.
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
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_file) {
            let is_read = Handle::stdin()
                .is_ok_and(|stdin| Handle::from_path(path).is_ok_and(|own| own == stdin))
                || inputs
                    .into_iter()
                    .any(|input| files::is_same(input.as_ref(), path));
            if let Some(objection) = if is_read {
                Some("this run reads it")
            } else {
                objection(path)?
            } {
                return Err(io::Error::other(objection));
            }
            // A rename would replace a file that may not be written.
            File::options().append(true).open(path)?;
        }
        let is_stream = existing.is_some_and(|existing| !existing.is_file())
            || ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
                .iter()
                .any(|alias| path.starts_with(alias));
        Ok(match is_stream {
            true => Self {
                file: File::create(path)?,
                path: None,
            },
            // It has no name, so nothing is left of it however the run ends.
            false => Self {
                file: tempfile::tempfile_in(path.with_file_name("."))?,
                path: Some(path.into()),
            },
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

/// What the file holds, if that is something that results must not replace.
fn objection(path: &Path) -> io::Result<Option<&'static str>> {
    let head =
        Input::reader("", File::open(path)?.take(HEAD_BYTES)).contents(4 * HEAD_BYTES as usize);
    Ok(match head.map(|head| head.text) {
        _ if is_report(path) => None,
        _ if path
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md")) =>
        {
            Some("it holds a skill")
        }
        Err(_) => Some(
            "it can't be read as text (it may be compressed, or UTF-16 with no byte-order mark), \
             so it is no earlier report",
        ),
        Ok(text) if is_rule(&text) => Some("it holds a rule"),
        Ok(text) => is_log(&path.to_string_lossy(), &text).then_some("it holds a log"),
    })
}

/// Even one that doesn't load yet.
fn is_rule(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("detection:"))
        || yaml::parse(text).is_ok_and(|root| root.get("detection").is_some())
}

fn is_log(name: &str, text: &str) -> bool {
    let (log, lines) = (Messages::read(name, text), Vec::from_iter(text.lines()));
    if text.trim_start().starts_with(['{', '[']) {
        return log.counts.recognised + log.counts.without_payload + log.counts.unclaimed > 0;
    }
    // The other reports quote a message only on lines like these.
    let is_quoted = |line: &str| {
        let line = line.trim_start_matches(|c: char| c.is_ascii_digit());
        ["  ", " |", "::", "| ", "- "]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let is_own = |(line, _): &(u64, String)| {
        lines
            .get(*line as usize - 1)
            .is_none_or(|line| !is_quoted(line))
    };
    !text.starts_with("<?xml")
        && (log.texts.iter().any(is_own)
            || (log.texts.is_empty() && log.counts.without_payload > 0))
}
