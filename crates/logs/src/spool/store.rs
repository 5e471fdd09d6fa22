//! Bytes that are set aside: in memory while they are few, then in an unnamed temporary file.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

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
pub(crate) struct Store(Mutex<SpooledTempFile>);

impl Store {
    /// A store that touches the disk only once it holds more than `memory_bytes`.
    pub(crate) fn new(memory_bytes: usize) -> Self {
        Self(Mutex::new(SpooledTempFile::new(memory_bytes)))
    }

    pub(crate) fn append(&self, bytes: &[u8]) -> io::Result<Extent> {
        let mut file = self.file();
        let start = file.seek(SeekFrom::End(0))?;
        if start >= MAX_BYTES {
            let message = format!("it would pass {} GiB", MAX_BYTES >> 30);
            return Err(io::Error::other(message));
        }
        file.write_all(bytes)?;
        Ok(Extent {
            start,
            length: bytes.len(),
        })
    }

    pub(crate) fn read(&self, extent: Extent) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; extent.length];
        let mut file = self.file();
        file.seek(SeekFrom::Start(extent.start))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn file(&self) -> MutexGuard<'_, SpooledTempFile> {
        self.0.lock().expect("a panic has ended the scan")
    }
}
