//! Follows the structure of one input, to give each of its spans the resource that it belongs to.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::sync::Arc;

use super::gather::Traces;
use super::note::{Resource, SpanNote, StoredSpan};
use crate::fingerprint::hash;
use crate::spool::Spool;
use crate::spool::store::Extent;

/// An input that may be an OpenTelemetry export.
pub(crate) struct Export<'e> {
    file: Arc<str>,
    /// The name that the file shares with its rotations.
    log: Arc<str>,
    /// The current group's resources, by process id.
    resources: HashMap<String, Resource>,
    /// Where the attributes of those that a span has needed are stored.
    stored_resources: HashMap<String, Extent>,
    /// The current group's spans whose process is not known yet. Jaeger writes that after them.
    waiting: Option<Spool<'e, (), (StoredSpan, String)>>,
    /// The process of the span whose messages are arriving.
    current_process: Option<String>,
    /// The input has had a span or a log record.
    is_export: bool,
    /// How many messages were definitions or errors, which are exported even with payloads off.
    incidental: u64,
}

impl<'e> Export<'e> {
    pub(crate) fn new(file: Arc<str>, log: Arc<str>) -> Self {
        Self {
            file,
            log,
            resources: HashMap::new(),
            stored_resources: HashMap::new(),
            waiting: None,
            current_process: None,
            is_export: false,
            incidental: 0,
        }
    }

    pub(crate) fn add(&mut self, note: SpanNote, traces: &mut Traces<'e>) -> io::Result<()> {
        match note {
            SpanNote::Group {
                continues,
                resources,
            } => {
                if !continues {
                    self.end_group(traces)?;
                }
                self.resources.extend(resources);
            }
            SpanNote::Enter { process, span } => {
                self.is_export = true;
                self.current_process = Some(process.clone());
                let Some(mut span) = span else {
                    return Ok(());
                };
                span.order = traces.next_order();
                if self.resources.contains_key(&process) {
                    return self.hand_over(*span, process, traces);
                }
                let waiting = self
                    .waiting
                    .get_or_insert_with(|| Spool::new(traces.pack()));
                waiting.push(hash(span.order), &(), &(*span, process))?;
            }
            SpanNote::Leave { incidental } => {
                self.current_process = None;
                self.incidental += incidental;
            }
        }
        Ok(())
    }

    /// Hands over the spans that were waiting, since no more resources will come for them.
    pub(crate) fn end_group(&mut self, traces: &Traces<'e>) -> io::Result<()> {
        if let Some(waiting) = self.waiting.take() {
            for spans in waiting.in_order() {
                for (span, process) in spans? {
                    self.hand_over(span, process, traces)?;
                }
            }
        }
        self.resources.clear();
        self.stored_resources.clear();
        Ok(())
    }

    fn hand_over(
        &mut self,
        mut span: StoredSpan,
        process: String,
        traces: &Traces<'e>,
    ) -> io::Result<()> {
        let origin = &mut span.origin;
        if let Some(resource) = self.resources.get(&process) {
            origin.session = origin.session.take().or_else(|| resource.session.clone());
            origin.server = origin.server.take().or_else(|| resource.server.clone());
            span.resource = Some(match self.stored_resources.entry(process) {
                Entry::Occupied(stored) => *stored.get(),
                Entry::Vacant(new) => *new.insert(traces.add_resource(resource)?),
            });
        }
        origin.file = self.file.clone();
        origin.set_session_key(&self.log);
        traces.add_span(&span)
    }

    /// The resource of the span whose messages are arriving, which may name their session and
    /// server.
    pub(crate) fn current_resource(&self) -> Option<&Resource> {
        self.resources.get(self.current_process.as_ref()?)
    }

    /// Whether the input is an export in whose `messages` there was no call, result or text.
    pub(crate) fn lacks_payloads(&self, messages: u64) -> bool {
        self.is_export && messages <= self.incidental
    }
}
