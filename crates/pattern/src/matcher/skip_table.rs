//! Skips the positions at which a state can't go on, judging by the next three bytes.
//!
//! After `.{0,200}` a search could continue at 200 positions. Nearly all fail at once, and a table
//! look-up finds that out far more cheaply than following the edges does.
//!
//! The paths out of the state are spread over eight buckets, one bit each. The table says, for each
//! byte and each of the three depths, which buckets accept that byte there. A position is worth a
//! try if one bucket accepts all three of its bytes, which is tested with a shift-and loop.

use super::class::ByteSet;
use super::reader::Reader;

/// How many bytes after a position are looked at.
pub(super) const DEPTH: usize = 3;
const BUCKETS: usize = 8;

/// The bytes that one path out of a state accepts at each depth. From `len` on it accepts any.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    bytes: [ByteSet; DEPTH],
    len: usize,
}

impl Prefix {
    pub(super) const EMPTY: Self = Self {
        bytes: [ByteSet::ALL; DEPTH],
        len: 0,
    };

    pub(super) fn is_full(&self) -> bool {
        self.len >= DEPTH
    }

    pub(super) fn push(&mut self, bytes: ByteSet) {
        if !self.is_full() {
            self.bytes[self.len] = bytes;
            self.len += 1;
        }
    }

    /// Accepts any byte at the depths that are left.
    pub(super) fn fill(&mut self) {
        self.len = DEPTH;
    }
}

#[derive(Debug)]
pub(super) struct SkipTable {
    /// For each byte of text, eight bits for each depth, with the first depth lowest.
    buckets: [u32; 256],
    /// Whether every path needs the start or the end of the text.
    only_at_ends: bool,
}

impl SkipTable {
    pub(super) fn new(mut prefixes: Vec<Prefix>) -> Self {
        // Prefixes that start alike lose least by sharing a bucket.
        prefixes.sort_unstable_by_key(|prefix| prefix.bytes[0].0);
        let mut unions = [[ByteSet::default(); DEPTH]; BUCKETS];
        for (index, prefix) in prefixes.iter().enumerate() {
            let bucket = index * BUCKETS / prefixes.len();
            for (union, bytes) in unions[bucket].iter_mut().zip(&prefix.bytes) {
                union.add_set(bytes);
            }
        }
        let mut buckets = [0; 256];
        for (bucket, sets) in unions.iter().enumerate() {
            for (depth, bytes) in sets.iter().enumerate() {
                for (index, mut word) in bytes.0.into_iter().enumerate() {
                    while word != 0 {
                        let byte = 64 * index + word.trailing_zeros() as usize;
                        buckets[byte] |= 1 << (BUCKETS * depth + bucket);
                        word &= word - 1;
                    }
                }
            }
        }
        Self {
            buckets,
            only_at_ends: prefixes.is_empty(),
        }
    }

    /// Returns a table whose first bucket accepts every byte at every depth.
    pub(super) fn skipping_nothing() -> Self {
        Self {
            buckets: [0x01_0101; 256],
            only_at_ends: false,
        }
    }

    /// Returns the first step in `first..=last` that is worth a try. Step 0 always is, and so is
    /// any step that fewer than [`DEPTH`] bytes follow.
    #[inline]
    pub(super) fn next<const BACKWARD: bool>(
        &self,
        reader: &Reader<'_, BACKWARD>,
        first: usize,
        last: usize,
    ) -> Option<usize> {
        let stop = (last + 1).min((reader.len() + 1).saturating_sub(DEPTH));
        let mut step = first;
        if step > 0 && step < stop {
            if self.only_at_ends {
                step = stop;
            }
            // Each byte is looked up once. The buckets that are still alive move one depth along
            // with each step.
            let mut alive = 0;
            let ends_prefix = |byte: u8| {
                alive = (alive << BUCKETS | 0xFF) & self.buckets[usize::from(byte)];
                alive >> (BUCKETS * (DEPTH - 1)) != 0
            };
            step = match reader.find(step, stop + DEPTH - 1, ends_prefix) {
                Some(end) => end + 1 - DEPTH,
                None => stop,
            };
        }
        if step <= last { Some(step) } else { None }
    }
}
