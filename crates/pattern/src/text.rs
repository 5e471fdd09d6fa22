//! A text as the matcher reads it: one byte for each UTF-16 unit.
//!
//! ECMAScript counts in units, so with this layout a position is an index and `.{0,80}` is 80
//! bytes. An ASCII text is used as it is. Elsewhere each wider unit becomes a stand-in byte, which
//! is enough for the prefilter, and the real unit is read from the source when it is needed.

use std::borrow::Cow;
use std::ops::Range;

use crate::syntax::is_wide_space;

/// The stand-in for every member of `\s` above ASCII.
pub(crate) const WIDE_SPACE: u8 = 0x80;
/// U+212A and U+017F are the only characters that fold to ASCII letters (with the flags `iu`).
pub(crate) const KELVIN: u8 = 0x81;
pub(crate) const LONG_S: u8 = 0x82;

/// Returns the byte that stands for a unit. The two cases of a Latin, Greek or Cyrillic letter
/// above ASCII mostly share one.
#[inline]
pub(crate) fn stand_in(unit: u16) -> u8 {
    static ALPHABETS: [u8; 0x500] = {
        let mut table = [0; 0x500];
        let mut unit = 0;
        while unit < 0x500 {
            table[unit as usize] = match unit {
                0..0x80 => unit as u8,
                0xA0 => WIDE_SPACE,
                0x17F => LONG_S,
                0xC0..=0xDE | 0x391..=0x3A9 | 0x410..=0x42F => hashed(unit + 0x20),
                _ => hashed(unit),
            };
            unit += 1;
        }
        table
    };
    const fn hashed(unit: u16) -> u8 {
        0x83 + (unit % 125) as u8
    }
    match ALPHABETS.get(usize::from(unit)) {
        Some(&byte) => byte,
        None if unit == 0x212A => KELVIN,
        None if is_wide_space(unit.into()) => WIDE_SPACE,
        None => hashed(unit),
    }
}

/// The positions `first..=last` of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) first: u32,
    pub(crate) last: u32,
}

/// A text prepared for any number of searches.
#[derive(Debug)]
pub struct Text<'a> {
    source: Cow<'a, str>,
    /// One byte for each unit. This and the fields below are empty for an ASCII text.
    stand_ins: Vec<u8>,
    /// Only a block with a wide unit is listed, after one for the start of the text.
    blocks: Vec<Block>,
    /// For each 64 positions, the index of the last block that starts there or before.
    block_indices: Vec<u32>,
    /// The position of the first half of each surrogate pair.
    pairs: Vec<u32>,
}

/// Maps 64 positions back to the source. A unit takes one, two or three bytes there, and each half
/// of a surrogate pair counts as two.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    first: u32,
    /// By how much the offset in the source of its first unit exceeds that position.
    excess: u32,
    /// A bit for each unit of more than one byte.
    wide: u64,
    /// A bit for each unit of three bytes.
    widest: u64,
}

impl<'a> Text<'a> {
    /// The longest text that can be searched, in UTF-16 units. A longer one is out of budget.
    pub const MAX_UNITS: usize = 1 << 31;

    /// Prepares `source`, in time linear in its length.
    pub fn new(source: impl Into<Cow<'a, str>>) -> Self {
        let mut text = Self {
            source: source.into(),
            stand_ins: Vec::new(),
            blocks: Vec::new(),
            block_indices: Vec::new(),
            pairs: Vec::new(),
        };
        if !text.source.is_ascii() {
            text.add_stand_ins();
        }
        text
    }

    fn add_stand_ins(&mut self) {
        let source = self.source.as_bytes();
        // The units are counted first, since a vector that grows can take twice its size.
        let units = units_in(source);
        self.stand_ins = vec![0; units];
        self.block_indices.reserve(units.div_ceil(64));
        self.blocks
            .reserve(1 + units.div_ceil(64).min(source.len() - units));
        self.blocks.push(Block::default());
        let mut offset = 0;
        for (first, stand_ins) in (0..).step_by(64).zip(self.stand_ins.chunks_mut(64)) {
            if let Some(ascii) = source.get(offset..offset + stand_ins.len())
                && ascii.is_ascii()
            {
                stand_ins.copy_from_slice(ascii);
                offset += ascii.len();
            } else {
                let block = self.blocks.push_mut(Block {
                    first: first as u32,
                    excess: (offset - first) as u32,
                    ..Block::default()
                });
                let starts_pair = |at| self.pairs.push((first + at) as u32);
                offset = block.fill(stand_ins, source, offset, starts_pair);
            }
            self.block_indices.push(self.blocks.len() as u32 - 1);
        }
    }

    /// The text itself.
    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// The length as ECMAScript counts it.
    pub fn len_utf16(&self) -> usize {
        self.bytes().len()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        if self.blocks.is_empty() {
            self.source.as_bytes()
        } else {
            &self.stand_ins
        }
    }

    /// Where the unit at `at` is in the source.
    fn unit_offset(&self, at: usize) -> usize {
        match self.block_indices.get(at / 64) {
            Some(&index) => {
                let block = &self.blocks[index as usize];
                let mask = !u64::MAX.unbounded_shl(at as u32 - block.first);
                let before = |bits: u64| (bits & mask).count_ones() as usize;
                at + block.excess as usize + before(block.wide) + before(block.widest)
            }
            None if self.blocks.is_empty() => at,
            None => self.source.len(),
        }
    }

    /// Calls `visit` with each of these positions that holds a unit above ASCII, and the unit.
    #[inline]
    pub(crate) fn each_wide(&self, positions: Range<usize>, mut visit: impl FnMut(usize, u16)) {
        let Some(&index) = self.block_indices.get(positions.start / 64) else {
            return;
        };
        for block in &self.blocks[index as usize..] {
            let first = block.first as usize;
            if first >= positions.end {
                return;
            }
            // Adding a unit's place in the block to this gives its offset in the source.
            let mut offset = first + block.excess as usize;
            let mut wide = block.wide;
            while wide != 0 {
                let at = wide.trailing_zeros() as usize;
                let (unit, width) = wide_unit(self.source.as_bytes(), offset + at);
                if positions.contains(&(first + at)) {
                    visit(first + at, unit);
                }
                offset += width - 1;
                wide &= wide - 1;
            }
        }
    }

    /// The unit at `at`, or with `unicode` the code point that it is part of.
    #[inline]
    pub(crate) fn point(&self, at: usize, unicode: bool) -> u32 {
        let byte = self.bytes()[at];
        if byte.is_ascii() {
            return byte.into();
        }
        let offset = self.unit_offset(at);
        match wide_unit(self.source.as_bytes(), offset).0 {
            0xD800..0xE000 if unicode => {
                let start = self.source.floor_char_boundary(offset);
                self.source[start..].chars().next().map_or(0, u32::from)
            }
            unit => unit.into(),
        }
    }

    pub(crate) fn has_pairs(&self) -> bool {
        !self.pairs.is_empty()
    }

    /// Whether `at` lies between the halves of a surrogate pair.
    pub(crate) fn splits_pair(&self, at: usize) -> bool {
        at < self.stand_ins.len() && (0xDC00..0xE000).contains(&self.point(at, false))
    }

    /// Returns how many units the `count` code points after `at`, or before it, take. The answer
    /// may reach past the text.
    pub(crate) fn width(&self, at: usize, count: usize, backward: bool) -> usize {
        let before = self.pairs.partition_point(|&pair| (pair as usize) < at);
        // A binary search finds how many pairs are among those code points.
        let mut low = 0;
        let mut high = if backward {
            before
        } else {
            self.pairs.len() - before
        };
        while low < high {
            let nth = (low + high) / 2;
            let units_between = if backward {
                at.saturating_sub(self.pairs[before - 1 - nth] as usize + 2)
            } else {
                self.pairs[before + nth] as usize - at
            };
            if units_between.saturating_sub(nth) < count {
                low = nth + 1;
            } else {
                high = nth;
            }
        }
        count.saturating_add(low)
    }

    /// The byte offset of a position. One inside a pair gives its character's start.
    pub(crate) fn offset(&self, at: usize) -> usize {
        self.source.floor_char_boundary(self.unit_offset(at))
    }

    /// The position of the character at a byte offset.
    pub(crate) fn position(&self, offset: usize) -> usize {
        if self.blocks.is_empty() {
            return offset;
        }
        units_in(&self.source.as_bytes()[..offset])
    }
}

impl Block {
    /// Reads as many units as there are `stand_ins` from `offset` on. Returns the next offset.
    fn fill(
        &mut self,
        stand_ins: &mut [u8],
        source: &[u8],
        mut offset: usize,
        mut starts_pair: impl FnMut(usize),
    ) -> usize {
        for (at, byte) in stand_ins.iter_mut().enumerate() {
            *byte = source[offset];
            if byte.is_ascii() {
                offset += 1;
                continue;
            }
            if *byte >= 0xF0 {
                starts_pair(at);
            }
            let (unit, width) = wide_unit(source, offset);
            self.wide |= 1 << at;
            self.widest |= u64::from(width == 3) << at;
            *byte = stand_in(unit);
            offset += width;
        }
        offset
    }
}

/// Decodes the unit above ASCII that starts at `offset` in UTF-8, and says how many bytes it takes.
/// The second half of a surrogate pair starts at the third byte of its character.
#[inline(always)]
fn wide_unit(source: &[u8], offset: usize) -> (u16, usize) {
    let lead = u16::from(source[offset]);
    let next = |nth: usize| u16::from(source[offset + nth] & 0x3F);
    match lead {
        0xC0..0xE0 => ((lead & 0x1F) << 6 | next(1), 2),
        0xE0..0xF0 => (lead << 12 | next(1) << 6 | next(2), 3),
        0xF0.. => (0xD7C0 + ((lead & 7) << 8 | next(1) << 2 | next(2) >> 4), 2),
        _ => (0xDC00 | (lead & 0xF) << 6 | next(1), 2),
    }
}

/// How many UTF-16 units some UTF-8 makes.
fn units_in(bytes: &[u8]) -> usize {
    let units = |&byte: &u8| u8::from(!(0x80..0xC0).contains(&byte)) + u8::from(byte >= 0xF0);
    // Sums of single bytes vectorise well, and that of 96 bytes can't overflow.
    bytes
        .chunks(96)
        .map(|chunk| usize::from(chunk.iter().map(units).sum::<u8>()))
        .sum()
}

/// Returns how many bytes at the start of `bytes` are ASCII. It tests 16 bytes at a time, so it is
/// a cheap way to skip the ASCII stretches of a text.
pub fn ascii_prefix(bytes: &[u8]) -> usize {
    let (chunks, _) = bytes.as_chunks::<16>();
    let in_chunks = 16 * chunks.iter().take_while(|chunk| chunk.is_ascii()).count();
    let rest = &bytes[in_chunks..];
    in_chunks + rest.iter().take_while(|byte| byte.is_ascii()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_hold_across_long_stretches_of_ascii() {
        let source = ["a".repeat(130), "é€😀".into(), "b".repeat(200), "é".into()].concat();
        let text = Text::new(&source);
        for (offset, _) in source.char_indices() {
            assert_eq!(text.offset(text.position(offset)), offset);
        }
        let mut wide = Vec::new();
        text.each_wide(200..text.len_utf16(), |at, unit| wide.push((at, unit)));
        assert_eq!(wide, [(334, 0xE9)]);
    }

    #[test]
    fn every_unit_is_read_back_from_the_source() {
        let source = String::from_iter(('\0'..=char::MAX).step_by(7).flat_map(|c| ['a', c]));
        let text = Text::new(&source);
        let units: Vec<u16> = source.encode_utf16().collect();
        assert!(
            (0..text.len_utf16())
                .map(|at| text.point(at, false) as u16)
                .eq(units.iter().copied())
        );
        let mut wide = Vec::new();
        text.each_wide(100..units.len(), |at, unit| wide.push((at, unit)));
        assert!(
            units
                .into_iter()
                .enumerate()
                .skip(100)
                .filter(|&(_, unit)| unit > 0x7F)
                .eq(wide)
        );
        let mut at = 0;
        for (offset, c) in source.char_indices() {
            for half in at..at + c.len_utf16() {
                assert_eq!(
                    (text.offset(half), text.point(half, true)),
                    (offset, c.into())
                );
            }
            at += c.len_utf16();
        }
        assert_eq!(text.offset(at), source.len());
    }
}
