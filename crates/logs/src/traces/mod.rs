//! Gathers a file's spans into traces. A trace's last span may come anywhere, so trace rules run at
//! the file's end, on the little that was kept of each span.

mod needs;
mod note;

use std::collections::{HashMap, HashSet};

use atrx_engine::Trace;
use serde_json::{Map, Value, json};

pub(crate) use self::needs::Needs;
use self::note::Kept;
pub(crate) use self::note::Note;
use self::note::Resource;
use crate::finding::Finding;

/// What a map's entry and its allocations take besides their text.
const OVERHEAD: usize = 192;

/// What a span of the longest trace is charged besides, since a trace is unpacked to be judged.
const UNPACKED: usize = 1024;

/// A group's number, and a process id in it. Jaeger writes its processes after their spans.
type ResourceKey = (u64, String);

/// The traces of one input.
#[derive(Default)]
pub(crate) struct Traces {
    /// `None` for a trace that lost a span to the limit: half a trace could give a false finding.
    spans: HashMap<String, Option<Vec<(Kept, ResourceKey)>>>,
    resources: HashMap<ResourceKey, Resource>,
    group: u64,
    /// Whether a kept span belongs to the current group.
    group_is_used: bool,
    group_keys: Vec<ResourceKey>,
    /// The resource of the span whose messages are arriving.
    current: Option<ResourceKey>,
    bytes: usize,
    longest: usize,
    is_full: bool,
    is_export: bool,
    incidental: u64,
}

impl Traces {
    /// Returns a span's line if it is the first that doesn't fit in `limit` bytes.
    pub(crate) fn add(&mut self, note: Note, limit: usize) -> Option<u64> {
        match note {
            Note::Group { continues, resources } => self.add_group(continues, resources),
            Note::Enter { process, span } => {
                let key = (self.group, process);
                (self.is_export, self.current) = (true, Some(key.clone()));
                let (trace, mut span) = span?;
                span.order = self.bytes;
                if self.bytes + self.longest * UNPACKED > limit {
                    self.spans.entry(trace).and_modify(|spans| *spans = None);
                    return (!std::mem::replace(&mut self.is_full, true)).then_some(span.line);
                }
                self.bytes += span.bytes() + trace.len() + key.1.len() + OVERHEAD;
                self.group_is_used = true;
                let spans =
                    self.spans.entry(trace).or_insert_with(|| Some(Vec::with_capacity(1))).as_mut()?;
                spans.push((*span, key));
                self.longest = self.longest.max(spans.len());
            }
            Note::Leave { incidental } => {
                (self.current, self.incidental) = (None, self.incidental + incidental)
            }
        }
        None
    }

    fn add_group(&mut self, continues: bool, resources: Vec<(String, Resource)>) {
        if !continues {
            for key in std::mem::take(&mut self.group_keys) {
                if !self.group_is_used {
                    self.resources.remove(&key);
                } else if let Some(resource) = self.resources.get(&key) {
                    self.bytes += resource.attributes.len() + key.1.len() + 2 * OVERHEAD;
                }
            }
            (self.group, self.group_is_used) = (self.group + 1, false);
        }
        for (process, resource) in resources {
            self.group_keys.push((self.group, process.clone()));
            self.resources.insert((self.group, process), resource);
        }
    }

    /// Gives a finding in the current span the session and server of its resource, if it has none.
    pub(crate) fn label(&self, finding: &mut Finding) {
        if let Some(resource) = self.current.as_ref().and_then(|key| self.resources.get(key)) {
            resource.label(&mut finding.session, &mut finding.server);
        }
    }

    /// Whether the input is an export in whose `messages` there was no call, result or text.
    pub(crate) fn lacks_payloads(&self, messages: u64) -> bool {
        self.is_export && messages <= self.incidental
    }

    /// Takes each whole trace, with its id and its spans in the order of their start.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (String, Trace, Vec<Kept>)> {
        let resources = &self.resources;
        self.spans.drain().filter_map(move |(id, spans)| {
            let (mut spans, mut seen) = (spans?, HashSet::new());
            // An exporter that retries sends a span twice.
            spans.retain(|(span, _)| seen.insert((span.id.clone(), span.start, span.attributes.clone())));
            spans.sort_by_key(|(span, _)| span.start);
            let json = spans.iter_mut().map(|(span, key)| {
                let mut attributes = Map::new();
                if let Some(resource) = resources.get(key) {
                    attributes = object(&resource.attributes);
                    resource.label(&mut span.session, &mut span.server);
                }
                attributes.extend(object(&span.attributes));
                json!({"id": span.id, "kind": span.kind, "attributes": attributes})
            });
            let trace = Value::from_iter([("spans", Value::from_iter(json))]);
            let trace =
                Trace::from_json(&trace).expect("every span is an object with an object of attributes");
            Some((id, trace, spans.into_iter().map(|(span, _)| span).collect()))
        })
    }
}

impl Resource {
    fn label(&self, session: &mut Option<String>, server: &mut Option<String>) {
        *session = session.take().or_else(|| self.session.clone());
        *server = server.take().or_else(|| self.server.clone());
    }
}

fn object(json: &str) -> Map<String, Value> {
    serde_json::from_str(json).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_only_whole_traces_are_judged_and_it_is_said_once() {
        let mut traces = Traces::default();
        let reported = [("whole", 1), ("torn", 2), ("torn", 3), ("late", 4)].map(|(trace, line)| {
            let span = Kept {
                id: line.to_string(),
                line,
                order: 0,
                path: String::new(),
                start: None,
                session: None,
                server: None,
                tool: None,
                kind: None,
                attributes: format!("{{}}{:1000}", "").into(),
            };
            traces
                .add(Note::Enter { process: String::new(), span: Some((trace.into(), Box::new(span))) }, 3000)
        });
        assert_eq!(reported, [None, None, Some(3), None]);
        assert_eq!(traces.drain().map(|(id, ..)| id).collect::<Vec<_>>(), ["whole"]);
    }
}
