//! The binary's allocator: mimalloc, but for huge blocks.
//!
//! Loading a pack makes a million small allocations, at which mimalloc is quick. It keeps freed
//! memory for a second, though, and the copies of one huge message then add up to twice what is in
//! use. The system's allocator gives a huge block back at once, and grows it in place.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

const HUGE_BYTES: usize = 8 << 20;

pub(crate) struct Allocator;

fn is_huge(size: usize) -> bool {
    size >= HUGE_BYTES
}

// SAFETY: A block's size says which allocator has it, and callers must give each block's own size.
// Every call is passed to that allocator with the caller's guarantees.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match is_huge(layout.size()) {
            true => unsafe { System.alloc(layout) },
            false => unsafe { MiMalloc.alloc(layout) },
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match is_huge(layout.size()) {
            true => unsafe { System.alloc_zeroed(layout) },
            false => unsafe { MiMalloc.alloc_zeroed(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match is_huge(layout.size()) {
            true => unsafe { System.dealloc(block, layout) },
            false => unsafe { MiMalloc.dealloc(block, layout) },
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (is_huge(layout.size()), is_huge(size)) {
            (true, true) => unsafe { System.realloc(block, layout, size) },
            (false, false) => unsafe { MiMalloc.realloc(block, layout, size) },
            // SAFETY: The caller vouches for the new layout, and the copy fits both blocks.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::HUGE_BYTES;

    #[test]
    fn a_block_keeps_its_bytes_as_it_moves_between_the_allocators() {
        let start = Vec::from_iter(0..=u8::MAX);
        let mut bytes = start.clone();
        for size in [HUGE_BYTES - 1, HUGE_BYTES, 2 * HUGE_BYTES, start.len()] {
            bytes.resize(size, 7);
            bytes.shrink_to_fit();
            assert!(bytes.starts_with(&start));
            assert!(size == start.len() || bytes[size - 1] == 7);
        }
    }
}
