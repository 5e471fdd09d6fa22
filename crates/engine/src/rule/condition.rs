//! One condition of a rule, and the patterns that it runs.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use atrx_pattern::Pattern;
use atrx_source::Spanned;
use atrx_source::yaml::Node;
use serde::{Deserialize, Serialize};

use super::correlation::RuleSelector;
use super::provenance::Provenance;
use super::signature::Indicator;
use super::threshold::Threshold;
use super::trace::Primitive;
use crate::call::{CallFact, SETTINGS_FIELDS};
use crate::fact::Fact;

/// One test that a rule makes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Condition {
    /// Its index from 0 in a list, or else its name.
    pub name: String,
    /// Its number from 1, if it is in a list.
    pub number: Option<usize>,
    /// The field that it reads.
    pub field: Option<String>,
    /// Where that field's name is written.
    pub field_span: Range<usize>,
    /// Its `operator`, or in the named format its `match_type`, if it gives one.
    pub operator: Option<String>,
    /// Its `value`, or in the named format its `patterns`.
    pub values: Vec<Spanned<String>>,
    /// Its `case_sensitive`, with the span of the key.
    pub case_sensitive: Option<Spanned<bool>>,
    /// What its author says of it.
    pub description: Option<String>,
    /// Where it comes from, if it is a signature's indicator that says so.
    pub provenance: Option<Provenance>,
    /// Its bytes in the rule's file.
    pub span: Range<usize>,
    /// Its `language`, which counts only in the reference engine and under `compat`.
    pub(crate) language: Option<String>,
    pub(crate) kind: ConditionKind,
    /// It is asked for with each call of a session, so its name is looked up once.
    #[serde(skip)]
    pub(crate) fact: OnceLock<Option<Fact>>,
}

/// How a rule refers to one of its conditions.
#[derive(Clone, Copy)]
pub(crate) enum ConditionKey<'a> {
    /// Its index in a list.
    Index(usize),
    Name(&'a str),
}

impl Condition {
    /// A condition that has only its name, its spans and its kind so far.
    pub(crate) fn new(key: ConditionKey<'_>, node: &Node, kind: ConditionKind) -> Self {
        let (name, number) = match key {
            ConditionKey::Index(index) => (index.to_string(), Some(index + 1)),
            ConditionKey::Name(name) => (name.to_owned(), None),
        };
        let field_node = node.get("field").or(node.get("target_field"));
        Self {
            name,
            number,
            field: None,
            field_span: field_node.unwrap_or(node).span.clone(),
            operator: None,
            values: Vec::new(),
            case_sensitive: None,
            description: None,
            provenance: None,
            span: node.span.clone(),
            language: None,
            kind,
            fact: OnceLock::new(),
        }
    }

    /// What people call it: its number, or else its name in backticks.
    pub fn label(&self) -> String {
        match self.number {
            Some(number) => number.to_string(),
            None => format!("`{}`", self.name.escape_debug()),
        }
    }

    /// Why atrx can't evaluate it, if it can't.
    pub fn unevaluable(&self) -> Option<&str> {
        match &self.kind {
            ConditionKind::Unevaluable(reason) => Some(reason),
            _ => None,
        }
    }

    /// The fact that it reads, if any.
    pub fn fact(&self) -> Option<Fact> {
        *self.fact.get_or_init(|| self.find_fact())
    }

    fn find_fact(&self) -> Option<Fact> {
        if let ConditionKind::Metric { name, .. } = &self.kind {
            let fact: Fact = name.parse().ok()?;
            return fact.is_metric().then_some(fact);
        }
        let fact: Fact = self.field.as_deref()?.parse().ok()?;
        if fact.is_metric() { None } else { Some(fact) }
    }

    /// The fact of a call that it reads, if any. Those need no session.
    pub fn call_fact(&self) -> Option<CallFact> {
        CallFact::named(self.field.as_deref()?)
    }

    /// Whether it reads a field that nothing but a call has: such a fact, or a field of settings.
    pub(crate) fn is_of_call(&self) -> bool {
        let field = self.field.as_deref().unwrap_or_default();
        self.call_fact().is_some() || SETTINGS_FIELDS.contains(&field)
    }

    /// Whether it reads the findings of other rules.
    pub(crate) fn reads_findings(&self) -> bool {
        match self.kind {
            ConditionKind::Source(_) => true,
            ConditionKind::Unevaluable(_) => false,
            _ => self.fact() == Some(Fact::SourceRules),
        }
    }

    /// The indices of its patterns among those of its rule, if it matches text.
    pub(crate) fn pattern_range(&self) -> Option<Range<usize>> {
        match &self.kind {
            ConditionKind::Patterns(range) => Some(range.clone()),
            ConditionKind::Comparison(index) => Some(*index..index + 1),
            _ => None,
        }
    }
}

/// What a condition tests.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ConditionKind {
    /// A range of the rule's patterns, of which any may match.
    Patterns(Range<usize>),
    /// The pattern of an array condition's `contains`, `starts_with` or `equals`. It reads only the
    /// normalised text, and is never suppressed.
    Comparison(usize),
    Metric {
        name: String,
        threshold: Threshold,
    },
    Indicator(Indicator),
    Trace(Vec<Primitive>),
    /// The threshold of a behavioural rule's window.
    Window,
    /// One of a correlation's `source_rules`.
    Source(RuleSelector),
    /// Something that atrx lacks, with the reason. It is never true, and never false.
    Unevaluable(String),
}

/// A pattern as atrx runs it, and as the reference engine does.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RulePattern {
    pub(crate) pattern: Arc<Pattern>,
    pub(crate) in_reference: InReference,
}

/// How the reference engine runs a pattern.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum InReference {
    Same,
    /// It matches UTF-16 units, since it doesn't set the `u` flag for a character above U+FFFF.
    InUnits(Arc<Pattern>),
    /// It finds the pattern too slow, or can't compile it, so the pattern never matches.
    Refused,
}

impl RulePattern {
    pub(crate) fn get(&self, compat: bool) -> &Arc<Pattern> {
        match &self.in_reference {
            InReference::InUnits(pattern) if compat => pattern,
            _ => &self.pattern,
        }
    }
}
