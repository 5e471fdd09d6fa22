//! The messages that a record lacks, until their gap is marked in it.
//!
//! A hook ends before the record can be written again, so a gap waits as a note in atrx's state,
//! under the record's path. Whoever removes the note owns the gap.

use std::fs;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::now;
use crate::state;

/// The version of the notes, which is in their names since a note may be empty.
const NOTE_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Gap {
    /// At least this many were lost.
    messages: u64,
    /// When the first was lost, and why.
    since: Option<String>,
    cause: Option<String>,
}

impl Gap {
    /// On a full disk a note can often be made, but not filled.
    const UNKNOWN: Self = Self {
        messages: 1,
        since: None,
        cause: None,
    };

    fn join(self, later: Self) -> Self {
        Self {
            messages: self.messages.saturating_add(later.messages),
            since: self.since.or(later.since),
            cause: self.cause.or(later.cause),
        }
    }
}

pub(super) struct Gaps {
    note: Option<PathBuf>,
    /// A gap that could not be put in the note.
    unsaved: Option<Gap>,
}

impl Gaps {
    pub(super) fn of(record: &Path) -> Self {
        let note = || {
            let record = path::absolute(record)?;
            let key = hex::encode(Sha256::digest(record.as_os_str().as_encoded_bytes()));
            io::Result::Ok(state::folder("record-gaps")?.join(format!("{key}.v{NOTE_VERSION}")))
        };
        Self {
            note: note().ok(),
            unsaved: None,
        }
    }

    /// Notes one more lost message.
    pub(super) fn add_message(&mut self, cause: &io::Error) {
        let lost = Gap {
            messages: 1,
            since: Some(now()),
            cause: Some(cause.to_string()),
        };
        let gap = match self.take() {
            Some(earlier) => earlier.join(lost),
            None => lost,
        };
        self.keep(gap);
    }

    /// Hands the gap, if there is one, to `write`. It goes on waiting if that fails.
    pub(super) fn mark(&mut self, write: impl FnOnce(&Gap) -> io::Result<()>) -> io::Result<()> {
        match self.take() {
            Some(gap) => write(&gap).inspect_err(|_| self.keep(gap)),
            None => Ok(()),
        }
    }

    fn take(&mut self) -> Option<Gap> {
        let mut gaps = Vec::from_iter(self.unsaved.take());
        if let Some(note) = &self.note
            && let Ok(lines) = fs::read(note)
            && fs::remove_file(note).is_ok()
        {
            let noted = serde_json::Deserializer::from_slice(&lines).into_iter::<Gap>();
            gaps.extend(noted.map_while(Result::ok));
            if gaps.is_empty() {
                gaps.push(Gap::UNKNOWN);
            }
        }
        gaps.into_iter().reduce(Gap::join)
    }

    fn keep(&mut self, gap: Gap) {
        let save = |note| {
            let mut file = state::private_file().append(true).create(true).open(note)?;
            file.write_all(&serde_json::to_vec(&gap)?)
        };
        if self.note.as_ref().is_none_or(|note| save(note).is_err()) {
            self.unsaved = Some(gap);
        }
    }
}
