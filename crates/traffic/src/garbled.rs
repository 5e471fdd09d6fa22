//! Whether decoded text came from bytes that were something else. Such bytes are reported, and
//! never decoded again.

use std::char::REPLACEMENT_CHARACTER;

use memchr::memchr;

use crate::layers::is_mostly_text;

/// Bytes in a record that are not its file's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Garble {
    /// They are JSON in UTF-16, so the file may be a log even if nothing in it is recognised.
    pub(crate) is_utf16_json: bool,
}

impl Garble {
    pub(crate) fn of(text: &str) -> Option<Self> {
        is_garbled(text).then(|| Self {
            is_utf16_json: has_utf16_json(text),
        })
    }
}

/// Whether `text` was decoded from bytes that are mostly not text, such as an image.
pub(crate) fn is_binary(text: &str) -> bool {
    !text.is_empty() && !is_mostly_text(text)
}

/// Whether text in which nothing was recognised holds bytes that are not its file's text.
pub(crate) fn is_garbled(text: &str) -> bool {
    has_nul(text) || has_fused_ascii(text)
}

/// The same question for text that is otherwise sound. A crash leaves one run of NULs and a cut
/// leaves one bad sequence, so it takes more than that.
pub(crate) fn is_partly_garbled(text: &str) -> bool {
    let stretches = || {
        text.split(['\0', REPLACEMENT_CHARACTER])
            .filter(|stretch| !stretch.is_empty())
    };
    (has_nul(text) && stretches().count() > 2) || has_fused_ascii(text)
}

/// Whether `text` holds the start of a JSON object in UTF-16, of either byte order.
pub(crate) fn has_utf16_json(text: &str) -> bool {
    text.contains("{\0\"\0")
}

fn has_nul(text: &str) -> bool {
    memchr(0, text.as_bytes()).is_some()
}

/// Whether `text` holds ASCII words whose bytes were read in pairs, as UTF-16.
///
/// This is what becomes of UTF-8, or of the other byte order, that is appended to a UTF-16 file. It
/// may have no NUL and no bad sequence. Chinese and Japanese have such characters too, but never
/// sixteen in a row.
fn has_fused_ascii(text: &str) -> bool {
    #[derive(Default)]
    struct Run {
        characters: usize,
        letters: usize,
        separators: usize,
    }

    if text.is_ascii() {
        return false;
    }
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let mut run = Run::default();
    for character in text.chars() {
        let bytes @ [low, high] = u16::try_from(character).unwrap_or(0).to_le_bytes();
        if !is_text(high) || !(is_text(low) || low == 0) {
            run = Run::default();
            continue;
        }
        run.characters += 1;
        run.letters += bytes
            .iter()
            .filter(|byte| byte.is_ascii_lowercase())
            .count();
        run.separators += bytes.iter().filter(|byte| b" \"".contains(byte)).count();
        if run.characters >= 16 && run.letters >= 10 && run.separators >= 2 {
            return true;
        }
    }
    false
}
