//! Sets the spans of one input aside as they arrive, each with the resource that it belongs to.

use std::collections::HashMap;
use std::io;
use std::mem::take;

use super::note::{Resource, SpanNote, StoredSpan};
use super::partition::{GatheredTrace, Partition};
use super::store::{RecordList, Store};

/// The traces of one input.
#[derive(Default)]
pub(crate) struct Traces {
    store: Store,
    partition: Partition,
    /// The current group's spans, with their process ids. Jaeger writes processes after their
    /// spans.
    waiting: RecordList,
    /// The current group's resources, by process id.
    resources: HashMap<String, Resource>,
    /// The process of the span whose messages are arriving.
    current_process: Option<String>,
    /// How many spans have been set aside.
    spans: u64,
    /// Why spans could not be set aside. After that, no trace is known to be whole.
    failure: Option<io::Error>,
    /// The input has had a span or a log record.
    is_export: bool,
    /// How many messages were definitions or errors, which are exported even with payloads off.
    incidental: u64,
}

impl Traces {
    pub(crate) fn add(&mut self, note: SpanNote) {
        match note {
            SpanNote::Group {
                continues,
                resources,
            } => {
                if !continues {
                    self.unless_failed(Self::end_group);
                    self.resources.clear();
                }
                self.resources.extend(resources);
            }
            SpanNote::Enter { process, span } => {
                if let Some(mut span) = span {
                    span.order = self.spans;
                    self.spans += 1;
                    self.unless_failed(|traces| {
                        traces.waiting.push(&mut traces.store, &(span, &process))
                    });
                }
                self.is_export = true;
                self.current_process = Some(process);
            }
            SpanNote::Leave { incidental } => {
                self.current_process = None;
                self.incidental += incidental;
            }
        }
    }

    /// Runs `step` unless an earlier one has failed, and notes its failure.
    fn unless_failed(&mut self, step: impl FnOnce(&mut Self) -> io::Result<()>) {
        if self.failure.is_none() {
            self.failure = step(self).err();
        }
    }

    /// Moves the group's spans to the partition, now that their resources are known. Each resource
    /// is stored once.
    fn end_group(&mut self) -> io::Result<()> {
        let mut stored_resources = HashMap::new();
        let waiting = take(&mut self.waiting);
        waiting.drain(&mut self.store, |store, record| {
            let (span, process): (StoredSpan, String) = record;
            if let Some(resource) = self.resources.remove(&process) {
                stored_resources.insert(process.clone(), store.put(&resource)?);
            }
            let resource = stored_resources.get(&process).copied();
            self.partition.push(store, &(span, resource))
        })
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

    /// Hands over each trace, in no fixed order, and returns the store with whatever `visit` put in
    /// it.
    pub(super) fn drain(
        &mut self,
        limit: usize,
        mut visit: impl FnMut(&mut Store, GatheredTrace) -> io::Result<()>,
    ) -> io::Result<Store> {
        self.unless_failed(Self::end_group);
        if let Some(error) = self.failure.take() {
            return Err(error);
        }
        take(&mut self.partition).drain(&mut self.store, limit, &mut visit)?;
        Ok(take(&mut self.store))
    }
}
