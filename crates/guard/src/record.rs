//! The log of a proxy or a hook: a line for each message, in a wrapper that `scan` reads.
//!
//! Many processes may write to one record. Each line is one write to a file that is open for
//! appending, so their lines don't mix.

mod gap;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atrx_source::Failure;
use atrx_traffic::{Context, Handling, RECORD_VERSION};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::json;

use self::gap::Gaps;
use crate::state;

/// For a hook, the agent is the client and the tool is the server.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Direction {
    #[serde(rename = "client_to_server")]
    ToServer,
    #[serde(rename = "server_to_client")]
    ToClient,
}

/// One line of the record.
pub(crate) struct Entry<'a> {
    /// Its time, session and server are written.
    context: &'a Context<'a>,
    direction: Direction,
    message: &'a str,
    handling: Handling,
    reasons: &'a [String],
    tools: &'a [String],
}

impl<'a> Entry<'a> {
    /// A message that was forwarded. If `message` is not JSON, it is recorded as a string.
    pub(crate) fn new(context: &'a Context<'a>, direction: Direction, message: &'a str) -> Self {
        Self {
            context,
            direction,
            message,
            handling: Handling::Forwarded,
            reasons: &[],
            tools: &[],
        }
    }

    /// Says what was done with it. The `reasons` must be masked, as those of a decision are.
    pub(crate) fn handled(self, handling: Handling, reasons: &'a [String]) -> Self {
        Self {
            handling,
            reasons,
            ..self
        }
    }

    /// Says that this was done only to these `tools` of a list.
    #[cfg(unix)]
    pub(crate) fn only_to(self, tools: &'a [String]) -> Self {
        Self { tools, ..self }
    }

    /// The message is written as it came, so it is not parsed and serialised again. It comes last,
    /// so that a line that is cut still says what was done.
    fn line(&self) -> String {
        let mut head = json!({
            "time": self.context.time,
            "session": self.context.session,
            "server": self.context.server,
            "direction": self.direction,
            "format_version": RECORD_VERSION,
        });
        if self.handling != Handling::Forwarded {
            head["action"] = self.handling.as_str().into();
            for (key, texts) in [("reasons", self.reasons), ("tools", self.tools)] {
                if !texts.is_empty() {
                    head[key] = texts.into();
                }
            }
        }
        let head = head.to_string();
        let open_head = &head[..head.len() - 1];
        let message = if serde_json::from_str::<IgnoredAny>(self.message).is_ok() {
            // JSON has line breaks only between its tokens.
            self.message.trim().replace(['\n', '\r'], " ")
        } else {
            json!(self.message).to_string()
        };
        format!("{open_head},\"message\":{message}}}\n")
    }
}

/// The present time, as the record writes it.
fn now() -> String {
    format!("{:.3}", Timestamp::now())
}

/// The context of a message that passes now, with nothing yet but its time.
pub(crate) fn context_now() -> Context<'static> {
    Context {
        time: Some(now().into()),
        ..Context::default()
    }
}

pub(crate) struct Record {
    path: PathBuf,
    /// A pipe or a device, whose reader would take its closing for the end. A regular file is
    /// opened for each line, so the record follows any kind of rotation.
    stream: Option<File>,
    gaps: Gaps,
}

impl Record {
    /// The file is not touched until something is written.
    pub(crate) fn new(path: PathBuf) -> Self {
        Self {
            gaps: Gaps::of(&path),
            path,
            stream: None,
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Appends a line. If that fails, the next writer to succeed marks the gap, in this process or
    /// in another.
    pub(crate) fn append(&mut self, entry: &Entry<'_>) -> Result<(), Failure> {
        self.write(&entry.line()).map_err(|error| {
            self.gaps.add_message(&error);
            self.failure(&error)
        })
    }

    /// Makes the file if it is missing, and marks any gap that waits.
    pub(crate) fn flush(&mut self) -> Result<(), Failure> {
        self.write("").map_err(|error| self.failure(&error))
    }

    fn write(&mut self, line: &str) -> io::Result<()> {
        let mut file = match self.stream.take() {
            Some(stream) => stream,
            None => open_privately(&self.path)?,
        };
        let is_regular = file.metadata()?.is_file();
        let marked = self.gaps.mark(|gap| {
            // The write that failed may have left part of a line.
            let is_whole = is_regular && ends_with_whole_line(&self.path);
            let start = if is_whole { "" } else { "\n" };
            let mark = json!({"time": now(), "format_version": RECORD_VERSION, "gap": gap});
            file.write_all(format!("{start}{mark}\n").as_bytes())
        });
        let written = marked.and_then(|()| file.write_all(line.as_bytes()));
        if !is_regular {
            self.stream = Some(file);
        }
        written
    }

    fn failure(&self, error: &io::Error) -> Failure {
        Failure::new(format!("cannot record to {}: {error}", self.path.display()))
            .with_advice("name a file of your own, in a folder that exists, on a disk with room")
    }
}

fn open_privately(path: &Path) -> io::Result<File> {
    let file = state::private_file().append(true).create(true).open(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        const OWNER_ONLY: u32 = 0o600;
        let metadata = file.metadata()?;
        if metadata.is_file() && metadata.permissions().mode() & 0o777 != OWNER_ONLY {
            file.set_permissions(PermissionsExt::from_mode(OWNER_ONLY))?;
        }
    }
    Ok(file)
}

fn ends_with_whole_line(path: &Path) -> bool {
    let check = || {
        let mut file = File::open(path)?;
        let mut last = [b'\n'];
        if file.metadata()?.len() > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        io::Result::Ok(last == [b'\n'])
    };
    check().unwrap_or(false)
}
