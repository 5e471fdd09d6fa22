//! Which of the `tools` and `arguments` in a policy file were never met. A misspelt one turns its policy off.

use std::collections::BTreeSet;

use atrx_source::words;

use crate::file::Declaration;
use crate::scope::{Scope, is_name_of};
use crate::{Call, PolicySet, Value};

/// The most names that are kept to be suggested, and the longest.
const NAMES: usize = 4096;
const NAME_BYTES: usize = 128;

/// The names that calls had, each with its policy's place and its setting.
#[derive(Default)]
pub struct Usage(BTreeSet<(usize, &'static str, String)>);

/// A name in a policy's setting that no call had.
#[derive(Debug, Clone)]
pub struct Unused {
    /// Such as `policy 2 (credentials)`.
    pub policy: String,
    /// `tools` or `arguments`.
    pub setting: &'static str,
    /// As the policy writes it.
    pub name: String,
    /// The name most like it that a call had. It is scanned text.
    pub nearest: Option<String>,
}

impl Scope {
    fn settings(&self) -> [(&'static str, &[String]); 2] {
        [("tools", &self.tools), ("arguments", &self.arguments)]
    }
}

impl Usage {
    /// Notes the names in a call.
    pub fn add(&mut self, policies: &PolicySet, call: &Call) {
        for (place, Declaration { scope, .. }) in policies.declarations().iter().enumerate() {
            if !scope.tools.is_empty() {
                let own = call
                    .tool
                    .rsplit("__")
                    .next()
                    .filter(|own| is_name_of(own, &call.tool));
                let listed = scope
                    .tools
                    .iter()
                    .map(String::as_str)
                    .filter(|tool| is_name_of(tool, &call.tool));
                for name in listed.chain(own).chain([&*call.tool]) {
                    self.note(scope, place, "tools", name);
                }
            }
            let is_read = !scope.arguments.is_empty() && scope.covers_tool(&call.tool);
            let mut pending = Vec::from_iter(is_read.then_some(&call.arguments));
            while let Some(value) = pending.pop() {
                match value {
                    Value::List(items) => pending.extend(items),
                    Value::Map(entries) => {
                        entries
                            .iter()
                            .for_each(|(key, _)| self.note(scope, place, "arguments", key));
                        pending.extend(entries.iter().map(|(_, value)| value));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Notes all that `other` has.
    pub fn merge(&mut self, policies: &PolicySet, other: Self) {
        for (place, setting, name) in other.0 {
            self.note(&policies.declarations()[place].scope, place, setting, &name);
        }
    }

    fn note(&mut self, scope: &Scope, place: usize, setting: &'static str, name: &str) {
        let is_listed = || {
            scope
                .tools
                .iter()
                .chain(&scope.arguments)
                .any(|listed| listed == name)
        };
        if self.0.len() < NAMES && name.len() <= NAME_BYTES || is_listed() {
            self.0.insert((place, setting, name.into()));
        }
    }

    /// The names of each list of which none was met, and any other that is a slip away from one that was.
    pub fn unused(&self, policies: &PolicySet) -> Vec<Unused> {
        let mut unused = Vec::new();
        for (place, Declaration { type_name, scope }) in policies.declarations().iter().enumerate()
        {
            for (setting, listed) in scope.settings() {
                let seen = self
                    .0
                    .iter()
                    .filter(|it| (it.0, it.1) == (place, setting))
                    .map(|it| it.2.as_str());
                let (met, others): (Vec<_>, Vec<_>) =
                    seen.partition(|name| listed.iter().any(|it| it == name));
                let is_slip =
                    |name: &str| words::did_you_mean(name, others.iter().copied()).is_some();
                let names = listed
                    .iter()
                    .filter(|it| !met.contains(&it.as_str()) && (met.is_empty() || is_slip(it)));
                unused.extend(names.map(|name| Unused {
                    policy: format!("policy {} ({type_name})", place + 1),
                    setting,
                    name: name.clone(),
                    nearest: words::nearest(name, others.iter().copied()).map(Into::into),
                }));
                // With no tool, it had no arguments to read.
                if !listed.is_empty() && met.is_empty() {
                    break;
                }
            }
        }
        unused
    }
}
