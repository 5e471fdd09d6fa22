//! Reads `detection.behavioral`.

use std::time::Duration;

use strum::VariantNames;

use super::conditions::Conditions;
use super::reader::Reader;
use crate::rule::Test;
use crate::rule::logic::Logic;
use crate::rule::trace::{Predicate, Shape};
use crate::rule::window::{Aggregation, CallAttributes, Window, duration};
use crate::yaml::Node;
use crate::{Condition, Detection, Spanned};

impl Reader {
    pub(super) fn behavioral(&mut self, detection: &Node) -> Option<(Detection, Conditions)> {
        let Some(node) = detection.get("behavioral") else {
            self.cannot_evaluate("the behavioral method needs a `behavioral` section".into());
            return Some((Detection::Unsupported, Conditions::none()));
        };
        self.mapping(node, "`behavioral`")?;
        let metric = self.required_text(node, "metric");
        let aggregation = self.required_word(node, "aggregation", Aggregation::VARIANTS);
        let length = self
            .required(node, "window")
            .and_then(|_| self.length(node, "window"));
        let threshold = self.threshold(node);
        if node.get("operator").and_then(Node::as_str) == Some("deviation_from_baseline") {
            self.cannot_evaluate("atrx keeps no baseline for `deviation_from_baseline`".into());
        }
        let group_by = self.list(node, "group_by");
        let group_by = self.each(group_by, |reader, item| {
            reader.attribute(item, "an item of `group_by`")
        });
        let (min_events, cooldown) = (
            self.number(node, "min_events"),
            self.duration(node, "cooldown"),
        );
        let filter = self.filter(node);
        let measured = match metric? {
            "tool_calls" | "tool_calls_per_session" => None,
            _ => Some(self.attribute(node.get("metric")?, "`metric`")?),
        };
        let window = Window {
            measured,
            aggregation: aggregation?.parse().ok()?,
            length: length?,
            written: node.get("window")?.to_text().value,
            group_by: group_by?,
            cooldown: cooldown.map(|it| it.value).unwrap_or_default(),
            threshold: threshold?,
            min_events: min_events.unwrap_or_default(),
            filter: filter?,
        };
        let written = node
            .as_map()?
            .iter()
            .map(|(key, value)| format!("{}: {}", key.name, value.to_text().value));
        let description = Some(Vec::from_iter(written).join(", "));
        let condition = Condition::new(None, "behavioral", node, Test::Window);
        let conditions = Conditions::unnamed(
            vec![Condition {
                description,
                ..condition
            }],
            Logic::Any,
        );
        Some((Detection::Behavioral(window.into()), conditions))
    }

    fn attribute(&mut self, node: &Node, what: &str) -> Option<String> {
        let path = self.string(node, what)?;
        if !CallAttributes::can_have(path) {
            self.cannot_evaluate(format!("a logged tool call has no `{path}`"));
        }
        Some(path.into())
    }

    /// Its predicates stand in it, or under `attributes` as in a trace's shape.
    fn filter(&mut self, window: &Node) -> Option<Shape> {
        let filter = self.section(window, "filter");
        let mut predicates = Vec::new();
        for (key, wanted) in [filter, self.section(filter, "attributes")]
            .iter()
            .filter_map(|it| it.as_map())
            .flatten()
        {
            let path = key.name.strip_prefix("attributes.").unwrap_or(&key.name);
            if path != "attributes" {
                predicates.extend(
                    self.predicates(wanted)?
                        .into_iter()
                        .map(|it| (path.to_owned(), it)),
                );
            }
        }
        let needs_value = |predicate: &Predicate| {
            !matches!(
                predicate,
                Predicate::OneOf { negated: true, .. } | Predicate::Exists(false)
            )
        };
        if let Some((path, _)) = predicates
            .iter()
            .find(|it| needs_value(&it.1) && !CallAttributes::can_have(&it.0))
        {
            self.cannot_evaluate(format!("a logged tool call has no `{path}`"));
        }
        Some(Shape {
            kind: None,
            predicates,
        })
    }

    fn duration(&mut self, parent: &Node, key: &str) -> Option<Spanned<Duration>> {
        let Spanned { value: text, span } = parent.get(key)?.to_text();
        match duration(&text) {
            Some(value) => Some(Spanned { value, span }),
            None => {
                let help = "write it like `30s`, `5m`, `1h`, `7d` or `PT5M`";
                self.fail(
                    "unknown-value",
                    span,
                    format!("`{key}` is not a duration: `{text}`"),
                    help,
                )
            }
        }
    }

    /// A duration that is not zero.
    pub(super) fn length(&mut self, parent: &Node, key: &str) -> Option<Duration> {
        match self.duration(parent, key)? {
            Spanned {
                value: Duration::ZERO,
                span,
            } => self.fail(
                "unknown-value",
                span,
                format!("`{key}` is zero"),
                "a window needs a length",
            ),
            length => Some(length.value),
        }
    }
}
