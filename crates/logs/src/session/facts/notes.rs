//! Puts what the facts rest on into notes, and takes it from them again.

use std::io;
use std::sync::Arc;

use atrx_engine::EventKind;
use atrx_secrets::Masker;
use atrx_traffic::PayloadForm;

use super::Facts;
use super::earlier::{Place, RememberedCall};
use super::memory::RememberedPayload;
use crate::session::note::{Author, Content, Note};
use crate::session::text::saved::{BlankedText, SavedTexts, TextFiles};
use crate::session::text::words::words;

impl Facts {
    /// What the latest message, which has this `slot`, added. Its texts are saved in `files`, less
    /// the session's secrets and those that the `masker` knows.
    pub(in crate::session) fn notes(
        &self,
        slot: u64,
        masker: &mut Masker,
        files: &TextFiles,
    ) -> io::Result<Vec<Content>> {
        let mut notes = Vec::new();
        let payloads = &self.memory.payloads;
        let first = payloads.partition_point(|payload| payload.place.slot < slot);
        for (number, payload) in payloads.iter().enumerate().skip(first) {
            let text = self.blanked(&self.memory.texts.text(number)?, masker);
            notes.push(Content::Text {
                author: match payload.place.form {
                    PayloadForm::Call => Author::Agent,
                    _ if payload.is_source() => Author::Tool,
                    _ => Author::User,
                },
                call: payload.call.as_ref().map(|call| call.place.slot),
                is_flagged: payload.is_flagged,
                identity: payload.identity,
                layout: files.append(text)?,
            });
        }
        if let Some(call) = self.calls.get(slot) {
            notes.push(Content::Arguments {
                start: self.blanked(&call.arguments, masker).text.into(),
                hashes: call.argument_hashes.clone(),
            });
        }
        for (phrase, secret) in &self.memory.secrets {
            if secret.place.slot == slot {
                notes.push(Content::Secret {
                    kind: secret.kind.clone(),
                    phrase: phrase.clone(),
                });
            }
        }
        Ok(notes)
    }

    fn blanked(&self, text: &str, masker: &mut Masker) -> BlankedText {
        let words: Vec<_> = words(text).collect();
        let hashes: Vec<_> = words.iter().map(|word| word.hash).collect();
        let mut secrets = self.memory.places_of_secrets(&hashes);
        masker.learn_from([("", text)]);
        for (bytes, _) in masker.spans(text) {
            let first = words.partition_point(|word| word.span.end <= bytes.start);
            secrets.push(first..words.partition_point(|word| word.span.start < bytes.end));
        }
        let mut is_secret = vec![false; words.len()];
        for secret in secrets {
            is_secret[secret].fill(true);
        }
        BlankedText::new(text, &words, &is_secret)
    }

    /// Takes the notes of a session that has had no message yet. Their texts are in `files`.
    pub(in crate::session) fn restore(&mut self, notes: Vec<Note>, files: TextFiles) {
        let file = Arc::default();
        let mut layouts = Vec::new();
        for Note {
            slot,
            tool,
            content,
        } in notes
        {
            let place = |form| Arc::new(Place::of_note(&file, slot, form, tool));
            match content {
                Content::Forgotten => self.has_forgotten = true,
                Content::Call { key, .. } => {
                    self.repeats.add(key, &place(PayloadForm::Call), Some(slot));
                }
                Content::Arguments { start, hashes } => {
                    let call = RememberedCall {
                        place: place(PayloadForm::Call),
                        arguments: start,
                        argument_hashes: hashes,
                    };
                    self.calls.insert(slot, Arc::new(call));
                }
                Content::Answer {
                    call,
                    hash: Some(hash),
                } => self.repeats.add_answer(call, hash),
                Content::Text {
                    author,
                    call,
                    is_flagged,
                    identity,
                    layout,
                } => {
                    layouts.push(layout);
                    self.memory.add_payload(RememberedPayload {
                        place: place(match author {
                            Author::Agent => PayloadForm::Call,
                            Author::Tool => PayloadForm::Result,
                            Author::User => PayloadForm::Other(EventKind::LlmInput),
                        }),
                        call: call.and_then(|number| self.calls.get(number)).cloned(),
                        is_flagged,
                        identity,
                    });
                }
                Content::Secret { kind, phrase } => {
                    let place = place(PayloadForm::Result);
                    self.memory.add_secret(phrase, kind, &place);
                }
                Content::Answer { .. } | Content::Counted { .. } | Content::Linked { .. } => {}
            }
        }
        let saved = SavedTexts::new(files, layouts);
        self.memory.texts.start_with(saved);
    }
}
