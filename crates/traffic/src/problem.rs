//! What could not be scanned, why, and what to do about it.

use std::fmt;
use std::sync::Arc;

use crate::limits::{ArchiveLimit, Limit};

/// Something that could not be scanned. Any problem makes a scan incomplete.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// The input's name.
    pub file: Arc<str>,
    /// The line, from 1, unless the problem is with the file as a whole.
    pub line: Option<u64>,
    /// What went wrong.
    pub cause: Cause,
}

impl Problem {
    /// A problem on a `line` of `file`, or with the file as a whole.
    pub fn new(file: &Arc<str>, line: Option<u64>, cause: Cause) -> Self {
        Self {
            file: file.clone(),
            line,
            cause,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// Why something could not be scanned.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// The file could not be opened, or read to its end.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// A compressed stream could not be unpacked to its end.
    #[error("cannot be read to its end: {0}")]
    Damaged(String),
    /// No record ended in this many bytes, so reading stopped.
    #[error("stopped reading: no record ended in {} GiB", .0 >> 30)]
    Endless(u64),
    /// The file was named directly, and nothing in it could be scanned.
    #[error("not scanned: {0}")]
    Skipped(Skip),
    /// It is a link in a skill's folder, to something outside that.
    #[error("not followed: this link leads out of its skill")]
    LeavesSkill,
    /// It is a link among the files that an agent loads, to something outside the named folder.
    #[error("not followed: a link leads from here out of the folder")]
    LeavesFolder,
    /// It is a member of an archive, whose path or link leads out of that.
    #[error("this member leads out of its archive")]
    LeavesArchive,
    /// It is a member of an archive, and is encrypted.
    #[error("not read: it is locked with a password")]
    Locked,
    /// An archive is past a limit.
    #[error("not read in full: this archive {0}")]
    LargeArchive(ArchiveLimit),
    /// A client's settings have this mistake in their syntax.
    #[error("cannot read all of these settings: {0}")]
    BadSettings(String),
    /// It is part of a skill, and is a program, an archive or other data that rules can't read.
    #[error("not read: it is {0}, so its skill can't be called clean")]
    Opaque(&'static str),
    /// A record is past a limit.
    #[error("refused a record that {0}")]
    Refused(Limit),
    /// Part of a message has the wrong form.
    #[error("cannot read {0}")]
    Malformed(String),
    /// This many records look like tool traffic, but are of no known kind. The line is the first
    /// one's.
    #[error(
        "not scanned: this looks like tool traffic, but of no kind that atrx knows \
         ({0} in this file)"
    )]
    Unclaimed(u64),
    /// The file is UTF-16 with no byte-order mark, which is not read.
    #[error("not read: it is UTF-16 with no byte-order mark")]
    UnmarkedUtf16,
    /// Some bytes are not text in the encoding of their file.
    #[error(
        "not scanned: the bytes here are not text; they may be compressed, UTF-16 with no \
         byte-order mark, or in another encoding than the file's start"
    )]
    NotText,
    /// atrx's proxy or hook could not record at least this many messages, for this cause.
    #[error("the record has a gap here, of {0} or more messages that could not be written: {1}")]
    Unrecorded(u64, String),
    /// A later atrx wrote this line of its record.
    #[error("this line is of a later version of atrx's record")]
    LaterRecord,
    /// The rule with this id ran out of budget on a message.
    #[error("{0} ran out of budget, so it may or may not match")]
    Undecided(String),
    /// What trace rules need of one trace takes more than this many bytes.
    #[error("this span's trace takes more than {} MiB, so trace rules did not run on it", .0 >> 20)]
    TooManySpans(usize),
    /// Messages could not be set aside on disk, so that they could not be judged.
    #[error("findings are missing: cannot keep messages on disk: {0}")]
    NotKept(String),
    /// A stream has dropped earlier messages on which a finding here could have rested.
    #[error(
        "earlier messages were forgotten to bound memory, so a finding may be missed from here on"
    )]
    Forgotten,
    /// A scan of files has done so, since one session or group took more than this many bytes.
    #[error(
        "what is kept of the messages before this one passed {} GiB, so a finding may be missed \
         from here on", .0 >> 30
    )]
    TooMuchState(u64),
    /// A message of a stream came after later ones, which were judged without it.
    #[error(
        "this message is earlier than some that were judged without it, so a finding may be missed"
    )]
    OutOfOrder,
}

impl Cause {
    /// What to do about it.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Skipped(Skip::NoSpanPayloads) => {
                "turn on content capture in the instrumentation, and export again"
            }
            Self::Unreadable(_) => "check that the path exists and that you may read it",
            Self::LeavesSkill | Self::LeavesFolder => {
                "see where it leads; if you trust that, scan it by its own path"
            }
            Self::LeavesArchive => "don't unpack it: it could replace or expose files elsewhere",
            Self::Locked => "ask for a copy with no password; a lock keeps scanners out",
            Self::LargeArchive(_) => "list its members, and scan those that you need by themselves",
            Self::BadSettings(_) => {
                "correct them, and scan again; what follows was read only as text"
            }
            Self::Skipped(Skip::NoFiles) => {
                "name a folder with logs, skills or an agent's files in it, or name the files"
            }
            Self::Opaque(_) => {
                "examine it yourself, or unpack it; scan a copy of the skill without it"
            }
            Self::Damaged(_) => {
                "copy it again, or unpack it yourself; what could be unpacked was scanned"
            }
            Self::Endless(_) => {
                "check that this is a log; the records before that one were scanned"
            }
            Self::Skipped(Skip::Archive(_)) => "unpack it, and scan what it holds",
            Self::Skipped(_) => {
                "scan a capture with whole messages in it, or use scan-skill for a document"
            }
            Self::Refused(_) => {
                "look at this record yourself, or divide it; the other records were scanned"
            }
            Self::Unclaimed(_) => {
                "look at such records yourself, or capture the MCP traffic; the others were scanned"
            }
            Self::Unrecorded(..) => {
                "look for those messages in the agent's own logs; the rest were scanned"
            }
            Self::LaterRecord => "scan it with the atrx that wrote it",
            Self::UnmarkedUtf16 => "save it as UTF-8, or as UTF-16 with a byte-order mark",
            Self::NotText => "divide the file there, or save all of it as UTF-8, and scan it again",
            Self::Malformed(_) => "correct it in the log; the rest of the message was scanned",
            Self::TooManySpans(_) => {
                "raise the limit on a record's size; the other traces were judged"
            }
            Self::NotKept(_) => "set TMPDIR to a writable folder with room for the unpacked logs",
            Self::Forgotten | Self::OutOfOrder => {
                "save the stream to a file, and scan that: files are put in order, and kept whole"
            }
            Self::TooMuchState(_) => "log each session's id, or scan fewer rotations at once",
            Self::Undecided(_) => "look at this message yourself, or simplify the rule's pattern",
        }
    }
}

/// Why nothing in a file was scanned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Skip {
    /// It is empty or blank.
    #[error("it is empty")]
    Empty,
    /// It holds text, but no JSON.
    #[error(
        "it holds no JSON messages; some clients log that a message was sent, but not its \
         payload"
    )]
    NoJson,
    /// It holds JSON, but of no known shape.
    #[error("it holds JSON, but no message of a kind that atrx knows")]
    UnknownShape,
    /// It is an OpenTelemetry export with no tool's arguments or result.
    #[error(
        "it is an OpenTelemetry export with no tool payloads; attributes such as \
         gen_ai.tool.call.arguments and gen_ai.tool.call.result are opt-in"
    )]
    NoSpanPayloads,
    /// It is a log of a known kind, with the messages left out.
    #[error("{0}")]
    NoPayloads(Omission),
    /// It is packed in this format, which is neither gzip nor zstd.
    #[error(
        "it is packed with {0}; only gzip, zstd, and files that are called .zip or .tar are read"
    )]
    Archive(&'static str),
    /// It is Markdown in a folder, and nothing that an agent loads.
    #[error(
        "in a folder, Markdown is read only in a skill or a plugin, or where an agent loads it"
    )]
    NotASkill,
    /// Only what an agent loads or runs was wanted, and this is no such file.
    #[error("no agent loads or runs it unasked")]
    NotLoaded,
    /// It is in a skill's folder, and is a picture, a font, a sound or a video.
    #[error("it is not text")]
    Binary,
    /// It is a pipe, a socket or a device in a folder, which reading could wait on for ever.
    #[error("it is not a regular file")]
    NotAFile,
    /// It is a folder with no file of the wanted kind.
    #[error("the folder holds no file to scan")]
    NoFiles,
    /// It is an archive with no member that could be text.
    #[error("the archive holds no text")]
    NoMembers,
}

/// A kind of log that can speak of messages without holding them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Omission {
    /// Claude Desktop, in builds since July 2026.
    #[error(
        "it names messages but holds no payloads, which Claude Desktop has left out since July 2026"
    )]
    ClaudeDesktop,
    /// VS Code, above the debug level.
    #[error("it holds no payloads; VS Code logs them only at the debug or trace level")]
    VsCode,
    /// Cursor.
    #[error("it looks like Cursor's log, which holds no payloads")]
    Cursor,
    /// An HTTP archive saved without content.
    #[error("it is an HTTP archive with no MCP payloads; it may have been saved without bodies")]
    Har,
    /// A gateway that records only methods and times.
    #[error("it names MCP methods but holds no payloads; logging them may be turned off")]
    Gateway,
}
