//! Narrows a policy to some tools and arguments.

use crate::Error;
use crate::setting::{self, read_setting};

/// An empty list stands for everything.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scope {
    pub(crate) tools: Vec<String>,
    pub(crate) arguments: Vec<String>,
}

impl Scope {
    pub(crate) fn covers_tool(&self, name: &str) -> bool {
        self.tools.is_empty() || self.tools.iter().any(|tool| is_name_of(tool, name))
    }

    pub(crate) fn names_argument(&self, key: &str) -> bool {
        self.arguments.iter().any(|name| name == key)
    }
}

/// Agents call the MCP tool `run` by the name `mcp__server__run` or `MCP:run`, and a policy for `run` must still
/// hold. The server's name may have `__` in it too.
pub(crate) fn is_name_of(tool: &str, called: &str) -> bool {
    called.strip_suffix(tool).is_some_and(|start| {
        start.is_empty()
            || start == "MCP:"
            || start
                .strip_prefix("mcp__")
                .is_some_and(|it| it.ends_with("__"))
    })
}

/// A wildcard is refused because it would match nothing, and so turn the policy off unseen.
pub(crate) fn names(
    setting: &str,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Vec<String>, Error> {
    let advice = "list exact names, without wildcards, or leave the key out to check them all";
    read_setting(setting, names, advice, |name| {
        if name.contains('*') {
            Err("has a wildcard")
        } else {
            setting::name(name)
        }
    })
}

/// Gives a policy with a `scope` field its two narrowing methods.
macro_rules! narrowable {
    ($policy:ty) => {
        impl $policy {
            /// Checks only calls of the tools with these exact names. `run` also covers `mcp__server__run`.
            pub fn with_tools(
                mut self,
                names: impl IntoIterator<Item = impl AsRef<str>>,
            ) -> Result<Self, $crate::Error> {
                self.scope.tools = $crate::scope::names("tools", names)?;
                Ok(self)
            }

            /// Checks only what is under keys with these exact names, at any depth.
            pub fn with_arguments(
                mut self,
                names: impl IntoIterator<Item = impl AsRef<str>>,
            ) -> Result<Self, $crate::Error> {
                self.scope.arguments = $crate::scope::names("arguments", names)?;
                Ok(self)
            }
        }
    };
}
pub(crate) use narrowable;
