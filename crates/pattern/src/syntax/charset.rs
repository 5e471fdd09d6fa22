//! Sets of characters, kept as a bit mask for ASCII and as sorted ranges for the rest.

use std::borrow::Cow;

const MAX_CODE_POINT: u32 = 0x10_FFFF;

/// The members of `\s` above ASCII. Unlike Unicode's White_Space, it has U+FEFF and lacks U+0085.
const WIDE_SPACES: &[(u32, u32)] = &[
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

pub(crate) fn is_wide_space(point: u32) -> bool {
    (point <= 0x3000 || point == 0xFEFF) && in_ranges(WIDE_SPACES, point)
}

fn in_ranges(ranges: &[(u32, u32)], point: u32) -> bool {
    let index = ranges.partition_point(|&(_, last)| last < point);
    ranges.get(index).is_some_and(|&(first, _)| first <= point)
}

const fn ascii_range(first: u8, last: u8) -> u128 {
    (u128::MAX >> (127 - last)) & (u128::MAX << first)
}

/// A set of code points, or of UTF-16 units without the `u` flag.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharSet {
    ascii: u128,
    /// Sorted inclusive ranges above ASCII that neither overlap nor touch.
    wide: Cow<'static, [(u32, u32)]>,
}

impl CharSet {
    /// `\d`
    pub const DIGIT: Self = Self::fixed(ascii_range(b'0', b'9'), &[]);
    /// `\w`
    pub const WORD: Self = Self::fixed(
        ascii_range(b'0', b'9') | ascii_range(b'A', b'Z') | ascii_range(b'a', b'z') | 1 << b'_',
        &[],
    );
    /// `\s`
    pub const SPACE: Self = Self::fixed(ascii_range(9, 13) | 1 << b' ', WIDE_SPACES);
    /// `.`
    pub const DOT: Self = Self::fixed(
        !(1 << b'\n' | 1 << b'\r'),
        &[(0x80, 0x2027), (0x202A, MAX_CODE_POINT)],
    );
    /// `[^]`
    pub const ANY: Self = Self::fixed(u128::MAX, &[(0x80, MAX_CODE_POINT)]);

    const fn fixed(ascii: u128, wide: &'static [(u32, u32)]) -> Self {
        Self {
            ascii,
            wide: Cow::Borrowed(wide),
        }
    }

    /// Whether `point` is a member.
    pub fn contains(&self, point: u32) -> bool {
        if point < 0x80 {
            self.ascii >> point & 1 == 1
        } else {
            in_ranges(&self.wide, point)
        }
    }

    /// The ASCII members, one bit each.
    pub fn ascii(&self) -> u128 {
        self.ascii
    }

    /// The members above ASCII, as sorted inclusive ranges.
    pub fn wide(&self) -> &[(u32, u32)] {
        &self.wide
    }

    /// The members in order.
    pub fn members(&self) -> impl Iterator<Item = u32> + '_ {
        let without_lowest = |bits: &u128| Some(bits & bits.wrapping_sub(1));
        let ascii = std::iter::successors(Some(self.ascii), without_lowest)
            .take_while(|&bits| bits != 0)
            .map(u128::trailing_zeros);
        let wide = self.wide.iter().flat_map(|&(first, last)| first..=last);
        ascii.chain(wide)
    }

    pub(crate) fn add(&mut self, first: u32, last: u32) {
        if first < 0x80 {
            self.ascii |= ascii_range(first as u8, last.min(0x7F) as u8);
        }
        if last < 0x80 {
            return;
        }
        let first = first.max(0x80);
        let wide = self.wide.to_mut();
        // The ranges that overlap or touch the new one are merged with it.
        let from = wide.partition_point(|range| range.1 + 1 < first);
        let to = wide.partition_point(|range| range.0 <= last + 1);
        let joined = wide[from..to]
            .iter()
            .fold((first, last), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        wide.splice(from..to, [joined]);
    }

    pub(crate) fn add_set(&mut self, other: Self) {
        self.ascii |= other.ascii;
        if self.wide.is_empty() {
            self.wide = other.wide;
        } else {
            for &(first, last) in other.wide.iter() {
                self.add(first, last);
            }
        }
    }

    pub(crate) fn add_ascii_cases(&mut self) {
        let upper = ascii_range(b'A', b'Z');
        let lower = ascii_range(b'a', b'z');
        self.ascii |= (self.ascii & upper) << 32 | (self.ascii & lower) >> 32;
    }

    pub(crate) fn negated(&self) -> Self {
        if self.wide.is_empty() {
            return Self {
                ascii: !self.ascii,
                ..Self::ANY
            };
        }
        let mut wide = Vec::with_capacity(self.wide.len() + 1);
        let mut next = 0x80;
        for &(first, last) in self
            .wide
            .iter()
            .chain(&[(MAX_CODE_POINT + 1, MAX_CODE_POINT + 1)])
        {
            if next < first {
                wide.push((next, first - 1));
            }
            next = last + 1;
        }
        Self {
            ascii: !self.ascii,
            wide: Cow::Owned(wide),
        }
    }
}
