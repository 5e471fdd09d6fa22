//! What one session has said: its texts, and the secrets in its results.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use atrx_traffic::PayloadForm;
use foldhash::{HashMap, HashSet};

use super::earlier::{Place, RememberedCall};
use crate::fingerprint::hash;
use crate::session::capacity::Capacity;
use crate::session::text::index::TextIndex;
use crate::session::text::payload_text::{PayloadText, SECRET_WORDS};
use crate::session::text::words::{CallWords, Phrase};

/// What a payload or a secret takes besides its text.
const ITEM_BYTES: usize = 384;

pub(super) struct Memory {
    capacity: Capacity,
    /// The oldest is first. Each has the text of its own number in `texts`.
    pub(super) payloads: Vec<RememberedPayload>,
    pub(super) texts: TextIndex,
    /// The identity of each payload, since a repeat adds nothing.
    known: HashSet<u64>,
    /// The first result to hold each secret.
    pub(super) secrets: HashMap<Phrase, KnownSecret>,
    /// The first word of each of those.
    secret_starts: HashSet<u32>,
    pub(super) has_flagged: bool,
}

/// An earlier call, result, definition or turn of the user's.
#[derive(Clone)]
pub(super) struct RememberedPayload {
    pub(super) place: Arc<Place>,
    /// For a result, the call that it answers.
    pub(super) call: Option<Arc<RememberedCall>>,
    /// A rule fired on it.
    pub(super) is_flagged: bool,
    /// The hash by which a repeat of it is known.
    pub(super) identity: u64,
}

pub(super) struct KnownSecret {
    pub(super) kind: String,
    pub(super) place: Arc<Place>,
}

impl RememberedPayload {
    /// Whether a tool or its server wrote it, and not the agent or its user.
    pub(super) fn is_source(&self) -> bool {
        matches!(
            self.place.form,
            PayloadForm::Result | PayloadForm::Definition
        )
    }

    fn is_flagged_source(&self) -> bool {
        self.is_flagged && self.is_source()
    }
}

impl Memory {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            capacity,
            payloads: Vec::new(),
            texts: TextIndex::new(capacity.text_memory_bytes),
            known: HashSet::default(),
            secrets: HashMap::default(),
            secret_starts: HashSet::default(),
            has_flagged: false,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.texts.bytes() + ITEM_BYTES * (self.payloads.len() + self.secrets.len())
    }

    /// Whether it holds an attack or a secret.
    pub(super) fn is_notable(&self) -> bool {
        self.has_flagged || !self.secrets.is_empty()
    }

    /// Returns whether the payload brings an attack or a secret that is new.
    pub(super) fn remember(
        &mut self,
        place: Arc<Place>,
        call: Option<Arc<RememberedCall>>,
        text: PayloadText,
    ) -> io::Result<bool> {
        let payload = RememberedPayload {
            identity: hash((&text.text, place.form.name(), text.is_flagged)),
            place,
            call,
            is_flagged: text.is_flagged,
        };
        let secrets_before = self.secrets.len();
        for secret in text.secrets {
            self.add_secret(secret.phrase, secret.kind, &payload.place);
        }
        let is_attack = payload.is_flagged_source();
        let is_new = self.add_text(payload, &text.text)?;
        Ok((is_new && is_attack) || self.secrets.len() > secrets_before)
    }

    fn add_text(&mut self, payload: RememberedPayload, text: &str) -> io::Result<bool> {
        if text.is_empty() || self.known.contains(&payload.identity) {
            return Ok(false);
        }
        self.texts.push(text)?;
        self.add_payload(payload);
        Ok(true)
    }

    /// Adds the payload of the next text.
    pub(super) fn add_payload(&mut self, payload: RememberedPayload) {
        self.known.insert(payload.identity);
        self.has_flagged |= payload.is_flagged_source();
        self.payloads.push(payload);
    }

    pub(super) fn add_secret(&mut self, phrase: Phrase, kind: String, place: &Arc<Place>) {
        self.secret_starts.extend(phrase.first());
        let place = place.clone();
        self.secrets
            .entry(phrase)
            .or_insert(KnownSecret { kind, place });
    }

    /// The secrets that stand among a call's `words`, each once.
    pub(super) fn secrets_among<'w>(&self, words: &'w CallWords<'_>) -> Vec<&'w [u32]> {
        if self.secrets.is_empty() {
            return Vec::new();
        }
        let words = words.hashes();
        let mut seen = HashSet::default();
        let found = self.places_of_secrets(words).into_iter();
        found
            .map(|place| &words[place])
            .filter(|phrase| seen.insert(*phrase))
            .collect()
    }

    /// Each range of `words` that is a secret.
    pub(super) fn places_of_secrets(&self, words: &[u32]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for (start, word) in words.iter().enumerate() {
            if !self.secret_starts.contains(word) {
                continue;
            }
            for end in start + 1..=words.len().min(start + SECRET_WORDS) {
                if self.secrets.contains_key(&words[start..end]) {
                    found.push(start..end);
                }
            }
        }
        found
    }

    pub(super) fn secret(&self, phrase: &[u32]) -> &KnownSecret {
        &self.secrets[phrase]
    }

    /// A memory with room again. The latest secrets, flagged texts and other texts each have their
    /// own share, so that no kind can flush out another.
    pub(super) fn thinned(&self) -> io::Result<Self> {
        // A text may take as much again in each of the indexes, and there must be room to grow.
        let share = usize::try_from(self.capacity.bytes / 12).unwrap_or(usize::MAX);
        let mut thinned = Self::new(self.capacity);

        let mut secrets: Vec<_> = self.secrets.iter().collect();
        secrets.sort_by_key(|(phrase, secret)| (secret.place.slot, *phrase));
        for (phrase, secret) in secrets.into_iter().rev().take(2 * share / ITEM_BYTES) {
            thinned.add_secret(phrase.clone(), secret.kind.clone(), &secret.place);
        }

        let mut kept = Vec::new();
        let (mut flagged_room, mut other_room) = (share, share);
        for (number, payload) in self.payloads.iter().enumerate().rev() {
            let room = if payload.is_flagged_source() {
                &mut flagged_room
            } else {
                &mut other_room
            };
            if let Some(left) = room.checked_sub(self.texts.length_of(number) + ITEM_BYTES) {
                *room = left;
                kept.push(number);
            }
        }
        for number in kept.into_iter().rev() {
            thinned.add_text(self.payloads[number].clone(), &self.texts.text(number)?)?;
        }
        Ok(thinned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::origin::Origin;
    use crate::session::current::Envelope;
    use crate::session::text::payload_text::TrackedSecret;
    use crate::session::text::words::phrase_of;

    #[test]
    fn thinning_keeps_attacks_secrets_and_the_latest_texts() {
        let mut memory = Memory::new(Capacity {
            bytes: 12 * 2 * (ITEM_BYTES as u64 + 10),
            ..Capacity::STREAM
        });
        for slot in 0..50 {
            let envelope = Envelope {
                origin: Origin::default(),
                number: slot,
                slot,
                is_wire: true,
                lines: None,
            };
            let secret = TrackedSecret {
                kind: "a key".into(),
                phrase: phrase_of("open sesame"),
            };
            let text = PayloadText {
                text: format!("page {slot}"),
                is_flagged: slot == 0,
                secrets: Vec::from_iter((slot == 1).then_some(secret)),
            };
            let place = Place::of_result(&envelope, 1);
            memory.remember(place.into(), None, text).unwrap();
        }
        let thinned = memory.thinned().unwrap();
        let texts = (0..thinned.payloads.len()).map(|text| thinned.texts.text(text).unwrap());
        assert_eq!(Vec::from_iter(texts), ["page 0", "page 48", "page 49"]);
        assert_eq!(
            thinned
                .secrets_among(&CallWords::of("say open sesame"))
                .len(),
            1
        );
    }
}
