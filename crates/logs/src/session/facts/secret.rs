//! `session.secret`: the kind of each credential that a call sends, and that an earlier result
//! held.

use atrx_engine::Fact;

use super::group::{EarlierMessage, FactGroup};
use super::memory::CallInSession;
use crate::session::text::indexed::IndexedText;

/// The most secrets that are named for one call.
const MAX_SECRETS: usize = 16;

pub(super) fn find<'m>(call: &CallInSession<'m>) -> Option<FactGroup<'m>> {
    let sent = &call.texts?.indexed;
    let mut kinds = Vec::new();
    let mut evidence = Vec::new();
    for result in call.memory.payloads() {
        for secret in &result.indexed.secrets {
            let holds_secret = |text: &IndexedText| text.holds(&secret.phrase);
            if kinds.len() < MAX_SECRETS
                && holds_secret(sent)
                && call.memory.first_to_hold(holds_secret).is_some()
            {
                kinds.push(secret.kind);
                let placeholder = format!("<{}>", secret.kind);
                evidence.push(EarlierMessage::of(result, call.file, placeholder));
            }
        }
    }
    if kinds.is_empty() {
        return None;
    }
    Some(FactGroup {
        texts: vec![(Fact::Secret, kinds.join("\n"))],
        evidence,
        ..FactGroup::default()
    })
}
