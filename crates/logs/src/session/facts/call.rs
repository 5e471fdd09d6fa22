//! All that a fact about a call can be worked out from.

use std::sync::Arc;

use super::memory::{Memory, Repeats};
use crate::session::payload::{CallTexts, Payload};

pub(super) struct CallInSession<'m> {
    pub(super) file: &'m Arc<str>,
    pub(super) payload: &'m Payload,
    /// There are none unless a rule reads a fact that rests on texts.
    pub(super) texts: Option<&'m CallTexts>,
    /// What the session said and did before this call.
    pub(super) memory: &'m Memory,
    pub(super) repeats: Repeats,
}
