//! Records that are set aside under keys, and then handed back with those of each key together.
//!
//! This is how a scan of files gathers its sessions and traces, whatever their number. Records are
//! divided into partitions by key. Only the headers of a partition and its first records are in
//! memory at once, and each other record is read when its turn comes.

pub(crate) mod rule_by_id;
pub(crate) mod store;

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::marker::PhantomData;
use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use atrx_engine::Pack;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::store::{Extent, Store};
use crate::parallel::map_in_order;

/// So many of a key's highest bits pick its partition.
const PARTITION_BITS: u32 = 7;
/// How much a partition gathers before that moves to the store.
const CHUNK_BYTES: usize = 8 << 10;
/// So much of a partition stays in memory once its headers have been read.
const KEPT_BYTES: usize = 2 << 20;
/// A small scan never touches the disk.
pub(crate) const MEMORY_BYTES: usize = 1 << 20;

/// Records of type `R`, each with a small header of type `H`. Keys must be spread over all their
/// range, as hashes are.
pub(crate) struct Spool<'e, H, R> {
    pack: &'e Pack,
    store: Store,
    partitions: Mutex<BTreeMap<u64, Partition>>,
    types: PhantomData<fn(H, R)>,
}

/// A sequence of frames, each of which is a key, a header and a [`Body`].
#[derive(Default)]
struct Partition {
    chunks: Vec<Extent>,
    latest: Vec<u8>,
}

/// Where a frame's record is.
#[derive(Serialize, Deserialize)]
enum Body {
    /// It is in so many bytes after the frame.
    Follows(usize),
    Apart(Extent),
}

/// A record that has not been loaded.
pub(crate) struct Entry<H> {
    key: u64,
    pub(crate) header: H,
    pub(crate) extent: Extent,
    /// The chunk that holds it and its bytes there, if that chunk is in memory.
    kept: Option<(Arc<Vec<u8>>, Range<usize>)>,
}

impl<'e, H, R> Spool<'e, H, R>
where
    H: Serialize + DeserializeOwned,
    R: Serialize + DeserializeOwned,
{
    /// The rules that the records refer to must be in `pack`.
    pub(crate) fn new(pack: &'e Pack) -> Self {
        Self {
            pack,
            store: Store::new(MEMORY_BYTES),
            partitions: Mutex::default(),
            types: PhantomData,
        }
    }

    pub(crate) fn push(&self, key: u64, header: &H, record: &R) -> io::Result<()> {
        let record = encode(record)?;
        // A large record is stored by itself, so that it is not copied, nor read with the headers.
        let body = if record.len() > KEPT_BYTES {
            Body::Apart(self.store.append(&record)?)
        } else {
            Body::Follows(record.len())
        };
        let mut partitions = self.partitions();
        let partition = partitions.entry(key >> (64 - PARTITION_BITS)).or_default();
        let start = postcard::to_extend(&(key, header, &body), take(&mut partition.latest));
        partition.latest = start.map_err(io::Error::other)?;
        if let Body::Follows(_) = body {
            partition.latest.extend_from_slice(&record);
        }
        if partition.latest.len() >= CHUNK_BYTES {
            let chunk = take(&mut partition.latest);
            partition.chunks.push(self.store.append(&chunk)?);
        }
        Ok(())
    }

    pub(crate) fn load(&self, entry: &Entry<H>) -> io::Result<R> {
        let bytes = match &entry.kept {
            Some((chunk, bytes)) => &chunk[bytes.clone()],
            None => &self.store.read(entry.extent)?,
        };
        rule_by_id::PACK.set(self.pack, || {
            postcard::from_bytes(bytes).map_err(io::Error::other)
        })
    }

    /// Gives `visit` the entries of each key, on up to `jobs` threads. Those that one thread pushed
    /// are in the order of their pushes. Each thread has a `T` of its own to add to, and those
    /// are returned.
    pub(crate) fn for_each_key<T: Default + Send>(
        &self,
        jobs: usize,
        visit: impl Fn(&mut [Entry<H>], &mut T) -> io::Result<()> + Sync,
    ) -> io::Result<Vec<T>> {
        let mut partitions = Vec::from_iter(take(&mut *self.partitions()).into_values());
        // The largest is taken first, so that a long session doesn't start last.
        partitions.sort_by_key(|partition| partition.chunks.len());
        let jobs = jobs.min(partitions.len());
        let waiting = Mutex::new(partitions);
        let next = || waiting.lock().expect("a panic has ended the scan").pop();
        let visit_partitions = |_| -> io::Result<T> {
            let mut total = T::default();
            while let Some(partition) = next() {
                for entries in self.entries(partition)?.chunk_by_mut(|a, b| a.key == b.key) {
                    visit(entries, &mut total)?;
                }
            }
            Ok(total)
        };
        let mut totals = Vec::new();
        map_in_order(jobs, 0..jobs, visit_partitions, |total| {
            total.map(|total| totals.push(total))
        })?;
        Ok(totals)
    }

    /// The records of each key, in the order of the keys.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = io::Result<Vec<R>>> {
        let mut partitions = take(&mut *self.partitions()).into_values();
        let mut entries = VecDeque::new();
        std::iter::from_fn(move || {
            if entries.is_empty() {
                match self.entries(partitions.next()?) {
                    Ok(next) => entries = next.into(),
                    Err(error) => return Some(Err(error)),
                }
            }
            let key = entries.front()?.key;
            let of_key = entries.iter().take_while(|entry| entry.key == key).count();
            Some(
                entries
                    .drain(..of_key)
                    .map(|entry| self.load(&entry))
                    .collect(),
            )
        })
    }

    /// They are sorted by key.
    fn entries(&self, mut partition: Partition) -> io::Result<Vec<Entry<H>>> {
        partition.chunks.push(self.store.append(&partition.latest)?);
        let mut entries = Vec::new();
        let mut bytes_read = 0;
        for chunk in partition.chunks {
            let bytes = Arc::new(self.store.read(chunk)?);
            bytes_read += bytes.len();
            let mut rest = &bytes[..];
            while !rest.is_empty() {
                let ((key, header, body), after): ((u64, H, Body), _) =
                    postcard::take_from_bytes(rest).map_err(io::Error::other)?;
                rest = after;
                let (extent, kept) = match body {
                    Body::Apart(extent) => (extent, None),
                    Body::Follows(length) => {
                        let start = bytes.len() - after.len();
                        let own = start..start + length;
                        rest = &after[length..];
                        let kept = (bytes_read <= KEPT_BYTES).then(|| (bytes.clone(), own.clone()));
                        (chunk.part(own), kept)
                    }
                };
                entries.push(Entry {
                    key,
                    header,
                    extent,
                    kept,
                });
            }
        }
        entries.sort_by_key(|entry| entry.key);
        Ok(entries)
    }

    fn partitions(&self) -> MutexGuard<'_, BTreeMap<u64, Partition>> {
        self.partitions.lock().expect("a panic has ended the scan")
    }
}

fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    // Most records fit, so few are copied as they grow.
    postcard::to_extend(value, Vec::with_capacity(1024)).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fingerprint::hash;

    #[test]
    fn the_records_of_each_key_come_back_together_and_in_order_from_disk() {
        let pack = Pack::builtin();
        let spool = Spool::<u64, String>::new(&pack);
        for number in 0..6000 {
            let record = format!("{number:1000}");
            spool.push(hash(number % 500), &number, &record).unwrap();
        }
        let visit = |entries: &mut [Entry<u64>], firsts: &mut Vec<u64>| {
            let first = entries[0].header;
            assert_eq!(entries.len(), 12);
            for (entry, number) in entries.iter().zip((first..).step_by(500)) {
                assert_eq!(spool.load(entry)?, format!("{number:1000}"));
            }
            firsts.push(first);
            Ok(())
        };
        let mut firsts = spool.for_each_key(3, visit).unwrap().concat();
        firsts.sort_unstable();
        assert!(firsts.into_iter().eq(0..500));
    }
}
