//! Which rules run on which events.

use std::ops::BitOrAssign;

use serde::{Deserialize, Serialize};

use crate::event::{Channel, Event};
use crate::fact::Fact;
use crate::names::EventKind;
use crate::rule::fields::AgentSource;
use crate::rule::{Detection, Rule};

impl Channel {
    /// Whether `rule` runs in this channel, given that it runs at all and needs no trace.
    pub(crate) fn admits(self, rule: &Rule, compat: bool) -> bool {
        match self {
            Self::Skill => rule.can_fire_in_skills(),
            Self::CallWithFacts => rule.facts().any(|fact| fact != Fact::PreviousDefinition),
            Self::DefinitionWithFacts => rule.facts().any(|fact| fact == Fact::PreviousDefinition),
            Self::Given(kind) => runs_on(&rule.agent_source, kind),
            Self::Traffic(kind) if compat => runs_on(&rule.agent_source, kind),
            Self::Traffic(kind) => {
                // A call's layers have no facts, so a rule that can do without them runs there.
                let runs_on_layers = kind == EventKind::ToolCall && !rule.needs_earlier_messages();
                (runs_on_layers || !rule.reads_facts())
                    && runs_on(source_in_traffic(&rule.agent_source), kind)
            }
            Self::Definition => {
                !compat
                    && !rule.reads_facts()
                    && !Self::Traffic(EventKind::ToolResponse).admits(rule, compat)
                    && reads_field(rule, "tool_description")
            }
        }
    }
}

impl Event<'_> {
    /// Whether `rule`, which its channel admits, is to judge it only when its facts are known.
    pub(crate) fn awaits_facts_for(&self, rule: &Rule) -> bool {
        matches!(self.channel, Channel::Traffic(EventKind::ToolCall))
            && !self.is_layer
            && rule.reads_facts()
    }
}

fn reads_field(rule: &Rule, name: &str) -> bool {
    rule.conditions
        .iter()
        .any(|condition| condition.field.as_deref() == Some(name))
}

/// The reference engine's table of which sources run on which kinds of event.
fn runs_on(source: &AgentSource, kind: EventKind) -> bool {
    match kind {
        EventKind::LlmInput | EventKind::LlmOutput => matches!(source, AgentSource::LlmIo),
        EventKind::ToolCall => matches!(source, AgentSource::ToolCall | AgentSource::McpExchange),
        EventKind::ToolResponse => matches!(source, AgentSource::McpExchange | AgentSource::LlmIo),
        EventKind::MultiAgentMessage => matches!(source, AgentSource::MultiAgentComm),
        EventKind::AgentBehavior => matches!(source, AgentSource::AgentBehavior),
        EventKind::McpExchange => true,
    }
}

/// Some sources have no events of their own, so in traffic each counts as the nearest that has.
fn source_in_traffic(source: &AgentSource) -> &AgentSource {
    match source {
        AgentSource::ContextWindow | AgentSource::MemoryAccess => &AgentSource::LlmIo,
        AgentSource::SkillLifecycle | AgentSource::SkillPermission | AgentSource::SkillChain => {
            &AgentSource::ToolCall
        }
        other => other,
    }
}

/// A set of channels, which are the ways by which events reach the engine. Traces count as one more
/// channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Channels(u32);

impl Channels {
    /// Where trace rules run.
    pub const TRACE: Self = Self(1 << Channel::COUNT);
    const ALL_BUT_TRACE: Self = Self(Self::TRACE.0 - 1);

    pub(crate) fn only(channel: Channel) -> Self {
        Self(1 << channel.index())
    }

    /// The channel of `event`, and that of traces if it has one.
    pub fn of_event(event: &Event<'_>) -> Self {
        let mut channels = Self::only(event.channel);
        if event.has_trace() {
            channels |= Self::TRACE;
        }
        channels
    }

    /// Whether real calls come by one of these channels.
    pub(crate) fn has_calls(self) -> bool {
        self.contains(Channel::Traffic(EventKind::ToolCall))
            || self.contains(Channel::CallWithFacts)
    }

    pub(crate) fn of_rule(rule: &Rule, compat: bool) -> Self {
        match rule.detection {
            Detection::Trace => Self::TRACE,
            Detection::Behavioral(_) => Self::only(Channel::Traffic(EventKind::ToolCall)),
            // A correlation's sources may fire in any channel.
            Detection::Correlation(_) => Self::ALL_BUT_TRACE,
            _ => {
                let mut channels = Self::default();
                for channel in Channel::all() {
                    if channel.admits(rule, compat) {
                        channels |= Self::only(channel);
                    }
                }
                channels
            }
        }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn contains(self, channel: Channel) -> bool {
        self.overlaps(Self::only(channel))
    }
}

impl BitOrAssign for Channels {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
