//! Reads a policy file. `schema/policy.schema.json` describes the same format.

mod yaml;

use self::yaml::{Kind, Node};
use crate::secrets::quote;
use crate::{
    Credentials, DangerousShellPatterns, Error, Policy, PolicySet, SensitiveData, ShellAllowList,
    UrlAllowList,
};

const VERSION: &str = "1";
const EXAMPLE: &str = "write `policies:` and under it a list, with entries such as `- type: credentials`";

type Build = fn(&Fields<'_>) -> Result<Box<dyn Policy>, Error>;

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

pub(crate) fn read(name: &str, text: &str) -> Result<PolicySet, Error> {
    let body = text.trim_start_matches('\u{feff}');
    policies(body).map_err(|error| {
        let start = body.floor_char_boundary(error.span.start);
        let (before, mark) = (&body[..start], text.len() - body.len());
        Error {
            name: name.into(),
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(|c| *c != '\n').count() + 1,
            span: start + mark..body.floor_char_boundary(error.span.end).max(start) + mark,
            ..error
        }
    })
}

fn policies(text: &str) -> Result<PolicySet, Error> {
    let root = yaml::parse(text)?.ok_or_else(|| Error::at(&(0..0), "the file has no policies", EXAMPLE))?;
    let fields = Fields::new(&root, "a policy file")?;
    if let Some(version) = fields.get("version").filter(|version| version.text() != Some(VERSION)) {
        return Err(Error::at(
            &version.span,
            "this format version is unknown",
            "write `version: 1`, or update atrx",
        ));
    }
    fields.allow_only(&["version", "policies"])?;
    let list = fields.required("policies", EXAMPLE)?;
    if list.kind != Kind::List || list.children.is_empty() {
        return Err(Error::at(&list.span, "`policies` must be a list of at least one policy", EXAMPLE));
    }
    Ok(PolicySet { policies: list.children.iter().map(policy).collect::<Result<_, _>>()? })
}

fn policy(node: &Node) -> Result<Box<dyn Policy>, Error> {
    let fields = Fields::new(node, "a policy")?;
    let types: Vec<_> = TYPES.iter().map(|row| row.0).collect();
    let advice = format!("set `type` to one of {}", types.join(", "));
    let name = fields.required("type", &advice)?;
    let Some((_, keys, build)) = TYPES.iter().find(|row| Some(row.0) == name.text()) else {
        let cause = format!("unknown policy type {}", quote(name.text().unwrap_or_default()));
        return Err(Error::at(&name.span, cause, advice));
    };
    fields.allow_only(&[&["type", "tools", "arguments"], *keys].concat())?;
    build(&fields)
}

/// A map's keys and values.
struct Fields<'a>(&'a Node);

impl<'a> Fields<'a> {
    fn new(node: &'a Node, what: &str) -> Result<Self, Error> {
        match node.kind {
            Kind::Map => Ok(Self(node)),
            _ => Err(Error::at(&node.span, format!("{what} must be a map of keys and values"), EXAMPLE)),
        }
    }

    fn get(&self, key: &str) -> Option<&'a Node> {
        self.0.children.chunks(2).find(|pair| pair[0].text() == Some(key))?.get(1)
    }

    fn required(&self, key: &str, advice: &str) -> Result<&'a Node, Error> {
        self.get(key).ok_or_else(|| Error::at(&self.0.span, format!("the key `{key}` is missing"), advice))
    }

    fn allow_only(&self, known: &[&str]) -> Result<(), Error> {
        let mut seen = Vec::new();
        for key in self.0.children.iter().step_by(2) {
            let name = key.text().unwrap_or_default();
            if !known.contains(&name) {
                let advice = format!("the keys here are {}", known.join(", "));
                return Err(Error::at(&key.span, format!("unknown key {}", quote(name)), advice));
            }
            if seen.contains(&name) {
                return Err(Error::at(
                    &key.span,
                    format!("the key `{name}` is given twice"),
                    "keep one of them",
                ));
            }
            seen.push(name);
        }
        Ok(())
    }

    /// Hands a list of strings to `build`, and places its error on the entry at fault.
    fn list<T>(&self, key: &str, build: impl FnOnce(Vec<&'a str>) -> Result<T, Error>) -> Result<T, Error> {
        let advice = format!("write `{key}: [first, second]`");
        let list = self.required(key, &advice)?;
        let fault =
            |node: &Node| Error::at(&node.span, format!("`{key}` must be a list of strings"), &advice);
        if list.kind != Kind::List {
            return Err(fault(list));
        }
        let entries = list.children.iter().map(|entry| entry.text().ok_or_else(|| fault(entry)));
        build(entries.collect::<Result<_, _>>()?).map_err(|error| {
            let node = error.entry.and_then(|index| list.children.get(index)).unwrap_or(list);
            Error { span: node.span.clone(), ..error }
        })
    }

    fn optional<T>(
        &self,
        key: &str,
        policy: T,
        set: impl FnOnce(T, Vec<&'a str>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.get(key).is_some() { self.list(key, |entries| set(policy, entries)) } else { Ok(policy) }
    }
}
