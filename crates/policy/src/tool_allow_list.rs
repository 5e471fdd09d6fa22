//! The `tool_allow_list` policy.

use globset::{GlobBuilder, GlobMatcher};

use crate::quote::quote;
use crate::setting::{self, read_setting};
use crate::{Call, Category, Error, Policy, Violation};

/// Refuses every tool but the listed ones.
#[derive(Debug, Clone)]
pub struct ToolAllowList {
    names: Vec<String>,
    wildcards: Vec<GlobMatcher>,
}

impl ToolAllowList {
    #[doc(hidden)]
    pub const TYPE: &str = "tool_allow_list";

    /// Allows the tools with these whole names, in which `*` stands for any text.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let advice = "list names such as `Read` or `mcp__docs__*`";
        let names = read_setting("allow", names, advice, setting::name)?;
        let wildcards = names
            .iter()
            .filter(|name| name.contains('*'))
            .filter_map(|name| {
                let glob = Vec::from_iter(name.split('*').map(globset::escape)).join("*");
                Some(
                    GlobBuilder::new(&glob)
                        .backslash_escape(false)
                        .build()
                        .ok()?
                        .compile_matcher(),
                )
            });
        Ok(Self {
            wildcards: wildcards.collect(),
            names,
        })
    }
}

impl Policy for ToolAllowList {
    fn check(&self, Call { tool, .. }: &Call) -> Vec<Violation> {
        if self.names.contains(tool) || self.wildcards.iter().any(|glob| glob.is_match(tool)) {
            return Vec::new();
        }
        let reason = format!("the tool {} is not on the allow-list", quote(tool));
        vec![Violation::new(Self::TYPE, reason).with_category(Category::NotAllowlisted)]
    }
}
