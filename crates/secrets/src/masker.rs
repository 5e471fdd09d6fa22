//! Masks the credentials in a quote, and the copies of those that other text gave away.
//!
//! A password has no shape of its own once a call puts it in a URL. So the masker learns each secret that it is
//! told of, and compares texts by their *letters*: the characters that quoting and wrapping leave alone.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use atrx_source::words::head;
use foldhash::HashSet;

use crate::shapes::password_in_basic;
use crate::value::is_placeholder;
use crate::{Secret, encodings, find, find_under};

/// So many letters in a row of a known secret are masked, so that it is found even where a quote cuts it.
const PIECE: usize = 12;
/// A secret that is shorter than a piece is masked where it is a whole word, down to this length.
const SHORTEST: usize = 4;
/// The most pieces that are remembered: those of about 100,000 keys.
const MOST_PIECES: usize = 3_500_000;
/// How many encodings inside each other are undone. That is as deep as a scan reads layers.
const DEPTH: usize = 3;
/// The bytes that a quote keeps on each side, in which a label or the rest of a secret may stand.
const MARGIN: usize = 256;

const COPY: &str = "a secret";
const WITHHELD: &str = "withheld: too many secrets to follow";

/// A number that stands for a session. This one stands for all.
type Scope = u32;
const EVERYWHERE: Scope = 0;

/// Part of a text that is to be shown. Only a [`Masker`] can turn it into text.
#[derive(Clone, PartialEq, Eq)]
pub struct Quote {
    text: String,
    /// The bounds of what comes before a match, of the match, and of what comes after.
    bounds: [usize; 4],
    /// The match goes on past its bounds.
    is_cut: bool,
}

impl std::fmt::Debug for Quote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Quote").finish_non_exhaustive()
    }
}

impl Quote {
    /// The first `characters` of `text`.
    pub fn head(text: &str, characters: usize) -> Self {
        Self::around(text, 0..text.len(), characters, 0)
    }

    /// The first `characters` of the match at `span`, with so many characters of `context` on each side.
    /// A match that is cut has none after it.
    pub fn around(text: &str, span: Range<usize>, characters: usize, context: usize) -> Self {
        let (start, end) = (
            text.floor_char_boundary(span.start),
            text.ceil_char_boundary(span.end),
        );
        let before = text[..start]
            .chars()
            .rev()
            .take(context)
            .map(char::len_utf8)
            .sum::<usize>();
        let shown_end = start + head(&text[start..end], characters).len();
        let is_cut = shown_end < end;
        let after = if is_cut {
            0
        } else {
            head(&text[end..], context).len()
        };
        let bounds = [start - before, start, shown_end, shown_end + after];
        let first = text.floor_char_boundary(bounds[0].saturating_sub(MARGIN));
        let last = text.floor_char_boundary(bounds[3] + MARGIN);
        Self {
            text: text[first..last].into(),
            bounds: bounds.map(|bound| bound - first),
            is_cut,
        }
    }

    /// The match with its secrets, and an ellipsis if it is cut. It is for comparing and hashing, never for showing.
    pub fn identity(&self) -> String {
        self.text[self.bounds[1]..self.bounds[2]].to_owned() + self.ellipsis()
    }

    /// Its three parts. Whoever asks to see secrets needs all of one, so the context grows to hold it.
    fn with_whole_secrets(&self) -> [String; 3] {
        let [mut first, start, end, mut last] = self.bounds;
        for span in find(&self.text)
            .iter()
            .map(|secret| secret.span_in(&self.text))
        {
            if first < start && span.contains(&first) {
                first = span.start;
            }
            if end < last && span.contains(&(last - 1)) {
                last = span.end;
            }
        }
        [
            self.text[first..start].into(),
            self.identity(),
            self.text[end..last].into(),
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

/// Knows the secrets that it has been told of, and never forgets one. Once it can hold no more, it masks all text.
#[derive(Default)]
pub struct Masker {
    shows_secrets: bool,
    /// A short secret is filled up with zeros.
    pieces: HashSet<(Scope, [u8; PIECE])>,
    session: Scope,
}

impl Masker {
    /// One that `shows_secrets` masks nothing.
    pub fn new(shows_secrets: bool) -> Self {
        Self {
            shows_secrets,
            ..Self::default()
        }
    }

    /// This one, once it has learnt from `texts` as [`Self::learn_from`] does.
    #[must_use]
    pub fn knowing<'t>(mut self, texts: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        self.learn_from(texts);
        self
    }

    /// Says which session the next secrets and texts are of.
    ///
    /// A short or uncertain secret may be an ordinary word, so its copies are masked in its own session alone.
    pub fn enter(&mut self, session: Option<&str>) {
        self.session = BuildHasherDefault::<DefaultHasher>::default().hash_one(session) as Scope;
    }

    /// Learns each secret in some texts, each of which comes after the name that it is stored under, if any.
    pub fn learn_from<'t>(&mut self, texts: impl IntoIterator<Item = (&'t str, &'t str)>) {
        if self.shows_secrets {
            return;
        }
        for Secret {
            value, is_certain, ..
        } in texts
            .into_iter()
            .flat_map(|(name, text)| find_under(name, text))
        {
            self.learn(value, is_certain);
        }
    }

    /// Learns the value of a [`Secret`], which may be written with escapes.
    pub fn learn(&mut self, value: &str, is_certain: bool) {
        // A name such as `ACCESS_TOKEN` stands in for a secret, and is an ordinary word elsewhere.
        let is_name =
            value.contains('_') && value.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        if self.shows_secrets || is_name && is_placeholder(value) {
            return;
        }
        if let Some(password) = password_in_basic(value) {
            self.remember(&password, false);
        }
        self.remember(value, is_certain);
        let spellings = std::iter::successors(encodings::unescape(value), |it| {
            encodings::unescape(&it.text)
        });
        for unescaped in spellings.take(DEPTH) {
            self.remember(&unescaped.text, is_certain);
        }
    }

    fn remember(&mut self, value: &str, is_certain: bool) {
        let letters = Vec::from_iter(letters(value).map(|(letter, _)| letter));
        if letters.len() < SHORTEST || self.is_full() {
            return;
        } else if letters.len() < PIECE {
            self.pieces.insert((self.session, piece(&letters)));
            return;
        }
        // The pieces of a long secret need only touch. A cut copy then shows a few letters, of hundreds.
        let step = letters.len().div_ceil(64).min(PIECE);
        let scope = if is_certain { EVERYWHERE } else { self.session };
        let pieces = letters
            .windows(PIECE)
            .step_by(step)
            .chain(letters.windows(PIECE).next_back());
        let room = MOST_PIECES - self.pieces.len();
        self.pieces
            .extend(pieces.take(room).map(|letters| (scope, piece(letters))));
    }

    fn is_full(&self) -> bool {
        self.pieces.len() >= MOST_PIECES
    }

    /// `text`, with its kind in place of each secret.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match &self.spans(text)[..] {
            [] => text.into(),
            spans => replace(text, 0..text.len(), spans, |_| true).into(),
        }
    }

    /// The quote as one text, masked.
    pub fn show(&self, quote: &Quote) -> String {
        self.show_parts(quote).concat()
    }

    /// What comes before a quote's match, the match, and what comes after, masked even where they cut a secret.
    pub fn show_parts(&self, quote: &Quote) -> [String; 3] {
        let Quote {
            text,
            bounds: [first, start, end, last],
            ..
        } = quote;
        if self.shows_secrets {
            return quote.with_whole_secrets();
        }
        let spans = self.spans(text);
        // A secret that reaches into the match is named only there.
        let is_outside = |span: &Range<usize>| span.end <= *start || span.start >= *end;
        [
            replace(text, *first..*start, &spans, is_outside),
            replace(text, *start..*end, &spans, |_| true) + quote.ellipsis(),
            replace(text, *end..*last, &spans, is_outside),
        ]
    }

    /// The bytes of `text` that must not be shown, with the kind of each secret. They are in order, and apart.
    pub fn spans(&self, text: &str) -> Vec<(Range<usize>, &'static str)> {
        if self.shows_secrets || text.is_empty() {
            return Vec::new();
        } else if self.is_full() {
            return vec![(0..text.len(), WITHHELD)];
        }
        let mut found = self.search(text, DEPTH);
        found.sort_by_key(|(span, _)| span.start);
        let mut spans: Vec<(Range<usize>, &str)> = Vec::new();
        for (span, kind) in found {
            match spans.last_mut() {
                Some((last, last_kind)) if span.start <= last.end => {
                    last.end = last.end.max(span.end);
                    if *last_kind == COPY {
                        *last_kind = kind;
                    }
                }
                _ => spans.push((span, kind)),
            }
        }
        spans
    }

    /// Finds the secrets of `text`, and those under up to `depth` encodings.
    fn search(&self, text: &str, depth: usize) -> Vec<(Range<usize>, &'static str)> {
        let secrets = find(text)
            .into_iter()
            .filter(|secret| !secret.value.is_empty());
        let mut found = Vec::from_iter(secrets.map(|secret| (secret.span_in(text), secret.kind)));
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

    fn copies(&self, text: &str) -> Vec<Range<usize>> {
        if self.pieces.is_empty() {
            return Vec::new();
        }
        let (letters, places): (Vec<u8>, Vec<Range<usize>>) = letters(text).unzip();
        let is_known =
            |scope, run: Range<usize>| self.pieces.contains(&(scope, piece(&letters[run])));
        let is_in_word = |c: char| c.is_ascii_alphanumeric();
        let mut copies = Vec::new();
        for first in 0..letters.len() {
            let starts_word = !text[..places[first].start].ends_with(is_in_word);
            let shortest = if starts_word { SHORTEST } else { PIECE };
            for end in first + shortest..=letters.len().min(first + PIECE) {
                let span = places[first].start..places[end - 1].end;
                let is_copy = if end - first == PIECE {
                    is_known(EVERYWHERE, first..end) || is_known(self.session, first..end)
                } else {
                    !text[span.end..].starts_with(is_in_word) && is_known(self.session, first..end)
                };
                if is_copy {
                    copies.push(span);
                }
            }
        }
        copies
    }
}

/// The bytes of each letter, digit and password's symbol in lower case, each with its character's place.
fn letters(text: &str) -> impl Iterator<Item = (u8, Range<usize>)> {
    let kept = text
        .char_indices()
        .filter(|(_, c)| c.is_alphanumeric() || "!@#$%^&*?~".contains(*c));
    kept.flat_map(|(at, c)| {
        let place = at..at + c.len_utf8();
        text.as_bytes()[place.clone()]
            .iter()
            .map(move |byte| (byte.to_ascii_lowercase(), place.clone()))
    })
}

fn piece(letters: &[u8]) -> [u8; PIECE] {
    let mut piece = [0; PIECE];
    piece[..letters.len()].copy_from_slice(letters);
    piece
}

/// The `part` of `text` without the `spans`. Each that `is_named` leaves its kind in its place.
fn replace(
    text: &str,
    part: Range<usize>,
    spans: &[(Range<usize>, &str)],
    is_named: impl Fn(&Range<usize>) -> bool,
) -> String {
    let mut shown = String::new();
    let mut done = part.start;
    for (span, kind) in spans
        .iter()
        .filter(|(span, _)| span.start.max(part.start) < span.end.min(part.end))
    {
        shown.push_str(&text[done..span.start.max(done)]);
        if is_named(span) {
            shown.extend(["<", kind, ">"]);
        }
        done = span.end.min(part.end);
    }
    shown + &text[done..part.end]
}
