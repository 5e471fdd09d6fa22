//! A stretch of a text in the prefilter's alphabet.

use super::bits::{BLOCK, gather};
use super::symbol::{SPACE, SYMBOLS, TOKEN_LENGTH, is_token};
use super::table::PADDING;

/// A long text is read in windows of about this many symbols, so that the scan's memory stays in the cache.
const SIZE: usize = 1 << 15;

#[derive(Debug, Default)]
pub(super) struct Window {
    /// Zeros follow the first `len`.
    symbols: Vec<u8>,
    len: usize,
    /// The first symbol and each one after some dropped whitespace: its index, and its position in the text.
    marks: Vec<(u16, u32)>,
    /// The position in the text up to which it has been read.
    pub(super) end: usize,
}

impl Window {
    /// Reads from `start` until the window is full.
    pub(super) fn read(&mut self, bytes: &[u8], start: usize) {
        self.symbols.resize(SIZE + BLOCK + PADDING, 0);
        self.marks.clear();
        let (mut len, mut read, mut after_space, mut mark_next) = (0, start, 0, true);
        // Twice a block, so that a whole block can be copied from anywhere in the first.
        let mut block = [0; 2 * BLOCK];
        for chunk in bytes[start..].chunks(BLOCK) {
            match <&[u8; BLOCK]>::try_from(chunk) {
                Ok(whole) => {
                    block[..BLOCK].copy_from_slice(&whole.map(|byte| SYMBOLS[usize::from(byte)]))
                }
                Err(_) => block
                    .iter_mut()
                    .zip(chunk)
                    .for_each(|(symbol, &byte)| *symbol = SYMBOLS[usize::from(byte)]),
            }
            let spaces = gather(&std::array::from_fn(|at| u8::from(block[at] == SPACE)), 1);
            let mut kept =
                !(spaces & (spaces << 1 | after_space)) & u64::MAX >> (BLOCK - chunk.len());
            let ends_kept = kept >> (BLOCK - 1) == 1;
            while kept != 0 {
                let from = kept.trailing_zeros() as usize;
                if mark_next || from > 0 {
                    self.marks.push((len as u16, (read + from) as u32));
                }
                self.symbols[len..len + BLOCK].copy_from_slice(&block[from..from + BLOCK]);
                len += (kept >> from).trailing_ones() as usize;
                kept &= kept.wrapping_add(1 << from);
            }
            (read, after_space, mark_next) =
                (read + chunk.len(), spaces >> (BLOCK - 1), !ends_kept);
            if len >= SIZE {
                break;
            }
        }
        self.symbols[len..len + PADDING].fill(0);
        (self.len, self.end) = (len, read);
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
        let (index, position) = self.marks[self.marks.partition_point(|mark| mark.0 <= at) - 1];
        position + u32::from(at - index)
    }

    /// The symbol that a position of the window is part of.
    pub(super) fn symbol_at(&self, position: usize) -> u16 {
        let next = self
            .marks
            .partition_point(|mark| mark.1 as usize <= position);
        let (index, start) = self.marks[next - 1];
        let end = self.marks.get(next).map_or(self.len, |mark| mark.0.into());
        (usize::from(index) + position - start as usize).min(end - 1) as u16
    }

    /// Calls `found` with each symbol from which [`TOKEN_LENGTH`] token symbols follow.
    pub(super) fn find_tokens(&self, mut found: impl FnMut(u16)) {
        const STRIDE: usize = BLOCK + 1 - TOKEN_LENGTH;
        for start in (0..(self.len + 1).saturating_sub(TOKEN_LENGTH)).step_by(STRIDE) {
            let block = &self.symbols[start..start + BLOCK];
            let mut runs = gather(&std::array::from_fn(|at| u8::from(is_token(block[at]))), 1);
            let mut length = 1;
            while length < TOKEN_LENGTH {
                let more = length.min(TOKEN_LENGTH - length);
                (runs, length) = (runs & runs >> more, length + more);
            }
            super::bits::each_bit(runs, |at| found((start + at) as u16));
        }
    }
}
