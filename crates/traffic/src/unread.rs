//! Signs of bytes that are not their file's text. They are named, and no other encoding is guessed
//! for them.

use std::path::Path;

use infer::MatcherType;
use memchr::memmem;

use crate::input::{has_extension, is_markdown};
use crate::layers::is_mostly_text;

/// Files that are only looked at or listened to.
const MEDIA: [&str; 26] = [
    "png", "jpg", "jpeg", "gif", "webp", "avif", "heic", "bmp", "ico", "icns", "tif", "tiff",
    "ttf", "ttc", "otf", "woff", "woff2", "eot", "mp3", "wav", "ogg", "flac", "m4a", "mp4", "mov",
    "webm",
];

/// What a skill's `file`, which decodes to `text`, is if it could do something that no rule would
/// see.
pub(crate) fn opaque_kind(name: &str, file: &[u8], text: &str) -> Option<&'static str> {
    // A zip is read from its end, so it may follow any picture.
    const ZIP_END: &[u8] = b"PK\x05\x06";
    const LONGEST_ZIP_END: usize = 65_557;
    if !text.contains('\0') && !is_binary(text) {
        return None;
    }
    let name = Path::new(name);
    let ends_in_zip =
        memmem::find(&file[file.len().saturating_sub(LONGEST_ZIP_END)..], ZIP_END).is_some();
    let is_harmless =
        has_extension(name, &MEDIA) || is_markdown(name) || name.ends_with(".DS_Store");
    match infer::get(file).map(|kind| (kind.matcher_type(), kind.extension())) {
        Some((MatcherType::App, _)) => Some("a program"),
        // The library counts this font among its archives.
        Some((MatcherType::Archive, "eot")) if is_harmless => None,
        Some((MatcherType::Archive | MatcherType::Book | MatcherType::Doc, _)) => {
            Some("an archive or a binary document")
        }
        _ if ends_in_zip => Some("an archive"),
        _ => (!is_harmless).then_some("bytecode or other binary data"),
    }
}

/// Whether `text` was decoded from bytes that are mostly something else, such as an image or a
/// packed stream.
pub(crate) fn is_binary(text: &str) -> bool {
    !text.is_empty() && !is_mostly_text(text)
}

/// Where a compressed stream starts in `text`, or text of another encoding does.
pub(crate) fn foreign_start(text: &str) -> Option<usize> {
    // Each is a header as UTF-8 reads it, and then as UTF-16 does.
    const PACKED: [&str; 6] = [
        "\x1f\u{fffd}\x08",
        "(\u{fffd}/\u{fffd}",
        "\u{fffd}7zXZ\0",
        "PK\x03\x04",
        "\u{8b1f}",
        "\u{b528}\u{fd2f}",
    ];
    let has_controls = text
        .bytes()
        .fold(false, |found, byte| found | (byte < b'\t'));
    if !has_controls && text.is_ascii() {
        return None;
    }
    let is_header = |&at: &usize| !text[at..].starts_with('\u{8b1f}') || has_controls;
    let packed = PACKED
        .iter()
        .filter_map(|header| text.find(header))
        .filter(is_header);
    packed
        .chain(utf16_as_utf8(text))
        .chain(ascii_as_utf16(text))
        .min()
}

/// Eight ASCII characters in a row, each beside a NUL.
fn utf16_as_utf8(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_wide = |run: &[u8]| {
        run.chunks(2)
            .all(|pair| pair[0] == 0 && (b' '..=b'~').contains(&pair[1]))
    };
    memchr::memchr_iter(0, bytes).find(|&at| bytes.get(at..at + 16).is_some_and(is_wide))
}

/// Sixteen characters in a row whose bytes in UTF-16 are all ASCII, with words among them: UTF-8,
/// or UTF-16 in the other order. Chinese and Japanese have such characters, but never so many
/// together.
fn ascii_as_utf16(text: &str) -> Option<usize> {
    let is_ascii = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let (mut start, mut length, mut letters, mut gaps) = (0, 0, 0, 0);
    text.char_indices().find_map(|(at, c)| {
        let bytes @ [low, high] = u16::try_from(c).unwrap_or(0).to_le_bytes();
        if !is_ascii(high) || !(is_ascii(low) || low == 0) {
            (start, length, letters, gaps) = (at + c.len_utf8(), 0, 0, 0);
            return None;
        }
        length += 1;
        letters += bytes
            .iter()
            .filter(|byte| byte.is_ascii_lowercase())
            .count();
        gaps += bytes.iter().filter(|byte| b" \"".contains(byte)).count();
        (length >= 16 && letters >= 10 && gaps >= 2).then_some(start)
    })
}
