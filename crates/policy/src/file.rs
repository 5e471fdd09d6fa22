//! Reads a policy file. `schema/policy.schema.json` describes the same format.

use std::ops::Range;
use std::sync::Arc;

use atrx_source::yaml::{self, Node, Value};
use atrx_source::{Diagnostic, Source};

use crate::secrets::quote;
use crate::{
    Credentials, DangerousShellPatterns, Error, Policy, PolicySet, SensitiveData, ShellAllowList,
    UrlAllowList,
};

const VERSION: &str = "1";
const EXAMPLE: &str = "write `policies:` and under it a list, with entries such as `- type: credentials`";

type Build = fn(&Fields<'_>) -> Result<Box<dyn Policy>, Diagnostic>;

/// Applies the two settings that every type has.
macro_rules! narrowed {
    ($fields:expr, $policy:expr) => {{
        let policy = $fields.optional("tools", $policy, |policy, names| policy.with_tools(names))?;
        Ok(Box::new($fields.optional("arguments", policy, |policy, names| policy.with_arguments(names))?))
    }};
}

/// Each type, its own keys, and how to build it.
const TYPES: &[(&str, &[&str], Build)] = &[
    (ShellAllowList::TYPE, &["allow"], |fields| {
        narrowed!(fields, fields.list("allow", ShellAllowList::new)?)
    }),
    (DangerousShellPatterns::TYPE, &[], |fields| narrowed!(fields, DangerousShellPatterns::new())),
    (UrlAllowList::TYPE, &["domains", "schemes"], |fields| {
        let policy = fields.list("domains", UrlAllowList::new)?;
        narrowed!(fields, fields.optional("schemes", policy, UrlAllowList::with_schemes)?)
    }),
    (SensitiveData::TYPE, &["keywords"], |fields| {
        narrowed!(fields, fields.optional("keywords", SensitiveData::new(), SensitiveData::with_keywords)?)
    }),
    (Credentials::TYPE, &[], |fields| narrowed!(fields, Credentials::new())),
];

pub(crate) fn read(source: &Arc<Source>) -> Result<PolicySet, Diagnostic> {
    let root = yaml::parse_as_text(source.text()).map_err(|(cause, span)| {
        fault(source, &span, format!("this is not valid YAML: {cause}"), "check the indentation and quotes")
    })?;
    if matches!(root.value, Value::Null) {
        return Err(fault(source, &root.span, "the file has no policies", EXAMPLE));
    }
    let fields = Fields::new(source, &root, "a policy file")?;
    if let Some(version) = fields.get("version").filter(|version| version.as_str() != Some(VERSION)) {
        let advice = "write `version: 1`, or update atrx";
        return Err(fault(source, &version.span, "this format version is unknown", advice));
    }
    fields.allow_only(&["version", "policies"])?;
    let list = fields.required("policies", EXAMPLE)?;
    let Some(items @ [_, ..]) = list.as_list() else {
        return Err(fault(source, &list.span, "`policies` must be a list of at least one policy", EXAMPLE));
    };
    Ok(PolicySet { policies: items.iter().map(|item| policy(source, item)).collect::<Result<_, _>>()? })
}

fn policy(source: &Arc<Source>, node: &Node) -> Result<Box<dyn Policy>, Diagnostic> {
    let fields = Fields::new(source, node, "a policy")?;
    let types: Vec<_> = TYPES.iter().map(|row| row.0).collect();
    let advice = format!("set `type` to one of {}", types.join(", "));
    let name = fields.required("type", &advice)?;
    let Some((_, keys, build)) = TYPES.iter().find(|row| Some(row.0) == name.as_str()) else {
        let cause = format!("unknown policy type {}", quote(name.as_str().unwrap_or_default()));
        return Err(fault(source, &name.span, cause, &advice));
    };
    fields.allow_only(&[&["type", "tools", "arguments"], *keys].concat())?;
    build(&fields)
}

fn fault(source: &Arc<Source>, span: &Range<usize>, cause: impl Into<String>, advice: &str) -> Diagnostic {
    Diagnostic::error("policy", source, span.clone(), cause).with_help(advice)
}

/// A map's keys and values.
struct Fields<'a> {
    source: &'a Arc<Source>,
    map: &'a Node,
}

impl<'a> Fields<'a> {
    fn new(source: &'a Arc<Source>, map: &'a Node, what: &str) -> Result<Self, Diagnostic> {
        let wrong = || fault(source, &map.span, format!("{what} must be a map of keys and values"), EXAMPLE);
        map.as_map().map(|_| Self { source, map }).ok_or_else(wrong)
    }

    /// Even a null value, since a setting that is left empty must not pass for one that is left out.
    fn get(&self, key: &str) -> Option<&'a Node> {
        self.map.entry(key).map(|(_, value)| value)
    }

    fn required(&self, key: &str, advice: &str) -> Result<&'a Node, Diagnostic> {
        let missing = || fault(self.source, &self.map.span, format!("the key `{key}` is missing"), advice);
        self.get(key).ok_or_else(missing)
    }

    fn allow_only(&self, known: &[&str]) -> Result<(), Diagnostic> {
        let mut keys = self.map.as_map().unwrap_or_default().iter().map(|(key, _)| key);
        let Some(key) = keys.find(|key| !known.contains(&&*key.name)) else { return Ok(()) };
        let advice = format!("the keys here are {}", known.join(", "));
        Err(fault(self.source, &key.span, format!("unknown key {}", quote(&key.name)), &advice))
    }

    /// Hands a list of strings to `build`, and places its error on the entry at fault.
    fn list<T>(
        &self,
        key: &str,
        build: impl FnOnce(Vec<&'a str>) -> Result<T, Error>,
    ) -> Result<T, Diagnostic> {
        let advice = format!("write `{key}: [first, second]`");
        let list = self.required(key, &advice)?;
        let wrong = |node: &Node| {
            fault(self.source, &node.span, format!("`{key}` must be a list of strings"), &advice)
        };
        let items = list.as_list().ok_or_else(|| wrong(list))?;
        let entries = items.iter().map(|entry| entry.as_str().ok_or_else(|| wrong(entry)));
        build(entries.collect::<Result<_, _>>()?).map_err(|error| {
            let node = error.entry.and_then(|index| items.get(index)).unwrap_or(list);
            fault(self.source, &node.span, error.cause, &error.advice)
        })
    }

    fn optional<T>(
        &self,
        key: &str,
        policy: T,
        set: impl FnOnce(T, Vec<&'a str>) -> Result<T, Error>,
    ) -> Result<T, Diagnostic> {
        if self.get(key).is_some() { self.list(key, |entries| set(policy, entries)) } else { Ok(policy) }
    }
}
