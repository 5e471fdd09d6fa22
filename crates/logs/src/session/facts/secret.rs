//! `session.secret`: the kind of each credential that a call sends, and that an earlier result held.

use atrx_engine::Fact;

use super::call::CallInSession;
use super::group::{EarlierMessage, FactGroup};

/// The most secrets that are named for one call.
const MOST: usize = 16;

pub(super) fn find<'m>(call: &CallInSession<'m>) -> Option<FactGroup<'m>> {
    let sent = &call.texts?.indexed;
    let mut kinds = Vec::new();
    let mut evidence = Vec::new();
    for result in call.memory.entries() {
        for secret in &result.indexed.secrets {
            if kinds.len() < MOST
                && sent.holds(&secret.phrase)
                && call
                    .memory
                    .first_to_hold(|text| text.holds(&secret.phrase))
                    .is_some()
            {
                kinds.push(secret.kind);
                evidence.push(EarlierMessage::of(
                    result,
                    call.file,
                    format!("<{}>", secret.kind),
                ));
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
