//! The ordered stage: all that a message's alerts owe to the messages before it.
//!
//! It takes items in input order on one thread, so no result depends on the number of jobs. Its memory is
//! bounded, and ends with its input.

mod pairing;
mod recent;
mod register;
mod traces;

use atrx_traffic::Pieces;

pub(crate) use self::pairing::CallLink;
use self::pairing::Pairing;
pub(crate) use self::register::CallIdentity;
use self::register::Register;
use self::traces::Traces;
pub(crate) use self::traces::{NeededAttributes, SpanNote, TraceFindings};
use crate::examine::Item;
use crate::{Alert, CallCounts, Update};

/// What is remembered of one input.
#[derive(Default)]
pub(crate) struct Session {
    /// The id that the latest header gave.
    id: Option<String>,
    pairing: Pairing,
    register: Register,
    pub(crate) pieces: Pieces,
    pub(crate) traces: Traces,
}

impl Session {
    /// Notes the next item, and returns what is news in it. `calls` counts those that policies checked.
    pub(crate) fn take(&mut self, item: Item, calls: &mut Option<CallCounts>) -> Vec<Update> {
        match item {
            Item::Problem(problem) => return vec![Update::Problem(problem)],
            // The ledger has these joined, since what they make has yet to be examined.
            Item::Piece(..) => {}
            Item::Span(note) => self.traces.add(note),
            Item::Header(id) => {
                self.pairing.forget_records();
                self.id = Some(id);
            }
            Item::Message { link, mut findings, call } => {
                link.into_iter().for_each(|link| self.pairing.follow(link, &mut findings));
                let breaches = call.map(|call| self.register.count(*call, calls.get_or_insert_default()));
                let breaches = breaches.into_iter().flatten().map(Box::new).map(Alert::Breach);
                let alerts = findings.into_iter().map(Box::new).map(Alert::Finding).chain(breaches);
                return alerts.map(|alert| self.labelled(alert).into()).collect();
            }
        }
        Vec::new()
    }

    /// Fills in what an alert's own message did not say.
    fn labelled(&self, mut alert: Alert) -> Alert {
        *alert.session_mut() = alert.session_mut().take().or_else(|| self.id.clone());
        if let Alert::Finding(finding) = &mut alert {
            self.traces.label(finding);
        }
        alert
    }
}
