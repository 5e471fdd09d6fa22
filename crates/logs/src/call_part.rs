//! The part that a message plays in a call, as far as the message alone shows that.

use atrx_secrets::Quote;
use atrx_traffic::{CallReading, Locator, Message, RecordKind, Role, SpanForm};
use serde::{Deserialize, Serialize};

use crate::call::{ListedAnswer, ListedCall};
use crate::fingerprint::hash;
use crate::origin::Origin;

/// How much of a call's arguments is listed, in characters.
const LISTED_ARGUMENT_CHARACTERS: usize = 200;

/// The part that a message plays in a call.
#[derive(Default, Serialize, Deserialize)]
pub(crate) enum CallPart {
    Call {
        /// There is none on the wire, where every request is a call of its own.
        identity: Option<CallIdentity>,
        /// They are quoted only if the scan lists calls.
        arguments: Option<Box<Quote>>,
    },
    /// Its answer is no call's, though it may have a call's id, since each side numbers its own
    /// requests.
    OtherRequest,
    Answer {
        has_failed: bool,
    },
    #[default]
    None,
}

/// What tells a second record of a call from a second call.
#[derive(Serialize, Deserialize)]
pub(crate) struct CallIdentity {
    pub(crate) key: u64,
    pub(crate) record_kind: RecordKind,
    /// The span that holds the record, which may hold the call in several attributes.
    pub(crate) span: Option<u64>,
    /// The record has one argument of the call, and others have the rest.
    pub(crate) is_piece: bool,
    /// The tool is Codex's `shell`, under which name it also records the process that another tool
    /// starts.
    pub(crate) is_shell: bool,
}

impl CallPart {
    /// `call` is the first reading of the message's call, if it has one.
    pub(crate) fn of(
        message: &Message<'_>,
        call: Option<&CallReading<'_>>,
        lists_calls: bool,
        locator: &mut Locator<'_>,
    ) -> Self {
        match call {
            Some(call) => Self::Call {
                identity: CallIdentity::of(message, call, locator),
                arguments: lists_calls
                    .then(|| Box::new(Quote::head(call.text, LISTED_ARGUMENT_CHARACTERS))),
            },
            None if message.is_answer() => Self::Answer {
                has_failed: lists_calls && message.has_failed(),
            },
            None if message.role == Role::Request && message.context.call_id.is_some() => {
                Self::OtherRequest
            }
            None => Self::None,
        }
    }

    pub(crate) fn identity(&self) -> Option<&CallIdentity> {
        match self {
            Self::Call { identity, .. } => identity.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn as_answer(&self, origin: &Origin) -> Option<ListedAnswer> {
        let (is_call, has_failed) = match *self {
            Self::Answer { has_failed } => (false, has_failed),
            // It may be a later record of the call that was refused.
            Self::Call { .. } if origin.handling.is_some() => (true, false),
            _ => return None,
        };
        Some(ListedAnswer {
            call_number: origin.call_number?,
            file: origin.file.clone(),
            line: origin.line,
            has_failed,
            is_call,
            handling: origin.handling,
            reasons: origin.reasons.clone(),
        })
    }

    pub(crate) fn into_call(self, origin: &Origin) -> Option<ListedCall> {
        let Self::Call {
            arguments: Some(quote),
            ..
        } = self
        else {
            return None;
        };
        Some(ListedCall {
            origin: origin.clone(),
            arguments: None,
            quote: *quote,
        })
    }
}

impl CallIdentity {
    fn of(
        message: &Message<'_>,
        call: &CallReading<'_>,
        locator: &mut Locator<'_>,
    ) -> Option<Self> {
        let CallReading { tool, text, .. } = *call;
        let context = &message.context;
        let id = context.call_id.as_deref();
        let offset = message.value.offset();
        let span = context
            .span_form
            .map(|_| hash((locator.line(offset), offset, locator.path_here())));
        let (key, record_kind) = match context.record_kind {
            Some(RecordKind::History { .. }) => (hash((id, tool, text)), RecordKind::Echo),
            Some(kind) if id.is_some() => (hash(id), kind),
            Some(kind) => (hash((tool, text)), kind),
            None => match context.span_form? {
                SpanForm::OneArgument => (span?, RecordKind::Echo),
                // A tool's span and the model's often differ in their ids, or lack them.
                SpanForm::Tool => (hash((tool, text)), RecordKind::of("span")),
                SpanForm::Chat => (hash((tool, text)), RecordKind::Echo),
            },
        };
        let is_piece = context.span_form == Some(SpanForm::OneArgument);
        Some(Self {
            key,
            record_kind,
            span,
            is_piece,
            is_shell: tool == "shell",
        })
    }
}
