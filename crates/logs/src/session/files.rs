//! The sessions of some files. Every message is set aside as it is read, and judged at the end.
//!
//! Each step drains one spool by key, on several threads, and fills those of the later steps:
//! sessions, then groups, then the groups of correlations, and last the results in their order.

use std::collections::HashMap;
use std::io;

use atrx_engine::Pack;
use atrx_traffic::Rotation;

use super::capacity::Capacity;
use super::groups::{Group, Judged, Member, Rank};
use super::order::{Arrival, Moment, in_order_of_time};
use super::results::{Totals, WaitingResults};
use super::state::Session;
use crate::message::ExaminedMessage;
use crate::plan::Plan;
use crate::spool::{Entry, Spool};

/// A member waits under its moment, its slot and its rank, which is its order in its group.
type Members<'e> = Spool<'e, (Moment, u64, Rank), Member>;

pub(crate) struct FileSessions<'e> {
    messages: Spool<'e, Arrival, ExaminedMessage>,
    groups: Members<'e>,
    links: Members<'e>,
    /// They wait under their slots, and are whole once all is judged.
    pub(crate) results: WaitingResults<'e>,
    /// How many messages have been set aside.
    slots: u64,
    /// Each input so far.
    inputs: Vec<Rotation>,
}

impl<'e> FileSessions<'e> {
    /// The most bytes that one session or group may take.
    pub(crate) const MAX_BYTES: u64 = Capacity::FILES.bytes;

    pub(crate) fn new(pack: &'e Pack) -> Self {
        Self {
            messages: Spool::new(pack),
            groups: Spool::new(pack),
            links: Spool::new(pack),
            results: WaitingResults::new(pack),
            slots: 0,
            inputs: Vec::new(),
        }
    }

    pub(crate) fn start_input(&mut self, rotation: Rotation) {
        self.inputs.push(rotation);
    }

    pub(crate) fn add(&mut self, message: &ExaminedMessage) -> io::Result<()> {
        let arrival = Arrival::of(message, self.inputs.len() as u32 - 1, self.slots);
        self.slots += 1;
        self.messages
            .push(message.origin.session_key, &arrival, message)
    }

    /// Judges all that has been added.
    pub(crate) fn judge(&self, plan: &Plan<'_>) -> io::Result<Vec<Totals>> {
        let jobs = plan.config.jobs;
        let ages = self.ages();
        let mut totals = self.messages.for_each_key(jobs, |entries, totals| {
            self.judge_session(plan, entries, &ages, totals)
        })?;
        for members in [&self.groups, &self.links] {
            totals.extend(members.for_each_key(jobs, |entries, totals| {
                self.judge_group(plan, members, entries, totals)
            })?);
        }
        Ok(totals)
    }

    /// The place of each input, oldest first. Logs keep their order, and the rotations of each are
    /// put in theirs.
    fn ages(&self) -> Vec<u32> {
        let mut first_of_log = HashMap::new();
        let mut order = Vec::new();
        for (input, rotation) in self.inputs.iter().enumerate() {
            let log = *first_of_log.entry(&rotation.log).or_insert(input);
            order.push((log, rotation.rank, input));
        }
        order.sort_unstable();
        let mut ages = vec![0; order.len()];
        for (age, (_, _, input)) in (0..).zip(order) {
            ages[input] = age;
        }
        ages
    }

    fn judge_session(
        &self,
        plan: &Plan<'_>,
        entries: &[Entry<Arrival>],
        ages: &[u32],
        totals: &mut Totals,
    ) -> io::Result<()> {
        let mut session = Session::new(Capacity::FILES);
        let arrivals: Vec<_> = entries.iter().map(|entry| &entry.header).collect();
        // The messages fill the session's own slots. So results are in input order if the log is in
        // order of time, and else each session's are put in that order.
        for ((index, moment), arrival) in
            in_order_of_time(&arrivals, ages).into_iter().zip(&arrivals)
        {
            let message = self.messages.load(&entries[index])?;
            let judged = session.add(plan, message, arrival.slot, totals);
            self.set_aside(judged, moment, arrival.slot)?;
        }
        Ok(())
    }

    fn judge_group(
        &self,
        plan: &Plan<'_>,
        members: &Members<'_>,
        entries: &mut [Entry<(Moment, u64, Rank)>],
        totals: &mut Totals,
    ) -> io::Result<()> {
        let mut group = Group::default();
        entries.sort_by(|a, b| a.header.cmp(&b.header));
        for entry in entries {
            let (moment, slot, _) = entry.header;
            let judged = group.add(plan, Capacity::FILES, members.load(entry)?, totals);
            self.set_aside(judged, moment, slot)?;
        }
        Ok(())
    }

    fn set_aside(&self, judged: Judged, moment: Moment, slot: u64) -> io::Result<()> {
        for member in &judged.members {
            let spool = if member.is_link() {
                &self.links
            } else {
                &self.groups
            };
            spool.push(member.key, &(moment, slot, member.rank()), member)?;
        }
        self.results.push(slot, self.slots, &judged.results)
    }
}
