//! Random inputs for the property tests.

use fastrand::Rng;
use serde_json::{Value, json};

const SCRAPS: &[&str] = &[
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\"",
    "\\",
    "\n",
    "\n",
    "\r\n",
    " ",
    "1",
    "é",
    "😀",
    "\\u",
    "\\ud83d",
    "\t",
    "data:",
    "\"a\":",
    "\"result\":",
    "{\"a\":1}",
    "[1,2,3,4,5,6]",
    "\"jsonrpc\":\"2.0\",",
    "\"some text\"",
];

/// Up to `most` scraps of JSON, in any order.
pub(crate) fn random_scraps(random: &mut Rng, most: usize) -> String {
    (0..random.usize(..=most))
        .map(|_| SCRAPS[random.usize(..SCRAPS.len())])
        .collect()
}

pub(crate) fn random_json(random: &mut Rng, depth: usize) -> Value {
    match random.usize(..if depth == 0 { 3 } else { 7 }) {
        0 => json!(random.i32(..)),
        1 => json!(random_scraps(random, 4)),
        2 => json!(random.choice([None, Some(false), Some(true)]).flatten()),
        3 | 4 => (0..random.usize(..4))
            .map(|_| random_json(random, depth - 1))
            .collect(),
        _ => (0..random.usize(..4))
            .map(|_| (random_scraps(random, 2), random_json(random, depth - 1)))
            .collect(),
    }
}
