//! A tool call and its answer, for a timeline.

use std::sync::Arc;

use atrx_secrets::Quote;
use atrx_traffic::Handling;
use serde::{Deserialize, Serialize};

use crate::origin::Origin;

/// One call, however often the log records it. A sink gets it before its alerts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListedCall {
    /// Where it is. It always has a `call_number`.
    pub origin: Origin,
    /// The start of the arguments' JSON, masked. There is none in a redacted scan.
    pub arguments: Option<String>,
    pub(crate) quote: Quote,
}

/// One record of a call's result, or of what atrx did with the call. A sink gets it after its
/// alerts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListedAnswer {
    /// The [number](Origin::call_number) of the call.
    pub call_number: u64,
    /// The file of the result, which need not be that of its call.
    pub file: Arc<str>,
    /// The line on which the result starts.
    pub line: u64,
    /// The log marks it as a failure.
    pub has_failed: bool,
    /// The record is of the call itself, and tells only of its `handling`.
    pub is_call: bool,
    /// As in an [`Origin`].
    pub handling: Option<Handling>,
    /// As in an [`Origin`].
    pub reasons: Option<String>,
}
