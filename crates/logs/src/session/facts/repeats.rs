//! `session.repeats` and `session.repeats_in_a_row`: how often the same call has been made.

use atrx_engine::Fact;

use super::group::{EarlierMessage, FactGroup};
use super::memory::CallInSession;

pub(super) fn find<'m>(call: &CallInSession<'m>) -> Option<FactGroup<'m>> {
    let repeats = &call.repeats;
    let part = &call.payload.part;
    let mut evidence = Vec::new();
    if let Some(line) = repeats.first_line {
        evidence.push(EarlierMessage::call(
            call.file, line, &part.tool, &part.json,
        ));
    }
    Some(FactGroup {
        numbers: vec![
            (Fact::Repeats, repeats.count as f64),
            (Fact::RepeatsInARow, repeats.in_a_row as f64),
        ],
        evidence,
        ..FactGroup::default()
    })
}
