//! Sets the spans of one input aside as they arrive, each with the resource that it belongs to.

use std::collections::HashMap;
use std::io;
use std::mem::take;

use super::note::{Resource, SpanNote, StoredSpan};
use super::partition::{Gathered, Partition};
use super::store::{List, Store};

/// The traces of one input.
#[derive(Default)]
pub(crate) struct Traces {
    store: Store,
    partition: Partition,
    /// The current group's spans, with their process ids. Jaeger writes processes after their spans.
    waiting: List,
    /// The current group's, by process id.
    resources: HashMap<String, Resource>,
    /// The process of the span whose messages are arriving.
    current: Option<String>,
    spans: u64,
    /// Why spans could not be set aside. After that, no trace is known to be whole.
    failure: Option<io::Error>,
    is_export: bool,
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
                    self.attempt(Self::end_group);
                    self.resources.clear();
                }
                self.resources.extend(resources);
            }
            SpanNote::Enter { process, span } => {
                if let Some(mut span) = span {
                    span.order = self.spans;
                    self.spans += 1;
                    self.attempt(|traces| {
                        traces.waiting.push(&mut traces.store, &(span, &process))
                    });
                }
                self.is_export = true;
                self.current = Some(process);
            }
            SpanNote::Leave { incidental } => {
                self.current = None;
                self.incidental += incidental;
            }
        }
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> io::Result<()>) {
        if self.failure.is_none() {
            self.failure = step(self).err();
        }
    }

    fn end_group(&mut self) -> io::Result<()> {
        let mut stored = HashMap::new();
        take(&mut self.waiting).drain(
            &mut self.store,
            |store, (span, process): (StoredSpan, String)| {
                if let Some(resource) = self.resources.remove(&process) {
                    stored.insert(process.clone(), store.put(&resource)?);
                }
                self.partition
                    .push(store, &(span, stored.get(&process).copied()))
            },
        )
    }

    /// The resource of the span whose messages are arriving, which may name their session and server.
    pub(crate) fn current_resource(&self) -> Option<&Resource> {
        self.resources.get(self.current.as_ref()?)
    }

    /// Whether the input is an export in whose `messages` there was no call, result or text.
    pub(crate) fn lacks_payloads(&self, messages: u64) -> bool {
        self.is_export && messages <= self.incidental
    }

    /// Hands over each trace, in no fixed order, and returns the store with whatever `judge` put in it.
    pub(super) fn drain(
        &mut self,
        limit: usize,
        mut judge: impl FnMut(&mut Store, Gathered) -> io::Result<()>,
    ) -> io::Result<Store> {
        self.attempt(Self::end_group);
        self.failure.take().map_or(Ok(()), Err)?;
        take(&mut self.partition).drain(&mut self.store, limit, &mut judge)?;
        Ok(take(&mut self.store))
    }
}
