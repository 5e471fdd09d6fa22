//! The encodings in which a credential can be swapped for its stand-in.

use std::ops::Range;

use atrx_source::decode_base64;
use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Percent,
    Hex,
    Base64Url,
    Base64,
}

impl Encoding {
    /// A slash may as well part the segments of a path, so the alphabet without it comes first.
    pub(super) const ALL: [Self; 4] = [Self::Percent, Self::Hex, Self::Base64Url, Self::Base64];

    /// The part of `text` that must be decoded to read `span`. It starts no earlier than `from`.
    pub(super) fn run_around(self, text: &str, span: Range<usize>, from: usize) -> Range<usize> {
        let is_digit = |character: char| match self {
            // Each escape stands alone.
            Self::Percent => false,
            Self::Hex => character.is_ascii_hexdigit(),
            Self::Base64Url => character.is_ascii_alphanumeric() || "-_".contains(character),
            Self::Base64 => character.is_ascii_alphanumeric() || "+/".contains(character),
        };
        let before = text[from..span.start].trim_end_matches(is_digit);
        let mut after = text[span.end..].trim_start_matches(is_digit);
        if matches!(self, Self::Base64Url | Self::Base64) {
            after = after.trim_start_matches('=');
        }
        from + before.len()..text.len() - after.len()
    }

    /// Returns `None` unless `run` is text in this encoding.
    pub(super) fn decode(self, run: &str) -> Option<String> {
        let bytes = match self {
            Self::Percent => percent_decode_str(run).collect(),
            Self::Hex => hex::decode(run).ok()?,
            Self::Base64Url | Self::Base64 => decode_base64(run.trim_end_matches('=').as_bytes())?,
        };
        let text = String::from_utf8(bytes).ok()?;
        if text == run { None } else { Some(text) }
    }

    pub(super) fn encode(self, text: &str) -> String {
        match self {
            Self::Percent => utf8_percent_encode(text, NON_ALPHANUMERIC).to_string(),
            Self::Hex => hex::encode(text),
            Self::Base64Url => URL_SAFE.encode(text),
            Self::Base64 => STANDARD.encode(text),
        }
    }
}
