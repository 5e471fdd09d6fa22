//! The text of a file, and positions in it.

use std::sync::OnceLock;

/// A named text that rules were read from.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// `name` is shown in diagnostics, and is usually a path.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with('\u{FEFF}') {
            text.remove(0);
        }
        Self { name: name.into(), text, line_starts: OnceLock::new() }
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column, in characters, of a byte offset. Both count from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line);
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        });
        let offset = self.text.floor_char_boundary(offset);
        let line = starts.partition_point(|&start| start <= offset);
        (line, self.text[starts[line - 1]..offset].chars().count() + 1)
    }
}

/// A file is neither UTF-8 nor UTF-16.
#[derive(Debug, thiserror::Error)]
#[error("line {} is not valid {encoding}; save the file as UTF-8", valid.matches('\n').count() + 1)]
pub struct DecodeError {
    pub(crate) valid: String,
    encoding: &'static str,
}

/// Reads a whole file as UTF-8 or UTF-16, with or without a byte-order mark.
pub fn decode_text(mut bytes: Vec<u8>) -> Result<String, DecodeError> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => u16::from_be_bytes,
        _ => {
            if bytes.starts_with("\u{FEFF}".as_bytes()) {
                bytes.drain(..3);
            }
            return String::from_utf8(bytes).map_err(|error| {
                let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
                DecodeError { valid: valid.into_owned(), encoding: "UTF-8" }
            });
        }
    };
    let (units, odd_byte) = bytes.as_chunks();
    let mut chars = char::decode_utf16(units.iter().copied().map(unit)).peekable();
    chars.next_if_eq(&Ok('\u{FEFF}'));
    let valid: String = std::iter::from_fn(|| chars.next_if(Result::is_ok)?.ok()).collect();
    match chars.next().is_none() && odd_byte.is_empty() {
        true => Ok(valid),
        false => Err(DecodeError { valid, encoding: "UTF-16" }),
    }
}
