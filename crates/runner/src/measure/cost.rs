//! How long each rule takes by itself.

use std::hint::black_box;
use std::time::{Duration, Instant};

use atrx_engine::{Engine, Event, Rule};
use rayon::prelude::*;

use super::chances::why_idle;
use crate::benign::Corpus;
use crate::sample::Sample;

/// The limit on bytes of text times rules. A few rules are timed on a whole corpus, and a large
/// pack on a part.
const WORK: usize = 24 << 20;

/// What a sample costs besides its bytes, so that many tiny ones don't outgrow [`WORK`].
const OVERHEAD: usize = 64;

/// The time that each rule's conditions take on a corpus.
#[derive(Clone, Debug)]
pub struct Costs {
    /// For each rule, in the pack's order. `None` for a rule that runs on no text.
    pub times: Vec<Option<Duration>>,
    /// How many samples were timed.
    pub samples: usize,
}

/// Times each rule alone, with all its conditions, on samples spread evenly over the corpus.
///
/// A pack's shared search for literals belongs to no one rule, so it is not used here.
pub fn costs(engine: &Engine, corpus: &Corpus) -> Costs {
    let rules = engine.pack().rules();
    let samples: Vec<_> = spread(corpus, WORK / rules.len().max(1))
        .map(Sample::new)
        .collect();
    let events: Vec<_> = samples
        .iter()
        .filter_map(|sample| sample.events().into_iter().next())
        .collect();
    let times = rules.par_iter().map(|rule| {
        if why_idle(engine, rule).is_some() {
            return None;
        }
        Some(time(engine, rule, &events))
    });
    Costs {
        times: times.collect(),
        samples: events.len(),
    }
}

/// Texts from all over the corpus, of about `budget` bytes in all. None takes more than an eighth.
fn spread(corpus: &Corpus, budget: usize) -> impl Iterator<Item = &str> {
    let texts = corpus
        .samples()
        .iter()
        .map(move |sample| &sample.text[..sample.text.floor_char_boundary(budget / 8)]);
    let total: usize = texts.clone().map(|text| text.len() + OVERHEAD).sum();
    texts.step_by(total.div_ceil(budget.max(1)).max(1))
}

/// Takes the quicker of two tries, to leave out compiling and most of what else the machine does.
fn time(engine: &Engine, rule: &Rule, events: &[Event<'_>]) -> Duration {
    let once = |event| {
        let start = Instant::now();
        black_box(engine.explain_case(rule, event));
        start.elapsed()
    };
    events
        .iter()
        .map(|event| once(event).min(once(event)))
        .sum()
}
