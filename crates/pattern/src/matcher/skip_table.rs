//! Skips the positions at which a state can't go on, by the next three bytes.
//!
//! After `.{0,200}` the search could continue at 200 positions. Nearly all fail at once, and a table
//! look-up finds that out far more cheaply than the graph does.

use super::graph::{ByteSet, Graph, Label, State, Traversal};
use super::reader::Reader;
use crate::syntax::Assertion;
use crate::text::{KELVIN, LONG_S};

const DEPTH: usize = 3;
/// Past this many edges the table gives up, and lets every position through.
const MAX_EDGES: usize = 1024;

/// The ways on from a state are spread over eight buckets, one bit each. A position is worth a try if
/// one bucket accepts all three of its bytes.
#[derive(Debug)]
pub(super) struct SkipTable {
    /// For each byte of text, a byte of buckets for each depth.
    buckets: [u32; 256],
    /// Every way on needs the start or the end of the text.
    only_at_ends: bool,
}

/// The bytes that a way on may begin with.
#[derive(Clone, Copy)]
struct Path {
    bytes: [ByteSet; DEPTH],
    known: usize,
}

impl Path {
    fn push(&mut self, bytes: ByteSet) {
        if self.known < DEPTH {
            self.bytes[self.known] = bytes;
            self.known += 1;
        }
    }

    fn ended(self) -> Self {
        Self {
            known: DEPTH,
            ..self
        }
    }
}

impl SkipTable {
    pub(super) fn new(graph: &Graph, state: State, traversal: Traversal) -> Self {
        let Some(mut paths) = paths(graph, state, traversal) else {
            return Self {
                buckets: [0x01_0101; 256],
                only_at_ends: false,
            };
        };
        let mut merged = [[[0_u64; 4]; DEPTH]; 8];
        // Paths that start alike lose least by sharing a bucket.
        paths.sort_unstable_by_key(|path| path.bytes[0].0);
        for (index, path) in paths.iter().enumerate() {
            let words = merged[index * 8 / paths.len()].as_flattened_mut();
            words
                .iter_mut()
                .zip(path.bytes.iter().flat_map(|set| set.0))
                .for_each(|(sum, word)| *sum |= word);
        }
        let mut buckets = [0; 256];
        for (bucket, sets) in merged.iter().enumerate() {
            for (index, &(mut word)) in sets.as_flattened().iter().enumerate() {
                while word != 0 {
                    buckets[index % 4 * 64 + word.trailing_zeros() as usize] |=
                        1 << (index / 4 * 8 + bucket);
                    word &= word - 1;
                }
            }
        }
        Self {
            buckets,
            only_at_ends: paths.is_empty(),
        }
    }

    /// The first step in `first..=last` that is worth a try. The ends of the text always are.
    #[inline]
    pub(super) fn next<const BACKWARD: bool>(
        &self,
        reader: &Reader<'_, BACKWARD>,
        first: usize,
        last: usize,
    ) -> Option<usize> {
        let stop = (last + 1).min((reader.len() + 1).saturating_sub(DEPTH));
        let mut step = first;
        if step > 0 && step < stop {
            if self.only_at_ends {
                step = stop;
            }
            // Each byte is looked up once. Its answers for the three depths move along as the step does.
            let mut alive = 0;
            let ends_path = |byte: u8| {
                alive = (alive << 8 | 0xFF) & self.buckets[usize::from(byte)];
                alive >> (8 * (DEPTH - 1)) != 0
            };
            step = reader
                .find(step, stop + DEPTH - 1, ends_path)
                .map_or(stop, |end| end + 1 - DEPTH);
        }
        (step <= last).then_some(step)
    }
}

fn paths(graph: &Graph, state: State, traversal: Traversal) -> Option<Vec<Path>> {
    let edges = graph.edges(traversal);
    let mut open = vec![(
        state,
        Path {
            bytes: [ByteSet::ALL; DEPTH],
            known: 0,
        },
    )];
    let (mut done, mut allowance) = (Vec::new(), MAX_EDGES);
    while let Some((state, start)) = open.pop() {
        if start.known == DEPTH || state == traversal.goal {
            done.push(start);
            continue;
        }
        for edge in &edges.all[edges.of(state)] {
            allowance = allowance.checked_sub(1)?;
            let mut path = start;
            match edge.label {
                Label::Assert(Assertion::Start | Assertion::End) => continue,
                Label::Text { from, to } => {
                    let text = &graph.text[from as usize..to as usize];
                    for nth in 0..text.len().min(DEPTH) {
                        let wanted = text[if traversal.backward {
                            text.len() - 1 - nth
                        } else {
                            nth
                        }];
                        let mut bytes = ByteSet::default();
                        let spellings =
                            [wanted, wanted.to_ascii_uppercase(), KELVIN, LONG_S].into_iter();
                        spellings
                            .filter(|&b| graph.fold[usize::from(b)] == wanted)
                            .for_each(|b| bytes.add(b));
                        path.push(bytes);
                    }
                }
                Label::Run {
                    class, min, max, ..
                }
                | Label::Backreference {
                    class, min, max, ..
                } => {
                    let class = &graph.classes[class as usize];
                    let mut count = 0;
                    while count < max && path.known < DEPTH {
                        if count >= min {
                            open.push((edge.to, path));
                        }
                        path.push(class.bytes);
                        path = if class.has_pairs { path.ended() } else { path };
                        count += 1;
                    }
                }
                _ => {}
            }
            open.push((edge.to, path));
        }
    }
    Some(done)
}
