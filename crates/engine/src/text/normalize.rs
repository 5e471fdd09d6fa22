//! Undoes the cheap ways of disguising text: compatibility forms, invisible characters and
//! look-alikes.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use atrx_pattern::ascii_prefix;
use unicode_normalization::char::{canonical_combining_class, decompose_compatible};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Each row has some letters, and then the ASCII letters that they look like.
const LOOK_ALIKES: [(&str, &str); 5] = [
    ("аеорсхуіѕјһнкмтв", "aeopcxyisjhhkmtb"),
    ("АВЕКМНОРСТХУІЈЅ", "ABEKMHOPCTXYIJS"),
    ("οραενκ", "opaevk"),
    ("ΑΒΕΖΗΙΚΜΝΟΡΤΧΥ", "ABEZHIKMNOPTXY"),
    ("\u{131}\u{1C0}\u{578}", "iln"),
];
/// These are folded only in a text that also has Greek, Cyrillic or a letter of the last row above.
const RARE_LOOK_ALIKES: (&str, &str) = ("\u{501}\u{51B}\u{261}", "dqg");

/// The ASCII letter for each code point below U+0580, or zero.
static LATIN: LazyLock<[u8; 0x580]> = LazyLock::new(|| {
    let mut table = [0; 0x580];
    for (look_alikes, letters) in LOOK_ALIKES.into_iter().chain([RARE_LOOK_ALIKES]) {
        for (look_alike, letter) in look_alikes.chars().zip(letters.bytes()) {
            table[look_alike as usize] = letter;
        }
    }
    table
});

fn is_invisible(c: char) -> bool {
    matches!(
        c as u32,
        0x200B..=0x200F | 0x202A..=0x202E | 0x2060 | 0x2066..=0x2069 | 0x180E | 0xFEFF
    )
}

/// Whether NFKC leaves `c` alone, and never joins it to what comes before.
#[inline]
fn is_inert(c: char) -> bool {
    // ASCII, the usual Cyrillic letters and the common Han characters need no lookup.
    matches!(c as u32, 0..0xA0 | 0x400..0x483 | 0x4E00..0xA000) || is_inert_cached(c)
}

fn is_inert_cached(c: char) -> bool {
    /// A bit for each character of a block of 16. Looking one up in Unicode's tables takes many
    /// times as long.
    static BLOCKS: [OnceLock<u16>; 1 << 13] = [const { OnceLock::new() }; 1 << 13];

    let Some(block) = BLOCKS.get(c as usize / 16) else {
        return is_inert_by_tables(c);
    };
    let bit = c as u32 % 16;
    let bits = block.get_or_init(|| inert_bits(c as u32 - bit));
    (bits >> bit) & 1 == 1
}

/// A bit for each inert character among the 16 from `first` on.
fn inert_bits(first: u32) -> u16 {
    let mut bits = 0;
    for bit in 0..16 {
        if char::from_u32(first + bit).is_some_and(is_inert_by_tables) {
            bits |= 1 << bit;
        }
    }
    bits
}

fn is_inert_by_tables(c: char) -> bool {
    canonical_combining_class(c) == 0 && is_nfkc_quick(std::iter::once(c)) == IsNormalized::Yes
}

/// Whether NFKC never joins `c` to what comes before, so that the text can be normalised in pieces
/// that start there.
#[inline]
fn starts_cluster(c: char) -> bool {
    if is_inert(c) {
        return true;
    }
    let mut first_part = None;
    decompose_compatible(c, |part| {
        first_part.get_or_insert(part);
    });
    first_part.is_some_and(is_inert)
}

/// How many bytes at the start of `text` belong to the cluster before it.
#[inline]
fn continuation_len(text: &str) -> usize {
    // ASCII and the usual Cyrillic letters start a cluster, and their first byte tells them apart.
    if let [..0x80 | 0xD0 | 0xD1, ..] = text.as_bytes() {
        return 0;
    }
    text.find(starts_cluster).unwrap_or(text.len())
}

/// Replaces look-alikes and drops invisible characters, and notes what it has seen.
struct Folding {
    latin: &'static [u8; 0x580],
    fold_rare: bool,
    has_rare: bool,
    has_common: bool,
}

impl Folding {
    #[inline]
    fn fold(&mut self, c: char) -> Option<char> {
        let is_rare = matches!(c as u32, 0x501 | 0x51B | 0x261);
        self.has_rare |= is_rare;
        self.has_common |= matches!(c as u32, 0x370..=0x4FF | 0x131 | 0x1C0 | 0x578);
        match self.latin.get(c as usize) {
            Some(&letter) if letter != 0 && (self.fold_rare || !is_rare) => Some(letter.into()),
            _ if is_invisible(c) => None,
            _ => Some(c),
        }
    }
}

/// Calls `edit` with each piece of `raw` that changes and its new text, in order. Returns whether
/// the text calls for `fold_rare`, which is known only at its end.
fn for_each_edit(raw: &str, fold_rare: bool, mut edit: impl FnMut(Range<usize>, &str)) -> bool {
    let mut folding = Folding {
        latin: &LATIN,
        fold_rare,
        has_rare: false,
        has_common: false,
    };
    let mut replacement = String::new();
    let mut rest = raw.chars();
    loop {
        let bytes = rest.as_str().as_bytes();
        if bytes.first_chunk::<4>().is_some_and(|next| next.is_ascii()) {
            // A run of ASCII is skipped, except that its last letter may be the base of an accent.
            rest = rest.as_str()[ascii_prefix(bytes) - 1..].chars();
        }
        let start = raw.len() - rest.as_str().len();
        let Some(first) = rest.next() else { break };
        let continuation = continuation_len(rest.as_str());
        let cluster = start..start + first.len_utf8() + continuation;
        if continuation == 0 && is_inert(first) {
            match folding.fold(first) {
                Some(folded) if folded == first => {}
                Some(folded) => edit(cluster, folded.encode_utf8(&mut [0; 4])),
                None => edit(cluster, ""),
            }
            continue;
        }
        rest = raw[cluster.end..].chars();
        let original = &raw[cluster.clone()];
        replacement.clear();
        replacement.extend(original.nfkc().filter_map(|c| folding.fold(c)));
        if replacement != original {
            edit(cluster, &replacement);
        }
    }
    folding.has_rare && folding.has_common
}

/// The normalised text, if it differs.
pub(super) fn normalize(raw: &str) -> Option<String> {
    let (normal, needs_rare_folding) = apply_edits(raw, false);
    if !needs_rare_folding {
        return normal;
    }
    let (with_rare_folded, _) = apply_edits(raw, true);
    with_rare_folded
}

/// Gives the edited text if there was any edit, and what [`for_each_edit`] returned.
fn apply_edits(raw: &str, fold_rare: bool) -> (Option<String>, bool) {
    let mut normal = String::new();
    let mut copied = 0;
    let needs_rare_folding = for_each_edit(raw, fold_rare, |piece, replacement| {
        if copied == 0 {
            normal.reserve(raw.len());
        }
        if copied < piece.start {
            normal.push_str(&raw[copied..piece.start]);
        }
        normal.push_str(replacement);
        copied = piece.end;
    });
    if copied == 0 {
        return (None, needs_rare_folding);
    }
    normal.push_str(&raw[copied..]);
    (Some(normal), needs_rare_folding)
}

/// A part of the text that normalising changes, with its bytes in each form.
#[derive(Clone, Debug)]
struct Change {
    raw: Range<usize>,
    normal: Range<usize>,
}

#[derive(Clone, Copy)]
enum Direction {
    ToRaw,
    ToNormal,
}

impl Change {
    /// Its bytes in the form that an offset comes from.
    fn source(&self, direction: Direction) -> &Range<usize> {
        match direction {
            Direction::ToRaw => &self.normal,
            Direction::ToNormal => &self.raw,
        }
    }

    /// Its bytes in the form that an offset goes to.
    fn target(&self, direction: Direction) -> &Range<usize> {
        match direction {
            Direction::ToRaw => &self.raw,
            Direction::ToNormal => &self.normal,
        }
    }
}

/// Maps offsets between a text and its normalised form.
#[derive(Debug)]
pub(super) struct Offsets<'a> {
    raw: &'a str,
    fold_rare: bool,
    /// Changes that are near each other are kept as one, and worked out again when an offset falls
    /// among them. In Cyrillic text, most letters are changes.
    groups: Vec<Change>,
}

impl<'a> Offsets<'a> {
    const GROUP_BYTES: usize = 256;

    pub(super) fn new(raw: &'a str) -> Self {
        let mut offsets = Self {
            raw,
            fold_rare: for_each_edit(raw, false, |_, _| {}),
            groups: Vec::new(),
        };
        offsets.groups = offsets.changes(0..raw.len(), 0, Self::GROUP_BYTES);
        offsets
    }

    /// The changes in `part` of the raw text, joined into groups of up to `group_bytes`. In the
    /// normalised text, that part starts at `normal_start`.
    fn changes(&self, part: Range<usize>, normal_start: usize, group_bytes: usize) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        let mut growth = 0;
        for_each_edit(&self.raw[part.clone()], self.fold_rare, |old, new| {
            let start = (normal_start + old.start).wrapping_add_signed(growth);
            growth += new.len() as isize - old.len() as isize;
            let change = Change {
                raw: part.start + old.start..part.start + old.end,
                normal: start..start + new.len(),
            };
            match changes.last_mut() {
                Some(last) if change.raw.end - last.raw.start <= group_bytes => {
                    last.raw.end = change.raw.end;
                    last.normal.end = change.normal.end;
                }
                _ => changes.push(change),
            }
        });
        changes
    }

    /// An offset inside a change goes to the change's start, or to its end if the offset ends a
    /// span.
    fn map(&self, offset: usize, direction: Direction, is_end: bool) -> usize {
        let last_before = |changes: &[Change]| {
            // A change that starts where a span ends is not part of the span.
            let count = changes.partition_point(|change| {
                change.source(direction).start + usize::from(is_end) <= offset
            });
            changes[..count].last().cloned()
        };
        let Some(mut change) = last_before(&self.groups) else {
            return offset;
        };
        // Anything longer than a group is a single change already.
        if offset <= change.source(direction).end && change.raw.len() <= Self::GROUP_BYTES {
            let members = self.changes(change.raw.clone(), change.normal.start, 0);
            change = last_before(&members).unwrap_or(change);
        }
        let source = change.source(direction);
        let target = change.target(direction);
        if offset >= source.end {
            target.end + (offset - source.end)
        } else if is_end {
            target.end
        } else {
            target.start
        }
    }

    pub(super) fn to_raw(&self, span: Range<usize>) -> Range<usize> {
        let start = self.map(span.start, Direction::ToRaw, false);
        let end = self.map(span.end, Direction::ToRaw, true);
        start..end.max(start)
    }

    pub(super) fn to_normal(&self, offset: usize) -> usize {
        self.map(offset, Direction::ToNormal, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cluster_by_cluster_equals_normalising_the_whole() {
        let alphabet = "ae ｅﬁ\u{301}\u{323}\u{308}\u{200B}\u{1100}\u{1161}\u{11A8}가ｶﾞ\
                        е中…\u{A0}𝐀\u{261}ά\u{3131}\u{314F}";
        let alphabet: Vec<char> = alphabet.chars().collect();
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let mut raw = String::new();
            for _ in 0..rng.usize(..8) {
                raw.push(alphabet[rng.usize(..alphabet.len())]);
            }
            let expected = normalize_whole(&raw);
            let actual = normalize(&raw).unwrap_or_else(|| raw.clone());
            assert_eq!(actual, expected, "{raw:?}");

            let offsets = Offsets::new(&raw);
            for (at, c) in expected.char_indices() {
                let part = raw.get(offsets.to_raw(at..at + c.len_utf8()));
                assert!(part.is_some_and(|part| !part.is_empty()), "{raw:?}");
            }
        }
    }

    fn normalize_whole(raw: &str) -> String {
        let visible: Vec<char> = raw.nfkc().filter(|&c| !is_invisible(c)).collect();
        let folds = visible.iter().any(|c| ('\u{370}'..='\u{4FF}').contains(c));
        let mut normal = String::new();
        for c in visible {
            match LATIN.get(c as usize) {
                Some(&letter) if folds && letter != 0 => normal.push(letter.into()),
                _ => normal.push(c),
            }
        }
        normal
    }
}
