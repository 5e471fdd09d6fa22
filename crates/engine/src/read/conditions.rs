//! Reads `detection`: the method, and conditions in the array and named formats.

use std::collections::HashMap;

use atrx_source::Spanned;
use atrx_source::yaml::{Key, Node, Value};
use strum::VariantNames;

use super::patterns::TextOperator;
use super::reader::RuleReader;
use crate::rule::Detection;
use crate::rule::condition::{Condition, ConditionKey, ConditionKind};
use crate::rule::logic::{IndexOf, Logic};
use crate::rule::metadata::texts;
use crate::rule::threshold::{Comparison, Threshold};

/// The operators that a rule may name. A condition that uses one with no [`TextOperator`] is
/// unevaluable.
const OPERATORS: [&str; 9] = [
    "regex",
    "contains",
    "starts_with",
    "equals",
    "exact",
    "matches",
    "ml_classifier",
    "ast",
    "bytecode",
];

/// A rule's conditions, and how they are combined.
pub(super) struct Conditions {
    pub(super) list: Vec<Condition>,
    pub(super) logic: Logic,
    /// Whether they are written as a mapping of names, not as a list.
    pub(super) are_named: bool,
}

impl Conditions {
    pub(super) fn unnamed(list: Vec<Condition>, logic: Logic) -> Self {
        Self {
            list,
            logic,
            are_named: false,
        }
    }

    pub(super) fn none() -> Self {
        Self::unnamed(Vec::new(), Logic::Any)
    }
}

impl RuleReader {
    pub(super) fn detection(&mut self, node: &Node) -> Option<(Detection, Conditions)> {
        self.mapping(node, "`detection`")?;
        let method = self.text(node, "method").unwrap_or("pattern");
        let read_section = match method {
            "trace" => Self::trace,
            "signature" => Self::signature,
            "behavioral" => Self::behavioral,
            _ => return self.text_detection(node, method),
        };
        // Such a rule's `conditions` are for engines that lack its method. They are checked for
        // errors, and then dropped.
        self.conditions(node, false);
        self.patterns.clear();
        self.unevaluable = None;
        read_section(self, node)
    }

    fn text_detection(&mut self, node: &Node, method: &str) -> Option<(Detection, Conditions)> {
        let detection = match method {
            "pattern" => Detection::Pattern,
            "semantic" => {
                let semantic = self.section(node, "semantic");
                if self.text(semantic, "fallback_method") != Some("pattern") {
                    let reason =
                        "the semantic method needs a model, and `fallback_method` is not `pattern`";
                    self.cannot_evaluate(reason.into());
                }
                Detection::Semantic
            }
            other => {
                self.cannot_evaluate(format!("the method `{other}` is unknown"));
                Detection::Unsupported
            }
        };
        let are_run = self.unevaluable.is_none();
        Some((detection, self.conditions(node, are_run)?))
    }

    /// Reads `conditions` and `condition`. Unless they `are_run`, they may be missing or empty.
    fn conditions(&mut self, detection: &Node, are_run: bool) -> Option<Conditions> {
        if !are_run && detection.get("conditions").is_none() {
            return Some(Conditions::none());
        }
        let node = self.required(detection, "conditions")?;
        let mut logic = Some(Logic::Any);
        let list = match &node.value {
            Value::List(items) => {
                if are_run {
                    let keywords = ["any", "or", "all", "and"];
                    logic = Some(self.keyword_logic(detection, "condition", &keywords));
                }
                self.each(items.iter().enumerate(), |reader, (index, item)| {
                    reader.condition(ConditionKey::Index(index), item)
                })?
            }
            Value::Map(entries) => {
                if are_run {
                    logic = self.named_logic(detection, entries);
                }
                self.each(entries, |reader, (key, item)| {
                    reader.condition(ConditionKey::Name(&key.name), item)
                })?
            }
            _ => return self.wrong_type(node, "`conditions`", "a list"),
        };
        if list.is_empty() && are_run {
            let message = "`conditions` is empty".into();
            return self.fail("missing-key", node.span.clone(), message, "add a condition");
        }
        Some(Conditions {
            list,
            logic: logic?,
            are_named: node.as_map().is_some(),
        })
    }

    /// Reads logic that must be one of `keywords`, and is `any` by default.
    pub(super) fn keyword_logic(&mut self, parent: &Node, key: &str, keywords: &[&str]) -> Logic {
        let keyword = self.word(parent, key, keywords);
        keyword.and_then(Logic::from_keyword).unwrap_or(Logic::Any)
    }

    fn named_logic(&mut self, detection: &Node, conditions: &[(Key, Node)]) -> Option<Logic> {
        let mut indices = HashMap::new();
        for (index, (key, _)) in conditions.iter().enumerate() {
            indices.insert(key.name.as_str(), index);
        }
        self.expression(detection, &|name| indices.get(name).copied())
    }

    /// Reads `condition` as an expression of the conditions' names.
    pub(super) fn expression(&mut self, detection: &Node, index_of: IndexOf<'_>) -> Option<Logic> {
        let Some(node) = detection.get("condition") else {
            return Some(Logic::Any);
        };
        match Logic::parse(self.string(node, "`condition`")?, index_of) {
            Ok(logic) => Some(logic),
            Err(error) => {
                let span = node.to_text().locate(self.source.text(), error.span);
                let help = "join the conditions' names with AND, OR, NOT and parentheses, \
                            or write `any` or `all`";
                self.fail("invalid-expression", span, error.message, help)
            }
        }
    }

    fn condition(&mut self, key: ConditionKey<'_>, node: &Node) -> Option<Condition> {
        self.mapping(node, "a condition")?;
        let is_named = matches!(key, ConditionKey::Name(_));
        let description = self.text(node, "description");
        let case_sensitive = self.flag(node, "case_sensitive");
        let mut field = None;
        let kind = if node.get("steps").is_some() {
            ConditionKind::Unevaluable("atrx doesn't run `steps`".into())
        } else if node.get("metric").is_some() {
            self.metric_kind(node)?
        } else {
            let name = self.required_text(node, "field");
            let kind = if is_named {
                self.named_kind(node, case_sensitive)
            } else {
                self.array_kind(node)
            };
            field = Some(name?.to_owned());
            kind?
        };

        let has_patterns = is_named && field.is_some();
        let operator = node.get(if has_patterns {
            "match_type"
        } else {
            "operator"
        });
        let values = node.get(if has_patterns { "patterns" } else { "value" });
        let language = if is_named { None } else { node.get("language") };
        Some(Condition {
            field,
            operator: operator.and_then(Node::as_str).map(Into::into),
            values: texts(values),
            case_sensitive: flag_with_key_span(node, "case_sensitive"),
            description: description.map(Into::into),
            language: language.map(|language| language.to_text().value),
            ..Condition::new(key, node, kind)
        })
    }

    fn metric_kind(&mut self, node: &Node) -> Option<ConditionKind> {
        let name = self.required_text(node, "metric");
        let threshold = self.threshold(node);
        Some(ConditionKind::Metric {
            name: name?.into(),
            threshold: threshold?,
        })
    }

    pub(super) fn threshold(&mut self, node: &Node) -> Option<Threshold> {
        let limit = self.required_number(node, "threshold");
        let operator = self.required_word(node, "operator", Comparison::VARIANTS);
        Some(Threshold {
            operator: operator?.parse().ok()?,
            limit: limit?,
        })
    }

    /// Reads the `operator` and `value` of a condition in the array format.
    fn array_kind(&mut self, node: &Node) -> Option<ConditionKind> {
        let name = self.required_word(node, "operator", &OPERATORS)?;
        let Some(operator) = TextOperator::from_name(name) else {
            return Some(missing_operator(name));
        };
        let value = self.required(node, "value")?;
        let index = self.patterns.len();
        let ignore_case = operator != TextOperator::Exact;
        self.add_pattern(value, operator, ignore_case)?;
        match operator {
            TextOperator::Regex => Some(ConditionKind::Patterns(index..index + 1)),
            _ => Some(ConditionKind::Comparison(index)),
        }
    }

    /// Reads the `match_type` and `patterns` of a condition in the named format.
    fn named_kind(&mut self, node: &Node, case_sensitive: bool) -> Option<ConditionKind> {
        let name = self.word(node, "match_type", &OPERATORS).unwrap_or("regex");
        let Some(operator) = TextOperator::from_name(name) else {
            return Some(missing_operator(name));
        };
        let patterns = self.required_list(node, "patterns")?;
        let first = self.patterns.len();
        self.each(patterns, |reader, pattern| {
            reader.add_pattern(pattern, operator, !case_sensitive)
        })?;
        Some(ConditionKind::Patterns(first..self.patterns.len()))
    }
}

fn missing_operator(name: &str) -> ConditionKind {
    ConditionKind::Unevaluable(format!("atrx has no `{name}` operator"))
}

fn flag_with_key_span(parent: &Node, name: &str) -> Option<Spanned<bool>> {
    let (key, value) = parent.entry(name)?;
    Some(Spanned {
        value: value.as_bool()?,
        span: key.span.clone(),
    })
}
