//! The sizes at which the prefilter or the matcher changes its method, by the names they have
//! there.
//!
//! The constants are private, so a new or changed one has to be listed here by hand.

/// Characters in a literal: `LENGTHS` and `MAX_LENGTH`, which take in the table's `DENSE` and
/// `SHORT`, the two letters that are noise, and the skip table's `DEPTH`.
pub const LITERAL: &[u32] = &[2, 3, 4, 5, 6, 8, 12];
/// The least count of a class: `DEPTH`, `MAX_LENGTH`, `TOKEN_LENGTH` and `BLOCK`.
pub const RUN: &[u32] = &[1, 3, 12, 30, 64];
/// How many more it may have: the two that are spelled out, or that call for a skip table, and
/// `BLOCK`.
pub const SLACK: &[u32] = &[2, 64];
/// The least count of a group: one, and `COPIES`.
pub const COPIES: &[u32] = &[1, 4];
/// ASCII members of a class: `MAX_SPELLINGS`, and the 40 past which none is spelled.
pub const MEMBERS: &[u32] = &[8, 40];
/// Members of a range above ASCII: `MAX_SPELLINGS`, a page, and the most that get their own
/// stand-in bytes.
pub const WIDE_MEMBERS: &[u32] = &[8, 16, 33];
/// Alternatives of a group: `PREFIX_LIMITS`, and the skip table's `MAX_EDGES`.
pub const ALTERNATIVES: &[u32] = &[16, 128, 1024];
/// Terms of a sequence: `MAX_CUTS`, and one more than the compiler's `RECENT_CLASSES`.
pub const TERMS: &[u32] = &[3, 9];
/// Symbols from one cut to another: `NEAR` and `OVERLAP`.
pub const DISTANCE: &[u32] = &[1000, 2060];
/// Symbols before a match: `BLOCK`, the table's 16 blocks at a time, and the window's `SIZE`.
pub const OFFSET: &[u32] = &[64, 1024, WINDOW];
pub const WINDOW: u32 = 1 << 15;
/// Anchors of one pattern: `MIN_COMPACTED`, `HOT` and `FEW_ANCHORS`.
pub const ANCHORS: &[u32] = &[16, 24, 32];
pub const UNITS_PER_ANCHOR: usize = 64;
/// Anchors of all patterns.
pub const BATCH: usize = 250_000;

/// Each of `thresholds`, one less and one more.
pub fn around(thresholds: &[u32]) -> impl Iterator<Item = u32> {
    thresholds
        .iter()
        .flat_map(|&threshold| threshold - 1..=threshold + 1)
}
