//! Guesses how common a literal is, from what English and source code are like in general.
//!
//! The guess is a product of one chance for each symbol, raised for a word that begins like an
//! everyday one and lowered for any other. A wrong guess costs time, never a match, and the scan
//! goes by real counts when it chooses among a pattern's cuts.

use std::sync::LazyLock;

use super::literal::Literal;
use super::symbol::SPACE;

/// Each further letter of a word says less than the one before it.
const BY_PLACE_IN_WORD: [f32; 8] = [0.05, 0.12, 0.2, 0.3, 0.45, 0.6, 0.7, 0.8];

/// A chance below this is small beside what any literal costs, so it is not refined further.
const NEGLIGIBLE: f32 = 2e-7;

/// Pairs of punctuation that are common in URLs, JSON and Markdown links.
const USUAL_PAIRS: [[u8; 2]; 7] = [*b"//", *b":/", *b"\":", *b":\"", *b"\",", *b",\"", *b"]("];

/// Words, and beginnings of words, that are far more common than their length suggests.
const EVERYDAY: &str = "about access action add after agent all also and any api app are base \
    before build but call can change check class client code command config const content \
    context create data default delete description dir document each edit error event example \
    exec export false field file find for form from function generate get has have help how http \
    import include index info input install instruction into item its json key let line link \
    list load local log make may message method mode model module more must name need new node \
    not note npm null number object one only open option other out package page param path print \
    process project provide read request require resource response result return rule run script \
    search send server service set should source start state step string system task test text \
    that the then this time token tool true type update url use user using valid value var \
    version was what when which will with work write you your";

/// A bit set of the hashes of the first three or four letters of each everyday word.
static BEGINNINGS: LazyLock<[u64; 256]> = LazyLock::new(|| {
    let mut bits = [0; 256];
    for word in EVERYDAY.split(' ').map(str::as_bytes) {
        let index = beginning_hash(&word[..word.len().min(4)]);
        bits[index / 64] |= 1 << (index % 64);
    }
    bits
});

/// Hashes up to four letters to a bit of [`BEGINNINGS`].
fn beginning_hash(letters: &[u8]) -> usize {
    let mut packed = 0_u32;
    for &letter in letters {
        packed = packed << 8 | u32::from(letter);
    }
    (packed.wrapping_mul(0x9E37_79B1) >> 18) as usize
}

/// The chance of each symbol that is no letter. For a letter it is a factor on the chance of its
/// place in the word.
static OF_SYMBOL: [f32; 256] = {
    let mut table = [0.0; 256];
    let mut symbol = 0;
    while symbol < 256 {
        table[symbol] = match symbol as u8 {
            b'j' | b'k' | b'q' | b'x' | b'z' => 0.3,
            b'a'..=b'z' => 1.0,
            SPACE => 0.6,
            b'0' => 0.15,
            b'"' | b'-' | b'.' | b',' | b':' | b'/' | b'=' => 0.12,
            b'!'..=b'~' => 0.03,
            _ => 0.004,
        };
        symbol += 1;
    }
    table
};

/// The chance that `literal` starts at a given place in ordinary text.
pub(super) fn chance(literal: Literal) -> f32 {
    let symbols = literal.symbols();
    let beginnings = &*BEGINNINGS;
    let mut chance = 1.0;
    let mut at = 0;
    while symbols[at] != 0 && chance > NEGLIGIBLE {
        let start = at;
        while symbols[at].is_ascii_lowercase() {
            chance *= OF_SYMBOL[usize::from(symbols[at])] * BY_PLACE_IN_WORD[(at - start).min(7)];
            at += 1;
        }
        if at == start {
            let is_usual = at > 0 && USUAL_PAIRS.contains(&[symbols[at - 1], symbols[at]]);
            chance *= if is_usual {
                0.6
            } else {
                OF_SYMBOL[usize::from(symbols[at])]
            };
            at += 1;
        } else if at - start >= 3 {
            let bit = beginning_hash(&symbols[start..at.min(start + 4)]);
            let is_everyday = beginnings[bit / 64] >> (bit % 64) & 1 == 1;
            chance *= if is_everyday { 6.0 } else { 0.4 };
        }
    }
    chance
}
