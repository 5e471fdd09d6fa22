//! The attributes that a pack's trace rules read. No others are kept.

use std::collections::BTreeSet;

use atrx_engine::Engine;
use atrx_traffic::json::Value;
use atrx_traffic::otel::{Attributes, Span, to_json};
use serde_json::{Map, Value as Json};

/// The dotted paths of the attributes.
#[derive(Clone)]
pub(crate) struct NeededAttributes(BTreeSet<String>);

impl NeededAttributes {
    /// Nothing if no trace rule runs.
    pub(crate) fn of(engine: &Engine) -> Option<Self> {
        let rules = engine.pack().rules().iter();
        let mut rules = rules
            .filter(|rule| rule.detection.is_trace() && engine.runs(rule))
            .peekable();
        rules.peek()?;
        Some(Self(
            rules
                .flat_map(|rule| rule.span_attributes())
                .map(Into::into)
                .collect(),
        ))
    }

    /// The needed attributes of a resource, as a JSON object.
    pub(crate) fn of_resource(&self, attributes: &Attributes<'_>) -> Box<str> {
        Json::Object(self.select(attributes.iter()))
            .to_string()
            .into()
    }

    /// Those of a span, with OpenInference's names filled in from other conventions.
    pub(crate) fn of_span(&self, span: &Span<'_>) -> Box<str> {
        let aliases = [
            ("tool.args", span.arguments()),
            (
                "conversation.id",
                span.attributes.get("gen_ai.conversation.id"),
            ),
        ];
        let aliases = aliases
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)));
        let mut kept = self.select(aliases.chain(span.attributes.iter()));
        if let Some(tool) = span.tool().filter(|_| self.0.contains("tool.name")) {
            kept.entry("tool.name").or_insert(tool.into());
        }
        Json::Object(kept).to_string().into()
    }

    /// Of a structure, only the values at needed paths are kept.
    fn select<'k, 'a>(
        &self,
        attributes: impl Iterator<Item = (&'k str, Value<'a>)>,
    ) -> Map<String, Json> {
        let mut kept = Map::new();
        for (key, value) in attributes {
            let from = (std::ops::Bound::Included(key), std::ops::Bound::Unbounded);
            let mut plain = None;
            for path in self
                .0
                .range::<str, _>(from)
                .take_while(|path| path.starts_with(key))
            {
                let plain = plain.get_or_insert_with(|| match value.as_str() {
                    Some(text) => Json::from(text),
                    None => {
                        serde_json::from_str(&to_json(value)).unwrap_or_else(|_| value.raw().into())
                    }
                });
                let found = match &path[key.len()..] {
                    "" => Some(plain.clone()),
                    rest => rest.strip_prefix('.').and_then(|rest| inside(plain, rest)),
                };
                kept.extend(found.map(|found| (path.clone(), found)));
            }
        }
        kept
    }
}

/// The value at a dotted path, looking into JSON that was written as a string. The longest key wins.
fn inside(value: &Json, path: &str) -> Option<Json> {
    if let Some(text) = value.as_str() {
        return inside(
            &serde_json::from_str(text)
                .ok()
                .filter(|inner: &Json| !inner.is_string())?,
            path,
        );
    }
    let child = |key: &str| {
        value
            .get(key)
            .or_else(|| value.get(key.parse::<usize>().ok()?))
    };
    child(path).cloned().or_else(|| {
        path.rmatch_indices('.')
            .find_map(|(at, _)| inside(child(&path[..at])?, &path[at + 1..]))
    })
}
