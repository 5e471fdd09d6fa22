//! A stretch of a text in the prefilter's alphabet.
//!
//! The text is translated 64 bytes at a time, and every space that follows another is dropped. So a
//! symbol's index in the window is not its position in the text. The window keeps one [`Segment`]
//! for each stretch from which nothing was dropped, which maps either to the other.

use super::bits::{BLOCK, each_bit, gather};
use super::symbol::{SPACE, SYMBOLS, TOKEN_LENGTH, is_token};
use super::table::PADDING;

/// A long text is read in windows of about this many symbols, so that the scan's memory stays in
/// the cache.
const SIZE: usize = 1 << 15;

/// The start of a stretch of symbols that are also neighbours in the text.
#[derive(Clone, Copy, Debug)]
struct Segment {
    /// The index of its first symbol in the window.
    index: u16,
    /// The position of that symbol in the text.
    position: u32,
}

#[derive(Debug, Default)]
pub(super) struct Window {
    /// The first `len` are the window's symbols, and [`PADDING`] zeros follow them.
    symbols: Vec<u8>,
    len: usize,
    segments: Vec<Segment>,
    /// The position in the text up to which it has been read.
    pub(super) end: usize,
}

impl Window {
    /// Reads from `start` until the window is full.
    pub(super) fn read(&mut self, bytes: &[u8], start: usize) {
        let room = SIZE.min(bytes.len() - start) + BLOCK + PADDING;
        self.symbols.resize(room.max(self.symbols.len()), 0);
        self.segments.clear();
        let mut len = 0;
        let mut position = start;
        // This is 1 if the previous block ended in a space.
        let mut after_space = 0;
        let mut starts_segment = true;
        // This is twice a block long, so that a whole block can be copied from anywhere in the
        // first half.
        let mut block = [0; 2 * BLOCK];
        for chunk in bytes[start..].chunks(BLOCK) {
            if let Ok(whole) = <&[u8; BLOCK]>::try_from(chunk) {
                block[..BLOCK].copy_from_slice(&whole.map(|byte| SYMBOLS[usize::from(byte)]));
            } else {
                for (symbol, &byte) in block.iter_mut().zip(chunk) {
                    *symbol = SYMBOLS[usize::from(byte)];
                }
            }
            let spaces = gather(&std::array::from_fn(|at| u8::from(block[at] == SPACE)), 1);
            let dropped = spaces & (spaces << 1 | after_space);
            let mut kept = !dropped & u64::MAX >> (BLOCK - chunk.len());
            let is_last_kept = kept >> (BLOCK - 1) == 1;
            // Each round copies one run of kept symbols. Copying a whole block is faster than
            // copying just those, and the excess is overwritten later.
            while kept != 0 {
                let from = kept.trailing_zeros() as usize;
                if starts_segment || from > 0 {
                    self.segments.push(Segment {
                        index: len as u16,
                        position: (position + from) as u32,
                    });
                }
                self.symbols[len..len + BLOCK].copy_from_slice(&block[from..from + BLOCK]);
                len += (kept >> from).trailing_ones() as usize;
                // The carry of the addition clears the run.
                kept &= kept.wrapping_add(1 << from);
            }
            position += chunk.len();
            after_space = spaces >> (BLOCK - 1);
            starts_segment = !is_last_kept;
            if len >= SIZE {
                break;
            }
        }
        self.symbols[len..len + PADDING].fill(0);
        self.len = len;
        self.end = position;
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The symbols, and the zeros that the table needs after them.
    pub(super) fn padded(&self) -> &[u8] {
        &self.symbols[..self.len + PADDING]
    }

    /// The position in the text of a symbol.
    pub(super) fn position(&self, at: u16) -> u32 {
        let next = self.segments.partition_point(|segment| segment.index <= at);
        let segment = self.segments[next - 1];
        segment.position + u32::from(at - segment.index)
    }

    /// The symbol that a position of the window is part of.
    pub(super) fn symbol_at(&self, position: usize) -> u16 {
        let next = self
            .segments
            .partition_point(|segment| segment.position as usize <= position);
        let segment = self.segments[next - 1];
        let end = self
            .segments
            .get(next)
            .map_or(self.len, |next| next.index.into());
        // A dropped space belongs to the last symbol of the segment before it.
        let index = usize::from(segment.index) + position - segment.position as usize;
        index.min(end - 1) as u16
    }

    /// Calls `found` with each symbol from which [`TOKEN_LENGTH`] token symbols follow.
    pub(super) fn find_tokens(&self, mut found: impl FnMut(u16)) {
        const STRIDE: usize = BLOCK + 1 - TOKEN_LENGTH;
        for start in (0..(self.len + 1).saturating_sub(TOKEN_LENGTH)).step_by(STRIDE) {
            let block = &self.symbols[start..start + BLOCK];
            let mut runs = gather(&std::array::from_fn(|at| u8::from(is_token(block[at]))), 1);
            // Each bit of `runs` says that `length` token symbols start there.
            let mut length = 1;
            while length < TOKEN_LENGTH {
                let more = length.min(TOKEN_LENGTH - length);
                runs &= runs >> more;
                length += more;
            }
            each_bit(runs, |at| found((start + at) as u16));
        }
    }
}
