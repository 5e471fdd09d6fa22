//! OpenTelemetry exports: OTLP JSON, Tempo and Jaeger.
//!
//! Spans and log records are known by their own shape, so the envelope round them doesn't matter.

mod attributes;
mod chat;
mod payloads;
mod span;

use super::Search;
use crate::json::Value;
use crate::message::Context;
pub use attributes::{Attributes, to_json};
pub use span::Span;

/// What the source tells the stage that sees a file in order.
pub enum Telemetry<'s, 'a> {
    /// The spans that follow share some resources.
    Group {
        /// This is a later piece of the same group.
        continues: bool,
        /// Each resource, under its Jaeger process id if it has one.
        resources: Vec<(String, Attributes<'a>)>,
    },
    /// The messages that follow are this span's or log record's.
    Enter(&'s Span<'a>),
    /// The messages of that span or log record have ended.
    Leave {
        /// How many were definitions or errors, which are exported even with payloads turned off.
        incidental: u64,
    },
}

pub(super) fn read<'a>(object: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> bool {
    let shape = Shape::of(object);
    if let Some(group) = shape.group(object) {
        search.telemetry(group);
    }
    if !shape.is_record(object) {
        return false;
    }
    let span = Span::of(object);
    if search.admits(object, || span.attributes.iter().count()) {
        search.telemetry(Telemetry::Enter(&span));
        let incidental = payloads::read(&span, context, search);
        search.telemetry(Telemetry::Leave { incidental });
    }
    true
}

/// Which of the distinctive keys an object has.
#[derive(Default)]
struct Shape<'a> {
    scopes: Option<Value<'a>>,
    spans: Option<Value<'a>>,
    has_span_id: bool,
    has_start: bool,
    has_attribute_list: bool,
    has_event_name: bool,
    is_observed: bool,
    is_timed: bool,
    has_body: bool,
}

impl<'a> Shape<'a> {
    fn of(object: Value<'a>) -> Self {
        let mut shape = Self::default();
        for (key, value) in object.members() {
            match &*key {
                "scopeSpans" | "scope_spans" | "instrumentationLibrarySpans" => {
                    shape.scopes = Some(value)
                }
                "scopeLogs" | "scope_logs" | "instrumentationLibraryLogs" => {
                    shape.scopes = Some(value)
                }
                "spans" => shape.spans = Some(value),
                "spanId" | "spanID" | "span_id" => shape.has_span_id = true,
                // The console exporter's.
                "context" if value.has(&["span_id"]) && object.has(&["start_time"]) => {
                    (shape.has_span_id, shape.has_start) = (true, true);
                }
                "startTimeUnixNano" | "start_time_unix_nano" | "operationName" => {
                    shape.has_start = true
                }
                "attributes" | "tags" => {
                    shape.has_attribute_list |= Attributes::is_list(value);
                    shape.has_event_name |= value.get("event.name").is_some();
                }
                "observedTimeUnixNano" | "observed_time_unix_nano" => shape.is_observed = true,
                "timeUnixNano" | "time_unix_nano" => shape.is_timed = true,
                "body" | "severityNumber" | "eventName" => shape.has_body = true,
                _ => {}
            }
        }
        shape
    }

    /// The resources, if the object is an OTLP batch or a Jaeger trace.
    fn group<'s>(&self, object: Value<'a>) -> Option<Telemetry<'s, 'a>> {
        if let Some(scopes) = self.scopes {
            let inner = scopes
                .items()
                .take(1)
                .flat_map(Value::members)
                .map(|(_, list)| list);
            let continues = std::iter::once(scopes)
                .chain(inner)
                .any(|list| list.first_index() > 0);
            let resource = object
                .get("resource")
                .map(|resource| (String::new(), Attributes::of(resource)));
            return Some(Telemetry::Group {
                continues,
                resources: resource.into_iter().collect(),
            });
        }
        let spans = self.spans.filter(|spans| {
            spans
                .items()
                .take(1)
                .any(|span| span.get("spanID").is_some())
        })?;
        let processes = object.all("processes").flat_map(Value::members);
        let resources = processes
            .map(|(id, process)| (id.into_owned(), Attributes::of(process)))
            .collect();
        Some(Telemetry::Group {
            continues: spans.first_index() > 0,
            resources,
        })
    }

    /// A span id alone is not enough: gateways put one on lines that wrap a message.
    fn is_record(&self, object: Value<'a>) -> bool {
        (self.has_span_id && (self.has_start || self.has_attribute_list))
            || self.is_observed
            || (self.has_body && (self.is_timed || self.has_event_name))
            || (self.has_attribute_list && {
                let span = Span::of(object);
                span.kind.is_some()
                    || span
                        .arguments()
                        .or(span.attributes.first(span::RESULTS))
                        .is_some()
            })
    }
}
