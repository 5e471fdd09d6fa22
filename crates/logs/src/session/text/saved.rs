//! The texts that earlier processes saved of a session, searched with no index.
//!
//! A hook judges one message, and has no time to index a session for it. So beside the texts lies a
//! *sketch* of each: two bytes of the hash of each word. A phrase is found by a plain search of the
//! sketches, and only the blocks where it may stand are read from the texts.
//!
//! The words of credentials are blanked in the texts. Their hashes are kept, so every phrase is
//! found just where it stood.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::words::{MAX_PHRASE_WORDS, Phrase, RUN_WORDS, Word};

/// The start of every so many words is known. A phrase lies within two such blocks.
const BLOCK_WORDS: usize = 2 * MAX_PHRASE_WORDS;
const WORD_BYTES: usize = 2;
const RUN_BYTES: usize = RUN_WORDS * WORD_BYTES;
/// Runs are looked for by keys of so many words. One key in every [`KEY_STRIDE`] of a sketch is
/// tried, which leaves one in every run.
const KEY_WORDS: usize = 4;
const KEY_STRIDE: usize = RUN_WORDS - KEY_WORDS + 1;

/// A text with its credentials blanked, ready to be saved.
pub(crate) struct BlankedText {
    pub(crate) text: String,
    sketch: Vec<u8>,
    block_starts: Vec<u32>,
    blanked: Vec<(u32, u32)>,
}

/// Where a saved text and its sketch are.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TextLayout {
    text: Range<u64>,
    sketch: Range<u64>,
    block_starts: Vec<u32>,
    /// The start and the hash of each word that is blanked, in order.
    blanked: Vec<(u32, u32)>,
}

/// The two files in which texts and sketches follow each other.
pub(crate) struct TextFiles {
    pub(crate) texts: File,
    pub(crate) sketches: File,
}

pub(crate) struct SavedTexts {
    files: TextFiles,
    layouts: Vec<TextLayout>,
    /// They are read when a phrase is first looked for.
    sketches: OnceCell<Vec<u8>>,
}

/// For the sketch of each run in a call, the first text and block in which it may stand.
#[derive(Default)]
pub(crate) struct RunPlaces(HashMap<[u8; RUN_BYTES], Option<(usize, Range<usize>)>>);

impl BlankedText {
    /// `words` are those of `text`, and `is_secret` says which of them to blank.
    pub(crate) fn new(text: &str, words: &[Word], is_secret: &[bool]) -> Self {
        let mut shown = String::with_capacity(text.len());
        let mut blanked = Vec::new();
        for (word, _) in words.iter().zip(is_secret).filter(|(_, secret)| **secret) {
            shown.push_str(&text[shown.len()..word.span.start]);
            shown.extend(std::iter::repeat_n('x', word.span.len()));
            blanked.push((word.span.start as u32, word.hash));
        }
        shown.push_str(&text[shown.len()..]);
        let block_starts = words.iter().step_by(BLOCK_WORDS);
        Self {
            text: shown,
            sketch: sketch_of(words.iter().map(|word| &word.hash)),
            block_starts: block_starts.map(|word| word.span.start as u32).collect(),
            blanked,
        }
    }
}

impl TextLayout {
    pub(crate) fn length(&self) -> usize {
        self.text.end.saturating_sub(self.text.start) as usize
    }

    /// The bytes of the text that hold any phrase whose sketch starts at this byte of the text's.
    fn block_at(&self, in_sketch: usize) -> Range<usize> {
        let block = in_sketch / WORD_BYTES / BLOCK_WORDS;
        let start_of = |block: usize| match self.block_starts.get(block) {
            Some(&start) => start as usize,
            None => self.length(),
        };
        start_of(block)..start_of(block + 2)
    }
}

impl TextFiles {
    pub(crate) fn try_clone(&self) -> io::Result<Self> {
        Ok(Self {
            texts: self.texts.try_clone()?,
            sketches: self.sketches.try_clone()?,
        })
    }

    pub(crate) fn append(&self, text: BlankedText) -> io::Result<TextLayout> {
        Ok(TextLayout {
            text: append(&self.texts, text.text.as_bytes())?,
            sketch: append(&self.sketches, &text.sketch)?,
            block_starts: text.block_starts,
            blanked: text.blanked,
        })
    }

    pub(crate) fn read(&self, layout: TextLayout) -> io::Result<BlankedText> {
        Ok(BlankedText {
            text: String::from_utf8(read(&self.texts, layout.text)?).map_err(io::Error::other)?,
            sketch: read(&self.sketches, layout.sketch)?,
            block_starts: layout.block_starts,
            blanked: layout.blanked,
        })
    }

    pub(crate) fn clear(&self) -> io::Result<()> {
        self.texts.set_len(0)?;
        self.sketches.set_len(0)
    }
}

impl SavedTexts {
    pub(crate) fn new(files: TextFiles, layouts: Vec<TextLayout>) -> Self {
        Self {
            files,
            layouts,
            sketches: OnceCell::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.layouts.len()
    }

    pub(super) fn length_of(&self, text: usize) -> usize {
        self.layouts[text].length()
    }

    /// As much of these `bytes` of a text as it has.
    pub(super) fn read(&self, text: usize, bytes: Range<usize>) -> io::Result<Vec<u8>> {
        let layout = &self.layouts[text];
        let in_file = |at: usize| layout.text.start + at.min(layout.length()) as u64;
        read(&self.files.texts, in_file(bytes.start)..in_file(bytes.end))
    }

    /// The hash of the word that was blanked at this byte of a text, if one was.
    pub(super) fn blanked_at(&self, text: usize, start: usize) -> Option<u32> {
        let blanked = &self.layouts.get(text)?.blanked;
        let found = blanked.binary_search_by_key(&start, |&(start, _)| start as usize);
        Some(blanked[found.ok()?].1)
    }

    /// The blocks of a text in which the `finder`'s phrase may stand, in order.
    pub(super) fn blocks_with(
        &self,
        text: usize,
        finder: &memmem::Finder<'_>,
    ) -> io::Result<Vec<Range<usize>>> {
        let sketch = self.sketch(text)?;
        let mut blocks = Vec::new();
        let mut from = 0;
        while let Some(found) = sketch.get(from..).and_then(|rest| finder.find(rest)) {
            let at = from + found;
            from = at + 1;
            if at.is_multiple_of(WORD_BYTES) {
                blocks.push(self.layouts[text].block_at(at));
                from = from.next_multiple_of(BLOCK_WORDS * WORD_BYTES);
            }
        }
        Ok(blocks)
    }

    /// Looks for every run of words in `strings`, in one pass.
    pub(super) fn find_runs(&self, strings: &[Phrase]) -> io::Result<RunPlaces> {
        let mut places = RunPlaces::default();
        let mut keys = HashSet::default();
        for string in strings {
            let sketch = sketch_of(string);
            for at in (0..sketch.len()).step_by(WORD_BYTES) {
                keys.extend(key_at(&sketch, at));
                if let Some(run) = sketch[at..].first_chunk() {
                    places.0.insert(*run, None);
                }
            }
        }
        if keys.is_empty() {
            return Ok(places);
        }
        for (text, layout) in self.layouts.iter().enumerate() {
            let sketch = self.sketch(text)?;
            for at in (0..sketch.len()).step_by(KEY_STRIDE * WORD_BYTES) {
                if !key_at(sketch, at).is_some_and(|key| keys.contains(&key)) {
                    continue;
                }
                let earliest = at.saturating_sub((KEY_STRIDE - 1) * WORD_BYTES);
                for start in (earliest..=at).step_by(WORD_BYTES) {
                    if let Some(run) = sketch[start..].first_chunk()
                        && let Some(place) = places.0.get_mut::<[u8; RUN_BYTES]>(run)
                    {
                        place.get_or_insert((text, layout.block_at(start)));
                    }
                }
            }
        }
        Ok(places)
    }

    fn sketch(&self, text: usize) -> io::Result<&[u8]> {
        let all = match self.sketches.get() {
            Some(all) => all,
            None => {
                let file = &self.files.sketches;
                let all = read(file, 0..file.metadata()?.len())?;
                self.sketches.get_or_init(|| all)
            }
        };
        let Range { start, end } = self.layouts[text].sketch;
        all.get(start as usize..end as usize)
            .ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }
}

impl RunPlaces {
    pub(super) fn of(&self, run: &[u32]) -> Option<(usize, Range<usize>)> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(sketch_of(run).as_slice())?.clone()
    }
}

pub(super) fn sketch_of<'h>(hashes: impl IntoIterator<Item = &'h u32>) -> Vec<u8> {
    let short = |hash: &u32| ((hash ^ hash >> 16) as u16).to_le_bytes();
    hashes.into_iter().flat_map(short).collect()
}

fn key_at(sketch: &[u8], at: usize) -> Option<u64> {
    let key: &[u8; KEY_WORDS * WORD_BYTES] = sketch[at..].first_chunk()?;
    Some(u64::from_le_bytes(*key))
}

fn append(mut file: &File, bytes: &[u8]) -> io::Result<Range<u64>> {
    let start = file.seek(SeekFrom::End(0))?;
    file.write_all(bytes)?;
    Ok(start..start + bytes.len() as u64)
}

fn read(mut file: &File, extent: Range<u64>) -> io::Result<Vec<u8>> {
    let length = extent.end.saturating_sub(extent.start);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize)?;
    file.seek(SeekFrom::Start(extent.start))?;
    if file.take(length).read_to_end(&mut bytes)? as u64 != length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(bytes)
}
