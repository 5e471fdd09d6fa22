//! The fields of a rule whose value is one of a list of words.
//!
//! Published rules use values of their own, so each type keeps an unknown value as it was written.

use serde::{Deserialize, Serialize};
use strum::{AsRefStr, Display, EnumString};

/// A rule's `status`.
#[derive(Clone, Debug, PartialEq, Eq, AsRefStr, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub enum RuleStatus {
    /// Its cases run, but it never fires in a scan.
    Draft,
    /// The default.
    Experimental,
    /// It is ready for use.
    Stable,
    /// It has been switched off.
    Deprecated,
    /// Any other value. The rule runs.
    #[strum(default, transparent)]
    Other(String),
}

/// A rule's `maturity`, which decides the lanes that it runs in.
#[derive(Clone, Debug, PartialEq, Eq, AsRefStr, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub enum Maturity {
    /// It runs in no lane.
    Deprecated,
    /// It runs in the `hunt` lane.
    Draft,
    /// It runs in the `hunt` lane. This is the default.
    Experimental,
    /// It runs in the `hunt` and `alert` lanes.
    Test,
    /// It runs in every lane.
    Stable,
    /// Any other value, which counts as `experimental`.
    #[strum(default, transparent)]
    Other(String),
}

impl Maturity {
    /// A number that is greater for a more mature rule.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Deprecated => 0,
            Self::Draft => 1,
            Self::Experimental | Self::Other(_) => 2,
            Self::Test => 3,
            Self::Stable => 4,
        }
    }
}

/// A rule's `agent_source.type`, which decides the kinds of event that it runs on.
#[derive(Clone, Debug, PartialEq, Eq, AsRefStr, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub enum AgentSource {
    /// What a model is given and what it says. This is the default.
    LlmIo,
    /// Tool calls.
    ToolCall,
    /// Tool calls and their results.
    McpExchange,
    /// Messages between agents.
    MultiAgentComm,
    /// Measurements of an agent.
    AgentBehavior,
    /// In traffic it counts as `llm_io`.
    ContextWindow,
    /// In traffic it counts as `llm_io`.
    MemoryAccess,
    /// In traffic it counts as `tool_call`.
    SkillLifecycle,
    /// In traffic it counts as `tool_call`.
    SkillPermission,
    /// In traffic it counts as `tool_call`.
    SkillChain,
    /// Any other value. The rule sees no call, result or prompt.
    #[strum(default, transparent)]
    Other(String),
}

/// A rule's `tags.scan_target`, which decides how readily it fires on a skill document.
#[derive(Clone, Debug, PartialEq, Eq, AsRefStr, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub enum ScanTarget {
    /// It is written for skill documents.
    Skill,
    /// It is written for skill documents and for traffic.
    Both,
    /// Any other value, or none. On a skill document the rule needs several matches.
    #[strum(default, transparent)]
    Other(String),
}
