//! The structure of an export, as the parallel stage hands it to the ordered one.

use std::borrow::Cow;

use atrx_traffic::Locator;
use atrx_traffic::otel::{Attributes, Span, Telemetry};
use serde::{Deserialize, Serialize};

use super::attributes::NeededAttributes;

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

#[derive(Serialize, Deserialize)]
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
            session: attributes.session().map(Cow::into_owned),
            server: server.map(Cow::into_owned),
        }
    }

    /// Gives one of its spans the session and the server that the span lacks.
    pub(super) fn fill_labels(&self, span: &mut StoredSpan) {
        if span.session.is_none() {
            span.session.clone_from(&self.session);
        }
        if span.server.is_none() {
            span.server.clone_from(&self.server);
        }
    }
}

/// What trace rules and their findings need of a span.
#[derive(Default, Clone, Serialize, Deserialize)]
pub(crate) struct StoredSpan {
    pub(crate) trace: String,
    pub(crate) id: String,
    /// Its number among the spans of the file.
    pub(crate) order: u64,
    pub(crate) line: u64,
    pub(crate) path: String,
    pub(crate) start: Option<u64>,
    pub(crate) session: Option<String>,
    pub(crate) server: Option<String>,
    pub(crate) tool: Option<String>,
    pub(super) kind: Option<String>,
    /// A JSON object.
    pub(super) attributes: Box<str>,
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
        Some(Self {
            trace,
            id,
            order: 0,
            line,
            path,
            start: span.start(),
            session: span.attributes.session().map(Cow::into_owned),
            server: span.attributes.server().map(Cow::into_owned),
            tool: span.tool().map(Cow::into_owned),
            kind: span.kind.clone(),
            attributes: needed.of_span(span),
        })
    }

    /// An estimate of the bytes that it takes in memory.
    pub(super) fn bytes(&self) -> usize {
        let labels = [&self.session, &self.server, &self.tool, &self.kind]
            .into_iter()
            .flatten();
        size_of::<Self>()
            + self.trace.len()
            + self.id.len()
            + self.path.len()
            + self.attributes.len()
            + labels.map(String::len).sum::<usize>()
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
