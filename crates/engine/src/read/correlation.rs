//! Reads a correlation rule's `source_rules` and `correlation_logic`.

use std::time::Duration;

use atrx_source::first_line;
use atrx_source::yaml::Node;

use super::conditions::Conditions;
use super::reader::RuleReader;
use crate::rule::Detection;
use crate::rule::condition::{Condition, ConditionKey, ConditionKind};
use crate::rule::correlation::{Correlation, RuleSelector};
use crate::rule::logic::Logic;

const JOIN_KEYS: [&str; 2] = ["session.id", "tool.name"];
const SELECTOR_KEYS: [&str; 3] = ["rule_id", "rule_id_pattern", "category"];
const CORRELATION_TYPES: [&str; 5] = [
    "temporal_sequence",
    "temporal_unordered",
    "count_threshold",
    "value_overlap",
    "chain_propagation",
];
const WINDOW_TYPES: [&str; 4] = ["wall_time", "unbounded", "session_chain", "chain_depth"];

impl RuleReader {
    pub(super) fn correlation(&mut self, root: &Node) -> Option<(Detection, Conditions)> {
        let sources = self.sources(root);
        let logic = self.required(root, "correlation_logic")?;
        self.mapping(logic, "`correlation_logic`")?;
        let type_name = self.required_word(logic, "type", &CORRELATION_TYPES);
        let within = self.time_limit(logic);
        let join_keys = self.join_keys(logic)?;
        let type_name = type_name?;
        let sources = sources?;
        let correlation = Correlation {
            links: self.links(logic, type_name, &sources)?,
            is_ordered: type_name != "temporal_unordered",
            within: within?,
            joins_session: join_keys.contains(&"session.id"),
            joins_tool: join_keys.contains(&"tool.name"),
        };
        let conditions = Conditions {
            list: sources,
            logic: Logic::All,
            are_named: true,
        };
        Some((Detection::Correlation(Box::new(correlation)), conditions))
    }

    fn join_keys<'n>(&mut self, logic: &'n Node) -> Option<Vec<&'n str>> {
        let items = self.list(logic, "join_keys");
        let keys = self.each(items, |reader, item| reader.string(item, "a join key"))?;
        if let Some(key) = keys.iter().find(|key| !JOIN_KEYS.contains(key)) {
            self.cannot_evaluate(format!(
                "atrx joins findings on `session.id` and `tool.name`, not on `{key}`"
            ));
        }
        Some(keys)
    }

    /// For each finding that the correlation needs, the index of its source.
    fn links(
        &mut self,
        logic: &Node,
        type_name: &str,
        sources: &[Condition],
    ) -> Option<Vec<usize>> {
        match type_name {
            "count_threshold" => self.count(logic, sources),
            "temporal_unordered" if logic.get("sequence").is_none() => {
                Some((0..sources.len()).collect())
            }
            "temporal_sequence" | "temporal_unordered" => {
                let sequence = self.bounded_list(logic, "sequence")?;
                self.each(sequence, |reader, link| {
                    reader.source_index(link, "alias", sources)
                })
            }
            other => {
                self.cannot_evaluate(format!("atrx has no correlation of the type `{other}`"));
                Some(Vec::new())
            }
        }
    }

    fn bounded_list<'n>(&mut self, parent: &'n Node, key: &str) -> Option<&'n [Node]> {
        let items = self.required_list(parent, key)?;
        if let Some(extra) = items.get(Correlation::MAX_SOURCES) {
            let message = format!("`{key}` has more than {} items", Correlation::MAX_SOURCES);
            let help = "one `rule_id_pattern` or `category` picks many rules";
            return self.fail("unknown-value", extra.span.clone(), message, help);
        }
        Some(items)
    }

    fn sources(&mut self, root: &Node) -> Option<Vec<Condition>> {
        let items = self.bounded_list(root, "source_rules")?;
        let mut aliases = Vec::new();
        self.each(items, |reader, item| reader.source_rule(item, &mut aliases))
    }

    /// Reads one of `source_rules`, and adds its alias to the `aliases` of those before it.
    fn source_rule<'n>(&mut self, node: &'n Node, aliases: &mut Vec<&'n str>) -> Option<Condition> {
        self.mapping(node, "a source")?;
        let alias = self.required_text(node, "alias")?;
        let span = first_line(&self.source, &node.span);
        if aliases.contains(&alias) {
            let message = format!("two sources are called `{alias}`");
            return self.fail("unknown-value", span, message, "rename one");
        }
        aliases.push(alias);

        let given: Vec<&str> = SELECTOR_KEYS
            .into_iter()
            .filter(|key| node.get(key).is_some())
            .collect();
        let [key] = given[..] else {
            let message = format!("it is not clear which rules `{alias}` is");
            let help = format!("give it exactly one of `{}`", SELECTOR_KEYS.join("`, `"));
            return self.fail("missing-key", span, message, &help);
        };
        self.required_text(node, key)?;
        let name = node.get(key)?.to_text();
        let description = format!("{key}: {}", name.value);
        let kind = ConditionKind::Source(RuleSelector {
            by_category: key == "category",
            name,
        });
        let mut condition = Condition::new(ConditionKey::Name(alias), node, kind);
        condition.description = Some(description);
        Some(condition)
    }

    /// The index of the source whose alias stands under `key`.
    fn source_index(&mut self, parent: &Node, key: &str, sources: &[Condition]) -> Option<usize> {
        let aliases: Vec<&str> = sources.iter().map(|source| source.name.as_str()).collect();
        let alias = self.required_word(parent, key, &aliases)?;
        aliases.iter().position(|known| *known == alias)
    }

    /// A count is a sequence that repeats one source `threshold` times.
    fn count(&mut self, logic: &Node, sources: &[Condition]) -> Option<Vec<usize>> {
        let count = self.required(logic, "count")?;
        let source = self.source_index(count, "rule_alias", sources);
        let span = self.required(count, "threshold")?.span.clone();
        let times = self.number(count, "threshold")?;
        if times.fract() != 0.0 || !(1.0..=Correlation::MAX_LINKS as f64).contains(&times) {
            let help = format!("write a whole number from 1 to {}", Correlation::MAX_LINKS);
            let message = format!("atrx can't count to {times}");
            return self.fail("unknown-value", span, message, &help);
        }
        Some(vec![source?; times as usize])
    }

    /// Reads `window`. The inner option is `None` if the correlation has no limit in time.
    fn time_limit(&mut self, logic: &Node) -> Option<Option<Duration>> {
        let Some(window) = logic.get("window") else {
            return Some(None);
        };
        self.mapping(window, "`window`")?;
        let limit = match self.required_word(window, "type", &WINDOW_TYPES)? {
            "wall_time" => Some(self.window_length(window, "duration")?),
            "unbounded" => None,
            other => {
                self.cannot_evaluate(format!("atrx has no window of the type `{other}`"));
                None
            }
        };
        Some(limit)
    }
}
