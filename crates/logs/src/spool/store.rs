//! Bytes that are set aside: in memory while they are few, then in an unnamed temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

/// A compression bomb must not fill a large disk.
const MAX_BYTES: u64 = 256 << 30;

/// Where something is in a [`Store`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Extent {
    start: u64,
    pub(crate) length: usize,
}

impl Extent {
    /// As much of these bytes of it as it has.
    pub(crate) fn part(self, bytes: Range<usize>) -> Self {
        let end = bytes.end.min(self.length);
        let start = bytes.start.min(end);
        Self {
            start: self.start + start as u64,
            length: end - start,
        }
    }
}

/// Any thread may append to it, or read from it.
pub(crate) struct Store {
    memory_bytes: usize,
    contents: Mutex<Contents>,
}

/// The bytes are those of the file and then the `latest`. No extent lies partly in each.
#[derive(Default)]
struct Contents {
    file: Option<File>,
    file_bytes: u64,
    latest: Vec<u8>,
}

impl Store {
    /// A store that writes to the disk only when it holds more than `memory_bytes` in memory.
    pub(crate) fn new(memory_bytes: usize) -> Self {
        Self {
            memory_bytes,
            contents: Mutex::default(),
        }
    }

    pub(crate) fn append(&self, bytes: &[u8]) -> io::Result<Extent> {
        let contents = &mut *self.contents();
        let start = contents.file_bytes + contents.latest.len() as u64;
        if start >= MAX_BYTES {
            let message = format!("it would pass {} GiB", MAX_BYTES >> 30);
            return Err(io::Error::other(message));
        }
        if contents.latest.len() + bytes.len() <= self.memory_bytes {
            contents.latest.extend_from_slice(bytes);
        } else {
            let file = match &mut contents.file {
                Some(file) => file,
                none => none.insert(tempfile::tempfile()?),
            };
            file.seek(SeekFrom::Start(contents.file_bytes))?;
            file.write_all(&contents.latest)?;
            file.write_all(bytes)?;
            contents.file_bytes = start + bytes.len() as u64;
            contents.latest.clear();
        }
        Ok(Extent {
            start,
            length: bytes.len(),
        })
    }

    pub(crate) fn read(&self, Extent { start, length }: Extent) -> io::Result<Vec<u8>> {
        let contents = &mut *self.contents();
        match &mut contents.file {
            Some(file) if start < contents.file_bytes => {
                let mut bytes = vec![0; length];
                file.seek(SeekFrom::Start(start))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes)
            }
            _ => Ok(contents.latest[(start - contents.file_bytes) as usize..][..length].to_vec()),
        }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().expect("a panic has ended the scan")
    }
}
