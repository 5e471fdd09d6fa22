//! Finds text that a skill document hides as base64.

use std::ops::Range;

use atrx_source::decode_base64;

const MIN_RUN_BYTES: usize = 32;
const MIN_DECODED_UNITS: usize = 10;
const MAX_RUNS: usize = 5;

/// Text that a skill document holds as base64.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    /// The bytes of the base64 in the document.
    pub span: Range<usize>,
    /// What it decodes to.
    pub text: String,
}

/// The first runs of base64 that decode to mostly printable ASCII.
pub(crate) fn hidden_texts(document: &str) -> impl Iterator<Item = Decoded> + '_ {
    let runs = document.as_bytes().split(|&byte| !is_base64(byte));
    let mut next_start = 0;
    let decoded = runs.filter_map(move |run| {
        let span = next_start..next_start + run.len();
        next_start = span.end + 1;
        let text = decode_run(run)?;
        Some(Decoded { span, text })
    });
    decoded.take(MAX_RUNS)
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/'
}

/// The text of a run, if it is long enough and more than 70% of it is printable ASCII.
fn decode_run(run: &[u8]) -> Option<String> {
    if run.len() < MIN_RUN_BYTES {
        return None;
    }
    let text = String::from_utf8_lossy(&decode_base64(run)?).into_owned();
    let units = text.encode_utf16().count();
    let printable = text
        .bytes()
        .filter(|byte| (b' '..=b'~').contains(byte))
        .count();
    if units < MIN_DECODED_UNITS || printable * 10 <= units * 7 {
        return None;
    }
    Some(text)
}
