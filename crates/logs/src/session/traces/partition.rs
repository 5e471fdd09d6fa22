//! Spans divided by trace id, so that only a few traces are in memory at a time.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io;

use atrx_engine::Trace;
use serde_json::{Map, Value, json};

use super::note::{Resource, StoredSpan};
use super::store::{Extent, RecordList, Store};

const BUCKETS: u64 = 64;

/// A larger bucket is divided again.
const MAX_BUCKET_BYTES: usize = 1 << 20;

/// What a span takes besides its text, once its trace is unpacked to be judged.
const UNPACKED_SPAN_BYTES: usize = 1216;

/// A span, with where its resource is stored.
type SpanAndResource = (StoredSpan, Option<Extent>);

pub(crate) enum GatheredTrace {
    /// Its spans are in the order of their start.
    Whole(Trace, Vec<StoredSpan>),
    /// It passed the limit at this line. Half a trace could give a false finding.
    TooLong(u64),
}

#[derive(Default)]
pub(super) struct Partition {
    /// Its key is random, so that no choice of ids can crowd one bucket.
    hasher: RandomState,
    buckets: HashMap<u64, RecordList>,
}

impl Partition {
    pub(super) fn push(&mut self, store: &mut Store, record: &SpanAndResource) -> io::Result<()> {
        let (span, _) = record;
        let bucket = self.hasher.hash_one(&span.trace) % BUCKETS;
        self.buckets.entry(bucket).or_default().push(store, record)
    }

    /// Hands over each trace, in no fixed order. `limit` is the most bytes that one may visit.
    pub(super) fn drain(
        self,
        store: &mut Store,
        limit: usize,
        visit: &mut impl FnMut(&mut Store, GatheredTrace) -> io::Result<()>,
    ) -> io::Result<()> {
        // Spans that all fell in one bucket are one long trace, or by rare chance two, so dividing
        // them again would not help.
        let did_divide = self.buckets.len() > 1;
        for bucket in self.buckets.into_values() {
            if did_divide && bucket.bytes() > MAX_BUCKET_BYTES {
                let mut finer = Self::default();
                bucket.drain(store, |store, span| finer.push(store, &span))?;
                finer.drain(store, limit, visit)?;
            } else {
                drain_bucket(bucket, store, limit, visit)?;
            }
        }
        Ok(())
    }
}

/// The spans of one trace, as they are read from a bucket.
#[derive(Default)]
struct PartialTrace {
    spans: Vec<SpanAndResource>,
    bytes: usize,
    /// The line at which it passed the limit, and lost its spans.
    too_long_at: Option<u64>,
}

impl PartialTrace {
    fn add(&mut self, span: StoredSpan, resource: Option<Extent>, limit: usize) {
        if self.too_long_at.is_some() {
            return;
        }
        let resource_bytes = resource.map_or(0, |extent| extent.length);
        self.bytes += span.bytes() + resource_bytes + UNPACKED_SPAN_BYTES;
        if self.bytes > limit {
            self.too_long_at = Some(span.line);
            self.spans = Vec::new();
        } else {
            self.spans.push((span, resource));
        }
    }
}

/// Reads a whole bucket into memory, and hands over each of its traces.
fn drain_bucket(
    bucket: RecordList,
    store: &mut Store,
    limit: usize,
    visit: &mut impl FnMut(&mut Store, GatheredTrace) -> io::Result<()>,
) -> io::Result<()> {
    let mut traces: HashMap<String, PartialTrace> = HashMap::new();
    bucket.drain(store, |_, (span, resource): SpanAndResource| {
        let trace = traces.entry(span.trace.clone()).or_default();
        trace.add(span, resource, limit);
        Ok(())
    })?;
    for trace in traces.into_values() {
        let gathered = match trace.too_long_at {
            Some(line) => GatheredTrace::TooLong(line),
            None => unpack(store, trace.spans)?,
        };
        visit(store, gathered)?;
    }
    Ok(())
}

/// Makes the trace that rules read. Each span has its resource's attributes under its own.
fn unpack(store: &mut Store, mut spans: Vec<SpanAndResource>) -> io::Result<GatheredTrace> {
    // An exporter that retries sends a span twice.
    let mut seen = HashSet::new();
    spans.retain(|(span, _)| seen.insert((span.id.clone(), span.start, span.attributes.clone())));
    spans.sort_by_key(|(span, _)| span.start);

    let mut resources: HashMap<Extent, Resource> = HashMap::new();
    let mut json_spans = Vec::with_capacity(spans.len());
    for (span, extent) in &mut spans {
        let mut attributes = Map::new();
        if let Some(extent) = *extent {
            let resource = match resources.entry(extent) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(store.get(extent)?),
            };
            attributes = parse_object(&resource.attributes);
            resource.fill_labels(span);
        }
        attributes.extend(parse_object(&span.attributes));
        json_spans.push(json!({"id": span.id, "kind": span.kind, "attributes": attributes}));
    }

    // `json!` would copy the spans.
    let json = Value::from_iter([("spans", Value::Array(json_spans))]);
    let trace =
        Trace::from_json(&json).expect("every span is an object with an object of attributes");
    let spans = spans.into_iter().map(|(span, _)| span).collect();
    Ok(GatheredTrace::Whole(trace, spans))
}

fn parse_object(json: &str) -> Map<String, Value> {
    serde_json::from_str(json).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn traces_come_back_whole_from_disk_and_only_a_long_one_is_refused() {
        let mut store = Store::default();
        let mut partition = Partition::default();
        for line in 0..3000_u64 {
            let trace = if line % 2 == 0 {
                "long".into()
            } else {
                (line % 1000).to_string()
            };
            let attributes = format!("{{}}{:1000}", "").into();
            let span = StoredSpan {
                trace,
                id: line.to_string(),
                line,
                attributes,
                ..StoredSpan::default()
            };
            partition.push(&mut store, &(span, None)).unwrap();
        }
        let mut lengths = Vec::new();
        let mut refused = Vec::new();
        let mut visit = |_: &mut Store, gathered| {
            match gathered {
                GatheredTrace::Whole(_, spans) => lengths.push(spans.len()),
                GatheredTrace::TooLong(line) => refused.push(line),
            }
            Ok(())
        };
        partition.drain(&mut store, 9000, &mut visit).unwrap();
        assert_eq!(lengths, [3; 500]);
        assert_eq!(refused, [6]);
    }
}
