//! The kinds of event that a scan met, which say which rules had a chance to fire.

use std::ops::BitOrAssign;

use atrx_engine::{ConditionReport, Engine, Event, EventKind, Method, Rule};

/// One bit for each kind of event, and one for traces.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reach(u16);

impl Reach {
    const TRACE: u16 = 1 << EventKind::ALL.len();

    /// Notes `event`. `trace_rule` is any trace rule of the pack; with none, traces don't matter.
    pub(crate) fn add(&mut self, event: &Event<'_>, engine: &Engine, trace_rule: Option<&Rule>) {
        self.0 |= 1 << event.kind() as u16;
        if let Some(rule) = trace_rule.filter(|_| self.0 & Self::TRACE == 0)
            && !engine.explain(rule, event).conditions.contains(&ConditionReport::EmptyField)
        {
            self.0 |= Self::TRACE;
        }
    }

    /// Notes a span that is kept for trace rules.
    pub(crate) fn add_trace(&mut self) {
        self.0 |= Self::TRACE;
    }

    pub(crate) fn includes(self, engine: &Engine, rule: &Rule) -> bool {
        if rule.method == Method::Trace {
            return self.0 & Self::TRACE != 0 && engine.applies(rule, EventKind::McpExchange);
        }
        EventKind::ALL.into_iter().any(|kind| self.0 >> kind as u16 & 1 == 1 && engine.applies(rule, kind))
    }
}

impl BitOrAssign for Reach {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

pub(crate) fn trace_rule(engine: &Engine) -> Option<&Rule> {
    let mut rules = engine.pack().rules().iter().map(AsRef::as_ref);
    rules.find(|rule: &&Rule| rule.method == Method::Trace && rule.unevaluable().is_none())
}
