//! Finds the `tools` and `arguments` in a policy file that no call had.
//!
//! A misspelt name matches nothing, and so turns its policy off unseen.

use std::collections::BTreeSet;

use atrx_source::words;

use crate::call::{Call, Value};
use crate::scope::Scope;
use crate::set::PolicySet;
use crate::tool_names::{covers_tool, without_server};

/// Names that no policy lists are kept only to be suggested, so their number and size are bounded.
const MAX_NAMES: usize = 4096;
const MAX_NAME_BYTES: usize = 128;

const TOOLS: &str = "tools";
const ARGUMENTS: &str = "arguments";

/// The names of tools and arguments that some calls had. Give each method the same [`PolicySet`].
#[derive(Default)]
pub struct SeenNames {
    seen: BTreeSet<SeenName>,
}

/// A name that a call had, where one setting of one policy would look for it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SeenName {
    policy_index: usize,
    setting: &'static str,
    name: String,
}

/// A name in a policy's setting that no call had.
#[derive(Debug, Clone)]
pub struct UnusedName {
    /// The policy's number and type, such as `policy 2 (credentials)`.
    pub policy: String,
    /// The setting, which is `tools` or `arguments`.
    pub setting: &'static str,
    /// The name as the policy writes it.
    pub name: String,
    /// The name most like it that a call had. It is scanned text, so mask it before showing it.
    pub nearest: Option<String>,
    /// Whether it covered `nearest` all the same, as `bash` covers `Bash`.
    pub covers_nearest: bool,
}

impl SeenNames {
    /// Notes the names in a call.
    pub fn add(&mut self, policies: &PolicySet, call: &Call) {
        for (policy_index, declaration) in policies.declarations().iter().enumerate() {
            let scope = &declaration.scope;
            if !scope.tools.is_empty() {
                self.note_tool(scope, policy_index, &call.tool);
            }
            if !scope.arguments.is_empty() && scope.covers_tool(&call.tool) {
                self.note_keys(scope, policy_index, &call.arguments);
            }
        }
    }

    /// Notes all that `other` has.
    pub fn merge(&mut self, policies: &PolicySet, other: Self) {
        for seen in other.seen {
            let scope = &policies.declarations()[seen.policy_index].scope;
            self.note(scope, seen.policy_index, seen.setting, &seen.name);
        }
    }

    /// The listed names that deserve a warning. If no call had any name of a list, that is all of
    /// the list. Otherwise it is those that look like a misspelling of a name that a call had.
    pub fn unused(&self, policies: &PolicySet) -> Vec<UnusedName> {
        let mut unused = Vec::new();
        for (policy_index, declaration) in policies.declarations().iter().enumerate() {
            let policy = format!("policy {} ({})", policy_index + 1, declaration.type_name);
            let scope = &declaration.scope;
            for (setting, listed) in [(TOOLS, &scope.tools), (ARGUMENTS, &scope.arguments)] {
                let (used, unlisted): (Vec<&str>, Vec<&str>) = self
                    .names(policy_index, setting)
                    .partition(|seen| listed.iter().any(|name| name == seen));
                let in_other_case = |name: &str| {
                    let mut seen = unlisted.iter().copied();
                    seen.find(|seen| setting == TOOLS && is_covered_in_other_case(name, seen))
                };
                let is_any_used =
                    !used.is_empty() || listed.iter().any(|name| in_other_case(name).is_some());
                for name in listed {
                    if used.contains(&name.as_str()) {
                        continue;
                    }
                    let covered = in_other_case(name);
                    if !is_any_used
                        || covered.is_some()
                        || words::did_you_mean(name, unlisted.iter().copied()).is_some()
                    {
                        let nearest = words::nearest(name, unlisted.iter().copied());
                        unused.push(UnusedName {
                            policy: policy.clone(),
                            setting,
                            name: name.clone(),
                            nearest: covered.or(nearest).map(Into::into),
                            covers_nearest: covered.is_some(),
                        });
                    }
                }
                // A policy whose tools were never called had no arguments to read.
                if !listed.is_empty() && !is_any_used {
                    break;
                }
            }
        }
        unused
    }

    fn names(&self, policy_index: usize, setting: &str) -> impl Iterator<Item = &str> {
        self.seen
            .iter()
            .filter(move |seen| seen.policy_index == policy_index && seen.setting == setting)
            .map(|seen| seen.name.as_str())
    }

    /// Notes each name by which a policy could list the tool.
    fn note_tool(&mut self, scope: &Scope, policy_index: usize, called: &str) {
        for listed in &scope.tools {
            if covers_tool(listed, called) && !is_covered_in_other_case(listed, called) {
                self.note(scope, policy_index, TOOLS, listed);
            }
        }
        self.note(scope, policy_index, TOOLS, without_server(called));
        self.note(scope, policy_index, TOOLS, called);
    }

    fn note_keys(&mut self, scope: &Scope, policy_index: usize, arguments: &Value) {
        let mut pending = vec![arguments];
        while let Some(value) = pending.pop() {
            match value {
                Value::List(items) => pending.extend(items),
                Value::Map(entries) => {
                    for (key, value) in entries {
                        self.note(scope, policy_index, ARGUMENTS, key);
                        pending.push(value);
                    }
                }
                _ => {}
            }
        }
    }

    fn note(&mut self, scope: &Scope, policy_index: usize, setting: &'static str, name: &str) {
        let has_room = self.seen.len() < MAX_NAMES && name.len() <= MAX_NAME_BYTES;
        let mut listed_names = scope.tools.iter().chain(&scope.arguments);
        if has_room
            || listed_names.any(|listed| listed == name || is_covered_in_other_case(listed, name))
        {
            self.seen.insert(SeenName {
                policy_index,
                setting,
                name: name.into(),
            });
        }
    }
}

/// Such a name is still reported. Letter case counts in all but a few names, and a writer who gets
/// away with `bash` for `Bash` would think that it doesn't.
fn is_covered_in_other_case(listed: &str, called: &str) -> bool {
    listed != called && listed.eq_ignore_ascii_case(called) && covers_tool(listed, called)
}
