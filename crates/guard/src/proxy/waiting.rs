//! The client's requests that have no answer yet.

use std::collections::{HashMap, HashSet};

/// Past this many, a request is not followed, and its answer is known only by its shape.
const MAX_WAITING: usize = 100_000;

/// It is answered only when the subscription ends.
const LISTEN: &str = "subscriptions/listen";

pub(super) struct Request {
    /// Its `id` as the client wrote it.
    pub(super) id: String,
    pub(super) method: String,
    /// The server's name when it was sent.
    pub(super) server: String,
}

#[derive(Default)]
pub(super) struct Waiting {
    requests: HashMap<String, Request>,
    /// How many answers were refused whose ids could not be read.
    lost_answers: usize,
    /// The requests that those may have been for.
    suspects: HashSet<String>,
}

impl Waiting {
    pub(super) fn add(&mut self, request: Request) {
        if self.requests.len() < MAX_WAITING && request.method != LISTEN {
            self.requests.insert(key(&request.id), request);
        }
    }

    pub(super) fn get(&self, id: &str) -> Option<&Request> {
        self.requests.get(&key(id))
    }

    pub(super) fn remove(&mut self, id: &str) -> Option<Request> {
        let key = key(id);
        self.suspects.remove(&key);
        self.requests.remove(&key)
    }

    /// Notes that one of the requests will get no answer from the server.
    pub(super) fn lose_answer(&mut self) {
        self.lost_answers += 1;
        if self.suspects.len() < self.requests.len() {
            self.suspects.extend(self.requests.keys().cloned());
        }
    }

    /// Takes the requests whose answers were lost. They are known once all the others that waited
    /// with them have been answered.
    pub(super) fn take_abandoned(&mut self) -> Vec<Request> {
        if self.suspects.len() > self.lost_answers {
            return Vec::new();
        }
        self.lost_answers = 0;
        let abandoned = std::mem::take(&mut self.suspects).into_iter();
        abandoned
            .filter_map(|key| self.requests.remove(&key))
            .collect()
    }
}

/// A server may write an id in its own way, as `1.0` for `1` or with other escapes.
fn key(id: &str) -> String {
    if let Ok(text) = serde_json::from_str::<String>(id) {
        return format!("\"{text}");
    }
    match id.parse::<f64>() {
        Ok(number) if id.parse::<i128>().is_err() => number.to_string(),
        _ => id.to_owned(),
    }
}
