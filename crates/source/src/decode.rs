//! Bytes to text: UTF-8, or UTF-16 in either order. A byte-order mark decides, and is dropped.

use std::char::REPLACEMENT_CHARACTER;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Failure, Source};

/// The encoding of a text that has no mark. YAML starts with one ASCII character and JSON with two,
/// so their specs tell UTF-16 by the zeros in those, which are the `head`.
fn unmarked(head: &[u8]) -> &'static Encoding {
    match head {
        [1..=255, 0] | [1..=255, 0, 1..=255, 0] => UTF_16LE,
        [0, 1..=255] | [0, 1..=255, 0, 1..=255] => UTF_16BE,
        _ => UTF_8,
    }
}

/// A file is neither UTF-8 nor UTF-16.
#[derive(Debug, thiserror::Error)]
#[error("line {} is not valid {encoding}; save the file as UTF-8", valid.matches('\n').count() + 1)]
pub struct DecodeError {
    /// The text before the fault.
    #[doc(hidden)]
    pub valid: String,
    encoding: &'static str,
}

/// Reads a whole file as UTF-8 or UTF-16, with or without a byte-order mark.
pub fn decode_text(bytes: Vec<u8>) -> Result<String, DecodeError> {
    let mut decoder = unmarked(bytes.get(..2).unwrap_or_default()).new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.expect("the bytes are in memory"));
    let (result, _) = decoder.decode_to_string_without_replacement(&bytes, &mut text, true);
    text.shrink_to_fit();
    match result {
        DecoderResult::InputEmpty => Ok(text),
        _ => Err(DecodeError {
            valid: text,
            encoding: decoder.encoding().name(),
        }),
    }
}

/// `new` in the encoding of `file`, and with its mark. Nothing if the file's text is not `old`.
pub fn encode_in_place_of(file: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let encoders: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    encoders.into_iter().find_map(|encode| {
        let mark = file
            .strip_suffix(&*encode(old))
            .filter(|mark| mark.is_empty() || *mark == encode("\u{FEFF}"))?;
        Some([mark, &encode(new)].concat())
    })
}

/// Why a whole file could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {0} MiB")]
    TooLarge(u64),
    #[error(transparent)]
    NotText(#[from] DecodeError),
}

/// Reads all of `reader`, as [`decode_text`] does.
pub fn read_text(reader: impl Read, max_mebibytes: u64) -> Result<String, ReadError> {
    let (limit, mut bytes) = (max_mebibytes << 20, Vec::with_capacity(32 << 10));
    if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(ReadError::TooLarge(max_mebibytes));
    }
    Ok(decode_text(bytes)?)
}

/// Reads the file at `path`, as [`decode_text`] does.
pub fn read_file(path: &Path, max_mebibytes: u64) -> Result<Source, Failure> {
    let text = File::open(path)
        .map_err(ReadError::Io)
        .and_then(|file| read_text(file, max_mebibytes));
    let text =
        text.map_err(|cause| Failure::new(format!("cannot read {}: {cause}", path.display())))?;
    Ok(Source::new(path.to_string_lossy(), text))
}

/// Reads digits of base64 in either alphabet, with no padding. They may be cut anywhere.
pub fn decode_base64(digits: &[u8]) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let standard = digits.iter().map(|&digit| match digit {
        b'-' => b'+',
        b'_' => b'/',
        _ => digit,
    });
    // One digit over is less than a byte.
    LENIENT
        .decode(Vec::from_iter(
            standard.take(digits.len() - usize::from(digits.len() % 4 == 1)),
        ))
        .ok()
}

/// Decodes a stream, and gives the same text for any chunking of its bytes.
#[derive(Default)]
pub struct Decoder {
    /// The first bytes, until there are enough to tell the encoding by.
    head: Vec<u8>,
    /// With a small buffer of its own: given a `String`, it touches all the spare capacity on each
    /// call.
    decoder: Option<(encoding_rs::Decoder, String)>,
}

impl Decoder {
    /// For text that is neither JSON nor YAML, and so is UTF-8 unless it has a mark.
    pub fn for_prose() -> Self {
        Self {
            head: Vec::new(),
            decoder: Some(with_buffer(UTF_8)),
        }
    }

    /// Appends the text of `bytes` to `out`; no bytes end the stream. Returns how many bad
    /// sequences became U+FFFD.
    pub fn push(&mut self, bytes: &[u8], out: &mut String) -> u64 {
        let is_last = bytes.is_empty();
        let ((decoder, buffer), mut rest) = match &mut self.decoder {
            Some(decoder) => (decoder, bytes),
            none => {
                self.head.extend_from_slice(bytes);
                let Some(head) = self.head.get(..4).or(is_last.then_some(&[])) else {
                    return 0;
                };
                (none.insert(with_buffer(unmarked(head))), &self.head[..])
            }
        };
        let mut replaced = 0;
        loop {
            let (result, read, written) =
                decoder.decode_to_str_without_replacement(rest, buffer, is_last);
            out.push_str(&buffer[..written]);
            rest = &rest[read..];
            match result {
                DecoderResult::InputEmpty => return replaced,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => {
                    out.push(REPLACEMENT_CHARACTER);
                    replaced += 1;
                }
            }
        }
    }
}

fn with_buffer(unless_marked: &'static Encoding) -> (encoding_rs::Decoder, String) {
    (unless_marked.new_decoder(), " ".repeat(8 << 10))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8], chunk: usize) -> (String, u64) {
        let (mut decoder, mut text) = (Decoder::default(), String::new());
        let replaced = bytes
            .chunks(chunk)
            .chain([&[][..]])
            .map(|chunk| decoder.push(chunk, &mut text))
            .sum();
        (text, replaced)
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "{é 请 😀}\r\n";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [marked.into_bytes(), little, big] {
                (1..8).for_each(|chunk| assert_eq!(decode(&bytes, chunk), (text.to_owned(), 0)));
                assert_eq!(decode_text(bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn bad_bytes_are_replaced_and_counted_alike_for_any_chunking() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = [b'a', 0x80, 0xC3, 0xA9, 0xE8, 0xF0, 0x9F, 0xD8, 0xDC, 0xFF];
        for _ in 0..2000 {
            let body: Vec<u8> = (0..random.usize(..20))
                .map(|_| random.choice(alphabet).unwrap())
                .collect();
            let lossy = String::from_utf8_lossy(&body).into_owned();
            let bad = lossy.matches(REPLACEMENT_CHARACTER).count() as u64;
            assert_eq!(decode(&body, random.usize(1..6)), (lossy, bad));
            let wide = [&[0xFF, 0xFE], &body[..]].concat();
            assert_eq!(decode(&wide, random.usize(1..6)), decode(&wide, 99));
        }
    }
}
