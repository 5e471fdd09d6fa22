//! Narrows a policy to some tools and arguments.

use serde::Deserialize;

use crate::entries::{self, Entries, SettingError};
use crate::tool_names::covers_tool;

/// The two settings that narrow a policy. One that is left out narrows nothing.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct ScopeSettings {
    /// Only calls of the tools with these names are checked, however an agent spells them. So
    /// `run` also covers `mcp__server__run`, and `Bash` covers `run_shell_command`.
    pub tools: Option<Entries>,
    /// Only what is under keys with these exact names is checked, at any depth.
    pub arguments: Option<Entries>,
}

impl ScopeSettings {
    pub(crate) fn build(&self) -> Result<Scope, SettingError> {
        let mut scope = Scope::default();
        if let Some(tools) = &self.tools {
            scope.tools = parse_names("tools", tools)?;
        }
        if let Some(arguments) = &self.arguments {
            scope.arguments = parse_names("arguments", arguments)?;
        }
        Ok(scope)
    }
}

/// A wildcard is refused because it would match nothing, and so turn the policy off unseen.
fn parse_names(key: &'static str, names: &Entries) -> Result<Vec<String>, SettingError> {
    let advice = "list exact names, without wildcards, or leave the key out to check them all";
    names.parse(key, advice, |name| {
        if name.contains('*') {
            return Err("has a wildcard");
        }
        entries::parse_name(name)
    })
}

/// The tools and arguments that a policy checks. An empty list stands for all of them.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub(crate) tools: Vec<String>,
    pub(crate) arguments: Vec<String>,
}

impl Scope {
    pub(crate) fn covers_tool(&self, called: &str) -> bool {
        self.tools.is_empty() || self.tools.iter().any(|tool| covers_tool(tool, called))
    }

    pub(crate) fn names_argument(&self, key: &str) -> bool {
        self.arguments.iter().any(|name| name == key)
    }
}
