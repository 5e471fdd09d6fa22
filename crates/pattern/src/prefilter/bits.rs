//! Sets of 64 positions, as the bits of a word.

pub(super) const BLOCK: usize = 64;

/// One bit for each of the 64 bytes that has `flag`.
#[inline(always)]
pub(super) fn gather(flags: &[u8; BLOCK], flag: u8) -> u64 {
    flags.as_chunks().0.iter().enumerate().fold(0, |bits, (index, &eight)| {
        let lowest_bits = u64::from_le_bytes(eight) >> flag.trailing_zeros() & 0x0101_0101_0101_0101;
        bits | (lowest_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index)
    })
}

#[inline(always)]
pub(super) fn each_bit(mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(bits.trailing_zeros() as usize % BLOCK);
        bits &= bits - 1;
    }
}
