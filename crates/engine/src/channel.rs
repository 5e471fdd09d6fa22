//! Which rules run where.

use std::ops::BitOrAssign;

use crate::{AgentSource, Detection, Event, EventKind, Fact, Rule};

/// The way by which an event reaches the engine. It decides which rules run on the event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    /// An event that a caller made. The reference's table of sources holds.
    Given(EventKind),
    /// An event of a real message, on which the sources that have no events of their own run too.
    Traffic(EventKind),
    /// A tool's name and description, for the rules that read those and don't run on a result.
    Definition,
    Skill,
    /// A real call or definition with the facts of its session. The rules that read those run on no other traffic.
    CallWithFacts,
    DefinitionWithFacts,
}

impl Channel {
    const KINDS: usize = EventKind::ALL.len();
    pub(crate) const COUNT: usize = 2 * Self::KINDS + 4;

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let of_kinds = [Self::Given, Self::Traffic]
            .into_iter()
            .flat_map(|channel| EventKind::ALL.map(channel));
        of_kinds.chain([
            Self::Definition,
            Self::Skill,
            Self::CallWithFacts,
            Self::DefinitionWithFacts,
        ])
    }

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Given(kind) => kind as usize,
            Self::Traffic(kind) => Self::KINDS + kind as usize,
            Self::Definition => Self::COUNT - 4,
            Self::Skill => Self::COUNT - 3,
            Self::CallWithFacts => Self::COUNT - 2,
            Self::DefinitionWithFacts => Self::COUNT - 1,
        }
    }

    pub(crate) fn kind(self) -> EventKind {
        match self {
            Self::Given(kind) | Self::Traffic(kind) => kind,
            Self::Definition | Self::DefinitionWithFacts => EventKind::ToolResponse,
            Self::CallWithFacts => EventKind::ToolCall,
            Self::Skill => EventKind::McpExchange,
        }
    }

    /// Whether `rule` runs here, if it runs at all and needs no trace.
    pub(crate) fn admits(self, rule: &Rule, compat: bool) -> bool {
        let reads_facts = || rule.facts().next().is_some();
        match self {
            Self::Skill => rule.can_fire_in_skills(),
            Self::CallWithFacts => rule.facts().any(|fact| fact != Fact::PreviousDefinition),
            Self::DefinitionWithFacts => rule.facts().any(|fact| fact == Fact::PreviousDefinition),
            Self::Given(kind) => runs_on(&rule.agent_source, kind),
            Self::Traffic(kind) if compat => runs_on(&rule.agent_source, kind),
            Self::Traffic(kind) => !reads_facts() && runs_on(in_traffic(&rule.agent_source), kind),
            Self::Definition => {
                let mut fields = rule
                    .conditions
                    .iter()
                    .map(|condition| condition.field.as_deref());
                !compat
                    && !reads_facts()
                    && !Self::Traffic(EventKind::ToolResponse).admits(rule, compat)
                    && fields.any(|field| field == Some("tool_description"))
            }
        }
    }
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
fn in_traffic(source: &AgentSource) -> &AgentSource {
    match source {
        AgentSource::ContextWindow | AgentSource::MemoryAccess => &AgentSource::LlmIo,
        AgentSource::SkillLifecycle | AgentSource::SkillPermission | AgentSource::SkillChain => {
            &AgentSource::ToolCall
        }
        other => other,
    }
}

/// A set of channels, with one more for an event that has a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Channels(u32);

impl Channels {
    /// Where trace rules run.
    pub const TRACE: Self = Self(1 << Channel::COUNT);

    /// The channel of `event`, and that of traces if it has one.
    pub fn of_event(event: &Event<'_>) -> Self {
        Self(1 << event.channel.index() | if event.has_trace() { Self::TRACE.0 } else { 0 })
    }

    pub(crate) fn of_rule(rule: &Rule, compat: bool) -> Self {
        match rule.detection {
            Detection::Trace => Self::TRACE,
            Detection::Behavioral(_) => Self(1 << Channel::Traffic(EventKind::ToolCall).index()),
            // Its sources may fire in any channel.
            Detection::Correlation(_) => Self(Self::TRACE.0 - 1),
            _ => {
                let admitting = Channel::all().filter(|channel| channel.admits(rule, compat));
                Self(admitting.fold(0, |bits, channel| bits | 1 << channel.index()))
            }
        }
    }

    pub(crate) fn overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn has(self, channel: Channel) -> bool {
        self.0 >> channel.index() & 1 == 1
    }
}

impl BitOrAssign for Channels {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
