//! Reports a finding once, though an agent may record its call or its result several times.

use std::hash::{BuildHasher, RandomState};

use atrx_engine::EventKind;
use atrx_traffic::RecordKind;

use super::bounded::Recent;
use crate::alert::Alert;
use crate::excerpt::Excerpt;
use crate::origin::Origin;

#[derive(Default)]
pub(super) struct Duplicates {
    /// The kind of record in which each match was first reported.
    reported: Recent<Option<RecordKind>>,
    /// Its key is random, so that no text can be made to pass for a repeat of another.
    hasher: RandomState,
}

impl Duplicates {
    /// Every record is scanned, since two of one call may differ. Only the same match in another kind
    /// of record is a repeat: in the same kind, the id has been used again.
    pub(super) fn is_new(
        &mut self,
        alert: &Alert,
        record_kind: RecordKind,
        message: &Origin,
    ) -> bool {
        let Some(finding) = alert.finding() else {
            return true;
        };
        let subject = &finding.subject;
        let id = message.call_id.as_ref();

        if let RecordKind::History { has_own_ids } = record_kind {
            // A history is told apart by its payloads, since its ids may be missing or used again. Where
            // two kinds of record have ids of their own, the second only repeats the first.
            let payload = (
                &alert.fingerprint,
                &message.session,
                subject.kind,
                finding.suppressed,
            );
            let first_kind = *self
                .reported
                .entry(self.hasher.hash_one(payload))
                .get_or_insert(record_kind);
            let was_seen = self
                .reported
                .entry(self.hasher.hash_one((payload, id)))
                .replace(record_kind)
                .is_some();
            let may_be_another_call = has_own_ids && id.is_none();
            if first_kind != record_kind || (was_seen && !may_be_another_call) {
                return false;
            }
        }

        // What a user or a model said has no id, so its text stands for one.
        let is_speech = matches!(
            subject.kind,
            Some(EventKind::LlmInput | EventKind::LlmOutput)
        );
        let key = match id {
            Some(id) => (id, message.session.as_ref()),
            None if is_speech => (&subject.content_hash, None),
            None => return true,
        };
        let matched = finding.excerpt.as_ref().map(Excerpt::identity);
        let is_call = subject.kind == Some(EventKind::ToolCall);
        let identity =
            self.hasher
                .hash_one((key, &finding.rule.id, is_call, matched, finding.suppressed));
        match self.reported.entry(identity) {
            Some(first_kind) => *first_kind == record_kind && record_kind != RecordKind::Echo,
            unseen => {
                *unseen = Some(record_kind);
                true
            }
        }
    }
}
