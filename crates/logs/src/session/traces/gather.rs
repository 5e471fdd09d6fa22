//! The spans of a scan, set aside by trace, and then put together to be judged.

use std::collections::hash_map::Entry as MapEntry;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::sync::Arc;

use atrx_engine::{Pack, Trace};
use atrx_traffic::Limits;
use serde_json::{Map, Value, json};

use super::findings::judge;
use super::note::{Resource, StoredSpan};
use crate::fingerprint::hash;
use crate::plan::Plan;
use crate::session::results::{Gap, GapReason, MessageResults, WaitingResults};
use crate::spool::store::{Extent, Store};
use crate::spool::{Entry, MEMORY_BYTES, Spool};

/// What a span takes besides its text, once its trace is unpacked to be judged.
const UNPACKED_SPAN_BYTES: usize = 1408;

pub(crate) struct Traces<'e> {
    pack: &'e Pack,
    /// Each waits under its `order`.
    spans: Spool<'e, u64, StoredSpan>,
    /// The attributes of each resource, which many spans may share.
    resources: Store,
    /// Those of each trace wait under the `order` of a span, and are whole once all is judged.
    pub(crate) results: WaitingResults<'e>,
    span_count: u64,
}

impl<'e> Traces<'e> {
    pub(crate) fn new(pack: &'e Pack) -> Self {
        Self {
            pack,
            spans: Spool::new(pack),
            resources: Store::new(MEMORY_BYTES),
            results: WaitingResults::new(pack),
            span_count: 0,
        }
    }

    pub(super) fn pack(&self) -> &'e Pack {
        self.pack
    }

    pub(super) fn next_order(&mut self) -> u64 {
        self.span_count += 1;
        self.span_count - 1
    }

    pub(super) fn add_resource(&self, resource: &Resource) -> io::Result<Extent> {
        self.resources.append(resource.attributes.as_bytes())
    }

    pub(super) fn add_span(&self, span: &StoredSpan) -> io::Result<()> {
        self.spans.push(hash(&span.trace), &span.order, span)
    }

    /// Runs the trace rules on every trace. Returns the files that hold part of one with a finding.
    pub(crate) fn judge(&self, plan: &Plan<'_>) -> io::Result<BTreeSet<Arc<str>>> {
        let judge_trace = |entries: &mut [Entry<u64>], files: &mut BTreeSet<Arc<str>>| {
            entries.sort_by_key(|entry| entry.header);
            let (order, results) = match self.load(entries, max_trace_bytes(plan.config.limits))? {
                Ok(spans) => {
                    let (order, results) = judge(plan, self.unpack(&spans)?, &spans);
                    if !results.findings.is_empty() {
                        files.extend(spans.into_iter().map(|span| span.origin.file));
                    }
                    (order, results)
                }
                Err(gap) => {
                    let mut results = MessageResults::in_file(&gap.file);
                    results.gaps.push(gap);
                    (entries[0].header, results)
                }
            };
            self.results.push(order, self.span_count, &results)
        };
        let flagged_files = self.spans.for_each_key(plan.config.jobs, judge_trace)?;
        Ok(flagged_files.into_iter().flatten().collect())
    }

    /// The spans of one trace in the order of their start, or the place where they pass `limit`.
    /// Half a trace could give a false finding.
    fn load(
        &self,
        entries: &[Entry<u64>],
        limit: usize,
    ) -> io::Result<Result<Vec<StoredSpan>, Gap>> {
        let mut spans = Vec::new();
        let mut bytes = 0;
        for entry in entries {
            let span = self.spans.load(entry)?;
            let resource_bytes = span.resource.map_or(0, |extent| extent.length);
            bytes += entry.extent.length + resource_bytes + UNPACKED_SPAN_BYTES;
            if bytes > limit {
                return Ok(Err(Gap::at(&span.origin, GapReason::TooManySpans(limit))));
            }
            spans.push(span);
        }
        // An exporter that retries sends a span twice.
        let mut seen = HashSet::new();
        spans.retain(|span| seen.insert((span.id.clone(), span.start, span.attributes.clone())));
        spans.sort_by_key(|span| span.start);
        Ok(Ok(spans))
    }

    /// Makes the trace that rules read. Each span has its resource's attributes under its own.
    fn unpack(&self, spans: &[StoredSpan]) -> io::Result<Trace> {
        let mut resources = HashMap::new();
        let mut json_spans = Vec::with_capacity(spans.len());
        for span in spans {
            let mut attributes = match span.resource.map(|extent| resources.entry(extent)) {
                Some(MapEntry::Occupied(known)) => Map::clone(known.get()),
                Some(MapEntry::Vacant(new)) => {
                    let json = self.resources.read(*new.key())?;
                    new.insert(parse_object(&json)).clone()
                }
                None => Map::new(),
            };
            attributes.extend(parse_object(span.attributes.as_bytes()));
            json_spans.push(json!({"id": span.id, "kind": span.kind, "attributes": attributes}));
        }
        // `json!` would copy the spans.
        let json = Value::from_iter([("spans", Value::Array(json_spans))]);
        Ok(Trace::from_json(&json).expect("every span is an object with an object of attributes"))
    }
}

fn parse_object(json: &[u8]) -> Map<String, Value> {
    serde_json::from_slice(json).unwrap_or_default()
}

/// The most memory that one trace may take. It grows with the limit on a record.
fn max_trace_bytes(limits: Limits) -> usize {
    let default = Limits::default().record_bytes;
    limits
        .record_bytes
        .clamp(default, 1 << 31)
        .saturating_mul(2)
}
