//! Reads a correlation rule's `source_rules` and `correlation_logic`.

use std::time::Duration;

use atrx_source::first_line;

use super::conditions::Conditions;
use super::reader::Reader;
use crate::rule::Test;
use crate::rule::correlation::{Correlation, RuleSelector};
use crate::rule::logic::Logic;
use crate::yaml::Node;
use crate::{Condition, Detection};

const SELECTORS: [&str; 3] = ["rule_id", "rule_id_pattern", "category"];
const TYPES: [&str; 5] = [
    "temporal_sequence",
    "temporal_unordered",
    "count_threshold",
    "value_overlap",
    "chain_propagation",
];
const WINDOWS: [&str; 4] = ["wall_time", "unbounded", "session_chain", "chain_depth"];

impl Reader {
    pub(super) fn correlation(&mut self, root: &Node) -> Option<(Detection, Conditions)> {
        let sources = self
            .short_list(root, "source_rules")
            .and_then(|sources| self.sources(sources));
        let logic = self.required(root, "correlation_logic")?;
        self.mapping(logic, "`correlation_logic`")?;
        let (kind, within) = (
            self.required_word(logic, "type", &TYPES),
            self.within(logic),
        );
        let keys = self.list(logic, "join_keys");
        let keys = self.each(keys, |reader, key| reader.string(key, "a join key"))?;
        if let Some(key) = keys
            .iter()
            .find(|key| !["session.id", "tool.name"].contains(key))
        {
            self.cannot_evaluate(format!(
                "atrx joins findings on `session.id` and `tool.name`, not on `{key}`"
            ));
        }
        let (kind, conditions) = (kind?, sources?);
        let links = match kind {
            "count_threshold" => self.count(logic, &conditions)?,
            "temporal_unordered" if logic.get("sequence").is_none() => {
                (0..conditions.len()).collect()
            }
            "temporal_sequence" | "temporal_unordered" => {
                let sequence = self.short_list(logic, "sequence")?;
                self.each(sequence, |reader, link| {
                    reader.alias(link, "alias", &conditions)
                })?
            }
            _ => {
                self.cannot_evaluate(format!("atrx has no correlation of the type `{kind}`"));
                Vec::new()
            }
        };
        let correlation = Correlation {
            links,
            is_ordered: kind != "temporal_unordered",
            within: within?,
            joins_session: keys.contains(&"session.id"),
            joins_tool: keys.contains(&"tool.name"),
        };
        let conditions = Conditions {
            list: conditions,
            logic: Logic::All,
            are_named: true,
        };
        Some((Detection::Correlation(correlation.into()), conditions))
    }

    fn short_list<'n>(&mut self, parent: &'n Node, key: &str) -> Option<&'n [Node]> {
        let items = self.required_list(parent, key)?;
        let Some(extra) = items.get(Correlation::MOST_SOURCES) else {
            return Some(items);
        };
        let message = format!("`{key}` has more than {} items", Correlation::MOST_SOURCES);
        self.fail(
            "unknown-value",
            extra.span.clone(),
            message,
            "one `rule_id_pattern` or `category` picks many rules",
        )
    }

    fn sources(&mut self, items: &[Node]) -> Option<Vec<Condition>> {
        let mut aliases = Vec::new();
        self.each(items, |reader, node| {
            reader.mapping(node, "a source")?;
            let alias = reader.required_text(node, "alias")?;
            let here = first_line(&reader.source, &node.span);
            if aliases.contains(&alias) {
                return reader.fail(
                    "unknown-value",
                    here,
                    format!("two sources are called `{alias}`"),
                    "rename one",
                );
            }
            aliases.push(alias);
            let [key] =
                Vec::from_iter(SELECTORS.into_iter().filter(|key| node.get(key).is_some()))[..]
            else {
                let help = format!("give it exactly one of `{}`", SELECTORS.join("`, `"));
                return reader.fail(
                    "missing-key",
                    here,
                    format!("it is not clear which rules `{alias}` is"),
                    &help,
                );
            };
            reader.required_text(node, key)?;
            let name = node.get(key)?.to_text();
            let description = Some(format!("{key}: {}", name.value));
            let test = Test::Source(RuleSelector {
                by_category: key == "category",
                name,
            });
            Some(Condition {
                description,
                ..Condition::new(None, alias, node, test)
            })
        })
    }

    fn alias(&mut self, parent: &Node, key: &str, sources: &[Condition]) -> Option<usize> {
        let aliases = Vec::from_iter(sources.iter().map(|source| source.name.as_str()));
        let alias = self.required_word(parent, key, &aliases)?;
        aliases.iter().position(|known| *known == alias)
    }

    /// A count is a sequence of one source, so many times.
    fn count(&mut self, logic: &Node, sources: &[Condition]) -> Option<Vec<usize>> {
        let count = self.required(logic, "count")?;
        let source = self.alias(count, "rule_alias", sources);
        let span = self.required(count, "threshold")?.span.clone();
        let times = self.number(count, "threshold")?;
        if times.fract() != 0.0 || !(1.0..=Correlation::MOST_LINKS as f64).contains(&times) {
            let help = format!("write a whole number from 1 to {}", Correlation::MOST_LINKS);
            return self.fail(
                "unknown-value",
                span,
                format!("atrx can't count to {times}"),
                &help,
            );
        }
        Some(vec![source?; times as usize])
    }

    fn within(&mut self, logic: &Node) -> Option<Option<Duration>> {
        let Some(window) = logic.get("window") else {
            return Some(None);
        };
        self.mapping(window, "`window`")?;
        match self.required_word(window, "type", &WINDOWS)? {
            "wall_time" => {
                self.required(window, "duration")?;
                return self.length(window, "duration").map(Some);
            }
            "unbounded" => {}
            other => self.cannot_evaluate(format!("atrx has no window of the type `{other}`")),
        }
        Some(None)
    }
}
