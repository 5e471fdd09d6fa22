//! Puts the messages of one session in order of time, however its files have them.

use std::cmp::Reverse;
use std::collections::HashMap;

use atrx_traffic::{Sequel, time};
use serde::{Deserialize, Serialize};

use crate::call_part::CallPart;
use crate::fingerprint::hash;
use crate::message::ExaminedMessage;

/// All that decides the place of a message.
#[derive(Serialize, Deserialize)]
pub(super) struct Arrival {
    /// Its place among all that the scan has read.
    pub(super) slot: u64,
    /// The number of its input.
    input: u32,
    line: u64,
    /// Nanoseconds since 1970.
    time: Option<i64>,
    /// The hash of its server's name. Each server may have a clock of its own.
    server: u32,
    is_wire: bool,
    is_call: bool,
    /// For an agent's record of a result, the hash of the name under which it may have been saved.
    saved_as: Option<u64>,
}

impl Arrival {
    pub(super) fn of(message: &ExaminedMessage, input: u32, slot: u64) -> Self {
        let origin = &message.origin;
        let time = origin.time.as_deref().and_then(time::parse);
        let is_wire = message.record_kind.is_none();
        let saved_as = match (&message.call_part, &message.sequel) {
            (_, Some(Sequel::SavedResult(name))) => Some(name),
            (CallPart::Answer { .. }, _) if !is_wire => origin.call_id.as_ref(),
            _ => None,
        };
        Self {
            slot,
            input,
            line: origin.line,
            time: time
                .map(|time| time.as_nanosecond().clamp(i64::MIN.into(), i64::MAX.into()) as i64),
            server: hash(&origin.server) as u32,
            is_wire,
            is_call: matches!(message.call_part, CallPart::Call { .. }),
            saved_as: saved_as.map(hash),
        }
    }
}

/// When a message counts as having happened: its time, and then its file's age.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Moment {
    time: i64,
    file: u32,
}

/// Takes the `arrivals` of one session in input order. Returns the index and the moment of each, in
/// order of time. `ages` has the place of each input, oldest first.
///
/// A message with no time stays behind the one that is before it in its file.
pub(super) fn in_order_of_time(arrivals: &[&Arrival], ages: &[u32]) -> Vec<(usize, Moment)> {
    let indices: Vec<usize> = (0..arrivals.len()).collect();
    let in_one_file = |a: &usize, b: &usize| arrivals[*a].input == arrivals[*b].input;
    let mut files: Vec<_> = indices
        .chunk_by(in_one_file)
        .map(<[usize]>::to_vec)
        .collect();
    let age = |file: &[usize]| ages[arrivals[file[0]].input as usize];
    files.sort_by_key(|file| age(file));

    let mut order = Vec::with_capacity(arrivals.len());
    let mut saved_results = HashMap::new();
    let mut time = i64::MIN;
    for mut file in files {
        let messages = || file.iter().map(|&index| arrivals[index]);
        // Where the recorder gives calls no time, any other is a server's, and is not trusted.
        let mut calls = messages().filter(|message| message.is_call).peekable();
        let is_timed = calls.peek().is_none() || calls.any(|call| call.time.is_some());
        let time_of = |index: usize| arrivals[index].time.filter(|_| is_timed);
        if is_timed && is_newest_first(messages()) {
            file.sort_by_key(|&index| Reverse(arrivals[index].line));
        }
        // An agent saves a long result in a file of its own, with no time.
        if let [only] = file[..]
            && let Arrival {
                time: None,
                saved_as: Some(name),
                ..
            } = arrivals[only]
        {
            saved_results.insert(only, *name);
        }
        time = file
            .iter()
            .find_map(|&index| time_of(index))
            .unwrap_or(time);
        for &index in &file {
            time = time_of(index).unwrap_or(time);
            let file = age(&file);
            order.push((index, Moment { time, file }));
        }
    }
    order.sort_by_key(|(_, moment)| *moment);
    if !saved_results.is_empty() {
        place_saved_results(&mut order, arrivals, &saved_results);
    }
    order
}

/// Whether one file's MCP messages mostly run backwards, so that those with equal times do too. An
/// agent's record may spread a call and its result over several lines, which never run backwards.
fn is_newest_first<'a>(messages: impl Iterator<Item = &'a Arrival>) -> bool {
    let mut latest = HashMap::new();
    let mut forward_steps = 0_i64;
    for message in messages.filter(|message| message.is_wire) {
        if let Some(time) = message.time
            && let Some(before) = latest.insert(message.server, time)
        {
            forward_steps += time.cmp(&before) as i64;
        }
    }
    forward_steps < 0
}

/// Moves each saved result, which is given by its index and its name, to just after the first
/// result that has that name.
fn place_saved_results(
    order: &mut [(usize, Moment)],
    arrivals: &[&Arrival],
    saved_results: &HashMap<usize, u64>,
) {
    let mut places = vec![0; arrivals.len()];
    let mut results = HashMap::new();
    for (place, &(index, moment)) in order.iter().enumerate() {
        places[index] = 2 * place;
        if let Some(name) = arrivals[index].saved_as
            && !saved_results.contains_key(&index)
        {
            results.entry(name).or_insert((place, moment));
        }
    }
    for (index, moment) in order.iter_mut() {
        if let Some(&(place, of_result)) =
            saved_results.get(index).and_then(|name| results.get(name))
        {
            places[*index] = 2 * place + 1;
            *moment = of_result;
        }
    }
    order.sort_by_key(|(index, _)| places[*index]);
}
