//! Reads a policy file. `schema/policy.schema.json` describes the same format.

use std::ops::Range;
use std::sync::Arc;

use atrx_source::yaml::{self, Node};
use atrx_source::{Diagnostic, SourceFile};

use crate::entries::SettingError;
use crate::policy::Policy;
use crate::quote::quote;
use crate::scope::Scope;
use crate::settings::{Fields, diagnostic};
use crate::types::PolicySettings;

const VERSION: &str = "1";
const FORMAT_ADVICE: &str =
    "write `policies:` and under it a list, with entries such as `- type: credentials`";

/// A fault in a policy file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{name}:{line}:{column}: {cause}; {advice}")]
#[non_exhaustive]
pub struct Error {
    /// The file's name.
    pub name: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The bytes at fault in the file's text.
    pub span: Range<usize>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub advice: String,
}

impl Error {
    /// The diagnostic's source lacks the file's byte-order mark, so its span is `bom_len` early.
    pub(crate) fn new(diagnostic: Diagnostic, bom_len: usize) -> Self {
        let (line, column) = diagnostic.position();
        Self {
            name: diagnostic.source.name().into(),
            line,
            column,
            span: diagnostic.span.start + bom_len..diagnostic.span.end + bom_len,
            cause: diagnostic.message,
            advice: diagnostic.help.unwrap_or_default(),
        }
    }
}

/// How a file declares a policy. A report of unused names needs this.
pub(crate) struct Declaration {
    pub(crate) type_name: &'static str,
    pub(crate) scope: Scope,
}

/// One item of a file's `policies`.
pub(crate) struct LoadedPolicy {
    pub(crate) policy: Box<dyn Policy>,
    pub(crate) declaration: Declaration,
}

/// Reads the policies in order, and stops at the first fault.
pub(crate) fn read(source: &Arc<SourceFile>) -> Result<Vec<LoadedPolicy>, Diagnostic> {
    let root = yaml::parse_as_text(source.text()).map_err(|error| {
        let cause = format!("this is not valid YAML: {}", error.message);
        diagnostic(source, &error.span, &cause, error.help)
    })?;
    if matches!(root.value, yaml::Value::Null) {
        let cause = "the file has no policies";
        return Err(diagnostic(source, &root.span, cause, FORMAT_ADVICE));
    }
    let fields = read_map(source, &root, "a policy file")?;

    // The version comes first, since a later format may have keys that this one doesn't know.
    if let Some(version) = fields.get("version")
        && version.as_str() != Some(VERSION)
    {
        let cause = "this format version is unknown";
        let advice = "write `version: 1`, or update atrx";
        return Err(diagnostic(source, &version.span, cause, advice));
    }
    fields.allow_only(&["version", "policies"])?;

    let Some(list) = fields.get("policies") else {
        return Err(fields.missing("policies", FORMAT_ADVICE));
    };
    let items = list.as_list().unwrap_or_default();
    if items.is_empty() {
        let cause = "`policies` must be a list of at least one policy";
        return Err(diagnostic(source, &list.span, cause, FORMAT_ADVICE));
    }
    let mut policies = Vec::new();
    for item in items {
        let settings = read_settings(source, item)?;
        let policy = load(&settings)
            .map_err(|error| diagnostic(source, &error.span, &error.cause, error.advice))?;
        policies.push(policy);
    }
    Ok(policies)
}

fn read_map<'a>(
    source: &'a Arc<SourceFile>,
    node: &'a Node,
    what: &str,
) -> Result<Fields<'a>, Diagnostic> {
    Fields::new(source, node).ok_or_else(|| {
        let cause = format!("{what} must be a map of keys and values");
        diagnostic(source, &node.span, &cause, FORMAT_ADVICE)
    })
}

fn read_settings(source: &Arc<SourceFile>, node: &Node) -> Result<PolicySettings, Diagnostic> {
    let fields = read_map(source, node, "a policy")?;
    let advice = format!("set `type` to one of {}", PolicySettings::TYPES.join(", "));
    let Some(type_node) = fields.get("type") else {
        return Err(fields.missing("type", &advice));
    };
    let type_name = type_node.as_str().unwrap_or_default();
    PolicySettings::read_as(type_name, &fields)?.ok_or_else(|| {
        let cause = format!("unknown policy type {}", quote(type_name));
        diagnostic(source, &type_node.span, &cause, &advice)
    })
}

fn load(settings: &PolicySettings) -> Result<LoadedPolicy, SettingError> {
    let policy = settings.build()?;
    let scope = match settings.scope() {
        Some(scope) => scope.build()?,
        None => Scope::default(),
    };
    let declaration = Declaration {
        type_name: settings.type_name(),
        scope,
    };
    Ok(LoadedPolicy {
        policy,
        declaration,
    })
}
