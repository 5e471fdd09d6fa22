//! Records set aside until a file's end: in memory while they are few, then in an unnamed temporary
//! file.

use std::io::{self, Read, Seek, SeekFrom, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Deserializer;
use tempfile::SpooledTempFile;

/// How much is held before it is written out. A small export never touches the disk.
const MAX_MEMORY_BYTES: usize = 1 << 20;

/// A compression bomb of spans must not fill the disk.
const MAX_FILE_BYTES: u64 = 16 << 30;

/// How much a list gathers before it moves to the store.
const CHUNK_BYTES: usize = 16 << 10;

/// Where something is in a [`Store`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Extent {
    start: u64,
    pub(super) length: usize,
}

pub(crate) struct Store {
    file: SpooledTempFile,
    length: u64,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            file: SpooledTempFile::new(MAX_MEMORY_BYTES),
            length: 0,
        }
    }
}

impl Store {
    pub(crate) fn put(&mut self, record: &impl Serialize) -> io::Result<Extent> {
        self.append(&serde_json::to_vec(record)?)
    }

    pub(crate) fn get<T: DeserializeOwned>(&mut self, extent: Extent) -> io::Result<T> {
        Ok(serde_json::from_slice(&self.read(extent)?)?)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<Extent> {
        if self.length >= MAX_FILE_BYTES {
            return Err(io::Error::other(format!(
                "they take more than {} GiB",
                MAX_FILE_BYTES >> 30
            )));
        }
        let start = self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(Extent {
            start,
            length: bytes.len(),
        })
    }

    fn read(&mut self, extent: Extent) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; extent.length];
        self.file.seek(SeekFrom::Start(extent.start))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// Records in the order of their arrival, all but the latest of them in a [`Store`].
#[derive(Default)]
pub(super) struct RecordList {
    chunks: Vec<Extent>,
    latest: Vec<u8>,
}

impl RecordList {
    pub(super) fn push(&mut self, store: &mut Store, record: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.latest, record)?;
        if self.latest.len() >= CHUNK_BYTES {
            let chunk = std::mem::take(&mut self.latest);
            self.chunks.push(store.append(&chunk)?);
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        self.latest.len() + self.chunks.iter().map(|chunk| chunk.length).sum::<usize>()
    }

    pub(super) fn drain<T: DeserializeOwned>(
        self,
        store: &mut Store,
        mut visit: impl FnMut(&mut Store, T) -> io::Result<()>,
    ) -> io::Result<()> {
        for chunk in self.chunks {
            let bytes = store.read(chunk)?;
            for record in Deserializer::from_slice(&bytes).into_iter() {
                visit(store, record?)?;
            }
        }
        for record in Deserializer::from_slice(&self.latest).into_iter() {
            visit(store, record?)?;
        }
        Ok(())
    }
}
