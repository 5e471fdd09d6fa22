//! Reads `detection.trace` and `detection.signature`.

use atrx_pattern::Flags;
use atrx_source::first_line;

use super::conditions::Conditions;
use super::reader::Reader;
use crate::rule::Test;
use crate::rule::logic::Logic;
use crate::rule::signature::Indicator;
use crate::rule::trace::{Predicate, Primitive, Scope, Shape};
use crate::yaml::Node;
use crate::{Condition, Detection};

const PRIMITIVES: [&str; 3] = ["forbid", "require", "invariant"];

impl Reader {
    pub(super) fn signature(&mut self, detection: &Node) -> Option<(Detection, Conditions)> {
        let node = self.required(detection, "signature")?;
        self.mapping(node, "`signature`")?;
        let logic = self
            .word(node, "match_logic", &["any", "all"])
            .and_then(Logic::keyword)
            .unwrap_or(Logic::Any);
        let indicators = self.required_list(node, "indicators")?.iter().enumerate();
        let conditions = self.each(indicators, |reader, (index, item)| {
            reader.indicator(index, item)
        })?;
        Some((Detection::Signature, Conditions::unnamed(conditions, logic)))
    }

    fn indicator(&mut self, index: usize, node: &Node) -> Option<Condition> {
        self.mapping(node, "an indicator")?;
        let kind = self.required_word(node, "type", &Indicator::TYPES);
        let (value, field) = (
            self.required_text(node, "value"),
            self.required_text(node, "target_field"),
        );
        let indicator = match Indicator::new(kind?, value?) {
            Ok(indicator) => indicator,
            Err(cause) => {
                return self.fail(
                    "unknown-value",
                    node.get("value")?.span.clone(),
                    cause,
                    "copy it again",
                );
            }
        };
        let provenance = node
            .get("provenance")
            .map(|provenance| format!("provenance: {}", provenance.to_json()));
        let condition = Condition::new(Some(index), "", node, Test::Indicator(indicator));
        Some(Condition {
            field: Some(field?.into()),
            description: provenance,
            ..condition
        })
    }

    pub(super) fn trace(&mut self, detection: &Node) -> Option<(Detection, Conditions)> {
        let node = self.required(detection, "trace")?;
        self.mapping(node, "`trace`")?;
        match self.text(node, "ingest_format") {
            None | Some("openinference" | "otel_gen_ai") => {}
            Some(other) => {
                self.cannot_evaluate(format!("atrx doesn't read traces in the format `{other}`"))
            }
        }
        let kinds: Vec<_> = PRIMITIVES
            .into_iter()
            .filter(|kind| !self.list(node, kind).is_empty())
            .collect();
        if kinds.is_empty() {
            let help = "add a `forbid`, `require` or `invariant` list";
            return self.fail(
                "missing-key",
                first_line(&self.source, &node.span),
                "`trace` has nothing to look for".into(),
                help,
            );
        }
        let logic = self.logic(detection, &|name| {
            kinds
                .iter()
                .position(|&kind| kind == name.trim_start_matches("trace."))
        });
        let conditions = self.each(&kinds, |reader, kind| {
            let list = node.get(kind)?;
            let items = list.as_list()?;
            let description = reader.text(&items[0], "description").map(Into::into);
            let test =
                Test::Trace(reader.each(items, |reader, item| reader.primitive(kind, item))?);
            Some(Condition {
                description,
                ..Condition::new(None, &format!("trace.{kind}"), list, test)
            })
        });
        Some((Detection::Trace, Conditions::unnamed(conditions?, logic?)))
    }

    fn primitive(&mut self, kind: &str, node: &Node) -> Option<Primitive> {
        self.mapping(node, "a primitive")?;
        match kind {
            "forbid" => {
                let shape = self.required(node, "shape")?;
                // The spec's example has `preceded_by` inside the shape; the official rules have it beside.
                let after = node.get("preceded_by").or(shape.get("preceded_by"));
                let after = after.map_or(Some(Vec::new()), |after| self.shapes(after));
                Some(Primitive::Forbid {
                    shape: self.shape(shape)?,
                    after: after?,
                })
            }
            "require" => {
                let shape = self
                    .required(node, "target_shape")
                    .and_then(|shape| self.shape(shape));
                let after = self.required(node, "must_be_preceded_by")?;
                Some(Primitive::Require {
                    after: self.shapes(after)?,
                    shape: shape?,
                })
            }
            _ => {
                let attribute = self.required_text(node, "attribute");
                let scopes = ["trace", "agent.delegation_chain", "session", "conversation"];
                let across: Scope = match self.required_word(node, "across", &scopes)? {
                    "trace" => &[],
                    "session" => &["session.id"],
                    "conversation" => &["gen_ai.conversation.id", "conversation.id"],
                    _ => &["agent.delegation_chain"],
                };
                Some(Primitive::Invariant {
                    attribute: attribute?.into(),
                    across,
                })
            }
        }
    }

    fn shapes(&mut self, node: &Node) -> Option<Vec<Shape>> {
        if node.get("one_of_shapes").is_none() {
            return Some(vec![self.shape(node)?]);
        }
        let shapes = self.required_list(node, "one_of_shapes")?;
        self.each(shapes, Self::shape)
    }

    fn shape(&mut self, node: &Node) -> Option<Shape> {
        self.mapping(node, "a shape")?;
        if let Some((key, _)) = ["any_of", "one_of", "one_of_shapes"]
            .iter()
            .find_map(|key| node.entry(key))
        {
            let help =
                "only `preceded_by` and `must_be_preceded_by` take a choice, as `one_of_shapes`";
            return self.fail(
                "unknown-value",
                key.span.clone(),
                format!("a shape has no `{}`", key.name),
                help,
            );
        }
        let mut shape = Shape {
            kind: self.text(node, "span.kind").map(Into::into),
            predicates: Vec::new(),
        };
        for (path, wanted) in self
            .section(node, "attributes")
            .as_map()
            .unwrap_or_default()
        {
            let predicates = self.predicates(wanted)?;
            shape.predicates.extend(
                predicates
                    .into_iter()
                    .map(|predicate| (path.name.clone(), predicate)),
            );
        }
        Some(shape)
    }

    /// What is `wanted` of one attribute.
    pub(super) fn predicates(&mut self, wanted: &Node) -> Option<Vec<Predicate>> {
        let Some(entries) = wanted.as_map() else {
            return Some(vec![Predicate::OneOf {
                values: vec![wanted.to_json()],
                negated: false,
            }]);
        };
        self.each(entries, |reader, (key, value)| {
            let negated = key.name.starts_with("not_");
            match key.name.as_str() {
                "equals" | "not_equals" => Some(Predicate::OneOf {
                    values: vec![value.to_json()],
                    negated,
                }),
                "in" | "not_in" => {
                    let values = reader.required_list(wanted, &key.name)?;
                    Some(Predicate::OneOf {
                        values: values.iter().map(Node::to_json).collect(),
                        negated,
                    })
                }
                "exists" => Some(Predicate::Exists(reader.flag(wanted, "exists"))),
                "regex" => {
                    let body = reader.string(value, "a pattern")?;
                    reader
                        .compile(value, body, Flags::default())
                        .map(Predicate::Regex)
                }
                other => {
                    let help = "use one of equals, not_equals, in, not_in, exists, regex";
                    reader.fail(
                        "unknown-value",
                        key.span.clone(),
                        format!("unknown predicate `{other}`"),
                        help,
                    )
                }
            }
        })
    }
}
