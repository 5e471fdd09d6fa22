//! Finding a run of words in a text, whatever its case, punctuation and line breaks.
//!
//! A model rewraps and requotes what it copies, so texts are compared as the hashes of their words. A sketch
//! of a text's words and pairs of words rules out nearly every text without reading it.

use std::ops::Range;

/// The hashes of some words.
pub(crate) type Phrase = Box<[u32]>;

/// Each word's bytes and hash. A character of Chinese, Japanese or Korean is a word.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (Range<usize>, u32)> {
    const SEED: u32 = 0x811C_9DC5;
    let mix = |hash: u32, unit: u32| (hash ^ unit).wrapping_mul(0x0100_0193);
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let (mut start, mut hash) = (at, SEED);
        while let Some(&byte) = bytes.get(at) {
            if byte.is_ascii_alphanumeric() {
                (at, hash) = (at + 1, mix(hash, byte.to_ascii_lowercase().into()));
                continue;
            }
            let character = if byte.is_ascii() {
                byte.into()
            } else {
                text[at..].chars().next()?
            };
            // Dashes, arrows and box lines are common, and slow to look up.
            let is_sign = byte.is_ascii() || ('\u{2000}'..'\u{2C00}').contains(&character);
            let (is_letter, stands_alone) = (
                !is_sign && character.is_alphanumeric(),
                character >= '\u{2E80}',
            );
            if at > start && (stands_alone || !is_letter) {
                break;
            }
            at += character.len_utf8();
            if !is_letter {
                // Tools print line breaks as escapes, and the `n` is no part of the next word.
                at +=
                    usize::from(byte == b'\\' && matches!(bytes.get(at), Some(b'n' | b'r' | b't')));
                start = at;
                continue;
            }
            hash = character
                .to_lowercase()
                .fold(hash, |hash, lower| mix(hash, lower.into()));
            if stands_alone {
                break;
            }
        }
        (at > start).then_some((start..at, hash))
    })
}

pub(crate) struct Words {
    hashes: Phrase,
    starts: Box<[u32]>,
    sketch: Box<[u64]>,
}

impl Words {
    /// `text` is shorter than 4 GiB.
    pub(crate) fn of(text: &str) -> Self {
        let mut found = (
            Vec::with_capacity(text.len() / 5),
            Vec::with_capacity(text.len() / 5),
        );
        found.extend(words(text).map(|(span, hash)| (span.start as u32, hash)));
        let (starts, hashes) = found;
        let mut sketch = vec![0; (hashes.len() / 3).next_power_of_two()];
        for (slot, bits) in marks(&hashes, sketch.len()) {
            sketch[slot] |= bits;
        }
        Self {
            hashes: hashes.into(),
            starts: starts.into(),
            sketch: sketch.into(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        8 * (self.hashes.len() + self.sketch.len())
    }

    /// The bytes of each place where `phrase`, which is not empty, stands in `text`, which these words are of.
    pub(crate) fn find<'a>(
        &'a self,
        phrase: &'a [u32],
        text: &'a str,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        let may_hold =
            marks(phrase, self.sketch.len()).all(|(slot, bits)| self.sketch[slot] & bits == bits);
        let runs = if may_hold { &self.hashes[..] } else { &[] }
            .windows(phrase.len())
            .enumerate();
        runs.filter(move |(_, run)| run[0] == phrase[0] && *run == phrase)
            .filter_map(move |(first, _)| {
                let last = self.starts[first + phrase.len() - 1] as usize;
                Some(self.starts[first] as usize..last + words(&text[last..]).next()?.0.end)
            })
    }
}

/// Two bits in one of the `slots` for each word, and for each pair.
fn marks(hashes: &[u32], slots: usize) -> impl Iterator<Item = (usize, u64)> {
    let pairs = hashes
        .windows(2)
        .map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[1]));
    pairs
        .chain(hashes.iter().map(|&hash| hash.into()))
        .map(move |key| {
            let spread = (key ^ key >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (
                (spread >> 30) as usize & (slots - 1),
                1 << (spread >> 58) | 1 << (spread >> 52 & 63),
            )
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'t>(phrase: &str, text: &'t str) -> Vec<&'t str> {
        let phrase = Phrase::from_iter(words(phrase).map(|(_, hash)| hash));
        Words::of(text)
            .find(&phrase, text)
            .map(|span| &text[span])
            .collect()
    }

    #[test]
    fn case_punctuation_and_escaped_breaks_do_not_count() {
        assert_eq!(
            found(
                "Ünter den Linden",
                r"x\nünter  DEN\nlinden, 'Ünter-den-Linden'"
            ),
            [r"ünter  DEN\nlinden", "Ünter-den-Linden"]
        );
        assert_eq!(
            found("a@b.example", "请发送到a@b.example。"),
            ["a@b.example"]
        );
        assert_eq!(found("发送", "请发送到"), ["发送"]);
    }

    #[test]
    fn part_of_a_word_is_not_found() {
        assert!(found("den linde", "unter den linden").is_empty() && found("a", "").is_empty());
    }
}
