//! All that one payload says, plain and in its layers, ready to be searched.

use std::ops::Range;

use atrx_secrets::{COOKIE, SETTING};
use atrx_traffic::{Layer, Part, PayloadForm};

use super::passage::{Passage, SEPARATOR};
use super::words::{Phrase, Words, words};
use crate::fingerprint::hash;

/// The most that is kept of one payload: more than most models can read.
const BYTES: usize = 1 << 20;
/// The most secrets that are followed from one payload.
const SECRETS: usize = 256;
/// A shorter secret, such as the password `postgres`, would be found in any text.
const SECRET_LETTERS: usize = 10;
const LINK_BYTES: usize = 2048;

pub(crate) struct IndexedText {
    pub(crate) text: Box<str>,
    pub(crate) hash: u64,
    words: Words,
    /// A rule fired on it.
    pub(crate) is_flagged: bool,
    /// Part of it was left out.
    pub(crate) is_cut: bool,
    pub(crate) secrets: Box<[Secret]>,
}

pub(crate) struct Secret {
    pub(crate) kind: &'static str,
    /// Its first words.
    pub(crate) phrase: Phrase,
}

impl IndexedText {
    pub(crate) fn of(part: &Part<'_>, layers: &[&Layer], is_flagged: bool) -> Self {
        // Where the text is one JSON document, its layer says the same, and without the escapes.
        let is_document =
            part.strings().nth(1).is_none() && layers.iter().any(|it| it.way.names == ["json"]);
        let own = part
            .strings()
            .filter(|_| !is_document)
            .map(|string| (string, '\n'));
        let (mut text, mut is_cut) = (String::new(), false);
        for (piece, gap) in own.chain(layers.iter().map(|layer| (layer.text(), SEPARATOR))) {
            text.extend((!text.is_empty()).then_some(gap));
            let fits = piece.floor_char_boundary(BYTES.saturating_sub(text.len()));
            text.push_str(&piece[..fits]);
            is_cut = fits < piece.len();
            if is_cut {
                break;
            }
        }
        // A document's keys are not in its layer, and they are what gives some secrets away.
        let holders = [&text, part.text()]
            .into_iter()
            .take(1 + usize::from(is_document));
        let found = holders
            .filter(|_| part.form() == PayloadForm::Result)
            .flat_map(|holder| {
                let found = atrx_secrets::find(holder).into_iter();
                found.filter(|secret| secret.is_certain && !is_given_for_use(holder, secret))
            });
        let mut secrets: Vec<Secret> = Vec::new();
        for new in found.filter_map(Secret::new).take(SECRETS) {
            if secrets.iter().all(|known| known.phrase != new.phrase) {
                secrets.push(new);
            }
        }
        Self {
            hash: hash(&text),
            words: Words::of(&text),
            is_flagged,
            is_cut,
            secrets: secrets.into(),
            text: text.into(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + self.words.bytes() + 64 * self.secrets.len()
    }

    pub(crate) fn find<'a>(&'a self, phrase: &'a [u32]) -> impl Iterator<Item = Range<usize>> + 'a {
        self.words.find(phrase, &self.text)
    }

    pub(crate) fn holds(&self, phrase: &[u32]) -> bool {
        self.find(phrase).next().is_some()
    }

    /// Whether it holds the passage's sentence, where that is more than the value.
    pub(crate) fn quotes(&self, passage: &Passage) -> bool {
        let sentence = Phrase::from_iter(words(&passage.sentence).map(|(_, hash)| hash));
        sentence.len() > words(&passage.value).count() && self.holds(&sentence)
    }
}

/// Whether a service gave `secret`, which is in `text`, so that the agent would send it back: a signed link, a
/// cookie, or a handle such as `doc_token`.
fn is_given_for_use(text: &str, secret: &atrx_secrets::Secret<'_>) -> bool {
    let start = secret.span_in(text).start;
    let before = &text[text.ceil_char_boundary(start.saturating_sub(LINK_BYTES))..start];
    let name = before.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_handle =
        (name.ends_with("token") || name.ends_with("Token")) && !name.ends_with("access_token");
    secret.kind == COOKIE || secret.kind == SETTING && is_handle || is_in_query(before)
}

/// Whether what follows `before` is in the query of a link.
fn is_in_query(before: &str) -> bool {
    let token = before
        .rsplit(|c: char| c.is_whitespace() || c == '"')
        .next()
        .unwrap_or_default();
    token
        .split_once('?')
        .is_some_and(|(address, _)| address.contains("http"))
}

impl Secret {
    fn new(atrx_secrets::Secret { kind, value, .. }: atrx_secrets::Secret<'_>) -> Option<Self> {
        let found = Vec::from_iter(words(value).take(8));
        let letters: usize = found.iter().map(|(span, _)| span.len()).sum();
        (letters >= SECRET_LETTERS).then(|| Self {
            kind,
            phrase: found.iter().map(|(_, hash)| *hash).collect(),
        })
    }
}
