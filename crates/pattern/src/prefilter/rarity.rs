//! Guesses how common a literal is, from what English and source code are like in general.
//!
//! A wrong guess costs time, never a match, and the scan goes by real counts when it chooses among a
//! pattern's cuts.

use std::sync::LazyLock;

use super::literal::Literal;
use super::symbol::SPACE;

/// Each further letter of a word says less than the one before it.
const BY_PLACE_IN_WORD: [f32; 8] = [0.05, 0.12, 0.2, 0.3, 0.45, 0.6, 0.7, 0.8];

/// Small beside what any literal costs.
const NEGLIGIBLE: f32 = 2e-7;

/// From URLs, JSON and Markdown links.
const USUAL_PAIRS: [[u8; 2]; 7] = [*b"//", *b":/", *b"\":", *b":\"", *b"\",", *b",\"", *b"]("];

/// Words, and beginnings of words, that are far more common than their length suggests.
const EVERYDAY: &str = "about access action add after agent all also and any api app are base before build but \
    call can change check class client code command config const content context create data default delete \
    description dir document each edit error event example exec export false field file find for form from \
    function generate get has have help how http import include index info input install instruction into item \
    its json key let line link list load local log make may message method mode model module more must name need \
    new node not note npm null number object one only open option other out package page param path print process \
    project provide read request require resource response result return rule run script search send server \
    service set should source start state step string system task test text that the then this time token tool \
    true type update url use user using valid value var version was what when which will with work write you your";

/// Whether the first three, or four, symbols of a word are those of an everyday one, by hash.
static BEGINNINGS: LazyLock<[u64; 256]> = LazyLock::new(|| {
    let mut bits = [0; 256];
    for word in EVERYDAY.split(' ').map(str::as_bytes) {
        let index = beginning(&word[..word.len().min(4)]);
        bits[index / 64] |= 1 << (index % 64);
    }
    bits
});

fn beginning(letters: &[u8]) -> usize {
    (letters
        .iter()
        .fold(0_u32, |hash, &letter| hash << 8 | u32::from(letter))
        .wrapping_mul(0x9E37_79B1)
        >> 18) as usize
}

/// The chance of each symbol that is no letter. For a letter, a factor on that of its place.
static OF_SYMBOL: [f32; 256] = {
    let (mut table, mut symbol) = ([0.0; 256], 0);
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
    let (symbols, beginnings) = (literal.symbols(), &*BEGINNINGS);
    let (mut chance, mut at) = (1.0, 0);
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
            let bit = beginning(&symbols[start..at.min(start + 4)]);
            chance *= if beginnings[bit / 64] >> (bit % 64) & 1 == 1 {
                6.0
            } else {
                0.4
            };
        }
    }
    chance
}
