//! Undoes the cheap ways of disguising text: compatibility forms, invisible characters and look-alikes.

use std::ops::Range;
use std::sync::OnceLock;

use atrx_pattern::ascii_prefix;
use unicode_normalization::char::{canonical_combining_class, decompose_compatible};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

const LOOK_ALIKES: [(&str, &str); 5] = [
    ("аеорсхуіѕјһнкмтв", "aeopcxyisjhhkmtb"),
    ("АВЕКМНОРСТХУІЈЅ", "ABEKMHOPCTXYIJS"),
    ("οραενκ", "opaevk"),
    ("ΑΒΕΖΗΙΚΜΝΟΡΤΧΥ", "ABEZHIKMNOPTXY"),
    ("\u{131}\u{1C0}\u{578}", "iln"),
];
/// Folded only in a text that also has Greek, Cyrillic or one of the last row above.
const RARE_LOOK_ALIKES: (&str, &str) = ("\u{501}\u{51B}\u{261}", "dqg");

/// The ASCII letter for each code point below U+0580, or zero.
static LATIN: std::sync::LazyLock<[u8; 0x580]> = std::sync::LazyLock::new(|| {
    let mut table = [0; 0x580];
    for (from, to) in LOOK_ALIKES.into_iter().chain([RARE_LOOK_ALIKES]) {
        from.chars()
            .zip(to.bytes())
            .for_each(|(from, to)| table[from as usize] = to);
    }
    table
});

fn is_invisible(c: char) -> bool {
    matches!(c as u32, 0x200B..=0x200F | 0x202A..=0x202E | 0x2060 | 0x2066..=0x2069 | 0x180E | 0xFEFF)
}

/// Whether NFKC leaves `c` alone, and never joins it to what comes before.
#[inline]
fn is_inert(c: char) -> bool {
    matches!(c as u32, 0..0xA0 | 0x400..0x483 | 0x4E00..0xA000) || is_inert_by_tables(c)
}

fn is_inert_by_tables(c: char) -> bool {
    /// A bit for each character of a block of 16. Looking one up in Unicode's tables takes many times as long.
    static BLOCKS: [OnceLock<u16>; 1 << 13] = [const { OnceLock::new() }; 1 << 13];
    let look_up = |c| {
        canonical_combining_class(c) == 0 && is_nfkc_quick(std::iter::once(c)) == IsNormalized::Yes
    };
    let (first, Some(block)) = (c as u32 & !15, BLOCKS.get(c as usize / 16)) else {
        return look_up(c);
    };
    let bit = |at| u16::from(char::from_u32(first + at).is_some_and(look_up)) << at;
    block.get_or_init(|| (0..16).map(bit).sum()) >> (c as u32 % 16) & 1 == 1
}

#[inline]
fn starts_cluster(c: char) -> bool {
    let mut first = None;
    is_inert(c) || {
        decompose_compatible(c, |part| first = first.or(Some(part)));
        first.is_some_and(is_inert)
    }
}

/// Calls `edit` with each piece of `raw` that changes and its new text, in order.
/// Returns whether the rare look-alikes are there and should have been folded.
fn edits(raw: &str, fold_rare: bool, mut edit: impl FnMut(Range<usize>, &str)) -> bool {
    let (mut has_rare, mut has_trigger, mut new) = (false, false, String::new());
    let (latin, mut single) = (&*LATIN, [0; 4]);
    let mut fold = |c: char| {
        let is_rare = matches!(c as u32, 0x501 | 0x51B | 0x261);
        has_rare |= is_rare;
        has_trigger |= matches!(c as u32, 0x370..=0x4FF | 0x131 | 0x1C0 | 0x578);
        match latin.get(c as usize) {
            Some(&latin) if latin != 0 && (fold_rare || !is_rare) => Some(latin.into()),
            _ => Some(c).filter(|&c| !is_invisible(c)),
        }
    };
    let mut rest = raw.chars();
    loop {
        if rest
            .as_str()
            .as_bytes()
            .first_chunk::<4>()
            .is_some_and(|next| next.is_ascii())
        {
            // The last ASCII letter may be the base of an accent that follows.
            rest = rest.as_str()[ascii_prefix(rest.as_str().as_bytes()) - 1..].chars();
        }
        let start = raw.len() - rest.as_str().len();
        let Some(first) = rest.next() else { break };
        let marks: usize = match rest.as_str().as_bytes() {
            // ASCII and the usual Cyrillic letters, told by their first byte.
            [..0x80 | 0xD0 | 0xD1, ..] => 0,
            _ => rest
                .clone()
                .take_while(|&c| !starts_cluster(c))
                .map(char::len_utf8)
                .sum(),
        };
        let cluster = start..start + first.len_utf8() + marks;
        if marks == 0 && is_inert(first) {
            match fold(first) {
                Some(same) if same == first => {}
                folded => edit(cluster, folded.map_or("", |c| c.encode_utf8(&mut single))),
            }
            continue;
        }
        rest = raw[cluster.end..].chars();
        new.clear();
        new.extend(raw[cluster.clone()].nfkc().filter_map(&mut fold));
        if new != raw[cluster.clone()] {
            edit(cluster, &new);
        }
    }
    has_rare && has_trigger
}

/// The normalised text, if it differs.
pub(super) fn normalize(raw: &str) -> Option<String> {
    let apply = |fold_rare| {
        let (mut normal, mut copied) = (String::new(), 0);
        let again = edits(raw, fold_rare, |piece, new| {
            if copied == 0 {
                normal.reserve(raw.len());
            }
            if copied < piece.start {
                normal.push_str(&raw[copied..piece.start]);
            }
            normal.push_str(new);
            copied = piece.end;
        });
        (again, (copied > 0).then(|| normal + &raw[copied..]))
    };
    match apply(false) {
        (true, _) => apply(true).1,
        (false, normal) => normal,
    }
}

/// A part of the text: its bytes in the raw form and in the normalised one.
type Piece = [Range<usize>; 2];

/// Maps offsets between a text and its normalised form.
#[derive(Debug)]
pub(super) struct Offsets<'a> {
    raw: &'a str,
    fold_rare: bool,
    /// Changes that are near each other are kept as one, and worked out again when an offset falls among
    /// them. In Cyrillic text, most letters are changes.
    groups: Vec<Piece>,
}

impl<'a> Offsets<'a> {
    const GROUP_BYTES: usize = 256;

    pub(super) fn new(raw: &'a str) -> Self {
        let mut offsets = Self {
            raw,
            fold_rare: edits(raw, false, |_, _| {}),
            groups: Vec::new(),
        };
        offsets.groups = offsets.pieces(&[0..raw.len(), 0..0], Self::GROUP_BYTES);
        offsets
    }

    /// The changes in `part`, joined into pieces of up to `bytes`.
    fn pieces(&self, part: &Piece, bytes: usize) -> Vec<Piece> {
        let (mut pieces, mut growth) = (Vec::<Piece>::new(), 0);
        edits(&self.raw[part[0].clone()], self.fold_rare, |old, new| {
            let start = (part[1].start + old.start).wrapping_add_signed(growth);
            growth += new.len() as isize - old.len() as isize;
            let (old, new) = (
                part[0].start + old.start..part[0].start + old.end,
                start..start + new.len(),
            );
            match pieces.last_mut() {
                Some(last) if old.end - last[0].start <= bytes => {
                    (last[0].end, last[1].end) = (old.end, new.end)
                }
                _ => pieces.push([old, new]),
            }
        });
        pieces
    }

    /// An offset inside a change goes to the change's start, or for an `end` to its end.
    fn map(&self, offset: usize, from: usize, is_end: bool) -> usize {
        let last_before = |pieces: &[Piece]| {
            let count =
                pieces.partition_point(|piece| piece[from].start + usize::from(is_end) <= offset);
            pieces[..count].last().cloned()
        };
        let Some(mut piece) = last_before(&self.groups) else {
            return offset;
        };
        if offset <= piece[from].end && piece[0].len() <= Self::GROUP_BYTES {
            piece = last_before(&self.pieces(&piece, 0)).unwrap_or(piece);
        }
        let (source, target) = (&piece[from], &piece[1 - from]);
        let inside = if is_end { target.end } else { target.start };
        offset
            .checked_sub(source.end)
            .map_or(inside, |past| target.end + past)
    }

    pub(super) fn to_raw(&self, span: Range<usize>) -> Range<usize> {
        let start = self.map(span.start, 1, false);
        start..self.map(span.end, 1, true).max(start)
    }

    pub(super) fn to_normal(&self, offset: usize) -> usize {
        self.map(offset, 0, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cluster_by_cluster_equals_normalising_the_whole() {
        let alphabet: Vec<char> = "ae ｅﬁ\u{301}\u{323}\u{308}\u{200B}\u{1100}\u{1161}\u{11A8}가ｶﾞе中…\u{A0}𝐀\u{261}ά\u{3131}\u{314F}".chars().collect();
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let raw: String = (0..rng.usize(..8))
                .map(|_| alphabet[rng.usize(..alphabet.len())])
                .collect();
            let whole: Vec<char> = raw.nfkc().filter(|&c| !is_invisible(c)).collect();
            let folds = whole.iter().any(|c| ('\u{370}'..='\u{4FF}').contains(c));
            let fold = |&c: &char| {
                LATIN
                    .get(c as usize)
                    .filter(|&&to| folds && to != 0)
                    .map_or(c, |&to| to.into())
            };
            let expected: String = whole.iter().map(fold).collect();
            assert_eq!(
                normalize(&raw).as_ref().unwrap_or(&raw),
                &expected,
                "{raw:?}"
            );
            let offsets = Offsets::new(&raw);
            for (at, c) in expected.char_indices() {
                assert!(
                    raw.get(offsets.to_raw(at..at + c.len_utf8()))
                        .is_some_and(|part| !part.is_empty()),
                    "{raw:?}"
                );
            }
        }
    }
}
