//! Closed lists of names: severities, lanes and kinds of event.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// A word that is not in its closed list.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{word}` is not {what}; use one of {}", known.join(", "))]
pub struct UnknownName {
    word: String,
    what: &'static str,
    known: Vec<&'static str>,
}

/// Gives an enum `ALL`, `as_str` and `FromStr`. `$what` is what an error calls one of its values.
macro_rules! named {
    ($type:ident, $what:literal) => {
        impl $type {
            /// Every value, in order.
            pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.as_array().unwrap();

            /// The name that rules, logs and flags use.
            pub fn as_str(self) -> &'static str {
                self.into()
            }
        }

        impl std::str::FromStr for $type {
            type Err = UnknownName;

            fn from_str(word: &str) -> Result<Self, UnknownName> {
                for value in Self::ALL {
                    if value.as_str() == word {
                        return Ok(value);
                    }
                }
                Err(UnknownName {
                    word: word.into(),
                    what: $what,
                    known: Self::ALL.map(Self::as_str).into(),
                })
            }
        }
    };
}

/// How bad a rule's finding is, from least to worst.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Severity {
    Informational,
    Low,
    Medium,
    High,
    Critical,
}

named!(Severity, "a severity");

/// Which maturities of rule may fire.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Lane {
    /// Every maturity but `deprecated`.
    #[default]
    Hunt,
    /// `stable` and `test`, less the rules that need `confirm: embedding`.
    Alert,
    /// `stable`, less the rules that need `confirm: embedding`.
    Enforce,
}

named!(Lane, "a lane");

/// What an event records. It decides which rules run, and which fields read the content.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Display,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case")]
pub enum EventKind {
    /// Text given to a model.
    LlmInput,
    /// Text from a model.
    LlmOutput,
    /// A call of a tool.
    ToolCall,
    /// What a tool or server sent back.
    ToolResponse,
    /// A message between agents.
    MultiAgentMessage,
    /// Measurements of an agent.
    AgentBehavior,
    /// Anything: every rule runs, and no field but `content` reads the content.
    McpExchange,
}

named!(EventKind, "a type of event");
