//! Reads `detection.behavioral`.

use std::time::Duration;

use atrx_source::yaml::Node;
use strum::VariantNames;

use super::conditions::Conditions;
use super::reader::RuleReader;
use crate::rule::Detection;
use crate::rule::condition::{Condition, ConditionKey, ConditionKind};
use crate::rule::logic::Logic;
use crate::rule::trace::Shape;
use crate::rule::window::{Aggregation, CallAttributes, Window, parse_duration};

impl RuleReader {
    pub(super) fn behavioral(&mut self, detection: &Node) -> Option<(Detection, Conditions)> {
        let Some(node) = detection.get("behavioral") else {
            self.cannot_evaluate("the behavioral method needs a `behavioral` section".into());
            return Some((Detection::Unsupported, Conditions::none()));
        };
        let entries = self.mapping(node, "`behavioral`")?;
        let window = self.window(node)?;

        let mut settings = Vec::new();
        for (key, value) in entries {
            settings.push(format!("{}: {}", key.name, value.to_text().value));
        }
        let key = ConditionKey::Name("behavioral");
        let mut condition = Condition::new(key, node, ConditionKind::Window);
        condition.description = Some(settings.join(", "));
        let conditions = Conditions::unnamed(vec![condition], Logic::Any);
        Some((Detection::Behavioral(Box::new(window)), conditions))
    }

    fn window(&mut self, node: &Node) -> Option<Window> {
        let metric = self.required_text(node, "metric");
        let aggregation = self.required_word(node, "aggregation", Aggregation::VARIANTS);
        let length = self.window_length(node, "window");
        let threshold = self.threshold(node);
        if node.get("operator").and_then(Node::as_str) == Some("deviation_from_baseline") {
            self.cannot_evaluate("atrx keeps no baseline for `deviation_from_baseline`".into());
        }
        let group_by = self.list(node, "group_by");
        let group_by = self.each(group_by, |reader, item| {
            reader.attribute(item, "an item of `group_by`")
        });
        let min_events = self.number(node, "min_events");
        let cooldown = self.duration(node, "cooldown");
        let filter = self.filter(node);
        let measured = match metric? {
            "tool_calls" | "tool_calls_per_session" => None,
            _ => Some(self.attribute(node.get("metric")?, "`metric`")?),
        };
        Some(Window {
            measured,
            aggregation: aggregation?.parse().ok()?,
            length: length?,
            written: node.get("window")?.to_text().value,
            group_by: group_by?,
            cooldown: cooldown.unwrap_or_default(),
            threshold: threshold?,
            min_events: min_events.unwrap_or_default(),
            filter: filter?,
        })
    }

    fn attribute(&mut self, node: &Node, what: &str) -> Option<String> {
        let path = self.string(node, what)?;
        self.check_call_has(path);
        Some(path.into())
    }

    /// The predicates may stand directly in `filter`, or under `attributes` as in a trace's shape.
    fn filter(&mut self, window: &Node) -> Option<Shape> {
        let filter = self.section(window, "filter");
        let attributes = self.section(filter, "attributes");
        let mut predicates = Vec::new();
        for section in [filter, attributes] {
            for (key, wanted) in section.as_map().unwrap_or_default() {
                let path = key.name.strip_prefix("attributes.").unwrap_or(&key.name);
                if path == "attributes" {
                    continue;
                }
                for predicate in self.predicates(wanted)? {
                    predicates.push((path.to_owned(), predicate));
                }
            }
        }
        for (path, predicate) in &predicates {
            if predicate.needs_value() {
                self.check_call_has(path);
            }
        }
        Some(Shape {
            kind: None,
            predicates,
        })
    }

    fn check_call_has(&mut self, path: &str) {
        if !CallAttributes::can_have(path) {
            self.cannot_evaluate(format!("a logged tool call has no `{path}`"));
        }
    }

    fn duration(&mut self, parent: &Node, key: &str) -> Option<Duration> {
        let text = parent.get(key)?.to_text();
        if let Some(duration) = parse_duration(&text.value) {
            return Some(duration);
        }
        let message = format!("`{key}` is not a duration: `{}`", text.value);
        let help = "write it like `30s`, `5m`, `1h`, `7d` or `PT5M`";
        self.fail("unknown-value", text.span, message, help)
    }

    /// Reads a duration that is required, and must not be zero.
    pub(super) fn window_length(&mut self, parent: &Node, key: &str) -> Option<Duration> {
        let span = self.required(parent, key)?.to_text().span;
        let length = self.duration(parent, key)?;
        if length.is_zero() {
            let message = format!("`{key}` is zero");
            return self.fail("unknown-value", span, message, "a window needs a length");
        }
        Some(length)
    }
}
