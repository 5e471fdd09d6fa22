//! Finds and locks the files in which hooks remember a session, and deletes those of old ones.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use atrx_logs::SessionFiles;
use sha2::{Digest, Sha256};

use crate::state;

const NOTES: &str = "notes";
const HOUR: Duration = Duration::from_hours(1);
const WEEK: Duration = Duration::from_hours(7 * 24);
/// Some agents let a call run if its hook times out, so a hook gives up well before that.
const LOCK_WAIT: Duration = Duration::from_secs(5);
const LOCK_RETRY: Duration = Duration::from_millis(1);

/// The folder of a session, which is made if it is missing. The id is hostile, so it is hashed.
pub(super) fn folder(session: &str) -> io::Result<PathBuf> {
    let name = hex::encode(&Sha256::digest(session)[..16]);
    let all = state::folder("sessions")?;
    // To look at every session on every call would be slow.
    if idle_time(&all.join(&name)).is_none_or(|time| time > HOUR) {
        delete_old(&all)?;
    }
    state::folder(&format!("sessions/{name}"))
}

/// The files in a session's `folder`. They are locked until they are closed.
pub(super) fn open(folder: &Path) -> io::Result<SessionFiles> {
    let open = |name| {
        let mut options = state::private_file();
        options
            .read(true)
            .write(true)
            .create(true)
            .open(folder.join(name))
    };
    let notes = open(NOTES)?;
    lock(&notes)?;
    Ok(SessionFiles {
        notes,
        texts: open("texts")?,
        sketches: open("sketches")?,
    })
}

fn lock(file: &File) -> io::Result<()> {
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if start.elapsed() < LOCK_WAIT => {
                thread::sleep(LOCK_RETRY)
            }
            Err(TryLockError::WouldBlock) => return Err(io::Error::other("another hook holds it")),
            other => return Ok(other?),
        }
    }
}

fn idle_time(folder: &Path) -> Option<Duration> {
    let written = fs::metadata(folder.join(NOTES)).ok()?.modified().ok()?;
    Some(written.elapsed().unwrap_or_default())
}

fn delete_old(all: &Path) -> io::Result<()> {
    for entry in fs::read_dir(all)? {
        let folder = entry?.path();
        if idle_time(&folder).is_some_and(|time| time > WEEK) {
            // Another hook may be deleting it too, and the next will try again.
            let _ = fs::remove_dir_all(folder);
        }
    }
    Ok(())
}
