//! What a policy is, and what it answers.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

use crate::call::Call;

/// A check on tool calls.
pub trait Policy: Send + Sync {
    /// What is wrong with the call. An empty list means that this policy lets it through.
    fn check(&self, call: &Call) -> Vec<Violation>;
}

/// The kind of a violation. Its string is stable, so that an agent can branch on it.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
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
#[non_exhaustive]
pub enum Category {
    /// Text holds a key, a token or a password.
    Credential,
    /// Text holds a sensitive keyword.
    SensitiveKeyword,
    /// A tool, command, path or host is not on the list.
    NotAllowlisted,
    /// A URL can't be parsed.
    InvalidUrl,
    /// A URL's scheme is not on the list.
    SchemeNotAllowed,
    /// A URL has `name@` before its host.
    UserinfoTrick,
    /// A command chains, redirects, substitutes or expands.
    Metacharacter,
    /// A command hands a script to an interpreter.
    Interpreter,
    /// A command destroys data or stops the machine.
    DestructiveCommand,
    /// A command reaches the network.
    NetworkUtility,
    /// A command can't be parsed.
    Unparseable,
    /// The policy named no category.
    #[default]
    Unspecified,
    /// A command is on a deny-list.
    DeniedCommand,
    /// A call reads, writes or deletes a protected path.
    ProtectedPath,
}

impl Category {
    /// Every category.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The stable string.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// What a guard does about a violation. The stricter action is the greater.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    /// It puts the call to the user. Where nobody can be asked, it denies the call.
    Ask,
    /// It stops the call.
    #[default]
    Deny,
}

/// One objection to a call.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Violation {
    /// The policy's type, such as `url_allow_list`.
    pub policy: String,
    /// What is wrong, for a person or a model to read.
    pub reason: String,
    /// What is wrong, for a program to branch on.
    pub category: Category,
    /// The value's path, such as `steps[1].run`. It is empty for the arguments as a whole.
    pub argument: String,
    /// What is to be done about it.
    pub action: Action,
}

impl Violation {
    /// A violation of the category `unspecified`.
    pub fn new(policy: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            policy: policy.into(),
            reason: reason.into(),
            category: Category::default(),
            argument: String::new(),
            action: Action::default(),
        }
    }

    /// Sets the category.
    #[must_use]
    pub fn with_category(self, category: Category) -> Self {
        Self { category, ..self }
    }

    /// Sets the action.
    #[must_use]
    pub fn with_action(self, action: Action) -> Self {
        Self { action, ..self }
    }

    /// Sets the value's path.
    #[must_use]
    pub fn with_argument(self, argument: impl Into<String>) -> Self {
        Self {
            argument: argument.into(),
            ..self
        }
    }
}

/// Why a built-in policy refuses one piece of a call. The walk adds the policy's type and the
/// piece's path, which makes it a [`Violation`].
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) category: Category,
    pub(crate) reason: String,
}

impl Refusal {
    pub(crate) fn new(category: Category, reason: impl Into<String>) -> Self {
        Self {
            category,
            reason: reason.into(),
        }
    }
}
