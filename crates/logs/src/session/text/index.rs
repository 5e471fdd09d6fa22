//! The texts of one session, with indexes that find a phrase in them without reading them all.
//!
//! The texts are in a store, so most of a long session is on disk. Each index is brought up to date
//! only when it is asked, and most sessions never ask.
//!
//! A phrase is looked up by its words, which is cheap to index and nearly always exact. In texts of
//! few distinct words it is not. So once lookups of one length have wasted as much as reading all
//! the texts would take, phrases of that length get an index of their own.
//!
//! The first texts may be ones that earlier processes saved. Those are searched by their sketches,
//! until that too has cost as much as an index would.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::io;
use std::ops::{ControlFlow, Range};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use memchr::memmem;

use super::passage::is_whole;
use super::saved::{RunPlaces, SavedTexts, sketch_of};
use super::words::{MAX_PHRASE_WORDS, Phrase, RUN_WORDS, Word, find, words};
use crate::spool::store::{Extent, Store};

/// A phrase is listed under the block in which it starts, of so many words.
const BLOCK_WORDS: usize = 256;
/// A run is listed under so many of its words. Only one such key in every [`KEY_STRIDE`] is
/// indexed, which still leaves one in every run.
const KEY_WORDS: usize = 7;
const KEY_STRIDE: usize = RUN_WORDS - KEY_WORDS + 1;
/// Skipping a block in a list takes about as long as reading so many bytes.
const STEP_BYTES: usize = 8;
/// Indexing a text takes about as long as searching its sketch so many times.
const SEARCHES_PER_INDEXING: usize = 256;
/// This is enough on each side of a phrase to tell whether it is part of a longer name.
const NAME_MARGIN: usize = 8;

/// Some bytes of one of the texts, which are numbered from 0.
#[derive(Clone, Copy)]
pub(crate) struct TextSpan {
    pub(crate) text: u32,
    pub(crate) start: u32,
    end: u32,
}

impl TextSpan {
    /// The limits on a record keep a text under 4 GiB.
    fn new(text: usize, bytes: Range<usize>) -> Self {
        Self {
            text: text as u32,
            start: bytes.start as u32,
            end: bytes.end as u32,
        }
    }
}

pub(crate) struct TextIndex {
    saved: Option<SavedTexts>,
    /// How many of the first texts are searched by their sketches, and left out of `by_length`.
    sketched: usize,
    sketches_searched: usize,
    store: Store,
    /// The texts that follow the saved ones.
    texts: Vec<Extent>,
    text_bytes: usize,
    /// An index for each length of phrase that has needed one, and for single words.
    by_length: HashMap<usize, PhraseIndex>,
    /// For each length of phrase, how many bytes its lookups have read in vain.
    wasted: [usize; MAX_PHRASE_WORDS + 1],
    /// For the key of each run, the words around its first place.
    by_run: HashMap<u32, TextSpan>,
    /// How many of the texts `by_run` covers.
    texts_with_runs: usize,
}

/// The blocks in which each phrase of one length stands.
#[derive(Default)]
struct PhraseIndex {
    /// Each runs on into the next, so that any phrase lies whole in one.
    blocks: Vec<TextSpan>,
    keys: HashMap<u32, Postings>,
    lists: Vec<Vec<u32>>,
    listed_blocks: usize,
    /// How many of the texts it covers.
    texts: usize,
}

/// Most phrases are in one block only, and need no list.
enum Postings {
    Block(u32),
    List(u32),
}

impl TextIndex {
    /// Up to `memory_bytes` of the texts are held in memory.
    pub(crate) fn new(memory_bytes: usize) -> Self {
        Self {
            saved: None,
            sketched: 0,
            sketches_searched: 0,
            store: Store::new(memory_bytes),
            texts: Vec::new(),
            text_bytes: 0,
            by_length: HashMap::default(),
            wasted: Default::default(),
            by_run: HashMap::default(),
            texts_with_runs: 0,
        }
    }

    /// Makes `saved` the first texts. There must be no others yet.
    pub(crate) fn start_with(&mut self, saved: SavedTexts) {
        self.sketched = saved.len();
        self.texts_with_runs = saved.len();
        self.text_bytes = (0..saved.len()).map(|text| saved.length_of(text)).sum();
        self.saved = Some(saved);
    }

    pub(crate) fn push(&mut self, text: &str) -> io::Result<()> {
        self.texts.push(self.store.append(text.as_bytes())?);
        self.text_bytes += text.len();
        Ok(())
    }

    /// An estimate of what it takes, in memory and on disk.
    pub(crate) fn bytes(&self) -> usize {
        let phrases: usize = self.by_length.values().map(PhraseIndex::bytes).sum();
        self.text_bytes + phrases + 17 * self.by_run.capacity()
    }

    pub(crate) fn length_of(&self, text: usize) -> usize {
        match &self.saved {
            Some(saved) if text < saved.len() => saved.length_of(text),
            _ => self.texts[text - self.saved_count()].length,
        }
    }

    pub(crate) fn text(&self, text: usize) -> io::Result<String> {
        String::from_utf8(self.read(text, 0..usize::MAX)?).map_err(io::Error::other)
    }

    fn saved_count(&self) -> usize {
        self.saved.as_ref().map_or(0, SavedTexts::len)
    }

    fn count(&self) -> usize {
        self.saved_count() + self.texts.len()
    }

    /// As much of these `bytes` of a text as it has.
    fn read(&self, text: usize, bytes: Range<usize>) -> io::Result<Vec<u8>> {
        match &self.saved {
            Some(saved) if text < saved.len() => saved.read(text, bytes),
            _ => {
                let extent = self.texts[text - self.saved_count()];
                self.store.read(extent.part(bytes))
            }
        }
    }

    /// The words of `part`, which is at `start` in a text, as they were before any was blanked.
    fn words_of(&self, part: &str, text: usize, start: usize) -> impl Iterator<Item = Word> {
        words(part).map(move |mut word| {
            if let Some(saved) = &self.saved
                && let Some(hash) = saved.blanked_at(text, start + word.span.start)
            {
                word.hash = hash;
            }
            word
        })
    }

    /// The text at `span` with about so many bytes `before` and `after` it, and the bytes of `span`
    /// in that.
    pub(crate) fn around(
        &self,
        span: TextSpan,
        before: usize,
        after: usize,
    ) -> io::Result<(String, Range<usize>)> {
        let (start, end) = (span.start as usize, span.end as usize);
        let before = before.min(start);
        let mut bytes = self.read(span.text as usize, start - before..end + after)?;
        // Either end may cut a character.
        let cut = bytes
            .iter()
            .take_while(|&&byte| byte & 0xC0 == 0x80)
            .count();
        bytes.drain(..cut);
        if let Err(error) = str::from_utf8(&bytes) {
            bytes.truncate(error.valid_up_to());
        }
        let text = String::from_utf8(bytes).map_err(io::Error::other)?;
        let own = before.wrapping_sub(cut)..(before + end).wrapping_sub(start + cut);
        // The files of saved texts may have been altered.
        if text.get(own.clone()).is_none() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok((text, own))
    }

    /// The first place of `phrase` in the texts that are wanted. If it `must_be_whole`, part of a
    /// longer name is not it.
    pub(crate) fn first_place(
        &mut self,
        phrase: &[u32],
        must_be_whole: bool,
        is_wanted: impl Fn(usize) -> bool,
    ) -> io::Result<Option<TextSpan>> {
        let mut first = None;
        self.search(phrase, 0..usize::MAX, must_be_whole, is_wanted, |found| {
            first = Some(found[0]);
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    /// The number of the text that has that place.
    pub(crate) fn first_to_hold(
        &mut self,
        phrase: &[u32],
        must_be_whole: bool,
        is_wanted: impl Fn(usize) -> bool,
    ) -> io::Result<Option<usize>> {
        let first = self.first_place(phrase, must_be_whole, is_wanted)?;
        Ok(first.map(|span| span.text as usize))
    }

    /// Whether `phrase` stands by itself in the text of this number.
    pub(crate) fn holds(&mut self, text: usize, phrase: &[u32]) -> io::Result<bool> {
        let mut is_held = false;
        let visit = |_| {
            is_held = true;
            ControlFlow::Break(())
        };
        self.search(phrase, text..text + 1, true, |_| true, visit)?;
        Ok(is_held)
    }

    /// Each place where `phrase` stands by itself in the texts from the `first` on, of those that
    /// are wanted. They are in order.
    pub(crate) fn find_whole(
        &mut self,
        phrase: &[u32],
        first: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> io::Result<Vec<TextSpan>> {
        let mut found = Vec::new();
        self.search(phrase, first..usize::MAX, true, is_wanted, |in_block| {
            found.extend(in_block);
            ControlFlow::Continue(())
        })?;
        // A phrase that is in the overlap of two blocks was found in both.
        found.sort_by_key(|span| (span.text, span.start));
        found.dedup_by_key(|span| (span.text, span.start));
        Ok(found)
    }

    /// Where the runs in `strings` may stand in the saved texts.
    pub(crate) fn find_saved_runs(&self, strings: &[Phrase]) -> io::Result<RunPlaces> {
        match &self.saved {
            Some(saved) => saved.find_runs(strings),
            None => Ok(RunPlaces::default()),
        }
    }

    /// The first place of a `run` of [`RUN_WORDS`], if that is in a text that is wanted. The run is
    /// in one of the strings for which `in_saved` was found.
    pub(crate) fn first_place_of_run(
        &mut self,
        run: &[u32],
        in_saved: &RunPlaces,
        is_wanted: impl Fn(usize) -> bool,
    ) -> io::Result<Option<TextSpan>> {
        if let Some((text, block)) = in_saved.of(run) {
            if !is_wanted(text) {
                return Ok(None);
            }
            let found = self.find_in(TextSpan::new(text, block), run, false)?;
            return Ok(found.first().copied());
        }
        self.index_runs()?;
        let keys = run.windows(KEY_WORDS).map(key_of);
        let mut places: Vec<_> = keys.filter_map(|key| self.by_run.get(&key)).collect();
        if !places.iter().any(|place| is_wanted(place.text as usize)) {
            return Ok(None);
        }
        places.sort_by_key(|place| place.text);
        for place in places {
            if let Some(&found) = self.find_in(*place, run, false)?.first() {
                return Ok(is_wanted(found.text as usize).then_some(found));
            }
        }
        Ok(None)
    }

    /// Gives `visit` the places of `phrase` in each block of these `texts` that has any, in order.
    fn search(
        &mut self,
        phrase: &[u32],
        texts: Range<usize>,
        must_be_whole: bool,
        is_wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(Vec<TextSpan>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        if self.sketched > 0 && self.sketches_searched > SEARCHES_PER_INDEXING * self.sketched {
            self.sketched = 0;
            self.by_length.clear();
        }
        if let Some(saved) = &self.saved {
            let sketch = sketch_of(phrase);
            let finder = memmem::Finder::new(&sketch);
            for text in (texts.start..texts.end.min(self.sketched)).filter(|&text| is_wanted(text))
            {
                self.sketches_searched += 1;
                for block in saved.blocks_with(text, &finder)? {
                    let found = self.find_in(TextSpan::new(text, block), phrase, must_be_whole)?;
                    if !found.is_empty() && visit(found).is_break() {
                        return Ok(());
                    }
                }
            }
        }

        let mut wasted = self.wasted[phrase.len()];
        let length = if wasted > self.text_bytes {
            phrase.len()
        } else {
            1
        };
        self.index_phrases(length)?;
        let index = &self.by_length[&length];
        let mut lists: Vec<_> = phrase
            .windows(length)
            .map(|words| index.list(words))
            .collect();
        lists.sort_by_key(|list| list.len());
        let first_block_of = |text: usize| {
            lists[0].partition_point(|&number| (index.blocks[number as usize].text as usize) < text)
        };
        for number in &lists[0][first_block_of(texts.start)..first_block_of(texts.end)] {
            wasted += STEP_BYTES;
            let block = index.blocks[*number as usize];
            let has_all = lists[1..]
                .iter()
                .all(|list| list.binary_search(number).is_ok());
            if !has_all || !is_wanted(block.text as usize) {
                continue;
            }
            let found = self.find_in(block, phrase, must_be_whole)?;
            if found.is_empty() {
                wasted += (block.end - block.start) as usize;
            } else if visit(found).is_break() {
                break;
            }
        }
        self.wasted[phrase.len()] = wasted;
        Ok(())
    }

    fn find_in(
        &self,
        span: TextSpan,
        phrase: &[u32],
        must_be_whole: bool,
    ) -> io::Result<Vec<TextSpan>> {
        let (text, own) = self.around(span, NAME_MARGIN, NAME_MARGIN)?;
        let words = self.words_of(&text[own.clone()], span.text as usize, span.start as usize);
        let words: Vec<_> = words.collect();
        let moved = |bytes: &Range<usize>, by: usize| bytes.start + by..bytes.end + by;
        let found = find(phrase, &words)
            .filter(|bytes| !must_be_whole || is_whole(&moved(bytes, own.start), &text))
            .map(|bytes| TextSpan::new(span.text as usize, moved(&bytes, span.start as usize)));
        Ok(found.collect())
    }

    fn index_phrases(&mut self, length: usize) -> io::Result<()> {
        let mut index = self.by_length.remove(&length).unwrap_or_default();
        index.texts = index.texts.max(self.sketched);
        while index.texts < self.count() {
            let number = index.texts;
            index.add_text(self.words_of(&self.text(number)?, number, 0), length);
        }
        self.by_length.insert(length, index);
        Ok(())
    }

    fn index_runs(&mut self) -> io::Result<()> {
        const REACH: usize = RUN_WORDS - KEY_WORDS;
        while self.texts_with_runs < self.count() {
            let number = self.texts_with_runs;
            let text = self.text(number)?;
            // A block has a whole number of strides, and runs on to the end of its last one's run.
            for_each_block(words(&text), |words, hashes| {
                let keys = hashes.windows(KEY_WORDS).enumerate().skip(REACH);
                for (first, key) in keys.take(BLOCK_WORDS).step_by(KEY_STRIDE) {
                    let last = (first + RUN_WORDS).min(words.len()) - 1;
                    let bytes = words[first - REACH].span.start..words[last].span.end;
                    let place = TextSpan::new(number, bytes);
                    self.by_run.entry(key_of(key)).or_insert(place);
                }
            });
            self.texts_with_runs += 1;
        }
        Ok(())
    }
}

impl PhraseIndex {
    fn bytes(&self) -> usize {
        13 * self.keys.capacity() + 48 * self.lists.len() + 6 * self.listed_blocks
    }

    fn add_text(&mut self, words: impl Iterator<Item = Word>, length: usize) {
        for_each_block(words, |words, hashes| {
            let block = self.blocks.len() as u32;
            let bytes = words[0].span.start..words[words.len() - 1].span.end;
            self.blocks.push(TextSpan::new(self.texts, bytes));
            for phrase in hashes.windows(length) {
                self.add_key(key_of(phrase), block);
            }
        });
        self.texts += 1;
    }

    fn add_key(&mut self, key: u32, block: u32) {
        let postings = match self.keys.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Postings::Block(block)),
        };
        match *postings {
            Postings::Block(only) if only == block => {}
            Postings::Block(only) => {
                *postings = Postings::List(self.lists.len() as u32);
                self.lists.push(vec![only, block]);
            }
            Postings::List(list) => {
                let list = &mut self.lists[list as usize];
                if list.last() != Some(&block) {
                    list.push(block);
                    self.listed_blocks += 1;
                }
            }
        }
    }

    fn list(&self, phrase: &[u32]) -> &[u32] {
        match self.keys.get(&key_of(phrase)) {
            Some(Postings::Block(only)) => std::slice::from_ref(only),
            Some(Postings::List(list)) => &self.lists[*list as usize],
            None => &[],
        }
    }
}

/// Gives `visit` the words of each block, with those by which it runs on into the next, and their
/// hashes.
fn for_each_block(words: impl Iterator<Item = Word>, mut visit: impl FnMut(&[Word], &[u32])) {
    let mut block = Vec::new();
    let mut hashes = Vec::new();
    for word in words {
        if block.len() == BLOCK_WORDS + MAX_PHRASE_WORDS {
            visit(&block, &hashes);
            block.drain(..BLOCK_WORDS);
            hashes.drain(..BLOCK_WORDS);
        }
        hashes.push(word.hash);
        block.push(word);
    }
    for start in (0..block.len()).step_by(BLOCK_WORDS) {
        visit(&block[start..], &hashes[start..]);
    }
}

fn key_of(words: &[u32]) -> u32 {
    FixedState::default().hash_one(words) as u32
}

#[cfg(test)]
mod tests {
    use super::super::saved::{BlankedText, TextFiles};
    use super::super::words::phrase_of;
    use super::*;

    #[test]
    fn texts_of_few_words_get_an_index_of_longer_phrases_with_the_same_answers() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            |count| Vec::from_iter((0..count).map(|_| random.lowercase().to_string())).join(" ");
        let mut index = TextIndex::new(100);
        let mut texts = Vec::new();
        for _ in 0..60 {
            texts.push(text(600));
            index.push(&texts[texts.len() - 1]).unwrap();
            for phrase in [text(3), text(3)] {
                let expected = texts.iter().position(|text| text.contains(&phrase));
                assert_eq!(
                    index
                        .first_to_hold(&phrase_of(&phrase), true, |_| true)
                        .unwrap(),
                    expected
                );
            }
        }
        assert!(index.by_length.contains_key(&3));
    }

    /// Checks that each phrase and run of `words` is found once, in the text of this `number`.
    fn assert_all_found(index: &mut TextIndex, number: usize, words: &[String]) {
        let in_saved = index.find_saved_runs(&[phrase_of(&words.join(" "))]);
        let in_saved = in_saved.unwrap();
        for count in [1, RUN_WORDS, MAX_PHRASE_WORDS] {
            for written in words.windows(count).map(|run| run.join(" ")) {
                let phrase = phrase_of(&written);
                let mut found = index.find_whole(&phrase, 0, |_| true).unwrap();
                assert_eq!(found.len(), 1, "{written}");
                let first = index.first_to_hold(&phrase, true, |_| true).unwrap();
                assert_eq!(first, Some(number));
                assert!(index.holds(number, &phrase).unwrap());
                assert!(!index.holds(number - 1, &phrase).unwrap());
                if count == RUN_WORDS {
                    let run = index.first_place_of_run(&phrase, &in_saved, |_| true);
                    found.push(run.unwrap().expect(&written));
                }
                for span in found {
                    let (text, own) = index.around(span, 2, 2).unwrap();
                    assert_eq!(text[own], written.replace("secret", "xxxxxx"));
                }
            }
        }
    }

    fn numbered_words(number: usize, length: usize) -> Vec<String> {
        (0..length).map(|at| format!("é{number}w{at}")).collect()
    }

    #[test]
    fn every_phrase_and_run_is_found_wherever_it_stands_on_disk() {
        let mut index = TextIndex::new(100);
        index.push("é other words").unwrap();
        for (number, length) in (1..).zip([10, 272, 273, 275, 530, 700]) {
            let words = numbered_words(number, length);
            index.push(&words.join(" ")).unwrap();
            assert_all_found(&mut index, number, &words);
        }
    }

    #[test]
    fn saved_texts_give_the_same_answers_by_their_sketches_and_by_an_index() {
        let mut long = numbered_words(1, 100);
        long[40] = "secret".into();
        let files = TextFiles {
            texts: tempfile::tempfile().unwrap(),
            sketches: tempfile::tempfile().unwrap(),
        };
        let layouts = ["é other words".to_owned(), long.join(" ")].map(|text| {
            let words: Vec<_> = words(&text).collect();
            let is_secret = Vec::from_iter((0..words.len()).map(|at| at == 40));
            let blanked = BlankedText::new(&text, &words, &is_secret);
            files.append(blanked).unwrap()
        });
        let resumed = || {
            let mut index = TextIndex::new(100);
            index.start_with(SavedTexts::new(
                files.try_clone().unwrap(),
                layouts.to_vec(),
            ));
            index
        };

        for stretch in long.windows(MAX_PHRASE_WORDS) {
            let mut index = resumed();
            assert_all_found(&mut index, 1, stretch);
            assert_eq!(index.sketched, 2);
        }
        let mut index = resumed();
        let later = numbered_words(2, 20);
        index.push(&later.join(" ")).unwrap();
        assert_all_found(&mut index, 2, &later);
        assert_all_found(&mut index, 1, &long);
        assert_eq!(index.sketched, 0);
        assert_all_found(&mut index, 1, &long);
    }
}
