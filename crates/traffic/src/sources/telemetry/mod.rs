//! OpenTelemetry exports: OTLP JSON, Tempo and Jaeger.
//!
//! Spans and log records are known by their own shape, so the envelope around them doesn't matter.

mod claude_code;
mod decode;
mod keys;
mod payloads;

use super::search::{Search, Taken};
use crate::json::Value;
use crate::message::Context;
use crate::otel::span::RESULTS;
use crate::otel::{Attributes, Span, Telemetry};

pub(super) fn read<'a>(
    object: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let keys = Keys::of(object);
    if let Some(group) = keys.group(object) {
        search.telemetry(group);
    }
    if !keys.is_record(object) {
        return None;
    }
    let span = Span::of(object);
    if search.admits(object, || span.attributes.iter().count()) {
        search.telemetry(Telemetry::Enter(&span));
        let incidental = payloads::read(&span, context, search);
        search.telemetry(Telemetry::Leave { incidental });
    }
    Some(Taken::All)
}

/// Which of the distinctive keys an object has.
#[derive(Default)]
struct Keys<'a> {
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

impl<'a> Keys<'a> {
    fn of(object: Value<'a>) -> Self {
        let mut keys = Self::default();
        for (key, value) in object.members() {
            match &*key {
                "scopeSpans" | "scope_spans" | "instrumentationLibrarySpans" => {
                    keys.scopes = Some(value)
                }
                "scopeLogs" | "scope_logs" | "instrumentationLibraryLogs" => {
                    keys.scopes = Some(value)
                }
                "spans" => keys.spans = Some(value),
                "spanId" | "spanID" | "span_id" => keys.has_span_id = true,
                // The console exporter writes these.
                "context" if value.has(&["span_id"]) && object.has(&["start_time"]) => {
                    keys.has_span_id = true;
                    keys.has_start = true;
                }
                "startTimeUnixNano" | "start_time_unix_nano" | "operationName" => {
                    keys.has_start = true
                }
                "attributes" | "tags" => {
                    keys.has_attribute_list |= Attributes::is_list(value);
                    keys.has_event_name |= value.get("event.name").is_some();
                }
                "observedTimeUnixNano" | "observed_time_unix_nano" => keys.is_observed = true,
                "timeUnixNano" | "time_unix_nano" => keys.is_timed = true,
                "body" | "severityNumber" | "eventName" => keys.has_body = true,
                _ => {}
            }
        }
        keys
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
            || (self.has_attribute_list && is_about_an_agent(&Span::of(object)))
    }
}

fn is_about_an_agent(span: &Span<'_>) -> bool {
    span.kind.is_some() || span.arguments().is_some() || span.attributes.first(RESULTS).is_some()
}
