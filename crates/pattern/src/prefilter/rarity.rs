//! Guesses how common a literal is, from what English and source code are like in general.
//!
//! A wrong guess costs time, never a match, and the scan goes by real counts when it chooses among a
//! pattern's cuts.

use std::sync::LazyLock;

use super::literal::Literal;
use super::symbol::SPACE;

/// Each further letter of a word says less than the one before it.
const BY_PLACE_IN_WORD: [f32; 8] = [0.05, 0.12, 0.2, 0.3, 0.45, 0.6, 0.7, 0.8];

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
    (letters.iter().fold(0_u32, |hash, &letter| hash << 8 | u32::from(letter)).wrapping_mul(0x9E37_79B1)
        >> 18) as usize
}

/// The chance that `literal` starts at a given place in ordinary text.
pub(super) fn chance(literal: Literal) -> f32 {
    let (symbols, beginnings) = (literal.symbols(), &*BEGINNINGS);
    let (mut chance, mut place) = (1.0, 0);
    for (index, &symbol) in symbols[..literal.len()].iter().enumerate() {
        chance *= match symbol {
            b'j' | b'k' | b'q' | b'x' | b'z' => BY_PLACE_IN_WORD[place] * 0.3,
            b'a'..=b'z' => BY_PLACE_IN_WORD[place],
            SPACE => 0.6,
            _ if index > 0 && USUAL_PAIRS.contains(&[symbols[index - 1], symbol]) => 0.6,
            b'0' => 0.15,
            b'"' | b'-' | b'.' | b',' | b':' | b'/' | b'=' => 0.12,
            b'!'..=b'~' => 0.03,
            _ => 0.004,
        };
        place = if symbol.is_ascii_lowercase() { (place + 1).min(7) } else { 0 };
        if place == 4 || place == 3 && !symbols[index + 1].is_ascii_lowercase() {
            let bit = beginning(&symbols[index + 1 - place..=index]);
            chance *= if beginnings[bit / 64] >> (bit % 64) & 1 == 1 { 6.0 } else { 0.4 };
        }
    }
    chance
}
