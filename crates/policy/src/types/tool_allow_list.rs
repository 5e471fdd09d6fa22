//! The `tool_allow_list` policy, which refuses every tool but the listed ones.

use atrx_source::Diagnostic;
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use crate::call::Call;
use crate::entries::{self, Entries, SettingError};
use crate::policy::{Category, Policy, Violation};
use crate::quote::quote;
use crate::scope::ScopeSettings;
use crate::settings::{Fields, PolicyType};
use crate::tool_names::sanitized_spellings;

/// The settings of `tool_allow_list`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The whole names of the tools that may be called. In a name, `*` stands for any text.
    /// `mcp__notes__a.b` also allows `mcp__notes__a_b`, which is how an agent spells it.
    pub allow: Entries,
}

impl PolicyType for Settings {
    const TYPE: &str = "tool_allow_list";
    const KEYS: &[&str] = &["allow"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        let allow = fields.list("allow")?;
        Ok(Self {
            allow: allow.ok_or_else(|| fields.missing_list("allow"))?,
        })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        let advice = "list names such as `Read` or `mcp__docs__*`";
        let mut names = Vec::new();
        for name in self.allow.parse("allow", advice, entries::parse_name)? {
            names.extend(sanitized_spellings(&name));
            names.push(name);
        }
        names.sort();
        names.dedup();
        let wildcards = names.iter().filter_map(|name| wildcard(name)).collect();
        Ok(Box::new(ToolAllowList { names, wildcards }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        None
    }
}

/// The matcher for a name that has a `*`. No other character is special.
fn wildcard(name: &str) -> Option<GlobMatcher> {
    if !name.contains('*') {
        return None;
    }
    let literals: Vec<String> = name.split('*').map(globset::escape).collect();
    let glob = GlobBuilder::new(&literals.join("*"))
        .backslash_escape(false)
        .build()
        .ok()?;
    Some(glob.compile_matcher())
}

/// The policy that refuses every tool but the listed ones.
#[derive(Debug)]
pub struct ToolAllowList {
    names: Vec<String>,
    wildcards: Vec<GlobMatcher>,
}

impl ToolAllowList {
    /// The name of the type, which is also the `policy` of its violations.
    pub const TYPE: &str = Settings::TYPE;
}

impl Policy for ToolAllowList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        let tool = &call.tool;
        if self.names.contains(tool) || self.wildcards.iter().any(|glob| glob.is_match(tool)) {
            return Vec::new();
        }
        let reason = format!("the tool {} is not on the allow-list", quote(tool));
        vec![Violation::new(Settings::TYPE, reason).with_category(Category::NotAllowlisted)]
    }
}
