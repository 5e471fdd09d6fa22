//! Counts each call once, however often it is recorded.

use atrx_traffic::{CallReading, Locator, Message, RecordKind, SpanForm};

use super::bounded::hash;
use super::recent::Recent;
use crate::policing::CheckedCall;
use crate::{Breach, CallCounts};

/// More kinds of record than any agent keeps of one call.
const KINDS: usize = 16;

/// What tells a second record of a call from a second call.
pub(crate) struct CallIdentity {
    pub(super) key: u64,
    record_kind: RecordKind,
    /// The span that holds the record, which may hold the call in several attributes.
    span: Option<u64>,
    /// The record has one argument of the call, and others have the rest.
    is_piece: bool,
    /// The tool is Codex's `shell`, under which name it also records the process that another tool starts.
    is_shell: bool,
}

impl CallIdentity {
    pub(crate) fn of(
        message: &Message<'_>,
        call: &CallReading<'_>,
        locator: &mut Locator<'_>,
    ) -> Option<Self> {
        let (context, offset, CallReading { tool, text, .. }) =
            (&message.context, message.value.offset(), call);
        let (id, session) = (context.call_id.as_deref(), context.session.as_deref());
        let span = context.span_form.map(|_| hash((locator.line(offset), offset, locator.path_here())));
        let (key, record_kind) = match context.record_kind {
            Some(RecordKind::History { .. }) => (hash((session, id, tool, text)), RecordKind::Echo),
            Some(kind) if id.is_some() => (hash((session, id)), kind),
            Some(kind) => (hash((session, tool, text)), kind),
            None => match context.span_form? {
                SpanForm::OneArgument => (span?, RecordKind::Echo),
                // A tool's span and the model's often differ in their ids and sessions, or lack them.
                SpanForm::Tool => (hash((tool, text)), RecordKind::of("span")),
                SpanForm::Chat => (hash((tool, text)), RecordKind::Echo),
            },
        };
        let is_piece = context.span_form == Some(SpanForm::OneArgument);
        Some(Self { key, record_kind, span, is_piece, is_shell: *tool == "shell" })
    }
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    #[default]
    Allowed,
    Undecided,
    Blocked,
}

/// The calls under one key.
#[derive(Default)]
struct Known {
    calls: u64,
    /// How many records of each kind there were. A kind with more than `calls` shows one more call.
    records: Vec<(RecordKind, u64)>,
    span: Option<u64>,
    is_shell: bool,
    /// Of the latest call.
    verdict: Verdict,
}

#[derive(Default)]
pub(super) struct Register(Recent<u64, Known>);

impl Register {
    /// Notes a record of a call.
    pub(super) fn is_another_call(&mut self, identity: &CallIdentity) -> bool {
        self.0.recall(identity.key).is_another_call(identity)
    }

    /// Counts a record of a call that the policies checked, and returns the breaches that are news.
    pub(super) fn count(&mut self, checked: CheckedCall, counts: &mut CallCounts) -> Vec<Breach> {
        let CheckedCall { identity, breaches, is_cut, .. } = checked;
        let verdict = match (breaches.is_empty(), is_cut) {
            (false, _) => Verdict::Blocked,
            (true, true) => Verdict::Undecided,
            (true, false) => Verdict::Allowed,
        };
        if let Some(identity) = identity {
            let known = self.0.recall(identity.key);
            if known.is_another_call(&identity) {
                known.is_shell = identity.is_shell;
            } else if known.gives_way_to(&identity, verdict) {
                counts.calls_checked -= 1;
                *class(counts, known.verdict) -= 1;
            } else {
                return Vec::new();
            }
            known.verdict = verdict;
        }
        counts.calls_checked += 1;
        *class(counts, verdict) += 1;
        counts.violations += breaches.len() as u64;
        breaches
    }
}

impl Known {
    /// Notes a record.
    fn is_another_call(&mut self, record: &CallIdentity) -> bool {
        let is_same_span =
            record.span.is_some() && std::mem::replace(&mut self.span, record.span) == record.span;
        let mut calls = 1;
        if record.record_kind != RecordKind::Echo && !is_same_span {
            match self.records.iter().position(|(kind, _)| *kind == record.record_kind) {
                Some(kind) => {
                    self.records[kind].1 += 1;
                    calls = self.records[kind].1;
                }
                None if self.records.len() < KINDS => self.records.push((record.record_kind, 1)),
                None => {}
            }
        }
        let is_another = calls > self.calls;
        self.calls = self.calls.max(calls);
        is_another
    }

    /// Whether a later record of the same call says more than the earlier ones did.
    fn gives_way_to(&self, record: &CallIdentity, verdict: Verdict) -> bool {
        match self.verdict {
            _ if record.is_piece && verdict == Verdict::Blocked => true,
            Verdict::Allowed if record.is_piece => verdict == Verdict::Undecided,
            // The `bash -lc` round a command is the agent's own, and no guard would have seen it.
            Verdict::Allowed => verdict == Verdict::Blocked && (self.is_shell || !record.is_shell),
            Verdict::Undecided => !record.is_piece,
            Verdict::Blocked => false,
        }
    }
}

fn class(counts: &mut CallCounts, verdict: Verdict) -> &mut u64 {
    match verdict {
        Verdict::Allowed => &mut counts.calls_allowed,
        Verdict::Undecided => &mut counts.calls_undecided,
        Verdict::Blocked => &mut counts.calls_blocked,
    }
}
