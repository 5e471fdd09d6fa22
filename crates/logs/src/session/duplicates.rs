//! Reports a finding once, though an agent may record its call or its result several times.

use std::hash::{BuildHasher, RandomState};

use atrx_engine::EventKind;
use atrx_traffic::RecordKind;

use super::capacity::{Capacity, Recent};
use crate::alert::Alert;
use crate::excerpt::Excerpt;
use crate::finding::Finding;
use crate::origin::Origin;

pub(super) struct Duplicates {
    /// The kind of record in which each match was first reported.
    reported: Recent<Option<RecordKind>>,
    /// Its key is random, so that no text can be made to pass for a repeat of another.
    hasher: RandomState,
}

impl Duplicates {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            reported: Recent::new(capacity),
            hasher: RandomState::new(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.reported.bytes()
    }

    /// Every record is scanned, since two of one call may differ. Only the same match in another
    /// kind of record is a repeat: in the same kind, the id has been used again.
    pub(super) fn is_new(
        &mut self,
        alert: &Alert,
        record_kind: RecordKind,
        message: &Origin,
    ) -> bool {
        let Some(finding) = alert.finding() else {
            return true;
        };
        if let RecordKind::History { has_own_ids } = record_kind
            && self.is_repeated_history(alert, finding, has_own_ids, message)
        {
            return false;
        }

        let subject = &finding.subject;
        // What a user or a model said has no id, so its text stands for one.
        let is_speech = matches!(
            subject.kind,
            Some(EventKind::LlmInput | EventKind::LlmOutput)
        );
        let key = match &message.call_id {
            Some(id) => id,
            None if is_speech => &subject.content_hash,
            None => return true,
        };
        let matched = finding.excerpt.as_ref().map(Excerpt::identity);
        let is_call = subject.kind == Some(EventKind::ToolCall);
        let scope = message.scope_of_records();
        let identity = (
            key,
            scope,
            &finding.rule.id,
            is_call,
            matched,
            finding.suppressed,
        );
        let reported = self.reported.entry(self.hasher.hash_one(identity));
        match *reported {
            Some(first_kind) => first_kind == record_kind && record_kind != RecordKind::Echo,
            None => {
                *reported = Some(record_kind);
                true
            }
        }
    }

    /// The calls of a history are told apart by their payloads, since their ids may be missing or
    /// used again. Where two kinds of record have ids of their own, the second only repeats the
    /// first.
    fn is_repeated_history(
        &mut self,
        alert: &Alert,
        finding: &Finding,
        has_own_ids: bool,
        message: &Origin,
    ) -> bool {
        let record_kind = RecordKind::History { has_own_ids };
        let id = message.call_id.as_ref();
        let payload = (
            &alert.fingerprint,
            message.scope_of_records(),
            finding.subject.kind,
            finding.suppressed,
        );

        let by_payload = self.reported.entry(self.hasher.hash_one(payload));
        let first_kind = *by_payload.get_or_insert(record_kind);
        let by_payload_and_id = self.reported.entry(self.hasher.hash_one((payload, id)));
        let was_seen = by_payload_and_id.replace(record_kind).is_some();

        let may_be_another_call = has_own_ids && id.is_none();
        first_kind != record_kind || (was_seen && !may_be_another_call)
    }
}
