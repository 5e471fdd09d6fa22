//! Spans divided by trace id, so that only a few traces are in memory at a time.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io;

use atrx_engine::Trace;
use serde_json::{Map, Value, json};

use super::note::{Resource, StoredSpan};
use super::store::{Extent, List, Store};

const PARTS: u64 = 64;

/// A larger part is divided again.
const PART_BYTES: usize = 1 << 20;

/// What a span takes besides its text, once its trace is unpacked to be judged.
const UNPACKED: usize = 1216;

/// A span, with where its resource is stored.
type SpanAndResource = (StoredSpan, Option<Extent>);

pub(crate) enum Gathered {
    /// With its spans in the order of their start.
    Whole(Trace, Vec<StoredSpan>),
    /// It passed the limit at this line. Half a trace could give a false finding.
    TooLong(u64),
}

#[derive(Default)]
pub(super) struct Partition {
    /// Random, so that no choice of ids can crowd one part.
    hasher: RandomState,
    parts: HashMap<u64, List>,
}

impl Partition {
    pub(super) fn push(&mut self, store: &mut Store, span: &SpanAndResource) -> io::Result<()> {
        self.parts
            .entry(self.hasher.hash_one(&span.0.trace) % PARTS)
            .or_default()
            .push(store, span)
    }

    /// Hands over each trace, in no fixed order. `limit` is the most bytes that one may take.
    pub(super) fn drain(
        self,
        store: &mut Store,
        limit: usize,
        take: &mut impl FnMut(&mut Store, Gathered) -> io::Result<()>,
    ) -> io::Result<()> {
        // What didn't divide is one long trace, or by rare chance two.
        let did_divide = self.parts.len() > 1;
        for part in self.parts.into_values() {
            if did_divide && part.bytes() > PART_BYTES {
                let mut finer = Self::default();
                part.drain(store, |store, span| finer.push(store, &span))?;
                finer.drain(store, limit, take)?;
                continue;
            }
            let mut traces = HashMap::<String, (usize, Result<Vec<SpanAndResource>, u64>)>::new();
            part.drain(store, |_, (span, resource): SpanAndResource| {
                let (bytes, trace) = traces
                    .entry(span.trace.clone())
                    .or_insert((0, Ok(Vec::new())));
                *bytes += span.bytes() + resource.map_or(0, |extent| extent.length) + UNPACKED;
                match trace {
                    Ok(_) if *bytes > limit => *trace = Err(span.line),
                    Ok(spans) => spans.push((span, resource)),
                    Err(_) => {}
                }
                Ok(())
            })?;
            for (_, trace) in traces.into_values() {
                let gathered = match trace {
                    Ok(spans) => unpack(store, spans)?,
                    Err(line) => Gathered::TooLong(line),
                };
                take(store, gathered)?;
            }
        }
        Ok(())
    }
}

fn unpack(store: &mut Store, mut spans: Vec<SpanAndResource>) -> io::Result<Gathered> {
    let mut seen = HashSet::new();
    // An exporter that retries sends a span twice.
    spans.retain(|(span, _)| seen.insert((span.id.clone(), span.start, span.attributes.clone())));
    spans.sort_by_key(|(span, _)| span.start);
    let mut resources = HashMap::<Extent, Resource>::new();
    for extent in spans
        .iter()
        .filter_map(|(_, extent)| *extent)
        .collect::<HashSet<_>>()
    {
        resources.insert(extent, store.get(extent)?);
    }
    let json = spans.iter_mut().map(|(span, extent)| {
        let mut attributes = Map::new();
        if let Some(resource) = extent.and_then(|extent| resources.get(&extent)) {
            attributes = object(&resource.attributes);
            resource.label(&mut span.session, &mut span.server);
        }
        attributes.extend(object(&span.attributes));
        json!({"id": span.id, "kind": span.kind, "attributes": attributes})
    });
    let trace = Value::from_iter([("spans", Value::from_iter(json))]);
    let trace =
        Trace::from_json(&trace).expect("every span is an object with an object of attributes");
    Ok(Gathered::Whole(
        trace,
        spans.into_iter().map(|(span, _)| span).collect(),
    ))
}

fn object(json: &str) -> Map<String, Value> {
    serde_json::from_str(json).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn traces_come_back_whole_from_disk_and_only_a_long_one_is_refused() {
        let (mut store, mut partition) = (Store::default(), Partition::default());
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
        let (mut lengths, mut refused) = (Vec::new(), Vec::new());
        let mut take = |_: &mut Store, gathered| {
            match gathered {
                Gathered::Whole(_, spans) => lengths.push(spans.len()),
                Gathered::TooLong(line) => refused.push(line),
            }
            Ok(())
        };
        partition.drain(&mut store, 9000, &mut take).unwrap();
        assert_eq!((lengths, refused), (vec![3; 500], vec![6]));
    }
}
