//! What one session has said and done, and what that shows about its next call.

use std::collections::VecDeque;
use std::sync::Arc;

use atrx_traffic::PayloadForm;

use crate::session::bounded::Evictable;
use crate::session::payload::{CallTexts, ToolPayload};
use crate::session::text::indexed::IndexedText;

/// The most payloads that one session remembers.
const MAX_PAYLOADS: usize = 512;
/// The most bytes that those payloads take.
const MAX_SESSION_BYTES: usize = 6 << 20;
/// Repeats are counted among this many of the latest calls, the new one included.
const RECENT_CALLS: usize = 256;
/// How much of a call's arguments is remembered, in characters.
pub(super) const REMEMBERED_ARGUMENT_CHARACTERS: usize = 2048;

#[derive(Default)]
pub(super) struct Memory {
    /// The oldest is first.
    payloads: VecDeque<RememberedPayload>,
    bytes: usize,
    /// The hash and line of each recent call.
    calls: VecDeque<(u64, u64)>,
    repeats_in_a_row: u64,
    /// The hash of the name that a server last gave itself.
    pub(super) server_name: u64,
}

/// An earlier call, result or definition.
pub(super) struct RememberedPayload {
    pub(super) form: PayloadForm,
    pub(super) line: u64,
    pub(super) tool: Option<Box<str>>,
    /// The call that it is, or that it answers.
    pub(super) call: Option<Arc<RememberedCall>>,
    pub(super) indexed: IndexedText,
}

pub(super) struct RememberedCall {
    /// The number that the call tracker gave it.
    pub(super) number: Option<u64>,
    pub(super) line: u64,
    pub(super) tool: Box<str>,
    /// The JSON of the arguments, which may be cut short.
    pub(super) arguments: Box<str>,
}

/// How often a call was made before.
#[derive(Default)]
pub(super) struct Repeats {
    /// It includes the call itself.
    pub(super) count: usize,
    /// How many calls in a row, up to this one, have each repeated an earlier call.
    pub(super) in_a_row: u64,
    pub(super) first_line: Option<u64>,
}

/// All that a fact about a call can be worked out from.
pub(super) struct CallInSession<'m> {
    pub(super) file: &'m Arc<str>,
    pub(super) payload: &'m ToolPayload,
    /// There are none unless a rule reads a fact that rests on texts.
    pub(super) texts: Option<&'m CallTexts>,
    /// What the session said and did before this call.
    pub(super) memory: &'m Memory,
    pub(super) repeats: Repeats,
}

impl RememberedPayload {
    fn bytes(&self) -> usize {
        384 + self.indexed.bytes() + self.call.as_ref().map_or(0, |call| call.arguments.len())
    }

    /// Whether it holds an attack or a secret, and so should be evicted last.
    fn is_notable(&self) -> bool {
        self.form != PayloadForm::Call
            && (self.indexed.is_flagged || !self.indexed.secrets.is_empty())
    }
}

impl Evictable for Memory {
    const MAX_KEYS: usize = 1024;
    const MAX_BYTES: usize = 16 << 20;

    fn bytes(&self) -> usize {
        self.bytes + 16 * self.calls.len()
    }

    fn messages(&self) -> usize {
        self.payloads.len().max(self.calls.len())
    }
}

impl Memory {
    /// Returns how many payloads were forgotten, whole or in part.
    pub(super) fn remember(&mut self, payload: RememberedPayload) -> u64 {
        let is_known = |old: &RememberedPayload| {
            old.indexed.hash == payload.indexed.hash && old.form == payload.form
        };
        // Even an empty or repeated call is remembered, so that its result can find it.
        if payload.form != PayloadForm::Call
            && (payload.indexed.text.is_empty() || self.payloads.iter().any(is_known))
        {
            return 0;
        }
        let mut forgotten = u64::from(payload.indexed.is_cut);
        self.bytes += payload.bytes();
        self.payloads.push_back(payload);
        while self.payloads.len() > MAX_PAYLOADS || self.bytes > MAX_SESSION_BYTES {
            self.evict_one();
            forgotten += 1;
        }
        forgotten
    }

    /// Notable payloads are spared, so that later traffic can't flush out an attack. Only the older
    /// half is searched, so that they can't take all the room either.
    fn evict_one(&mut self) {
        let mut older_half = self.payloads.iter().take(self.payloads.len() / 2);
        let index = older_half
            .position(|payload| !payload.is_notable())
            .unwrap_or(0);
        if let Some(evicted) = self.payloads.remove(index) {
            self.bytes -= evicted.bytes();
        }
    }

    /// The latest reading of the call with this number.
    pub(super) fn call(&self, number: u64) -> Option<Arc<RememberedCall>> {
        for payload in self.payloads.iter().rev() {
            if payload.form == PayloadForm::Call
                && let Some(call) = &payload.call
                && call.number == Some(number)
            {
                return Some(call.clone());
            }
        }
        None
    }

    pub(super) fn repeats(&self, call_hash: u64) -> Repeats {
        let mut repeats = Repeats {
            count: 1,
            ..Repeats::default()
        };
        for &(earlier_hash, line) in &self.calls {
            if earlier_hash == call_hash {
                repeats.count += 1;
                repeats.in_a_row = self.repeats_in_a_row + 1;
                repeats.first_line.get_or_insert(line);
            }
        }
        repeats
    }

    pub(super) fn count_call(&mut self, call_hash: u64, line: u64, repeats: &Repeats) {
        // The next call counts itself, so one fewer is remembered.
        if self.calls.len() == RECENT_CALLS - 1 {
            self.calls.pop_front();
        }
        self.calls.push_back((call_hash, line));
        self.repeats_in_a_row = repeats.in_a_row;
    }

    pub(super) fn has_flagged(&self) -> bool {
        self.payloads
            .iter()
            .any(|payload| payload.indexed.is_flagged)
    }

    /// The payloads that are remembered, oldest first.
    pub(super) fn payloads(&self) -> impl DoubleEndedIterator<Item = &RememberedPayload> {
        self.payloads.iter()
    }

    /// The result or definition that first held something. If a call held it before, there is none:
    /// the agent had it from elsewhere, such as its user.
    pub(super) fn first_to_hold(
        &self,
        holds: impl Fn(&IndexedText) -> bool,
    ) -> Option<&RememberedPayload> {
        let first = self.payloads().find(|payload| holds(&payload.indexed))?;
        if first.form == PayloadForm::Call {
            return None;
        }
        Some(first)
    }
}
