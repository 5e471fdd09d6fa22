//! Masks the credentials in a quote, and the copies of those that other text gave away.
//!
//! A password has no shape of its own once a call puts it in a URL. So the masker learns each
//! secret that it is told of. It compares texts by their *letters*, which are the characters that
//! quoting and wrapping leave alone, and it remembers a secret as *n-grams* of those.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use atrx_source::words::head;
use foldhash::HashSet;
use serde::ser::Error;
use serde::{Deserialize, Serialize, Serializer};

use crate::encodings;
use crate::search::{find, find_under};
use crate::secret::is_placeholder;
use crate::shapes::password_in_basic;

/// So many letters in a row of a known secret are masked, so that it is found even where a quote
/// cuts it.
const NGRAM_LEN: usize = 12;
/// A secret that is shorter than an n-gram is masked where it is a whole word, down to this length.
const MIN_LETTERS: usize = 4;
/// The most n-grams that are remembered, which is enough for about 100,000 keys.
const MAX_NGRAMS: usize = 3_500_000;
/// How many encodings inside each other are undone. That is as deep as a scan reads layers.
const MAX_ENCODINGS: usize = 3;
/// The bytes that a quote keeps on each side, in which a label or the rest of a secret may stand.
const MARGIN: usize = 256;

/// The spans of so many texts are kept, each of at most so many bytes.
const RECENT_TEXTS: usize = 16;
const MAX_RECENT_BYTES: usize = 4096;

/// The kind that is shown for a copy of a known secret.
const COPY: &str = "a secret";
/// The kind that is shown for all text once the masker is full.
const WITHHELD: &str = "withheld: too many secrets to follow";

/// Letters in a row of a secret. A short secret is padded with zeros.
type Ngram = [u8; NGRAM_LEN];

/// The hash of a session's name.
type SessionKey = u32;
const EVERY_SESSION: SessionKey = 0;

/// Part of a text that is to be shown. Only a [`Masker`] can turn it into text.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    /// The part to show, with a margin on each side.
    #[serde(serialize_with = "in_binary_only")]
    text: String,
    bounds: Bounds,
    /// Whether the match goes on past what is shown of it.
    is_cut: bool,
}

/// The offsets in a quote's text of the match, and of the context around it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Bounds {
    context_start: usize,
    match_start: usize,
    match_end: usize,
    context_end: usize,
}

impl Bounds {
    fn before(self) -> Range<usize> {
        self.context_start..self.match_start
    }

    fn matched(self) -> Range<usize> {
        self.match_start..self.match_end
    }

    fn after(self) -> Range<usize> {
        self.match_end..self.context_end
    }
}

/// A scan may set a quote aside as bytes, but no format for people may write it unmasked.
fn in_binary_only<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        return Err(S::Error::custom("a quote must be masked to be shown"));
    }
    serializer.serialize_str(text)
}

/// It shows no text, since that may hold a secret.
impl fmt::Debug for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Quote").finish_non_exhaustive()
    }
}

impl Quote {
    /// The first `characters` of `text`.
    pub fn head(text: &str, characters: usize) -> Self {
        Self::around(text, 0..text.len(), characters, 0)
    }

    /// The first `characters` of the match at `span`, with so many characters of `context` on each
    /// side. A match that is cut has none after it.
    pub fn around(text: &str, span: Range<usize>, characters: usize, context: usize) -> Self {
        let match_start = text.floor_char_boundary(span.start);
        let whole_end = text.ceil_char_boundary(span.end);
        let match_end = match_start + head(&text[match_start..whole_end], characters).len();
        let is_cut = match_end < whole_end;

        let before = text[..match_start].chars().rev().take(context);
        let context_start = match_start - before.map(char::len_utf8).sum::<usize>();
        let mut context_end = match_end;
        if !is_cut {
            context_end += head(&text[match_end..], context).len();
        }

        let kept_start = text.floor_char_boundary(context_start.saturating_sub(MARGIN));
        let kept_end = text.floor_char_boundary(context_end + MARGIN);
        Self {
            text: text[kept_start..kept_end].into(),
            bounds: Bounds {
                context_start: context_start - kept_start,
                match_start: match_start - kept_start,
                match_end: match_end - kept_start,
                context_end: context_end - kept_start,
            },
            is_cut,
        }
    }

    /// The match with its secrets, and an ellipsis if it is cut. It is for comparing and hashing,
    /// never for showing.
    pub fn identity(&self) -> String {
        self.text[self.bounds.matched()].to_owned() + self.ellipsis()
    }

    /// Its three parts, unmasked. Whoever asks to see secrets needs all of one, so the context
    /// grows to hold any that it cuts.
    fn with_whole_secrets(&self) -> [String; 3] {
        let mut bounds = self.bounds;
        for secret in find(&self.text) {
            let span = secret.span_in(&self.text);
            if !bounds.before().is_empty() && span.contains(&bounds.context_start) {
                bounds.context_start = span.start;
            }
            if !bounds.after().is_empty() && span.contains(&(bounds.context_end - 1)) {
                bounds.context_end = span.end;
            }
        }
        [
            self.text[bounds.before()].into(),
            self.identity(),
            self.text[bounds.after()].into(),
        ]
    }

    fn ellipsis(&self) -> &'static str {
        if self.is_cut { "…" } else { "" }
    }
}

/// The text, with its kind in place of each credential and each copy of one.
pub fn masked(text: &str) -> Cow<'_, str> {
    Masker::new(false).knowing([("", text)]).mask(text)
}

/// Knows the secrets that it has been told of, and never forgets one. Once it can hold no more, it
/// masks all text.
#[derive(Default)]
pub struct Masker {
    shows_secrets: bool,
    /// Each n-gram of a known secret, with the session in which it is masked.
    ngrams: HashSet<(SessionKey, Ngram)>,
    /// The start of each n-gram, which is all that most places in a text need be compared with.
    starts: HashSet<[u8; MIN_LETTERS]>,
    session: SessionKey,
    /// The spans of the latest short texts, since the findings of a message quote the same ones.
    recent: RefCell<Vec<(SessionKey, String, Spans)>>,
}

/// Bytes of a text that must not be shown, each with the kind of its secret.
type Spans = Vec<(Range<usize>, &'static str)>;

impl Masker {
    /// A masker that knows no secret yet. One that `shows_secrets` masks nothing.
    pub fn new(shows_secrets: bool) -> Self {
        Self {
            shows_secrets,
            ..Self::default()
        }
    }

    /// Returns this masker, once it has learnt from `texts` as [`Self::learn_from`] does.
    #[must_use]
    pub fn knowing<'t>(mut self, texts: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        self.learn_from(texts);
        self
    }

    /// Says which session the next secrets and texts belong to.
    ///
    /// A short or uncertain secret may be an ordinary word, so its copies are masked in its own
    /// session alone.
    pub fn enter(&mut self, session: Option<&str>) {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        self.session = hasher.hash_one(session) as SessionKey;
    }

    /// Learns each secret in some texts. Each pair is the name that a text is stored under, which
    /// may be empty, and the text.
    pub fn learn_from<'t>(&mut self, texts: impl IntoIterator<Item = (&'t str, &'t str)>) {
        if self.shows_secrets {
            return;
        }
        for (name, text) in texts {
            for secret in find_under(name, text) {
                self.learn(secret.value, secret.is_certain);
            }
        }
    }

    /// Learns the value of a [`Secret`](crate::Secret), which may be written with escapes.
    pub fn learn(&mut self, value: &str, is_certain: bool) {
        // A name such as `ACCESS_TOKEN` stands in for a secret, and is an ordinary word elsewhere.
        let is_name =
            value.contains('_') && value.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        if self.shows_secrets || (is_name && is_placeholder(value)) {
            return;
        }
        if let Some(password) = password_in_basic(value) {
            self.remember(&password, false);
        }
        self.remember(value, is_certain);
        let mut spelling = Cow::Borrowed(value);
        for _ in 0..MAX_ENCODINGS {
            let Some(unescaped) = encodings::unescape(&spelling) else {
                break;
            };
            self.remember(&unescaped.text, is_certain);
            spelling = Cow::Owned(unescaped.text);
        }
    }

    fn remember(&mut self, value: &str, is_certain: bool) {
        let (letters, _) = letters(value);
        if letters.len() < MIN_LETTERS || self.is_full() {
            return;
        }
        if letters.len() < NGRAM_LEN {
            self.insert(self.session, &letters);
            return;
        }
        // The n-grams of a long secret need only touch, and not overlap. A copy that is cut then
        // shows a few letters out of hundreds.
        let step = letters.len().div_ceil(64).min(NGRAM_LEN);
        let last = &letters[letters.len() - NGRAM_LEN..];
        let windows = letters.windows(NGRAM_LEN).step_by(step).chain([last]);
        let session = if is_certain {
            EVERY_SESSION
        } else {
            self.session
        };
        let room = MAX_NGRAMS - self.ngrams.len();
        for window in windows.take(room) {
            self.insert(session, window);
        }
    }

    fn insert(&mut self, session: SessionKey, letters: &[u8]) {
        if self.ngrams.insert((session, ngram(letters))) {
            self.starts.extend(letters.first_chunk());
            self.recent.get_mut().clear();
        }
    }

    fn is_full(&self) -> bool {
        self.ngrams.len() >= MAX_NGRAMS
    }

    fn knows(&self, session: SessionKey, letters: &[u8]) -> bool {
        self.ngrams.contains(&(session, ngram(letters)))
    }

    /// `text`, with its kind in place of each secret.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let spans = self.spans(text);
        if spans.is_empty() {
            return text.into();
        }
        replace(text, 0..text.len(), &spans, |_| true).into()
    }

    /// The quote as one text, masked.
    pub fn show(&self, quote: &Quote) -> String {
        self.show_parts(quote).concat()
    }

    /// What comes before a quote's match, the match, and what comes after. Each is masked, even
    /// where it cuts a secret.
    pub fn show_parts(&self, quote: &Quote) -> [String; 3] {
        if self.shows_secrets {
            return quote.with_whole_secrets();
        }
        let Quote { text, bounds, .. } = quote;
        let spans = self.spans(text);
        // A secret that reaches into the match is named only there.
        let is_outside_match =
            |span: &Range<usize>| span.end <= bounds.match_start || span.start >= bounds.match_end;
        [
            replace(text, bounds.before(), &spans, is_outside_match),
            replace(text, bounds.matched(), &spans, |_| true) + quote.ellipsis(),
            replace(text, bounds.after(), &spans, is_outside_match),
        ]
    }

    /// The bytes of `text` that must not be shown, with the kind of each secret. The spans are in
    /// order, and no two touch.
    pub fn spans(&self, text: &str) -> Vec<(Range<usize>, &'static str)> {
        if self.shows_secrets || text.is_empty() {
            return Vec::new();
        }
        if self.is_full() {
            return vec![(0..text.len(), WITHHELD)];
        }
        let mut recent = self.recent.borrow_mut();
        let is_same = |(session, known, _): &&_| *session == self.session && known == text;
        if let Some((_, _, spans)) = recent.iter().find(is_same) {
            return spans.clone();
        }
        let spans = self.merged_spans(text);
        if text.len() <= MAX_RECENT_BYTES {
            recent.truncate(RECENT_TEXTS - 1);
            recent.insert(0, (self.session, text.into(), spans.clone()));
        }
        spans
    }

    fn merged_spans(&self, text: &str) -> Spans {
        let mut found = self.search(text, MAX_ENCODINGS);
        found.sort_by_key(|(span, _)| span.start);
        let mut merged: Vec<(Range<usize>, &str)> = Vec::new();
        for (span, kind) in found {
            if let Some((last, last_kind)) = merged.last_mut()
                && span.start <= last.end
            {
                last.end = last.end.max(span.end);
                // Any other kind says more than that it is a copy.
                if *last_kind == COPY {
                    *last_kind = kind;
                }
            } else {
                merged.push((span, kind));
            }
        }
        merged
    }

    /// Finds the secrets of `text`, and those under up to `depth` encodings.
    fn search(&self, text: &str, depth: usize) -> Spans {
        let mut found = Vec::new();
        for secret in find(text) {
            if !secret.value.is_empty() {
                found.push((secret.span_in(text), secret.kind));
            }
        }
        found.extend(self.copies(text).into_iter().map(|span| (span, COPY)));
        if depth > 0 {
            for decoded in encodings::decode(text) {
                let inner = self.search(&decoded.text, depth - 1);
                found.extend(
                    inner
                        .into_iter()
                        .map(|(span, kind)| (decoded.origin(span), kind)),
                );
            }
        }
        found
    }

    /// The spans of `text` that repeat an n-gram of a known secret, or all of a short one.
    fn copies(&self, text: &str) -> Vec<Range<usize>> {
        if self.ngrams.is_empty() {
            return Vec::new();
        }
        let (letters, offsets) = letters(text);
        let is_in_word = |c: char| c.is_ascii_alphanumeric();
        let mut copies = Vec::new();
        for (first, start) in letters.array_windows().enumerate() {
            if !self.starts.contains::<[u8; MIN_LETTERS]>(start) {
                continue;
            }
            let from = text.floor_char_boundary(offsets[first]);
            // A short secret counts only as a whole word.
            let starts_word = !text[..from].ends_with(is_in_word);
            let min_len = if starts_word { MIN_LETTERS } else { NGRAM_LEN };
            for end in first + min_len..=letters.len().min(first + NGRAM_LEN) {
                let candidate = &letters[first..end];
                let span = from..text.ceil_char_boundary(offsets[end - 1] + 1);
                let is_copy = if candidate.len() == NGRAM_LEN {
                    self.knows(EVERY_SESSION, candidate) || self.knows(self.session, candidate)
                } else {
                    let ends_word = !text[span.end..].starts_with(is_in_word);
                    ends_word && self.knows(self.session, candidate)
                };
                if is_copy {
                    copies.push(span);
                }
            }
        }
        copies
    }
}

/// The bytes of the letters of `text`, in lower case, and the offset of each. Digits and the symbols
/// that passwords have count as letters.
fn letters(text: &str) -> (Vec<u8>, Vec<usize>) {
    let mut letters = Vec::with_capacity(text.len());
    let mut offsets = Vec::with_capacity(text.len());
    for (start, c) in text.char_indices() {
        let is_symbol = matches!(c, '!' | '@' | '#' | '$' | '%' | '^' | '&' | '*' | '?' | '~');
        if is_symbol || c.is_alphanumeric() {
            for at in start..start + c.len_utf8() {
                letters.push(text.as_bytes()[at].to_ascii_lowercase());
                offsets.push(at);
            }
        }
    }
    (letters, offsets)
}

fn ngram(letters: &[u8]) -> Ngram {
    let mut ngram = [0; NGRAM_LEN];
    ngram[..letters.len()].copy_from_slice(letters);
    ngram
}

/// The `part` of `text` without the `spans`. Each that `is_named` leaves its kind in its place.
fn replace(
    text: &str,
    part: Range<usize>,
    spans: &[(Range<usize>, &str)],
    is_named: impl Fn(&Range<usize>) -> bool,
) -> String {
    let mut shown = String::new();
    let mut copied_until = part.start;
    for (span, kind) in spans {
        let overlap = span.start.max(part.start)..span.end.min(part.end);
        if overlap.is_empty() {
            continue;
        }
        shown.push_str(&text[copied_until..overlap.start]);
        if is_named(span) {
            shown.extend(["<", kind, ">"]);
        }
        copied_until = overlap.end;
    }
    shown + &text[copied_until..part.end]
}
