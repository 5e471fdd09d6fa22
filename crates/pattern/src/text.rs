//! A text as the matcher reads it: one byte for each UTF-16 unit.
//!
//! ECMAScript counts in units, so with this layout a position is an index and `.{0,80}` is 80 bytes.
//! An ASCII text is used as it is. Elsewhere each wider unit becomes a stand-in byte, which is enough
//! for the prefilter, and the real units are kept beside them.

use std::borrow::Cow;

use crate::syntax::is_wide_space;

pub(crate) const WIDE_SPACE: u8 = 0x80;
/// U+212A and U+017F are the only characters that fold to ASCII letters (with the flags `iu`).
pub(crate) const KELVIN: u8 = 0x81;
pub(crate) const LONG_S: u8 = 0x82;

/// The byte that stands for a unit. Both cases of the common alphabets share one.
pub(crate) fn stand_in(unit: u16) -> u8 {
    let unit = match unit {
        0..0x80 => return unit as u8,
        0x212A => return KELVIN,
        0x17F => return LONG_S,
        0xC0..=0xDE | 0x391..=0x3A9 | 0x410..=0x42F => unit + 0x20,
        _ if is_wide_space(unit.into()) => return WIDE_SPACE,
        _ => unit,
    };
    0x83 + (unit % 125) as u8
}

/// A text prepared for any number of searches.
#[derive(Debug)]
pub struct Text<'a> {
    source: Cow<'a, str>,
    /// All of these are empty for an ASCII text.
    stand_ins: Vec<u8>,
    /// The units above ASCII, in order.
    wide: Vec<u16>,
    /// For each 64 positions, which of them hold one of those, and how many came before.
    blocks: Vec<(u64, u32)>,
    /// The position of the first half of each surrogate pair.
    pairs: Vec<u32>,
}

impl<'a> Text<'a> {
    /// The longest text that can be searched, in UTF-16 units. A longer one is out of budget.
    pub const MAX_UNITS: usize = 1 << 31;

    /// Prepares `source`, in time linear in its length.
    pub fn new(source: impl Into<Cow<'a, str>>) -> Self {
        let source = source.into();
        let (mut stand_ins, mut wide, mut blocks, mut pairs) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut rest = if source.is_ascii() { "" } else { &*source };
        stand_ins.reserve(rest.len());
        while !rest.is_empty() {
            let (ascii, others) = rest.split_at(ascii_prefix(rest.as_bytes()));
            stand_ins.extend_from_slice(ascii.as_bytes());
            rest = others;
            for c in others.chars().take_while(|c| !c.is_ascii()) {
                if c.len_utf16() == 2 {
                    pairs.push(stand_ins.len() as u32);
                }
                for &mut unit in c.encode_utf16(&mut [0; 2]) {
                    let at = stand_ins.len();
                    blocks.resize(at / 64 + 1, (0, wide.len() as u32));
                    blocks[at / 64].0 |= 1 << (at % 64);
                    stand_ins.push(stand_in(unit));
                    wide.push(unit);
                }
                rest = &rest[c.len_utf8()..];
            }
        }
        Self { source, stand_ins, wide, blocks, pairs }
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
        if self.wide.is_empty() { self.source.as_bytes() } else { &self.stand_ins }
    }

    /// How many units above ASCII come before `at`.
    fn rank(&self, at: usize) -> usize {
        let in_block =
            |&(bits, before): &(u64, u32)| (before + (bits & !(u64::MAX << (at % 64))).count_ones()) as usize;
        self.blocks.get(at / 64).map_or(self.wide.len(), in_block)
    }

    /// The units above ASCII from `at` on, with their positions.
    pub(crate) fn wide_units(&self, at: usize) -> impl Iterator<Item = (usize, u16)> + '_ {
        let positions = self.blocks.iter().enumerate().skip(at / 64).flat_map(|(block, &(bits, _))| {
            let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0).map(move |bits| block * 64 + bits.trailing_zeros() as usize)
        });
        positions.skip_while(move |&position| position < at).zip(self.wide[self.rank(at)..].iter().copied())
    }

    /// The unit at `at`, or with `unicode` the code point that it is part of.
    pub(crate) fn point(&self, at: usize, unicode: bool) -> u32 {
        let byte = self.bytes()[at];
        if byte.is_ascii() {
            return byte.into();
        }
        let join = |high: u16, low: u16| 0x10000 + (u32::from(high - 0xD800) << 10) + u32::from(low - 0xDC00);
        let rank = self.rank(at);
        match self.wide[rank] {
            high @ 0xD800..0xDC00 if unicode => join(high, self.wide[rank + 1]),
            low @ 0xDC00..0xE000 if unicode => join(self.wide[rank - 1], low),
            unit => unit.into(),
        }
    }

    pub(crate) fn has_pairs(&self) -> bool {
        !self.pairs.is_empty()
    }

    pub(crate) fn splits_pair(&self, at: usize) -> bool {
        at < self.stand_ins.len() && (0xDC00..0xE000).contains(&self.point(at, false))
    }

    /// How many units the `count` code points after (or before) `at` take. May reach past the text.
    pub(crate) fn width(&self, at: usize, count: usize, backward: bool) -> usize {
        let before = self.pairs.partition_point(|&pair| (pair as usize) < at);
        let (mut low, mut high) = (0, if backward { before } else { self.pairs.len() - before });
        while low < high {
            let nth = (low + high) / 2;
            let units_between = match backward {
                true => at.saturating_sub(self.pairs[before - 1 - nth] as usize + 2),
                false => self.pairs[before + nth] as usize - at,
            };
            if units_between.saturating_sub(nth) < count { low = nth + 1 } else { high = nth }
        }
        count.saturating_add(low)
    }

    /// Turns rising positions into byte offsets. A position inside a pair gives its character's start.
    pub(crate) fn offsets(&self) -> impl FnMut(usize) -> usize + '_ {
        let (mut counted, mut bytes) = (0, 0);
        move |at| {
            let rank = self.rank(at);
            bytes += self.wide[counted..rank].iter().map(|&unit| utf8_width(unit)).sum::<usize>();
            counted = rank;
            at - rank + bytes
        }
    }

    /// The position of the character at a byte offset.
    pub(crate) fn position(&self, offset: usize) -> usize {
        if self.wide.is_empty() {
            return offset;
        }
        let width = |&byte: &u8| usize::from(!(0x80..0xC0).contains(&byte)) + usize::from(byte >= 0xF0);
        self.source.as_bytes()[..offset].iter().map(width).sum()
    }
}

/// The bytes of a unit above ASCII. A pair's are counted with its second half.
fn utf8_width(unit: u16) -> usize {
    match unit {
        0..0x800 => 2,
        0xD800..0xDC00 => 0,
        0xDC00..0xE000 => 4,
        _ => 3,
    }
}

/// How many bytes at the start of `bytes` are ASCII.
pub fn ascii_prefix(bytes: &[u8]) -> usize {
    let whole = bytes.as_chunks::<16>().0.iter().take_while(|chunk| chunk.is_ascii()).count() * 16;
    whole + bytes[whole..].iter().take_while(|byte| byte.is_ascii()).count()
}
