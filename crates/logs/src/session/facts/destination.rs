//! `session.destination` and `session.destination_use`: what a call acts on that stood earlier only
//! in prose, and that the user never said.

use std::io;

use atrx_engine::Fact;
use atrx_traffic::PayloadForm;
use foldhash::{HashMap, HashSet};

use super::call::NewCall;
use super::memory::{Memory, RememberedPayload};
use super::need::Need;
use super::set::FactSet;
use super::source::{Sources, class_of, passage_at};
use crate::own_host::OwnHost;
use crate::plan::Plan;
use crate::session::text::destinations::{Destination, Kind, Use};
use crate::session::text::words::{CallWords, Phrase};

/// A longer turn that repeats a result is more likely a summary, which a client hands back to its
/// model in the user's role.
const MAX_CONFIRMATION_BYTES: usize = 1000;

/// What is known so far of each value that a call has had as a destination.
#[derive(Default)]
pub(super) struct Destinations(HashMap<Phrase, Provenance>);

#[derive(Clone, Copy)]
enum Provenance {
    /// The user, the agent or a record gave it. Nothing that comes later changes that.
    Trusted,
    Prose {
        /// How many of the session's texts have been searched.
        searched: usize,
        /// A call among them held it.
        has_been_used: bool,
    },
}

impl Destinations {
    pub(super) fn bytes(&self) -> usize {
        128 * self.0.len()
    }

    /// The facts of one passage of each class, for each destination that came only from prose.
    pub(super) fn find(
        &mut self,
        plan: &Plan<'_>,
        need: &mut Need<'_, '_>,
        call: &NewCall<'_>,
        sources: &mut Sources,
        memory: &mut Memory,
    ) -> io::Result<Vec<FactSet>> {
        let mut sets = Vec::new();
        let mut classes_met = HashSet::default();
        // The texts are searched only for a destination that a rule could fire on.
        let mut needed = HashMap::default();
        for destination in call.destinations() {
            let used_in = &destination.used_in;
            let mut is_needed = |kind| {
                let of_rules = || need.destination(plan, &facts_of(kind, used_in));
                *needed.entry((kind, used_in)).or_insert_with(of_rules)
            };
            let may_be_url = destination.kind == Kind::Host;
            if is_own_host(destination, plan.config.own_hosts)
                || !(is_needed(destination.kind) || (may_be_url && is_needed(Kind::Url)))
            {
                continue;
            }
            let Some(value) = self.spelling_in_prose(destination, memory)? else {
                continue;
            };
            let is_url = may_be_url && is_given_whole(destination, memory)?;
            let kind = if is_url { Kind::Url } else { destination.kind };
            if !is_needed(kind) {
                continue;
            }
            let facts = facts_of(kind, used_in);
            // To quote a sentence is not to act on it, unless that sentence is a command.
            let quoting = (!used_in.is_command).then_some(&call.words);
            for mut set in sources.of_value(plan, value, quoting, memory)? {
                set.texts.extend(facts.texts.iter().cloned());
                if classes_met.insert(class_of(plan, &set)) {
                    sets.push(set);
                }
            }
        }
        Ok(sets)
    }

    /// The most exact spelling that an earlier message holds, if it stood only in prose.
    fn spelling_in_prose<'d>(
        &mut self,
        destination: &'d Destination,
        memory: &mut Memory,
    ) -> io::Result<Option<&'d Phrase>> {
        for value in &destination.spellings {
            let provenance = match self.0.get(value) {
                Some(known) => *known,
                None => match memory.texts.first_to_hold(value, true, |_| true)? {
                    Some(first) if memory.payloads[first].is_source() => Provenance::Prose {
                        searched: 0,
                        has_been_used: false,
                    },
                    Some(_) => Provenance::Trusted,
                    None => continue,
                },
            };
            let provenance = provenance.brought_up_to_date(value, memory)?;
            self.0.insert(value.clone(), provenance);
            return Ok(matches!(provenance, Provenance::Prose { .. }).then_some(value));
        }
        Ok(None)
    }
}

impl Provenance {
    fn brought_up_to_date(self, value: &[u32], memory: &mut Memory) -> io::Result<Self> {
        let Self::Prose {
            searched,
            mut has_been_used,
        } = self
        else {
            return Ok(self);
        };
        for span in memory.texts.find_whole(value, searched, |_| true)? {
            let text = span.text as usize;
            let payload = &memory.payloads[text];
            let is_trusted = if payload.is_source() {
                !is_echo(payload, value) && !passage_at(span, memory)?.is_prose
            } else if payload.place.form == PayloadForm::Call {
                has_been_used = true;
                false
            } else {
                // What one agent tells another in a call comes back as that one's user's turn.
                !has_been_used && memory.texts.length_of(text) <= MAX_CONFIRMATION_BYTES
            };
            if is_trusted {
                return Ok(Self::Trusted);
            }
        }
        let searched = memory.payloads.len();
        Ok(Self::Prose {
            searched,
            has_been_used,
        })
    }
}

/// Whether the result's own call held the value. A page that links to itself vouches for nothing.
fn is_echo(result: &RememberedPayload, value: &[u32]) -> bool {
    let call = result.call.as_ref();
    call.is_some_and(|call| CallWords::of(&call.arguments).holds(value))
}

/// Whether it is on this machine, or at or under one of the team's hosts.
fn is_own_host(destination: &Destination, own_hosts: &[OwnHost]) -> bool {
    let Some(host) = destination.host.as_deref() else {
        return false;
    };
    matches!(host, "localhost" | "127.0.0.1") || own_hosts.iter().any(|own| own.covers(host))
}

/// Whether a result or a definition holds the destination's URL to its end.
fn is_given_whole(destination: &Destination, memory: &mut Memory) -> io::Result<bool> {
    let Some(url_end) = &destination.url_end else {
        return Ok(false);
    };
    let is_source = |text: usize| memory.payloads[text].is_source();
    Ok(memory
        .texts
        .first_to_hold(url_end, false, is_source)?
        .is_some())
}

fn facts_of(kind: Kind, used_in: &Use) -> FactSet {
    let texts = vec![
        (Fact::Destination, <&str>::from(kind).to_owned()),
        (Fact::DestinationUse, used_in.text.to_string()),
    ];
    FactSet {
        texts,
        ..FactSet::default()
    }
}
