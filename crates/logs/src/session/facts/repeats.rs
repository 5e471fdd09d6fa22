//! `session.repeats` and `session.repeats_in_a_row`: how often the same call has been made.

use atrx_engine::Fact;

use super::call::CallInSession;
use super::group::{EarlierMessage, FactGroup};

pub(super) fn find<'m>(call: &CallInSession<'m>) -> Option<FactGroup<'m>> {
    let repeats = &call.repeats;
    let kept = &call.payload.kept;
    let first = repeats
        .first_line
        .map(|line| EarlierMessage::call(call.file, line, &kept.tool, &kept.json));
    Some(FactGroup {
        numbers: vec![
            (Fact::Repeats, repeats.count as f64),
            (Fact::RepeatsInARow, repeats.in_a_row as f64),
        ],
        evidence: first.into_iter().collect(),
        ..FactGroup::default()
    })
}
