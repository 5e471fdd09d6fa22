//! Sets of 64 positions, as the bits of a word.

use wide::u8x16;

pub(super) const BLOCK: usize = 64;

/// One bit for each of the 64 bytes that has `flag`.
#[inline(always)]
pub(super) fn gather(flags: &[u8; BLOCK], flag: u8) -> u64 {
    flags
        .as_chunks()
        .0
        .iter()
        .enumerate()
        .fold(0, |bits, (index, &sixteen)| {
            // Doubling moves the flag to the sign, which one vector instruction collects.
            let signs = (0..flag.leading_zeros())
                .fold(u8x16::from_array(sixteen), |bytes, _| bytes + bytes);
            bits | u64::from(signs.to_bitmask()) << (16 * index)
        })
}

#[inline(always)]
pub(super) fn each_bit(mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(bits.trailing_zeros() as usize % BLOCK);
        bits &= bits - 1;
    }
}
