//! What the parallel stage keeps of an export for the ordered one. It borrows nothing.

use std::borrow::Cow;

use atrx_traffic::Locator;
use atrx_traffic::otel::Telemetry;
use serde::{Deserialize, Serialize};

use super::attributes::NeededAttributes;

pub(crate) enum SpanNote {
    Group {
        continues: bool,
        resources: Vec<(String, Resource)>,
    },
    /// With the span, if there are trace rules to keep it for.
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
    pub(super) fn label(&self, session: &mut Option<String>, server: &mut Option<String>) {
        *session = session.take().or_else(|| self.session.clone());
        *server = server.take().or_else(|| self.server.clone());
    }
}

/// What trace rules and their findings need of a span.
#[derive(Default, Clone, Serialize, Deserialize)]
pub(crate) struct StoredSpan {
    pub(crate) trace: String,
    pub(crate) id: String,
    /// Rises through the file, also within a line.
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
    /// About what it takes in memory.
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
        seen: Telemetry<'_, '_>,
        needs: Option<&NeededAttributes>,
        locator: &mut Locator<'_>,
    ) -> Self {
        let owned = |label: Option<Cow<'_, str>>| label.map(Cow::into_owned);
        match seen {
            Telemetry::Group {
                continues,
                resources,
            } => {
                let resources = resources.into_iter().map(|(id, attributes)| {
                    let (session, server) =
                        (owned(attributes.session()), owned(attributes.server()));
                    let server = server.or_else(|| owned(attributes.label(&["service.name"])));
                    let attributes = needs
                        .map(|needs| needs.of_resource(&attributes))
                        .unwrap_or_default();
                    (
                        id,
                        Resource {
                            attributes,
                            session,
                            server,
                        },
                    )
                });
                Self::Group {
                    continues,
                    resources: resources.collect(),
                }
            }
            Telemetry::Enter(span) => {
                let kept = span.trace_id().zip(needs).map(|(trace, needs)| {
                    let (line, path) = (locator.line(span.value.offset()), locator.path_here());
                    let id = owned(span.value.label(&["spanId", "spanID", "span_id"]));
                    let kept = StoredSpan {
                        trace: trace.into_owned(),
                        id: id.unwrap_or_else(|| format!("{line}:{path}")),
                        order: 0,
                        line,
                        path,
                        start: span.start(),
                        session: owned(span.attributes.session()),
                        server: owned(span.attributes.server()),
                        tool: owned(span.tool()),
                        kind: span.kind.clone(),
                        attributes: needs.of_span(span),
                    };
                    Box::new(kept)
                });
                Self::Enter {
                    process: owned(span.value.label(&["processID"])).unwrap_or_default(),
                    span: kept,
                }
            }
            Telemetry::Leave { incidental } => Self::Leave { incidental },
        }
    }
}
