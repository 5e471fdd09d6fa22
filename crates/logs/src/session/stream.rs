//! The sessions of a stream. Each message is judged as it arrives, in bounded memory.
//!
//! A stream of one session may have a journal. It then starts where an earlier process stopped, and
//! leaves notes of each message for the next.

use std::io;

use foldhash::HashSet;

use super::bounded::Bounded;
use super::capacity::Capacity;
use super::groups::{Group, Judged, Member};
use super::journal::{Journal, SessionFiles};
use super::note::Content;
use super::outline::Outline;
use super::results::{Gap, GapReason, MessageResults, Totals};
use super::state::Session;
use crate::message::ExaminedMessage;
use crate::plan::Plan;

#[derive(Default)]
pub(crate) struct StreamSessions {
    sessions: Bounded<Session>,
    groups: Bounded<Group>,
    slots: u64,
    journal: Option<Journal>,
}

impl StreamSessions {
    /// Takes up the session of this `key` from its `files`. It must have had no message yet.
    pub(crate) fn resume(
        &mut self,
        plan: &Plan<'_>,
        key: u64,
        files: SessionFiles,
    ) -> io::Result<()> {
        let (journal, notes) = Journal::open(files)?;
        let mut session = Session::new(Capacity::STREAM);
        let mut answered = HashSet::default();
        for note in &notes {
            if let Content::Answer { call, .. } = note.content {
                answered.insert(call);
            }
        }
        for note in &notes {
            self.slots = self.slots.max(note.slot.saturating_add(1));
            match &note.content {
                Content::Call { request, .. } if !answered.contains(&note.slot) => {
                    session
                        .calls
                        .restore(*request, note.slot, note.tool.clone());
                }
                Content::Counted { member, .. } | Content::Linked { member, .. } => {
                    let mut group = self.groups.take(member.group).unwrap_or_default();
                    group.restore(plan, note);
                    self.groups.put(member.group, group, &mut 0);
                }
                _ => {}
            }
        }
        session.facts.restore(notes, journal.texts.try_clone()?);
        self.sessions.put(key, session, &mut 0);
        self.journal = Some(journal);
        Ok(())
    }

    /// Whether the session of this `key` has an agent's call with this `id` and no answer.
    pub(crate) fn is_waiting(&self, key: u64, id: Option<&str>) -> bool {
        let session = self.sessions.get(key);
        session.is_some_and(|session| session.calls.is_waiting(id))
    }

    pub(crate) fn add(
        &mut self,
        plan: &Plan<'_>,
        message: ExaminedMessage,
    ) -> (MessageResults, Totals) {
        let mut totals = Totals::default();
        let key = message.origin.session_key;
        let mut session = self.sessions.take(key).unwrap_or_else(|| {
            let mut session = Session::new(Capacity::STREAM);
            session.facts.has_forgotten = self.sessions.has_dropped(key);
            session
        });
        let outline = self
            .journal
            .as_ref()
            .map(|_| Outline::of(&message, self.slots));
        let Judged {
            mut results,
            mut members,
            call_number,
        } = session.add(plan, message, self.slots, &mut totals);
        self.slots += 1;

        let mut parts = Vec::new();
        let mut group_notes = Vec::new();
        let mut links: Vec<_> = members.extract_if(.., |member| member.is_link()).collect();
        for member in members {
            let judged = self.add_member(plan, member, &mut group_notes, &mut totals);
            parts.push(judged.results);
            links.extend(judged.members);
        }
        links.sort_by_key(Member::rank);
        for link in links {
            let judged = self.add_member(plan, link, &mut group_notes, &mut totals);
            parts.push(judged.results);
        }

        if let (Some(journal), Some(mut outline)) = (&mut self.journal, outline)
            && let Err(error) = outline.save(&session, call_number, group_notes, journal)
        {
            let reason = GapReason::NotKept(error.to_string());
            results.gaps.push(Gap::at(&outline.origin, reason));
        }
        self.sessions.put(key, session, &mut results.counts.evicted);
        parts.insert(0, results);
        (MessageResults::join(parts), totals)
    }

    fn add_member(
        &mut self,
        plan: &Plan<'_>,
        member: Member,
        notes: &mut Vec<Content>,
        totals: &mut Totals,
    ) -> Judged {
        if self.journal.is_some() {
            notes.extend(member.note());
        }
        let key = member.key;
        let mut group = self.groups.take(key).unwrap_or_else(|| {
            let mut group = Group::default();
            group.has_forgotten = self.groups.has_dropped(key);
            group
        });
        let mut judged = group.add(plan, Capacity::STREAM, member, totals);
        self.groups
            .put(key, group, &mut judged.results.counts.evicted);
        judged
    }
}
