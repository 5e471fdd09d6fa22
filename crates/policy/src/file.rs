//! Reads a policy file. `schema/policy.schema.json` describes the same format.

use std::ops::Range;
use std::sync::Arc;

use atrx_source::yaml::{self, Node, Value};
use atrx_source::{Diagnostic, Source};

use crate::PolicySet;
use crate::quote::quote;
use crate::scope::Scope;
use crate::types::{SWITCHES, TYPES, build_policy};

const VERSION: &str = "1";
const EXAMPLE: &str =
    "write `policies:` and under it a list, with entries such as `- type: credentials`";

pub(crate) fn read(source: &Arc<Source>) -> Result<PolicySet, Diagnostic> {
    let root = yaml::parse_as_text(source.text()).map_err(|(cause, span)| {
        fault(
            source,
            &span,
            format!("this is not valid YAML: {cause}"),
            "check the indentation and quotes",
        )
    })?;
    if matches!(root.value, Value::Null) {
        return Err(fault(
            source,
            &root.span,
            "the file has no policies",
            EXAMPLE,
        ));
    }
    let fields = Fields::new(source, &root, "a policy file")?;
    if let Some(version) = fields
        .get("version")
        .filter(|version| version.as_str() != Some(VERSION))
    {
        let advice = "write `version: 1`, or update atrx";
        return Err(fault(
            source,
            &version.span,
            "this format version is unknown",
            advice,
        ));
    }
    fields.allow_only(&["version", "policies"])?;
    let list = fields.required("policies", EXAMPLE)?;
    let Some(items @ [_, ..]) = list.as_list() else {
        return Err(fault(
            source,
            &list.span,
            "`policies` must be a list of at least one policy",
            EXAMPLE,
        ));
    };
    let mut set = PolicySet::new();
    items
        .iter()
        .try_for_each(|item| add_policy(source, item, &mut set))?;
    Ok(set)
}

fn add_policy(source: &Arc<Source>, node: &Node, set: &mut PolicySet) -> Result<(), Diagnostic> {
    let fields = Fields::new(source, node, "a policy")?;
    let types: Vec<_> = TYPES.iter().map(|row| row.0).collect();
    let advice = format!("set `type` to one of {}", types.join(", "));
    let name = fields.required("type", &advice)?;
    let Some((kind, keys, _)) = TYPES.iter().find(|row| Some(row.0) == name.as_str()) else {
        let cause = format!(
            "unknown policy type {}",
            quote(name.as_str().unwrap_or_default())
        );
        return Err(fault(source, &name.span, cause, &advice));
    };
    let keys = [&["type"], *keys].concat();
    fields.allow_only(&keys)?;
    let given = keys[1..].iter().filter(|key| fields.get(key).is_some());
    let settings = given
        .map(|&key| Ok((key, fields.entries(key)?)))
        .collect::<Result<_, _>>()?;
    // The error names its setting, and the entry at fault.
    let policy = build_policy(kind, &settings).or_else(|error| {
        let list = fields.required(&error.name, &list_advice(&error.name))?;
        let node = error
            .entry
            .and_then(|index| list.as_list()?.get(index))
            .unwrap_or(list);
        Err(fault(source, &node.span, error.cause, &error.advice))
    })?;
    let [tools, arguments] =
        ["tools", "arguments"].map(|key| settings.get(key).cloned().unwrap_or_default());
    set.policies.push(policy);
    set.scopes.push((kind, Scope { tools, arguments }));
    Ok(())
}

fn list_advice(key: &str) -> String {
    format!("write `{key}: [first, second]`")
}

fn fault(
    source: &Arc<Source>,
    span: &Range<usize>,
    cause: impl Into<String>,
    advice: &str,
) -> Diagnostic {
    Diagnostic::error("policy", source, span.clone(), cause).with_help(advice)
}

/// A map's keys and values.
struct Fields<'a> {
    source: &'a Arc<Source>,
    map: &'a Node,
}

impl<'a> Fields<'a> {
    fn new(source: &'a Arc<Source>, map: &'a Node, what: &str) -> Result<Self, Diagnostic> {
        let wrong = || {
            fault(
                source,
                &map.span,
                format!("{what} must be a map of keys and values"),
                EXAMPLE,
            )
        };
        map.as_map().map(|_| Self { source, map }).ok_or_else(wrong)
    }

    /// Even a null value, since a setting that is left empty must not pass for one that is left out.
    fn get(&self, key: &str) -> Option<&'a Node> {
        self.map.entry(key).map(|(_, value)| value)
    }

    fn required(&self, key: &str, advice: &str) -> Result<&'a Node, Diagnostic> {
        let missing = || {
            fault(
                self.source,
                &self.map.span,
                format!("the key `{key}` is missing"),
                advice,
            )
        };
        self.get(key).ok_or_else(missing)
    }

    fn allow_only(&self, known: &[&str]) -> Result<(), Diagnostic> {
        let mut keys = self
            .map
            .as_map()
            .unwrap_or_default()
            .iter()
            .map(|(key, _)| key);
        let Some(key) = keys.find(|key| !known.contains(&&*key.name)) else {
            return Ok(());
        };
        let advice = format!("the keys here are {}", known.join(", "));
        Err(fault(
            self.source,
            &key.span,
            format!("unknown key {}", quote(&key.name)),
            &advice,
        ))
    }

    fn entries(&self, key: &str) -> Result<Vec<String>, Diagnostic> {
        if let Some(node) = self.get(key).filter(|_| SWITCHES.contains(&key)) {
            let word = node
                .as_str()
                .map(str::to_lowercase)
                .filter(|word| word == "true" || word == "false");
            let wrong = || {
                fault(
                    self.source,
                    &node.span,
                    format!("`{key}` must be true or false"),
                    "write one of those",
                )
            };
            return Ok(vec![word.ok_or_else(wrong)?]);
        }
        let (advice, cause) = (
            list_advice(key),
            format!("`{key}` must be a list of strings"),
        );
        let (list, wrong) = (self.required(key, &advice)?, |node: &Node| {
            fault(self.source, &node.span, &cause, &advice)
        });
        let items = list.as_list().ok_or_else(|| wrong(list))?.iter();
        items
            .map(|item| item.as_str().map(Into::into).ok_or_else(|| wrong(item)))
            .collect()
    }
}
