//! The structure of an export, as the parallel stage hands it to the ordered one.

use atrx_traffic::Locator;
use atrx_traffic::otel::{Attributes, Span, Telemetry};
use serde::{Deserialize, Serialize};

use super::attributes::NeededAttributes;
use crate::origin::{Origin, label};
use crate::spool::store::Extent;

/// A [`Telemetry`] that borrows nothing from the input.
pub(crate) enum SpanNote {
    Group {
        continues: bool,
        resources: Vec<(String, Resource)>,
    },
    /// It holds the span only if a trace rule runs.
    Enter {
        process: String,
        span: Option<Box<StoredSpan>>,
    },
    Leave {
        incidental: u64,
    },
}

pub(crate) struct Resource {
    /// A JSON object.
    pub(super) attributes: Box<str>,
    pub(crate) session: Option<String>,
    pub(crate) server: Option<String>,
}

impl Resource {
    fn of(attributes: &Attributes<'_>, needed: Option<&NeededAttributes>) -> Self {
        let server = attributes
            .server()
            .or_else(|| attributes.label(&["service.name"]));
        Self {
            attributes: match needed {
                Some(needed) => needed.of_resource(attributes),
                None => Box::default(),
            },
            session: label(attributes.session().as_deref()),
            server: label(server.as_deref()),
        }
    }
}

/// What trace rules and their findings need of a span.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSpan {
    pub(super) trace: String,
    pub(super) id: String,
    /// Its number among the spans of the scan.
    pub(super) order: u64,
    /// It has no time, which only a finding needs as text.
    pub(super) origin: Origin,
    pub(super) start: Option<u64>,
    pub(super) kind: Option<String>,
    /// A JSON object.
    pub(super) attributes: Box<str>,
    /// Where the attributes of its resource are stored.
    pub(super) resource: Option<Extent>,
}

impl StoredSpan {
    /// Returns `None` for a span that is in no trace.
    fn of(span: &Span<'_>, needed: &NeededAttributes, locator: &mut Locator<'_>) -> Option<Self> {
        let trace = span.trace_id()?.into_owned();
        let line = locator.line(span.value.offset());
        let path = locator.path_here();
        let id = match span.value.label(&["spanId", "spanID", "span_id"]) {
            Some(id) => id.into_owned(),
            None => format!("{line}:{path}"),
        };
        let origin = Origin {
            line,
            path: Some(path),
            session: label(span.attributes.session().as_deref()),
            server: label(span.attributes.server().as_deref()),
            tool: label(span.tool().as_deref()),
            ..Origin::default()
        };
        Some(Self {
            trace,
            id,
            order: 0,
            origin,
            start: span.start(),
            kind: span.kind.clone(),
            attributes: needed.of_span(span),
            resource: None,
        })
    }
}

impl SpanNote {
    pub(crate) fn of(
        telemetry: Telemetry<'_, '_>,
        needed: Option<&NeededAttributes>,
        locator: &mut Locator<'_>,
    ) -> Self {
        match telemetry {
            Telemetry::Group {
                continues,
                resources,
            } => {
                let resources = resources
                    .into_iter()
                    .map(|(process, attributes)| (process, Resource::of(&attributes, needed)))
                    .collect();
                Self::Group {
                    continues,
                    resources,
                }
            }
            Telemetry::Enter(span) => {
                let stored = needed.and_then(|needed| StoredSpan::of(span, needed, locator));
                let process = span.value.label(&["processID"]).unwrap_or_default();
                Self::Enter {
                    process: process.into_owned(),
                    span: stored.map(Box::new),
                }
            }
            Telemetry::Leave { incidental } => Self::Leave { incidental },
        }
    }
}
