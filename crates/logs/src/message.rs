//! What the parallel stage hands to the ordered one for each message.

use atrx_traffic::{RecordKind, Sequel};
use serde::{Deserialize, Serialize};

use crate::alert::Alert;
use crate::call_part::CallPart;
use crate::explain::ExplainedMessage;
use crate::masking::MessageSecrets;
use crate::origin::Origin;
use crate::policy_check::PolicyCheck;
use crate::session::payload::SessionPayloads;

/// A message or a skill document, judged by itself. It borrows nothing from the input.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ExaminedMessage {
    /// Its number in its batch, and then in the scan.
    pub(crate) number: u64,
    /// The line is that of its first payload.
    pub(crate) origin: Origin,
    /// It is set for an agent's own record or a span, and not for traffic on the wire.
    pub(crate) record_kind: Option<RecordKind>,
    /// An agent's records can repeat each other only if they have the same scope.
    pub(crate) record_scope: u64,
    pub(crate) call_part: CallPart,
    pub(crate) sequel: Option<Sequel>,
    /// The server that its span's resource names. It counts only if its call names none.
    pub(crate) resource_server: Option<String>,
    /// The run learns them as the message is read.
    #[serde(skip)]
    pub(crate) secrets: MessageSecrets,
    /// The alerts of the rules that need no session.
    pub(crate) findings: Vec<Alert>,
    pub(crate) policy_check: Option<PolicyCheck>,
    pub(crate) payloads: Option<SessionPayloads>,
    pub(crate) explanation: Option<ExplainedMessage>,
}
