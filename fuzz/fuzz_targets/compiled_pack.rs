//! Any file loads as a compiled pack or is refused with a cause, even if its checksum is right.

#![no_main]

use std::path::Path;

use atrx_engine::Pack;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: (&[u8], [&[u8]; 3])| {
    let (raw, parts) = input;
    for file in [raw, &sealed(parts)] {
        let loaded = Pack::builder().compiled(Path::new("pack"), file).build();
        assert!(!loaded.pack.rules().is_empty() || !loaded.diagnostics.is_empty());
    }
});

/// A file of these parts, with the header that `atrx compile` would give them.
fn sealed(parts: [&[u8]; 3]) -> Vec<u8> {
    let body = parts.concat();
    let mut crc = flate2::Crc::new();
    crc.update(&body);
    let [contents, texts, analysis] = parts.map(|part| part.len() as u32);
    let numbers = [1, contents, texts, analysis, crc.sum()].map(u32::to_le_bytes);
    [b"atrx pack\0", numbers.as_flattened(), &body].concat()
}
