//! The kinds of event that a scan met, which say which rules had a chance to fire.

use std::ops::BitOrAssign;

use atrx_engine::{Engine, Event, EventKind, Method, Rule};

/// One bit for each kind of event, one for traces and one for skill documents.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reach(u16);

impl Reach {
    const TRACE: u16 = 1 << EventKind::ALL.len();
    const SKILL: u16 = Self::TRACE << 1;

    pub(crate) fn add(&mut self, event: &Event<'_>) {
        self.0 |= 1 << event.kind() as u16;
        if event.has_trace() {
            self.add_trace();
        }
    }

    pub(crate) fn add_skill(&mut self) {
        self.0 |= Self::SKILL;
    }

    /// Notes a span that is kept for trace rules.
    pub(crate) fn add_trace(&mut self) {
        self.0 |= Self::TRACE;
    }

    pub(crate) fn includes(self, engine: &Engine, rule: &Rule) -> bool {
        if rule.method == Method::Trace {
            return self.0 & Self::TRACE != 0 && engine.applies(rule, EventKind::McpExchange);
        }
        let in_skills = self.0 & Self::SKILL != 0 && rule.can_fire_in_skills();
        let mut kinds = EventKind::ALL.into_iter();
        // Skill documents take rules of any source, so one kind shows that the options let the rule run.
        kinds.any(|kind| (in_skills || self.0 >> kind as u16 & 1 == 1) && engine.applies(rule, kind))
    }
}

impl BitOrAssign for Reach {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
