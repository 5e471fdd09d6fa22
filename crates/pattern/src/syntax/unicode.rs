//! Case folding and Unicode properties, as ECMAScript defines them.
//!
//! There are two kinds of case folding. With the `u` flag it is Unicode's simple case folding.
//! Without it, two UTF-16 units are equal if they have the same upper case.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::charset::CharSet;

/// Returns the unit that stands for `unit` when case is ignored without `u`. That is its upper
/// case, unless the upper case is longer or crosses into ASCII.
fn canonical(unit: u32) -> u32 {
    let Some(mut upper) = char::from_u32(unit).map(char::to_uppercase) else {
        return unit;
    };
    match (upper.next().map(u32::from), upper.next()) {
        (Some(upper), None) if upper <= 0xFFFF && (unit < 0x80 || upper >= 0x80) => upper,
        _ => unit,
    }
}

/// Every pair of different units above ASCII that are equal when case is ignored without `u`. Each
/// pair is listed in both orders, and the list is sorted.
static PARTNERS: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| {
    // The ideographs and Hangul between these ranges have no case, and are most of the plane.
    let cased = (0x80..0x2E00).chain(0xA600..0xAC00).chain(0xFB00..=0xFFFF);
    let mut lower: Vec<_> = cased
        .map(|unit| (canonical(unit), unit))
        .filter(|(upper, unit)| upper != unit)
        .collect();
    lower.sort_unstable();
    let mut partners = Vec::new();
    for family in lower.chunk_by(|a, b| a.0 == b.0) {
        for &(upper, unit) in family {
            partners.extend([(upper, unit), (unit, upper)]);
            for &(_, other) in family {
                if other != unit {
                    partners.push((unit, other));
                }
            }
        }
    }
    partners.sort_unstable();
    partners
});

/// A run of `count` upper-case letters from `upper` on, whose lower cases run from `lower` on.
struct CasePairs {
    upper: u32,
    lower: u32,
    count: u32,
}

/// The case pairs of Unicode 17, which regex-syntax lacks.
const NEWER_PAIRS: [CasePairs; 4] = [
    CasePairs {
        upper: 0xA7CE,
        lower: 0xA7CF,
        count: 1,
    },
    CasePairs {
        upper: 0xA7D2,
        lower: 0xA7D3,
        count: 1,
    },
    CasePairs {
        upper: 0xA7D4,
        lower: 0xA7D5,
        count: 1,
    },
    CasePairs {
        upper: 0x16EA0,
        lower: 0x16EBB,
        count: 25,
    },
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
            fold_simply(first, last, &mut added);
        } else {
            let from = PARTNERS.partition_point(|&(unit, _)| unit < first);
            let inside = PARTNERS[from..]
                .iter()
                .take_while(|&&(unit, _)| unit <= last);
            for &(_, partner) in inside {
                if !set.contains(partner) {
                    added.push((partner, partner));
                }
            }
        }
    }
    for (first, last) in added {
        set.add(first, last);
    }
}

/// Pushes the ranges that Unicode's simple case folding makes equal to `first..=last`.
fn fold_simply(first: u32, last: u32, ranges: &mut Vec<(u32, u32)>) {
    for CasePairs {
        upper,
        lower,
        count,
    } in NEWER_PAIRS
    {
        for (from, to) in [(upper, lower), (lower, upper)] {
            let low = first.max(from);
            let high = last.min(from + count - 1);
            if low <= high {
                ranges.push((low - from + to, high - from + to));
            }
        }
    }
    // A surrogate is no `char` and has no case, so an end that is one moves inward.
    let first = char::from_u32(first).unwrap_or('\u{E000}');
    let last = char::from_u32(last).unwrap_or('\u{D7FF}');
    if first <= last {
        let mut class = ClassUnicode::new([ClassUnicodeRange::new(first, last)]);
        class.case_fold_simple();
        ranges.extend(
            class
                .iter()
                .map(|range| (u32::from(range.start()), u32::from(range.end()))),
        );
    }
}

pub(crate) fn same_ignoring_case(a: u32, b: u32, unicode: bool) -> bool {
    if a < 0x80 && b < 0x80 {
        return (a as u8).eq_ignore_ascii_case(&(b as u8));
    }
    if a == b {
        return true;
    }
    if !unicode {
        return canonical(a) == canonical(b);
    }
    let mut set = CharSet::default();
    set.add(a, a);
    add_cases(&mut set, true);
    set.contains(b)
}

/// Returns the members of a Unicode property. Only the exact spellings of ECMAScript are known.
pub(super) fn property(name: &str) -> Option<Vec<RangeInclusive<u32>>> {
    let script = |value| PropertyParser::<Script>::new().get_strict(value);
    match name.split_once('=') {
        Some(("General_Category" | "gc", value)) => general_category(value),
        Some(("Script" | "sc", value)) => {
            let ranges = CodePointMapData::new().iter_ranges_for_value(script(value)?);
            Some(ranges.collect())
        }
        Some(("Script_Extensions" | "scx", value)) => {
            let ranges = ScriptWithExtensions::new().get_script_extensions_ranges(script(value)?);
            Some(ranges.collect())
        }
        Some(_) => None,
        None => general_category(name).or_else(|| binary_property(name)),
    }
}

fn general_category(name: &str) -> Option<Vec<RangeInclusive<u32>>> {
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name)?;
    let categories = CodePointMapData::<GeneralCategory>::new();
    Some(categories.iter_ranges_for_group(group).collect())
}

fn binary_property(name: &str) -> Option<Vec<RangeInclusive<u32>>> {
    match name {
        "Any" => Some(vec![0..=0x10_FFFF]),
        "ASCII" => Some(vec![0..=0x7F]),
        "Assigned" => {
            let categories = CodePointMapData::<GeneralCategory>::new();
            let ranges = categories.iter_ranges_for_value_complemented(GeneralCategory::Unassigned);
            Some(ranges.collect())
        }
        "space" => binary_property("White_Space"),
        _ => {
            let set = CodePointSetData::new_for_ecma262(name.as_bytes())?;
            Some(set.iter_ranges().collect())
        }
    }
}
