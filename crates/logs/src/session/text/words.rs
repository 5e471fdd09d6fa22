//! The words of a text, whatever its case, punctuation and line breaks.
//!
//! A model rewraps and requotes what it copies, so texts are compared as the hashes of their words.

use std::cell::OnceCell;
use std::ops::Range;

/// The longest phrase that can be looked up.
pub(super) const MAX_PHRASE_WORDS: usize = 16;
/// So many words in a row are no coincidence.
pub(crate) const RUN_WORDS: usize = 10;

const FNV_OFFSET: u32 = 0x811C_9DC5;
const FNV_PRIME: u32 = 0x0100_0193;

/// The hashes of some words.
pub(crate) type Phrase = Box<[u32]>;

pub(crate) struct Word {
    /// Its bytes in its text.
    pub(crate) span: Range<usize>,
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

/// The bytes of each place where `phrase`, which must not be empty, stands among `words`.
pub(super) fn find(phrase: &[u32], words: &[Word]) -> impl Iterator<Item = Range<usize>> {
    let runs = words.windows(phrase.len());
    runs.filter(move |run| run.iter().map(|word| &word.hash).eq(phrase))
        .map(|run| run[0].span.start..run[run.len() - 1].span.end)
}

/// The words of one call, which are worked out only if they are asked for.
pub(crate) struct CallWords<'t> {
    text: &'t str,
    hashes: OnceCell<Phrase>,
    /// Each word with its position, sorted.
    positions: OnceCell<Vec<(u32, usize)>>,
}

impl<'t> CallWords<'t> {
    pub(crate) fn of(text: &'t str) -> Self {
        Self {
            text,
            hashes: OnceCell::new(),
            positions: OnceCell::new(),
        }
    }

    pub(crate) fn hashes(&self) -> &[u32] {
        self.hashes.get_or_init(|| phrase_of(self.text))
    }

    pub(crate) fn holds(&self, phrase: &[u32]) -> bool {
        let hashes = self.hashes();
        let positions = self.positions.get_or_init(|| {
            let mut positions: Vec<_> = hashes.iter().copied().zip(0..).collect();
            positions.sort_unstable();
            positions
        });
        let places = |word: &u32| {
            let from = &positions[positions.partition_point(|(other, _)| other < word)..];
            &from[..from.partition_point(|(other, _)| other == word)]
        };
        let by_word = phrase.iter().map(places).enumerate();
        let Some((offset, rarest)) = by_word.min_by_key(|(_, places)| places.len()) else {
            return false;
        };
        let mut starts = rarest.iter().filter_map(|(_, at)| at.checked_sub(offset));
        starts.any(|start| hashes[start..].starts_with(phrase))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'t>(phrase: &str, text: &'t str) -> Vec<&'t str> {
        let phrase = phrase_of(phrase);
        let words: Vec<_> = words(text).collect();
        let found: Vec<_> = find(&phrase, &words).map(|span| &text[span]).collect();
        assert_eq!(CallWords::of(text).holds(&phrase), !found.is_empty());
        found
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
