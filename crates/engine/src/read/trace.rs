//! Reads `detection.trace`.

use atrx_pattern::Flags;
use atrx_source::first_line;
use atrx_source::yaml::{Key, Node};

use super::conditions::Conditions;
use super::reader::RuleReader;
use crate::rule::Detection;
use crate::rule::condition::{Condition, ConditionKey, ConditionKind};
use crate::rule::trace::{Predicate, Primitive, Shape};

/// Each of these lists that a rule has becomes one condition.
const PRIMITIVE_KEYS: [&str; 3] = ["forbid", "require", "invariant"];
const SCOPES: [&str; 4] = ["trace", "agent.delegation_chain", "session", "conversation"];

impl RuleReader {
    pub(super) fn trace(&mut self, detection: &Node) -> Option<(Detection, Conditions)> {
        let node = self.required(detection, "trace")?;
        self.mapping(node, "`trace`")?;
        if let Some(format) = self.text(node, "ingest_format")
            && !matches!(format, "openinference" | "otel_gen_ai")
        {
            self.cannot_evaluate(format!("atrx doesn't read traces in the format `{format}`"));
        }
        let mut keys = Vec::new();
        for key in PRIMITIVE_KEYS {
            if !self.list(node, key).is_empty() {
                keys.push(key);
            }
        }
        if keys.is_empty() {
            let span = first_line(&self.source, &node.span);
            let message = "`trace` has nothing to look for".into();
            let help = "add a `forbid`, `require` or `invariant` list";
            return self.fail("missing-key", span, message, help);
        }
        let index_of = |name: &str| {
            let name = name.trim_start_matches("trace.");
            keys.iter().position(|&key| key == name)
        };
        let logic = self.expression(detection, &index_of);
        let conditions = self.each(&keys, |reader, key| reader.primitives(node, key));
        Some((Detection::Trace, Conditions::unnamed(conditions?, logic?)))
    }

    /// Reads the list under `key`, which is not empty, as one condition.
    fn primitives(&mut self, trace: &Node, key: &str) -> Option<Condition> {
        let list = trace.get(key)?;
        let items = list.as_list()?;
        let description = self.text(&items[0], "description");
        let primitives = self.each(items, |reader, item| {
            reader.mapping(item, "a primitive")?;
            match key {
                "forbid" => reader.forbid(item),
                "require" => reader.require(item),
                _ => reader.invariant(item),
            }
        })?;
        let name = format!("trace.{key}");
        let kind = ConditionKind::Trace(primitives);
        let mut condition = Condition::new(ConditionKey::Name(&name), list, kind);
        condition.description = description.map(Into::into);
        Some(condition)
    }

    fn forbid(&mut self, node: &Node) -> Option<Primitive> {
        let shape = self.required(node, "shape")?;
        // The spec's example has `preceded_by` inside the shape, and the official rules have it
        // beside.
        let preceded_by = match node.get("preceded_by").or(shape.get("preceded_by")) {
            Some(earlier) => self.shapes(earlier),
            None => Some(Vec::new()),
        };
        Some(Primitive::Forbid {
            shape: self.shape(shape)?,
            preceded_by: preceded_by?,
        })
    }

    fn require(&mut self, node: &Node) -> Option<Primitive> {
        let target = self.required(node, "target_shape");
        let shape = target.and_then(|target| self.shape(target));
        let earlier = self.required(node, "must_be_preceded_by")?;
        let preceded_by = self.shapes(earlier)?;
        Some(Primitive::Require {
            shape: shape?,
            preceded_by,
        })
    }

    fn invariant(&mut self, node: &Node) -> Option<Primitive> {
        let attribute = self.required_text(node, "attribute");
        let group_by: &[&str] = match self.required_word(node, "across", &SCOPES)? {
            "trace" => &[],
            "session" => &["session.id"],
            "conversation" => &["gen_ai.conversation.id", "conversation.id"],
            _ => &["agent.delegation_chain"],
        };
        Some(Primitive::Invariant {
            attribute: attribute?.into(),
            group_by: group_by.iter().copied().map(String::from).collect(),
        })
    }

    /// Reads one shape, or a choice of them under `one_of_shapes`.
    fn shapes(&mut self, node: &Node) -> Option<Vec<Shape>> {
        if node.get("one_of_shapes").is_none() {
            return Some(vec![self.shape(node)?]);
        }
        let shapes = self.required_list(node, "one_of_shapes")?;
        self.each(shapes, Self::shape)
    }

    fn shape(&mut self, node: &Node) -> Option<Shape> {
        self.mapping(node, "a shape")?;
        for choice in ["any_of", "one_of", "one_of_shapes"] {
            if let Some((key, _)) = node.entry(choice) {
                let message = format!("a shape has no `{}`", key.name);
                let help = "only `preceded_by` and `must_be_preceded_by` take a choice, \
                            as `one_of_shapes`";
                return self.fail("unknown-value", key.span.clone(), message, help);
            }
        }
        let kind = self.text(node, "span.kind").map(Into::into);
        let attributes = self.section(node, "attributes");
        let mut predicates = Vec::new();
        for (path, wanted) in attributes.as_map().unwrap_or_default() {
            for predicate in self.predicates(wanted)? {
                predicates.push((path.name.clone(), predicate));
            }
        }
        Some(Shape { kind, predicates })
    }

    /// Reads what is `wanted` of one attribute: a mapping of predicates, or else a value that it
    /// must equal.
    pub(super) fn predicates(&mut self, wanted: &Node) -> Option<Vec<Predicate>> {
        match wanted.as_map() {
            Some(entries) => self.each(entries, |reader, (key, value)| {
                reader.predicate(wanted, key, value)
            }),
            None => Some(vec![Predicate::OneOf {
                values: vec![wanted.to_json()],
                negated: false,
            }]),
        }
    }

    fn predicate(&mut self, parent: &Node, key: &Key, value: &Node) -> Option<Predicate> {
        let negated = key.name.starts_with("not_");
        match key.name.as_str() {
            "equals" | "not_equals" => {
                let values = vec![value.to_json()];
                Some(Predicate::OneOf { values, negated })
            }
            "in" | "not_in" => {
                let items = self.required_list(parent, &key.name)?;
                let values = items.iter().map(Node::to_json).collect();
                Some(Predicate::OneOf { values, negated })
            }
            "exists" => Some(Predicate::Exists(self.flag(parent, "exists"))),
            "regex" => {
                let body = self.string(value, "a pattern")?;
                let pattern = self.compile(value, body, Flags::default())?;
                Some(Predicate::Regex(pattern))
            }
            other => {
                let message = format!("unknown predicate `{other}`");
                let help = "use one of equals, not_equals, in, not_in, exists, regex";
                self.fail("unknown-value", key.span.clone(), message, help)
            }
        }
    }
}
