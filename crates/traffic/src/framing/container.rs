//! The logs of Docker and Kubernetes, which wrap each line of a program's output and write a long
//! one in pieces.
//!
//! Each stream is put together again and split as a log of its own, so whatever a file may hold, a
//! container's log may.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::Lines;
use crate::json::Document;
use crate::limits::Limits;
use crate::split::{Container, Record};

const STREAMS: [&str; 2] = ["stdout", "stderr"];

/// How many lines of one record have their own places noted. Later ones are counted on from the
/// last.
const NOTED: usize = 1 << 16;

pub(crate) struct Containers([Stream; STREAMS.len()]);

struct Stream {
    lines: Lines,
    /// The stream's own count of its lines.
    line: u64,
    /// For each line that has yet to come out: its number in the stream, its line in the file, and
    /// its wrapping.
    starts: VecDeque<(u64, u64, Container)>,
}

impl Containers {
    pub(super) fn new(limits: Limits) -> Self {
        Self(STREAMS.map(|_| Stream {
            lines: Lines::new(limits),
            line: 1,
            starts: VecDeque::new(),
        }))
    }

    /// Passes on the other `records`, and in place of a container's, those that they complete.
    pub(super) fn unwrap(&mut self, records: Vec<Record>, last: bool) -> Vec<Record> {
        let mut unwrapped = Vec::with_capacity(records.len());
        for record in records {
            match record
                .text
                .as_deref()
                .and_then(|text| docker(text).or_else(|| cri(text)))
            {
                Some((stream, container, text)) => {
                    let stream = &mut self.0[stream];
                    let is_noted = stream
                        .starts
                        .back()
                        .is_some_and(|(line, ..)| *line == stream.line);
                    if !is_noted && stream.starts.len() < NOTED {
                        stream
                            .starts
                            .push_back((stream.line, record.line, container));
                    }
                    stream.push(&text, false, &mut unwrapped);
                }
                None => unwrapped.push(record),
            }
        }
        if last {
            self.0
                .iter_mut()
                .for_each(|stream| stream.push("", true, &mut unwrapped));
        }
        unwrapped
    }
}

impl Stream {
    fn push(&mut self, text: &str, last: bool, out: &mut Vec<Record>) {
        self.line += memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
        for record in self.lines.push(text, last) {
            while self
                .starts
                .get(1)
                .is_some_and(|(line, ..)| *line <= record.line)
            {
                self.starts.pop_front();
            }
            let Some((own, in_file, container)) = self.starts.front() else {
                continue;
            };
            let line = in_file + record.line.saturating_sub(*own);
            out.push(Record {
                line,
                container: Some(Box::new(container.clone())),
                ..record
            });
        }
    }
}

/// `{"log":"TEXT\n","stream":"stdout","time":"TIME"}`, with no newline unless the line ends.
fn docker(line: &str) -> Option<(usize, Container, Cow<'_, str>)> {
    const KEYS: [&str; 4] = ["log", "stream", "time", "attrs"];
    let (first_key, _) = line.strip_prefix("{\"")?.split_once('"')?;
    let document = Document::whole(KEYS.contains(&first_key).then_some(line.trim_end())?)?;
    let entry = document.root();
    // A shipper's other keys may name the session or the server, and it has joined the pieces.
    let is_own = entry.members().all(|(key, _)| KEYS.contains(&&*key));
    let stream = STREAMS
        .iter()
        .position(|stream| entry.label(&["stream"]).is_some_and(|own| own == *stream));
    let text = String::from_iter(
        entry
            .all("log")
            .map(|text| text.as_str())
            .collect::<Option<Vec<_>>>()?,
    );
    let container = Container {
        time: entry.label(&["time"])?.into(),
        path: ".log",
    };
    Some((stream.filter(|_| is_own)?, container, text.into()))
}

/// `TIME stdout F TEXT`, with `P` for `F` unless the line ends.
fn cri(line: &str) -> Option<(usize, Container, Cow<'_, str>)> {
    let mut words = line
        .starts_with(|c: char| c.is_ascii_digit())
        .then_some(line)?
        .splitn(4, ' ');
    let (time, stream) = (words.next().filter(|time| time.len() < 64)?, words.next()?);
    let stream = STREAMS.iter().position(|known| *known == stream)?;
    let text = match (
        words.next()?.split(':').next()?,
        words.next().unwrap_or_default(),
    ) {
        ("P", text) => text.into(),
        ("F", text) => format!("{text}\n").into(),
        _ => return None,
    };
    Some((
        stream,
        Container {
            time: time.into(),
            path: "",
        },
        text,
    ))
}
