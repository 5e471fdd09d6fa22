//! A call whose facts are being worked out.

use crate::session::payload::ToolPayload;
use crate::session::text::values::CallValues;
use crate::session::text::words::CallWords;

/// Its values and words are empty unless a rule reads a fact that rests on texts.
pub(super) struct NewCall<'c> {
    pub(super) payload: &'c ToolPayload,
    pub(super) values: CallValues,
    pub(super) words: CallWords<'c>,
}
