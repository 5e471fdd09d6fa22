//! How a lint is run, and what it is given.

use std::sync::Arc;

use atrx_engine::{Case, Diagnostic, Rule, SourceFile};
use atrx_source::yaml::Node;

use super::schema::SchemaNode;
use crate::attempts::CaseAttempts;

/// A lint's function, by what it is given. Only [`LintCheck::Rule`] needs the rule to have loaded.
pub(super) enum LintCheck {
    /// Runs on the whole of a file's YAML.
    Document(fn(&Arc<SourceFile>, &Node) -> Option<Diagnostic>),
    /// Runs on each mapping that the schema describes.
    Mapping(fn(&SchemaNode) -> Vec<Diagnostic>),
    /// Runs on each string that the schema describes.
    String(fn(&SchemaNode, &str) -> Option<Diagnostic>),
    /// Runs on a rule and its cases.
    Rule(fn(&LintedRule) -> Vec<Diagnostic>),
    /// The engine reports this lint as it reads a rule's cases, so there is nothing to run.
    Engine,
}

/// A rule that loaded, with its cases.
pub(super) struct LintedRule<'r> {
    pub(super) rule: &'r Rule,
    /// The cases that could be read.
    pub(super) cases: &'r [Case],
    /// The rule's attempts on each case. There are none if the rule is unevaluable.
    pub(super) attempts: &'r [CaseAttempts<'r>],
}
