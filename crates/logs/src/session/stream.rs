//! The sessions of a stream. Each message is judged as it arrives, in bounded memory.

use super::bounded::Bounded;
use super::capacity::Capacity;
use super::groups::{Group, Judged, Member};
use super::results::{MessageResults, Totals};
use super::state::Session;
use crate::message::ExaminedMessage;
use crate::plan::Plan;

#[derive(Default)]
pub(crate) struct StreamSessions {
    sessions: Bounded<Session>,
    groups: Bounded<Group>,
    slots: u64,
}

impl StreamSessions {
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
        let Judged {
            mut results,
            mut members,
        } = session.add(plan, message, self.slots, &mut totals);
        self.slots += 1;
        self.sessions.put(key, session, &mut results.counts.evicted);

        let mut parts = vec![results];
        let mut links: Vec<_> = members.extract_if(.., |member| member.is_link()).collect();
        for member in members {
            let judged = self.add_member(plan, member, &mut totals);
            parts.push(judged.results);
            links.extend(judged.members);
        }
        links.sort_by_key(Member::rank);
        for link in links {
            parts.push(self.add_member(plan, link, &mut totals).results);
        }
        (MessageResults::join(parts), totals)
    }

    fn add_member(&mut self, plan: &Plan<'_>, member: Member, totals: &mut Totals) -> Judged {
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
