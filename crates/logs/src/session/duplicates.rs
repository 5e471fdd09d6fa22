//! Reports a finding once, though an agent may record its call or its result several times.

use std::hash::{BuildHasher, RandomState};

use atrx_engine::EventKind;
use atrx_traffic::RecordKind;

use super::capacity::{Capacity, Recent};
use crate::alert::Alert;
use crate::finding::Finding;
use crate::origin::Origin;

pub(super) struct Duplicates {
    /// The kind of record in which each match was first reported.
    reported: Recent<Option<RecordKind>>,
    /// How many payloads of a history had each match, and how many of the tools' own records.
    counts: Recent<[u64; 2]>,
    /// Its key is random, so that no text can be made to pass for a repeat of another.
    hasher: RandomState,
}

impl Duplicates {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            reported: Recent::new(capacity),
            counts: Recent::new(capacity),
            hasher: RandomState::new(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.reported.bytes() + self.counts.bytes()
    }

    /// Every record is scanned, since two of one call may differ. Only the same match in another
    /// kind of record is a repeat: in the same kind, the id has been used again.
    pub(super) fn is_new(
        &mut self,
        alert: &Alert,
        record_kind: RecordKind,
        scope: u64,
        message: &Origin,
    ) -> bool {
        let Some(finding) = alert.finding() else {
            return true;
        };
        if let RecordKind::History { has_own_ids } = record_kind
            && self.is_repeated_history(alert, finding, has_own_ids, scope, message)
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
        let matched = matched_words(finding);
        let is_call = subject.kind == Some(EventKind::ToolCall);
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
        scope: u64,
        message: &Origin,
    ) -> bool {
        let record_kind = RecordKind::History { has_own_ids };
        let id = message.call_id.as_ref();
        let payload = (
            &alert.fingerprint,
            scope,
            finding.subject.kind,
            finding.suppressed,
        );

        let by_payload = self.reported.entry(self.hasher.hash_one(payload));
        let first_kind = *by_payload.get_or_insert(record_kind);
        let in_kind = self.hasher.hash_one((payload, id, has_own_ids));
        let was_seen = self.reported.entry(in_kind).replace(record_kind).is_some();
        let may_be_another_call = has_own_ids && id.is_none();
        if was_seen && !may_be_another_call {
            return true;
        }

        // The two kinds may spell one payload in two ways, such as an object and its JSON. So a
        // match is reported only as often as the kind that has it most.
        let matched = matched_words(finding);
        let key = (
            &finding.rule.id,
            matched,
            finding.subject.kind,
            finding.suppressed,
            scope,
        );
        let counts = self.counts.entry(self.hasher.hash_one(key));
        counts[usize::from(has_own_ids)] += 1;
        first_kind != record_kind
            || counts[usize::from(has_own_ids)] <= counts[usize::from(!has_own_ids)]
    }
}

/// One record may wrap a text in lines of its own, and a match may then take in their breaks.
fn matched_words(finding: &Finding) -> Option<String> {
    Some(finding.excerpt.as_ref()?.identity().trim().into())
}
