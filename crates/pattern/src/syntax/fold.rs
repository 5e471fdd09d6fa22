//! ECMAScript's two kinds of case folding.

use std::sync::LazyLock;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::CharSet;

/// Without `u`, characters are equal when their upper case is, unless that is longer or crosses into ASCII.
fn canonical(unit: u32) -> u32 {
    let Some(mut upper) = char::from_u32(unit).map(char::to_uppercase) else {
        return unit;
    };
    match (upper.next().map(u32::from), upper.next()) {
        (Some(upper), None) if upper <= 0xFFFF && (unit < 0x80 || upper >= 0x80) => upper,
        _ => unit,
    }
}

/// Each non-ASCII unit with each other unit that equals it without `u`, sorted.
static PARTNERS: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| {
    // The ideographs and Hangul between these ranges have no case, and are most of the plane.
    let cased = (0x80..0x2E00).chain(0xA600..0xAC00).chain(0xFB00..=0xFFFF);
    let mut lower: Vec<_> = cased
        .map(|unit| (canonical(unit), unit))
        .filter(|pair| pair.0 != pair.1)
        .collect();
    lower.sort_unstable();
    let mut partners = Vec::new();
    for family in lower.chunk_by(|a, b| a.0 == b.0) {
        for &(upper, unit) in family {
            partners.extend([(upper, unit), (unit, upper)]);
            partners.extend(
                family
                    .iter()
                    .filter(|other| other.1 != unit)
                    .map(|other| (unit, other.1)),
            );
        }
    }
    partners.sort_unstable();
    partners
});

/// The case pairs of Unicode 17, which regex-syntax lacks: the first upper, the first lower, and how many.
const NEWER_PAIRS: [(u32, u32, u32); 4] = [
    (0xA7CE, 0xA7CF, 1),
    (0xA7D2, 0xA7D3, 1),
    (0xA7D4, 0xA7D5, 1),
    (0x16EA0, 0x16EBB, 25),
];

/// Adds every character that equals a member when case is ignored.
pub(super) fn add_cases(set: &mut CharSet, unicode: bool) {
    set.add_ascii_cases();
    if unicode {
        for (letter, wide) in [(u32::from(b'k'), 0x212A), (u32::from(b's'), 0x17F)] {
            if set.contains(letter) {
                set.add(wide, wide);
            }
        }
    }
    let mut added = Vec::new();
    for &(first, last) in set.wide() {
        if unicode {
            for (from, to, count) in NEWER_PAIRS
                .into_iter()
                .flat_map(|(a, b, n)| [(a, b, n), (b, a, n)])
            {
                let (low, high) = (first.max(from), last.min(from + count - 1));
                added.extend((low <= high).then(|| (low - from + to, high - from + to)));
            }
            let first = char::from_u32(first).unwrap_or('\u{E000}');
            let last = char::from_u32(last).unwrap_or('\u{D7FF}');
            if first <= last {
                let mut class = ClassUnicode::new([ClassUnicodeRange::new(first, last)]);
                class.case_fold_simple();
                added.extend(
                    class
                        .iter()
                        .map(|range| (u32::from(range.start()), u32::from(range.end()))),
                );
            }
        } else {
            let from = PARTNERS.partition_point(|pair| pair.0 < first);
            let inside = PARTNERS[from..].iter().take_while(|pair| pair.0 <= last);
            added.extend(
                inside
                    .filter(|pair| !set.contains(pair.1))
                    .map(|pair| (pair.1, pair.1)),
            );
        }
    }
    added
        .into_iter()
        .for_each(|range| set.add(range.0, range.1));
}

pub(crate) fn same_ignoring_case(a: u32, b: u32, unicode: bool) -> bool {
    if a < 0x80 && b < 0x80 {
        return (a as u8).eq_ignore_ascii_case(&(b as u8));
    }
    if a == b || !unicode {
        return a == b || canonical(a) == canonical(b);
    }
    let mut set = CharSet::default();
    set.add(a, a);
    add_cases(&mut set, true);
    set.contains(b)
}
