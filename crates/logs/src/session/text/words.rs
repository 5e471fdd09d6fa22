//! Finding a run of words in a text, whatever its case, punctuation and line breaks.
//!
//! A model rewraps and requotes what it copies, so texts are compared as the hashes of their words.
//! A Bloom filter of a text's words and pairs of words rules out nearly every text without reading
//! it.

use std::ops::Range;

const FNV_OFFSET: u32 = 0x811C_9DC5;
const FNV_PRIME: u32 = 0x0100_0193;

/// The hashes of some words.
pub(crate) type Phrase = Box<[u32]>;

pub(crate) struct Word {
    /// Its bytes in its text.
    span: Range<usize>,
    /// The hash of its letters, in lower case.
    pub(crate) hash: u32,
}

/// The words of `text`. A character of Chinese, Japanese or Korean is a word.
pub(crate) fn words(text: &str) -> impl Iterator<Item = Word> {
    Words { text, at: 0 }
}

pub(crate) fn phrase_of(text: &str) -> Phrase {
    words(text).map(|word| word.hash).collect()
}

/// The phrase of up to `count` words from the start of `text`, and the bytes of their letters.
pub(crate) fn first_words(text: &str, count: usize) -> (Phrase, usize) {
    let mut hashes = Vec::new();
    let mut letters = 0;
    for word in words(text).take(count) {
        hashes.push(word.hash);
        letters += word.span.len();
    }
    (hashes.into(), letters)
}

struct Words<'t> {
    text: &'t str,
    at: usize,
}

impl Iterator for Words<'_> {
    type Item = Word;

    #[inline]
    fn next(&mut self) -> Option<Word> {
        let bytes = self.text.as_bytes();
        let mut start = self.at;
        let mut at = start;
        let mut hash = FNV_OFFSET;
        while let Some(&byte) = bytes.get(at) {
            if byte.is_ascii_alphanumeric() {
                hash = mix(hash, byte.to_ascii_lowercase().into());
                at += 1;
                continue;
            }
            let character = if byte.is_ascii() {
                byte.into()
            } else {
                self.text[at..].chars().next()?
            };
            let is_letter = is_non_ascii_letter(character);
            let stands_alone = character >= '\u{2E80}';
            if at > start && (stands_alone || !is_letter) {
                break;
            }
            at += character.len_utf8();
            if !is_letter {
                // Tools print line breaks as escapes, and the `n` is no part of the next word.
                if byte == b'\\' && matches!(bytes.get(at), Some(b'n' | b'r' | b't')) {
                    at += 1;
                }
                start = at;
                continue;
            }
            for lower in character.to_lowercase() {
                hash = mix(hash, lower.into());
            }
            if stands_alone {
                break;
            }
        }
        self.at = at;
        if at == start {
            return None;
        }
        Some(Word {
            span: start..at,
            hash,
        })
    }
}

#[inline]
fn mix(hash: u32, letter: u32) -> u32 {
    (hash ^ letter).wrapping_mul(FNV_PRIME)
}

#[inline]
fn is_non_ascii_letter(character: char) -> bool {
    // Dashes, arrows and box lines are common, and slow to look up.
    let is_symbol = ('\u{2000}'..'\u{2C00}').contains(&character);
    !character.is_ascii() && !is_symbol && character.is_alphanumeric()
}

/// The words of one text, ready to be searched.
pub(crate) struct WordIndex {
    hashes: Phrase,
    /// The byte at which each word starts.
    starts: Box<[u32]>,
    /// The Bloom filter. Its length is a power of two.
    filter: Box<[u64]>,
}

impl WordIndex {
    /// `text` must be shorter than 4 GiB.
    pub(crate) fn of(text: &str) -> Self {
        let mut hashes = Vec::with_capacity(text.len() / 5);
        let mut starts = Vec::with_capacity(text.len() / 5);
        for word in words(text) {
            hashes.push(word.hash);
            starts.push(word.span.start as u32);
        }
        let mut filter = vec![0; (hashes.len() / 3).next_power_of_two()];
        for key in filter_keys(&hashes) {
            let (slot, bits) = filter_bits(key, filter.len());
            filter[slot] |= bits;
        }
        Self {
            hashes: hashes.into(),
            starts: starts.into(),
            filter: filter.into(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        8 * (self.hashes.len() + self.filter.len())
    }

    /// The bytes of each place where `phrase` stands in `text`. The phrase must not be empty, and
    /// the text must be the one that was indexed.
    pub(crate) fn find(&self, phrase: &[u32], text: &str) -> impl Iterator<Item = Range<usize>> {
        let hashes: &[u32] = if self.may_hold(phrase) {
            &self.hashes
        } else {
            &[]
        };
        let runs = hashes.windows(phrase.len()).enumerate();
        // Most runs differ in their first word, which is cheaper to compare than a slice.
        runs.filter(move |(_, run)| run[0] == phrase[0] && *run == phrase)
            .filter_map(move |(first, _)| self.span_of(first, phrase.len(), text))
    }

    fn may_hold(&self, phrase: &[u32]) -> bool {
        filter_keys(phrase).all(|key| {
            let (slot, bits) = filter_bits(key, self.filter.len());
            self.filter[slot] & bits == bits
        })
    }

    /// The bytes of `count` words from the `first`. Only starts are stored, so the last word is
    /// read again to find its end.
    fn span_of(&self, first: usize, count: usize, text: &str) -> Option<Range<usize>> {
        let start = self.starts[first] as usize;
        let last_start = self.starts[first + count - 1] as usize;
        let last_word = words(&text[last_start..]).next()?;
        Some(start..last_start + last_word.span.end)
    }
}

/// A key for each pair of neighbouring words, and for each word.
fn filter_keys(hashes: &[u32]) -> impl Iterator<Item = u64> {
    let pairs = hashes
        .windows(2)
        .map(|pair| (u64::from(pair[0]) << 32) | u64::from(pair[1]));
    pairs.chain(hashes.iter().map(|&hash| hash.into()))
}

/// The slot, among so many `slots`, and the two bits in it that stand for `key`.
#[inline]
fn filter_bits(key: u64, slots: usize) -> (usize, u64) {
    let mixed = (key ^ (key >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let slot = (mixed >> 30) as usize & (slots - 1);
    let bits = (1 << (mixed >> 58)) | (1 << ((mixed >> 52) & 63));
    (slot, bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'t>(phrase: &str, text: &'t str) -> Vec<&'t str> {
        let phrase = phrase_of(phrase);
        WordIndex::of(text)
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
        assert!(found("den linde", "unter den linden").is_empty());
        assert!(found("a", "").is_empty());
    }
}
