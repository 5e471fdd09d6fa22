//! Reads `detection`: the method, and conditions in the array and named formats.

use std::collections::HashMap;

use super::patterns::Match;
use super::reader::Reader;
use crate::rule::logic::Logic;
use crate::rule::metadata::texts;
use crate::rule::{Test, Threshold};
use crate::yaml::{Key, Node, Value};
use crate::{Condition, Detection, Spanned};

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
const METRIC_OPERATORS: [&str; 6] = ["gt", "gte", "lt", "lte", "eq", "deviation_from_baseline"];

/// A rule's conditions, and how they are combined.
pub(super) struct Conditions {
    pub(super) list: Vec<Condition>,
    pub(super) logic: Logic,
    /// They are written as a mapping of names, not as a list.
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

impl Reader {
    pub(super) fn detection(&mut self, node: &Node) -> Option<(Detection, Conditions)> {
        self.mapping(node, "`detection`")?;
        let method = self.text(node, "method").unwrap_or("pattern");
        let read_section = match method {
            "trace" => Self::trace,
            "signature" => Self::signature,
            "behavioral" => Self::behavioral,
            _ => return self.text_detection(node, method),
        };
        // Their `conditions` are stand-ins for engines that lack the method: checked, but not run.
        self.listed_conditions(node, false);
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
                    self.cannot_evaluate(
                        "the semantic method needs a model, and `fallback_method` is not `pattern`"
                            .into(),
                    );
                }
                Detection::Semantic
            }
            other => {
                self.cannot_evaluate(format!("the method `{other}` is unknown"));
                Detection::Unsupported
            }
        };
        let are_run = self.unevaluable.is_none();
        Some((detection, self.listed_conditions(node, are_run)?))
    }

    fn listed_conditions(&mut self, node: &Node, are_run: bool) -> Option<Conditions> {
        if !are_run && node.get("conditions").is_none() {
            return Some(Conditions::none());
        }
        let list = self.required(node, "conditions")?;
        let (conditions, logic) = match &list.value {
            Value::List(items) => {
                let word = are_run
                    .then(|| self.word(node, "condition", &["any", "or", "all", "and"]))
                    .flatten();
                let read =
                    |reader: &mut Self, (index, item)| reader.condition(Some(index), "", item);
                (
                    self.each(items.iter().enumerate(), read),
                    Some(word.and_then(Logic::keyword).unwrap_or(Logic::Any)),
                )
            }
            Value::Map(entries) => {
                let indices: HashMap<_, _> = entries
                    .iter()
                    .map(|entry| entry.0.name.as_str())
                    .zip(0..)
                    .collect();
                let logic = if are_run {
                    self.logic(node, &|name| indices.get(name).copied())
                } else {
                    Some(Logic::Any)
                };
                (
                    self.each(entries, |reader, (key, item)| {
                        reader.condition(None, &key.name, item)
                    }),
                    logic,
                )
            }
            _ => return self.wrong_type(list, "`conditions`", "a list"),
        };
        let conditions = conditions?;
        if conditions.is_empty() && are_run {
            return self.fail(
                "missing-key",
                list.span.clone(),
                "`conditions` is empty".into(),
                "add a condition",
            );
        }
        Some(Conditions {
            list: conditions,
            logic: logic?,
            are_named: list.as_map().is_some(),
        })
    }

    pub(super) fn logic(
        &mut self,
        detection: &Node,
        find: &dyn Fn(&str) -> Option<usize>,
    ) -> Option<Logic> {
        let Some(node) = detection.get("condition") else {
            return Some(Logic::Any);
        };
        match Logic::parse(self.string(node, "`condition`")?, find) {
            Ok(logic) => Some(logic),
            Err((cause, part)) => {
                let help = "join the conditions' names with AND, OR, NOT and parentheses, or write `any` or `all`";
                self.fail(
                    "invalid-expression",
                    node.to_text().locate(self.source.text(), part),
                    cause,
                    help,
                )
            }
        }
    }

    fn condition(&mut self, index: Option<usize>, name: &str, node: &Node) -> Option<Condition> {
        self.mapping(node, "a condition")?;
        let description = self.text(node, "description").map(Into::into);
        let case_sensitive = self.flag(node, "case_sensitive");
        let (field, test) = if node.get("steps").is_some() {
            self.cannot_evaluate("a condition has `steps`, which need a session's history".into());
            (None, Some(Test::Unevaluable))
        } else if node.get("metric").is_some() {
            (None, self.metric(node))
        } else {
            let field = self.required_text(node, "field");
            let test = if index.is_none() {
                self.named_test(node, case_sensitive)
            } else {
                self.array_test(node)
            };
            (Some(field?.into()), test)
        };
        let is_named_text = index.is_none() && field.is_some();
        let (operator, values) = if is_named_text {
            ("match_type", "patterns")
        } else {
            ("operator", "value")
        };
        let flag = |(key, flag): &(Key, Node)| {
            Some(Spanned {
                value: flag.as_bool()?,
                span: key.span.clone(),
            })
        };
        Some(Condition {
            field,
            operator: node.get(operator).and_then(Node::as_str).map(Into::into),
            values: texts(node.get(values)),
            case_sensitive: node.entry("case_sensitive").and_then(flag),
            description,
            language: index
                .and(node.get("language"))
                .map(|language| language.to_text().value),
            ..Condition::new(index, name, node, test?)
        })
    }

    fn metric(&mut self, node: &Node) -> Option<Test> {
        let (name, threshold) = (self.required_text(node, "metric"), self.threshold(node));
        Some(Test::Metric {
            name: name?.into(),
            threshold: threshold?,
        })
    }

    pub(super) fn threshold(&mut self, node: &Node) -> Option<Threshold> {
        let limit = self
            .required(node, "threshold")
            .and_then(|_| self.number(node, "threshold"));
        let holds: fn(f64, f64) -> bool =
            match self.required_word(node, "operator", &METRIC_OPERATORS)? {
                "gt" => |value, threshold| value > threshold,
                "gte" => |value, threshold| value >= threshold,
                "lt" => |value, threshold| value < threshold,
                "lte" => |value, threshold| value <= threshold,
                "eq" => |value, threshold| value == threshold,
                _ => |value, threshold| value.abs() > threshold,
            };
        Some(Threshold {
            holds,
            limit: limit?,
        })
    }

    fn array_test(&mut self, node: &Node) -> Option<Test> {
        let operator = self.required_word(node, "operator", &OPERATORS)?;
        let Some(kind) = Match::named(operator) else {
            self.cannot_evaluate(format!("atrx has no `{operator}` operator"));
            return Some(Test::Unevaluable);
        };
        let (value, index) = (self.required(node, "value")?, self.patterns.len());
        self.add_pattern(value, kind, kind != Match::Exact)?;
        Some(if kind == Match::Regex {
            Test::Patterns(index..index + 1)
        } else {
            Test::Comparison(index)
        })
    }

    fn named_test(&mut self, node: &Node, case_sensitive: bool) -> Option<Test> {
        let word = self.word(node, "match_type", &OPERATORS).unwrap_or("regex");
        let Some(kind) = Match::named(word) else {
            self.cannot_evaluate(format!("atrx has no `{word}` operator"));
            return Some(Test::Unevaluable);
        };
        let (patterns, first) = (self.required_list(node, "patterns")?, self.patterns.len());
        self.each(patterns, |reader, pattern| {
            reader.add_pattern(pattern, kind, !case_sensitive)
        })?;
        Some(Test::Patterns(first..self.patterns.len()))
    }
}
