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
    /// These three are empty for an ASCII text.
    stand_ins: Vec<u8>,
    units: Vec<u16>,
    /// The position of the first half of each surrogate pair.
    pairs: Vec<u32>,
}

impl<'a> Text<'a> {
    /// The longest text that can be searched, in UTF-16 units. A longer one is out of budget.
    pub const MAX_UNITS: usize = 1 << 31;

    /// Prepares `source`, in time linear in its length.
    pub fn new(source: impl Into<Cow<'a, str>>) -> Self {
        let source = source.into();
        let (mut stand_ins, mut units, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        if !source.is_ascii() {
            stand_ins.reserve(source.len());
            units.reserve(source.len());
            let mut rest = &*source;
            while !rest.is_empty() {
                let (ascii, wide) = rest.split_at(ascii_prefix(rest.as_bytes()));
                stand_ins.extend_from_slice(ascii.as_bytes());
                units.extend(ascii.bytes().map(u16::from));
                rest = wide;
                for c in wide.chars().take_while(|c| !c.is_ascii()) {
                    if c.len_utf16() == 2 {
                        pairs.push(units.len() as u32);
                    }
                    for &mut unit in c.encode_utf16(&mut [0; 2]) {
                        stand_ins.push(stand_in(unit));
                        units.push(unit);
                    }
                    rest = &rest[c.len_utf8()..];
                }
            }
        }
        Self { source, stand_ins, units, pairs }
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
        if self.units.is_empty() { self.source.as_bytes() } else { &self.stand_ins }
    }

    /// Empty for an ASCII text.
    pub(crate) fn units(&self) -> &[u16] {
        &self.units
    }

    /// The unit at `at`, or with `unicode` the code point that it is part of.
    pub(crate) fn point(&self, at: usize, unicode: bool) -> u32 {
        let join = |high: u16, low: u16| 0x10000 + (u32::from(high - 0xD800) << 10) + u32::from(low - 0xDC00);
        match self.units.get(at) {
            None => self.bytes()[at].into(),
            Some(&high @ 0xD800..0xDC00) if unicode => join(high, self.units[at + 1]),
            Some(&low @ 0xDC00..0xE000) if unicode => join(self.units[at - 1], low),
            Some(&unit) => unit.into(),
        }
    }

    pub(crate) fn has_pairs(&self) -> bool {
        !self.pairs.is_empty()
    }

    pub(crate) fn splits_pair(&self, at: usize) -> bool {
        matches!(self.units.get(at), Some(0xDC00..0xE000))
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
        let (mut position, mut offset) = (0, 0);
        move |to| {
            if self.units.is_empty() {
                return to;
            }
            offset += self.units[position..to].iter().map(|&unit| utf8_width(unit)).sum::<usize>();
            position = to;
            offset
        }
    }

    /// The position of the character at a byte offset.
    pub(crate) fn position(&self, offset: usize) -> usize {
        if self.units.is_empty() {
            return offset;
        }
        let width = |&byte: &u8| usize::from(!(0x80..0xC0).contains(&byte)) + usize::from(byte >= 0xF0);
        self.source.as_bytes()[..offset].iter().map(width).sum()
    }
}

fn utf8_width(unit: u16) -> usize {
    match unit {
        0..0x80 => 1,
        0x80..0x800 => 2,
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
