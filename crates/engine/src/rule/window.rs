//! The behavioural method: a number that is worked out over the tool calls in a window of time.

use std::time::Duration;

use atrx_pattern::OutOfBudget;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::{EnumString, VariantNames};

use super::threshold::Threshold;
use super::trace::Shape;
use crate::event::Event;
use crate::trace::TraceSpan;

/// `detection.behavioral`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Window {
    /// The attribute whose values are aggregated. With none, each call counts as 1, and calls
    /// differ by their tool.
    pub measured: Option<String>,
    /// How those values become one number.
    pub aggregation: Aggregation,
    /// How far back it reaches.
    pub length: Duration,
    /// The length as the rule writes it.
    pub written: String,
    /// The attributes that divide calls into groups, each with a window of its own.
    pub group_by: Vec<String>,
    /// How long after a finding the same group can't fire again.
    pub cooldown: Duration,
    pub(crate) threshold: Threshold,
    pub(crate) min_events: f64,
    pub(crate) filter: Shape,
}

/// How the values in a window become one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Aggregation {
    Count,
    /// Calls a second.
    Rate,
    DistinctCount,
    Sum,
    Avg,
    Max,
}

/// A tool call, as a window's `metric`, `group_by` and `filter` see it.
pub struct CallAttributes(TraceSpan);

impl CallAttributes {
    /// The attributes of every call. Its arguments are below [`Self::ARGUMENTS`].
    const NAMES: [&str; 5] = [
        "span.kind",
        "session.id",
        "server.name",
        "tool.name",
        "tool.args_bytes",
    ];
    const ARGUMENTS: &str = "tool.args";

    /// `arguments` is JSON, which is parsed only if `with_arguments`.
    pub fn new(
        [session, server, tool]: [Option<&str>; 3],
        arguments: &str,
        with_arguments: bool,
    ) -> Self {
        let values: [Value; 5] = [
            "TOOL".into(),
            session.into(),
            server.into(),
            tool.into(),
            arguments.len().into(),
        ];
        let mut attributes = Map::new();
        for (name, value) in Self::NAMES.into_iter().zip(values) {
            if !value.is_null() {
                attributes.insert(name.into(), value);
            }
        }
        if with_arguments && let Ok(parsed) = serde_json::from_str(arguments) {
            attributes.insert(Self::ARGUMENTS.into(), parsed);
        }
        Self(TraceSpan::from_attributes(attributes))
    }

    /// The value at a dotted path.
    pub fn get(&self, path: &str) -> Option<&Value> {
        self.0.attribute(path)
    }

    fn is_argument(path: &str) -> bool {
        path.strip_prefix(Self::ARGUMENTS)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub(crate) fn can_have(path: &str) -> bool {
        Self::NAMES.contains(&path) || Self::is_argument(path)
    }
}

impl Window {
    // An event that summarises a window has these two metrics.
    pub(crate) const VALUE: &str = "behavioral.metric_value";
    pub(crate) const EVENTS: &str = "behavioral.event_count";

    /// Whether a call passes its `filter`.
    pub fn admits(&self, call: &CallAttributes) -> Result<bool, OutOfBudget> {
        self.filter.matches(&call.0)
    }

    /// Whether it needs a call's arguments.
    pub fn reads_arguments(&self) -> bool {
        self.measured
            .as_deref()
            .is_some_and(CallAttributes::is_argument)
            || self
                .group_by
                .iter()
                .any(|path| CallAttributes::is_argument(path))
            || self.filter.attributes().any(CallAttributes::is_argument)
    }

    /// Whether it fires on a window that holds `events` calls, which aggregate to `value`.
    pub fn fires(&self, value: f64, events: f64) -> bool {
        events >= self.min_events.max(1.0) && self.threshold.is_met_by(value)
    }

    /// Values for the `{{behavioral.…}}` placeholders of a message template.
    pub fn details(&self, value: f64) -> Vec<(String, String)> {
        let rounded = |number: f64| ((number * 1e3).round() / 1e3).to_string();
        vec![
            (Self::VALUE.into(), rounded(value)),
            ("behavioral.threshold".into(), rounded(self.threshold.limit)),
            ("behavioral.window".into(), self.written.clone()),
        ]
    }

    /// Returns `None` if `event` is not the summary of a window.
    pub(crate) fn fires_on_summary(&self, event: &Event<'_>) -> Option<bool> {
        Some(self.fires(event.metric(Self::VALUE)?, event.metric(Self::EVENTS)?))
    }
}

/// Reads `PT5M` or `5m`. A day is 24 hours.
pub(crate) fn parse_duration(text: &str) -> Option<Duration> {
    let span: jiff::Span = text.trim().parse().ok()?;
    let signed = span
        .to_duration(jiff::SpanRelativeTo::days_are_24_hours())
        .ok()?;
    signed.try_into().ok()
}
