//! Bytes to text. A byte-order mark chooses the encoding and is dropped. Without one, the bytes are
//! UTF-8.

use std::char::REPLACEMENT_CHARACTER;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::Failure;
use crate::file::SourceFile;

const BUFFER_BYTES: usize = 8 << 10;

/// The length of two characters in UTF-16.
const HEAD_BYTES: usize = 4;

/// Decodes a stream, and gives the same text however its bytes arrive. Every input is read through
/// one of these.
///
/// It drives `encoding_rs` itself because `encoding_rs_io` doesn't say where it replaced a bad
/// sequence.
pub struct TextReader<R> {
    input: R,
    state: State,
    decoder: encoding_rs::Decoder,
    /// The decoder touches all the spare capacity of a `String` on each call, so it gets a small
    /// one of its own.
    decoded: String,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Starting,
    Reading,
    /// The input has ended or failed, and the decoder may still hold part of a character.
    Draining,
    Finished,
}

/// What one call of [`TextReader::read`] took from the input.
#[derive(Debug, Default)]
pub struct Chunk {
    /// How many bytes it read. This is 0 only at the end.
    pub length: usize,
    /// The offset in the text of each U+FFFD that stands for a bad sequence.
    pub bad_offsets: Vec<usize>,
}

/// Why a stream could not be read any further.
#[derive(Debug, thiserror::Error)]
pub enum StreamError {
    /// The input failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input is refused, because as UTF-8 it would match nothing and so pass for clean.
    #[error("it is UTF-16 with no byte-order mark")]
    UnmarkedUtf16,
}

impl<R: Read> TextReader<R> {
    /// Reads `input` from its first byte.
    pub fn new(input: R) -> Self {
        Self {
            input,
            state: State::Starting,
            decoder: UTF_8.new_decoder(),
            decoded: " ".repeat(BUFFER_BYTES),
        }
    }

    /// Reads bytes into the start of `buffer`, which must hold at least four, and appends their
    /// text to `text`.
    ///
    /// After the first four bytes it never waits for more than the input has ready.
    ///
    /// # Errors
    /// If the input fails, or starts as UTF-16 with no mark. The next call then ends the text.
    pub fn read(&mut self, buffer: &mut [u8], text: &mut String) -> Result<Chunk, StreamError> {
        if self.state == State::Finished {
            return Ok(Chunk::default());
        }
        let length = self
            .fill(buffer)
            .inspect_err(|_| self.state = State::Draining)?;
        if length == 0 {
            self.state = State::Finished;
        }
        let bad_offsets = self.decode(&buffer[..length], text);
        Ok(Chunk {
            length,
            bad_offsets,
        })
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<usize, StreamError> {
        let is_start = self.state == State::Starting;
        let wanted = if is_start { HEAD_BYTES } else { 1 };
        let mut length = 0;
        while length < wanted && self.state != State::Draining {
            match self.input.read(&mut buffer[length..]) {
                Ok(0) => self.state = State::Draining,
                Ok(read) => {
                    self.state = State::Reading;
                    length += read;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        if is_start && is_unmarked_utf16(&buffer[..length]) {
            return Err(StreamError::UnmarkedUtf16);
        }
        Ok(length)
    }

    fn decode(&mut self, mut bytes: &[u8], text: &mut String) -> Vec<usize> {
        let is_last = self.state == State::Finished;
        let mut bad_offsets = Vec::new();
        loop {
            let (result, read, written) =
                self.decoder
                    .decode_to_str_without_replacement(bytes, &mut self.decoded, is_last);
            text.push_str(&self.decoded[..written]);
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => return bad_offsets,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => {
                    bad_offsets.push(text.len());
                    text.push(REPLACEMENT_CHARACTER);
                }
            }
        }
    }
}

/// Whether `head` starts with two ASCII characters in UTF-16. Fonts and icons have NULs there too,
/// but beside control bytes.
fn is_unmarked_utf16(head: &[u8]) -> bool {
    match *head {
        [first, 0, second, 0, ..] | [0, first, 0, second, ..] => [first, second]
            .iter()
            .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()),
        _ => false,
    }
}

/// A file that must be text holds a NUL or a bad sequence.
#[derive(Debug, thiserror::Error)]
#[error("{reason}; save the file as UTF-8")]
pub struct DecodeError {
    /// The text before the fault.
    pub valid: String,
    reason: String,
}

/// Why a whole file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file could not be opened, or read to its end.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is larger than this many MiB.
    #[error("it is larger than {0} MiB")]
    TooLarge(u64),
    /// The file is not text.
    #[error(transparent)]
    NotText(#[from] DecodeError),
}

impl From<StreamError> for ReadError {
    fn from(error: StreamError) -> Self {
        match error {
            StreamError::Io(error) => Self::Io(error),
            StreamError::UnmarkedUtf16 => Self::NotText(DecodeError {
                valid: String::new(),
                reason: error.to_string(),
            }),
        }
    }
}

/// Reads all of `input`, which must hold no NUL and no bad sequence.
pub fn read_text(input: impl Read, max_mebibytes: u64) -> Result<String, ReadError> {
    let limit = max_mebibytes << 20;
    let mut reader = TextReader::new(input.take(limit + 1));
    let mut buffer = [0; BUFFER_BYTES];
    let mut text = String::new();
    let mut length = 0;
    let mut first_bad = None;
    loop {
        let chunk = reader.read(&mut buffer, &mut text)?;
        length += chunk.length as u64;
        first_bad = first_bad.or(chunk.bad_offsets.first().copied());
        if chunk.length == 0 {
            break;
        }
    }
    if length > limit {
        return Err(ReadError::TooLarge(max_mebibytes));
    }

    let encoding = reader.decoder.encoding();
    let first_nul = memchr::memchr(0, text.as_bytes());
    let Some(offset) = first_bad.into_iter().chain(first_nul).min() else {
        text.shrink_to_fit();
        return Ok(text);
    };
    text.truncate(offset);
    let line = text.matches('\n').count() + 1;
    let reason = if first_nul.is_some() && encoding == UTF_8 {
        format!("line {line} is not text, and may be UTF-16 with no byte-order mark")
    } else {
        format!("line {line} is not valid {}", encoding.name())
    };
    Err(DecodeError {
        valid: text,
        reason,
    }
    .into())
}

/// Reads the file at `path`, as [`read_text`] does.
pub fn read_file(path: &Path, max_mebibytes: u64) -> Result<SourceFile, Failure> {
    let text = File::open(path)
        .map_err(ReadError::Io)
        .and_then(|file| read_text(file, max_mebibytes));
    match text {
        Ok(text) => Ok(SourceFile::new(path.to_string_lossy(), text)),
        Err(cause) => Err(Failure::new(format!(
            "cannot read {}: {cause}",
            path.display()
        ))),
    }
}

/// Encodes `new` as `file` is encoded, with the same mark. Returns `None` if the file's text is not
/// `old`.
pub fn encode_in_place_of(file: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(file).unwrap_or((UTF_8, 0));
    let (mark, body) = file.split_at(mark_length);
    if body != encode(old, encoding) {
        return None;
    }
    Some([mark, &encode(new, encoding)].concat())
}

/// `encoding_rs` has no encoder for UTF-16.
fn encode(text: &str, encoding: &Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}

/// Decodes bytes that a message carries, such as an attachment. They are no input, so nothing is
/// refused.
pub fn decode_lossy(bytes: &[u8]) -> String {
    let (text, ..) = UTF_8.decode(bytes);
    text.into_owned()
}

/// Where the next `length` digits in a row start, from `at` on. Each window is tested from its far
/// end, so most bytes of prose are skipped.
#[inline]
pub fn next_run(
    bytes: &[u8],
    mut at: usize,
    length: usize,
    is_digit: impl Fn(u8) -> bool,
) -> Option<usize> {
    loop {
        let window = bytes.get(at..at + length)?;
        match window.iter().rposition(|&byte| !is_digit(byte)) {
            Some(other) => at += other + 1,
            None => return Some(at),
        }
    }
}

/// Reads digits of base64 in either alphabet, with no padding. They may be cut anywhere.
pub fn decode_base64(digits: &[u8]) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    // A single digit after the last group of four holds less than a byte.
    let length = if digits.len() % 4 == 1 {
        digits.len() - 1
    } else {
        digits.len()
    };
    let standard: Vec<u8> = digits[..length]
        .iter()
        .map(|&digit| match digit {
            b'-' => b'+',
            b'_' => b'/',
            _ => digit,
        })
        .collect();
    LENIENT.decode(standard).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives at most `step` bytes to each read.
    struct Trickle<'a> {
        bytes: &'a [u8],
        step: usize,
    }

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let length = buffer.len().min(self.step);
            self.bytes.read(&mut buffer[..length])
        }
    }

    /// The text, and how many bad sequences it had.
    fn decode(bytes: &[u8], step: usize) -> Result<(String, usize), StreamError> {
        let mut reader = TextReader::new(Trickle { bytes, step });
        let mut text = String::new();
        let mut bad = 0;
        loop {
            let chunk = reader.read(&mut [0; 64], &mut text)?;
            bad += chunk.bad_offsets.len();
            if chunk.length == 0 {
                return Ok((text, bad));
            }
        }
    }

    #[test]
    fn every_encoding_gives_the_same_text_and_is_written_back() {
        let text = "{é 请 😀}\r\n";
        let marked = format!("\u{feff}{text}");
        let files = [UTF_8, UTF_16LE, UTF_16BE].map(|encoding| encode(&marked, encoding));
        for bytes in files.into_iter().chain([text.into()]) {
            for step in 1..8 {
                assert_eq!(decode(&bytes, step).unwrap(), (text.to_owned(), 0));
            }
            assert_eq!(read_text(&bytes[..], 1).unwrap(), text);
            assert_eq!(
                encode_in_place_of(&bytes, text, text).as_ref(),
                Some(&bytes)
            );
            assert_eq!(encode_in_place_of(&bytes, "other", text), None);
        }
    }

    #[test]
    fn utf16_with_no_mark_is_refused_by_name() {
        for encoding in [UTF_16LE, UTF_16BE] {
            for step in 1..8 {
                let result = decode(&encode("{\"a\":1}", encoding), step);
                assert!(matches!(result, Err(StreamError::UnmarkedUtf16)));
            }
            for text in ["id: a\n", "#请\nid: a\n", "请: a\n"] {
                let message = read_text(&encode(text, encoding)[..], 1)
                    .unwrap_err()
                    .to_string();
                assert!(
                    message.ends_with("UTF-16 with no byte-order mark; save the file as UTF-8"),
                    "{message}"
                );
            }
        }
    }

    #[test]
    fn a_font_is_not_taken_for_utf16() {
        assert!(decode(b"\0\x01\0\0\0\x10", 9).is_ok());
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
            let bad = lossy.matches(REPLACEMENT_CHARACTER).count();
            assert_eq!(decode(&body, random.usize(1..6)).unwrap(), (lossy, bad));
            let wide = [&[0xFF, 0xFE], &body[..]].concat();
            assert_eq!(
                decode(&wide, random.usize(1..6)).unwrap(),
                decode(&wide, 99).unwrap()
            );
        }
    }
}
