//! Finds text that a skill document hides as base64.

use atrx_source::decode_base64;

use crate::Decoded;

const MIN_RUN: usize = 32;
const MAX_RUNS: usize = 5;

/// The first runs of base64 that decode to mostly printable ASCII.
pub(crate) fn hidden_texts(document: &str) -> impl Iterator<Item = Decoded> + '_ {
    let runs = document
        .as_bytes()
        .split(|byte| !(byte.is_ascii_alphanumeric() || b"+/".contains(byte)));
    let placed = runs.scan(0, |next, run| {
        Some((std::mem::replace(next, *next + run.len() + 1), run))
    });
    let decode = |(start, run): (usize, &[u8])| {
        let bytes = decode_base64(run)?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let (length, printable) = (
            text.encode_utf16().count(),
            text.bytes().filter(|b| (32..127).contains(b)).count(),
        );
        (length >= 10 && printable * 10 > length * 7).then(|| Decoded {
            span: start..start + run.len(),
            text,
        })
    };
    placed
        .filter(|run| run.1.len() >= MIN_RUN)
        .filter_map(decode)
        .take(MAX_RUNS)
}
