//! Bytes to text, a chunk at a time: UTF-8 or UTF-16, with each bad sequence replaced and counted.

use std::char::REPLACEMENT_CHARACTER;

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// Gives the same text for any chunking of the same bytes.
#[derive(Default)]
pub(crate) struct Decoder {
    encoding: Option<Encoding>,
    /// The start of a character that the next chunk may finish.
    pending: Vec<u8>,
    replaced: u64,
}

impl Decoder {
    /// Appends the text of `bytes` to `out`. `last` says that nothing follows them.
    pub(crate) fn push(&mut self, bytes: &[u8], last: bool, out: &mut String) {
        let mut joined = std::mem::take(&mut self.pending);
        let mut bytes = if joined.is_empty() {
            bytes
        } else {
            joined.extend_from_slice(bytes);
            &joined
        };
        if self.encoding.is_none() && (bytes.len() >= 4 || last) {
            let (encoding, mark) = sniff(bytes);
            self.encoding = Some(encoding);
            bytes = &bytes[mark..];
        }
        let unfinished = match self.encoding {
            None => bytes,
            Some(Encoding::Utf8) => self.utf8(bytes, out),
            Some(Encoding::Utf16(unit)) => self.utf16(bytes, unit, out),
        };
        if !last {
            self.pending = unfinished.to_vec();
        } else if !unfinished.is_empty() {
            self.replace(out);
        }
    }

    /// How many bad sequences have become U+FFFD.
    pub(crate) fn replaced(&self) -> u64 {
        self.replaced
    }

    fn replace(&mut self, out: &mut String) {
        self.replaced += 1;
        out.push(REPLACEMENT_CHARACTER);
    }

    fn utf8<'b>(&mut self, bytes: &'b [u8], out: &mut String) -> &'b [u8] {
        if let Ok(text) = str::from_utf8(bytes) {
            out.push_str(text);
            return &[];
        }
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            out.push_str(chunk.valid());
            let Err(error) = str::from_utf8(chunk.invalid()) else { continue };
            if error.error_len().is_none() && chunks.peek().is_none() {
                return chunk.invalid();
            }
            self.replace(out);
        }
        &[]
    }

    fn utf16<'b>(&mut self, bytes: &'b [u8], unit: fn([u8; 2]) -> u16, out: &mut String) -> &'b [u8] {
        let mut pairs = bytes.as_chunks::<2>().0;
        if let [whole @ .., last] = pairs
            && (0xD800..0xDC00).contains(&unit(*last))
        {
            pairs = whole;
        }
        for decoded in char::decode_utf16(pairs.iter().map(|pair| unit(*pair))) {
            match decoded {
                Ok(character) => out.push(character),
                Err(_) => self.replace(out),
            }
        }
        &bytes[pairs.len() * 2..]
    }
}

/// The encoding, and the length of its byte-order mark. Unmarked UTF-16 shows in the zeros of its ASCII.
fn sniff(head: &[u8]) -> (Encoding, usize) {
    match head {
        [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8, 3),
        [0xFF, 0xFE, ..] => (Encoding::Utf16(u16::from_le_bytes), 2),
        [0xFE, 0xFF, ..] => (Encoding::Utf16(u16::from_be_bytes), 2),
        [1..=255, 0, 1..=255, 0, ..] => (Encoding::Utf16(u16::from_le_bytes), 0),
        [0, 1..=255, 0, 1..=255, ..] => (Encoding::Utf16(u16::from_be_bytes), 0),
        _ => (Encoding::Utf8, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8], chunk: usize) -> (String, u64) {
        let (mut decoder, mut text) = (Decoder::default(), String::new());
        bytes.chunks(chunk).for_each(|chunk| decoder.push(chunk, false, &mut text));
        decoder.push(&[], true, &mut text);
        (text, decoder.replaced())
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "{é 请 😀}\r\n";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [marked.into_bytes(), little, big] {
                (1..8).for_each(|chunk| assert_eq!(decode(&bytes, chunk), (text.to_owned(), 0)));
            }
        }
    }

    #[test]
    fn bad_bytes_are_replaced_and_counted_alike_for_any_chunking() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = [b'a', 0x80, 0xC3, 0xA9, 0xE8, 0xF0, 0x9F, 0xD8, 0xDC, 0xFF];
        for _ in 0..2000 {
            let body: Vec<u8> = (0..random.usize(..20)).map(|_| random.choice(alphabet).unwrap()).collect();
            let lossy = String::from_utf8_lossy(&body).into_owned();
            let bad = lossy.matches(REPLACEMENT_CHARACTER).count() as u64;
            assert_eq!(decode(&body, random.usize(1..6)), (lossy, bad));
            let wide = [&[0xFF, 0xFE], &body[..]].concat();
            assert_eq!(decode(&wide, random.usize(1..6)), decode(&wide, 99));
        }
    }
}
