//! Sets of 64 positions, as the bits of a word.

use wide::u8x16;

pub(super) const BLOCK: usize = 64;

/// Returns a bit for each of the 64 bytes, which is set if the byte has the single bit `flag`.
#[inline(always)]
pub(super) fn gather(flags: &[u8; BLOCK], flag: u8) -> u64 {
    let (chunks, _) = flags.as_chunks();
    let mut bits = 0;
    for (index, &sixteen) in chunks.iter().enumerate() {
        // Doubling moves the flag to the sign, which one vector instruction collects.
        let mut bytes = u8x16::from_array(sixteen);
        for _ in 0..flag.leading_zeros() {
            bytes = bytes + bytes;
        }
        bits |= u64::from(bytes.to_bitmask()) << (16 * index);
    }
    bits
}

/// Calls `visit` with the index of each bit that is set, lowest first.
#[inline(always)]
pub(super) fn each_bit(mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        // The remainder changes nothing, but spares the caller a bounds check.
        visit(bits.trailing_zeros() as usize % BLOCK);
        bits &= bits - 1;
    }
}
