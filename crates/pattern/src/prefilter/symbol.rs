//! The prefilter's alphabet. Characters that patterns often treat alike share a symbol, so that
//! `["']\d\s+` is one literal and not hundreds.

use crate::text::{KELVIN, LONG_S, WIDE_SPACE};

pub(super) const SPACE: u8 = b' ';

/// The symbol of each byte of a [`Text`](crate::text::Text). No symbol is zero, so zero can be used
/// for padding.
pub(super) static SYMBOLS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = match byte as u8 {
            9..=13 | WIDE_SPACE => SPACE,
            0..=8 | 14..=31 | 127 => 1,
            b'0'..=b'9' => b'0',
            b'\'' | b'`' => b'"',
            b'_' => b'-',
            KELVIN => b'k',
            LONG_S => b's',
            other => other.to_ascii_lowercase(),
        };
        byte += 1;
    }
    table
};

/// This many token symbols in a row are rare in prose, and stand in for a literal of
/// `[a-z0-9+/]{40,}`.
pub(super) const TOKEN_LENGTH: usize = 30;

/// Whether a symbol is a letter, a digit, `/`, `+` or `=`, as those of base64 are.
pub(super) fn is_token(symbol: u8) -> bool {
    // With no branch, this is done for 16 symbols at once.
    (symbol.wrapping_sub(b'a') < 26)
        | (symbol.wrapping_sub(b'/') < 2)
        | (symbol == b'+')
        | (symbol == b'=')
}

/// Whether a byte is a control character other than a tab or a line end. These share page 0, which
/// no wider unit has.
pub(super) fn is_control(byte: u8) -> bool {
    ((byte < 32) | (byte == 127)) & (byte != b'\t') & (byte != b'\n') & (byte != b'\r')
}

/// Returns the *page* of a unit above ASCII, which it shares with 15 neighbours. A page stands in
/// for a literal of a class such as `[\u2800-\u28FF]`.
pub(super) fn page(unit: u16) -> u16 {
    unit >> 4
}
