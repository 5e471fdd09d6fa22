//! Which rules run where.

use std::ops::BitOrAssign;

use crate::{Event, EventKind, Fact, Method, Rule};

/// All that decides which rules run on an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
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

impl Setting {
    const KINDS: usize = EventKind::ALL.len();
    pub(crate) const COUNT: usize = 2 * Self::KINDS + 4;

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let of_kinds =
            [Self::Given, Self::Traffic].into_iter().flat_map(|setting| EventKind::ALL.map(setting));
        of_kinds.chain([Self::Definition, Self::Skill, Self::CallWithFacts, Self::DefinitionWithFacts])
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
        let source = match (self, rule.source_type.as_str()) {
            (Self::Skill, _) => return rule.can_fire_in_skills(),
            (Self::CallWithFacts, _) => return rule.facts().any(|fact| fact != Fact::PreviousDefinition),
            (Self::DefinitionWithFacts, _) => {
                return rule.facts().any(|fact| fact == Fact::PreviousDefinition);
            }
            (Self::Traffic(_) | Self::Definition, _) if !compat && rule.facts().next().is_some() => {
                return false;
            }
            (Self::Definition, _) => {
                let mut fields = rule.conditions.iter().map(|condition| condition.field.as_deref());
                return !compat
                    && !Self::Traffic(EventKind::ToolResponse).admits(rule, compat)
                    && fields.any(|field| field == Some("tool_description"));
            }
            (Self::Traffic(_), "context_window" | "memory_access") if !compat => "llm_io",
            (Self::Traffic(_), "skill_lifecycle" | "skill_permission" | "skill_chain") if !compat => {
                "tool_call"
            }
            (_, source) => source,
        };
        match self.kind() {
            EventKind::LlmInput | EventKind::LlmOutput => source == "llm_io",
            EventKind::ToolCall => matches!(source, "tool_call" | "mcp_exchange"),
            EventKind::ToolResponse => matches!(source, "mcp_exchange" | "llm_io"),
            EventKind::MultiAgentMessage => source == "multi_agent_comm",
            EventKind::AgentBehavior => source == "agent_behavior",
            EventKind::McpExchange => true,
        }
    }
}

/// A set of settings, with one more for an event that has a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings(u32);

impl Settings {
    /// Where trace rules run.
    pub const TRACE: Self = Self(1 << Setting::COUNT);

    /// Those that `event` is in.
    pub fn of_event(event: &Event<'_>) -> Self {
        Self(1 << event.setting.index() | if event.has_trace() { Self::TRACE.0 } else { 0 })
    }

    pub(crate) fn of_rule(rule: &Rule, compat: bool) -> Self {
        if rule.method == Method::Trace {
            return Self::TRACE;
        }
        if rule.window().is_some() {
            return Self(1 << Setting::Traffic(EventKind::ToolCall).index());
        } else if rule.chain.is_some() {
            return Self(Self::TRACE.0 - 1);
        }
        let admitting = Setting::all().filter(|setting| setting.admits(rule, compat));
        Self(admitting.fold(0, |bits, setting| bits | 1 << setting.index()))
    }

    pub(crate) fn overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn has(self, setting: Setting) -> bool {
        self.0 >> setting.index() & 1 == 1
    }
}

impl BitOrAssign for Settings {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
