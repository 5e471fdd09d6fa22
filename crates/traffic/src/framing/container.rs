//! The logs of Docker and Kubernetes, which wrap each line of a program's output and write a long
//! one in pieces.
//!
//! Each stream is put together again and split as a log of its own, so whatever a file may hold, a
//! container's log may.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::lines::Lines;
use crate::json::Document;
use crate::limits::Limits;
use crate::split::{ContainerEntry, Record};

const STREAMS: [&str; 2] = ["stdout", "stderr"];

/// How many lines of one record have their own places noted. Later ones are counted on from the
/// last.
const MAX_STARTS: usize = 1 << 16;

pub(crate) struct Containers {
    streams: [Stream; STREAMS.len()],
}

struct Stream {
    lines: Lines,
    /// The stream's own count of its lines.
    line: u64,
    /// The lines that have yet to come out in a record.
    starts: VecDeque<LineStart>,
}

/// Where a line of a stream starts.
struct LineStart {
    in_stream: u64,
    in_file: u64,
    entry: ContainerEntry,
}

/// What one line of a container's log holds.
struct Output<'t> {
    /// An index into [`STREAMS`].
    stream: usize,
    entry: ContainerEntry,
    text: Cow<'t, str>,
}

impl Containers {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            streams: STREAMS.map(|_| Stream {
                lines: Lines::new(limits),
                line: 1,
                starts: VecDeque::new(),
            }),
        }
    }

    /// Replaces each of a container's `records` with the records that it completes, and passes on
    /// the others.
    pub(super) fn unwrap_lines(&mut self, records: Vec<Record>, last: bool) -> Vec<Record> {
        let mut unwrapped = Vec::with_capacity(records.len());
        for record in records {
            let Some(output) = record
                .text
                .as_deref()
                .and_then(|text| docker(text).or_else(|| cri(text)))
            else {
                unwrapped.push(record);
                continue;
            };
            let stream = &mut self.streams[output.stream];
            stream.note_start(record.line, output.entry);
            stream.push(&output.text, false, &mut unwrapped);
        }
        if last {
            for stream in &mut self.streams {
                stream.push("", true, &mut unwrapped);
            }
        }
        unwrapped
    }
}

impl Stream {
    fn note_start(&mut self, in_file: u64, entry: ContainerEntry) {
        let is_noted = self
            .starts
            .back()
            .is_some_and(|start| start.in_stream == self.line);
        if !is_noted && self.starts.len() < MAX_STARTS {
            self.starts.push_back(LineStart {
                in_stream: self.line,
                in_file,
                entry,
            });
        }
    }

    fn push(&mut self, text: &str, last: bool, out: &mut Vec<Record>) {
        self.line += memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
        for record in self.lines.push(text, last) {
            while self
                .starts
                .get(1)
                .is_some_and(|next| next.in_stream <= record.line)
            {
                self.starts.pop_front();
            }
            let Some(start) = self.starts.front() else {
                continue;
            };
            let line = start.in_file + record.line.saturating_sub(start.in_stream);
            out.push(Record {
                line,
                container: Some(Box::new(start.entry.clone())),
                ..record
            });
        }
    }
}

/// Reads `{"log":"TEXT\n","stream":"stdout","time":"TIME"}`, which has no newline unless the line
/// ends.
fn docker(line: &str) -> Option<Output<'_>> {
    const KEYS: [&str; 4] = ["log", "stream", "time", "attrs"];
    let (first_key, _) = line.strip_prefix("{\"")?.split_once('"')?;
    if !KEYS.contains(&first_key) {
        return None;
    }
    let document = Document::whole(line.trim_end())?;
    let object = document.root();
    // A shipper's other keys may name the session or the server, and it has joined the pieces.
    if object.members().any(|(key, _)| !KEYS.contains(&&*key)) {
        return None;
    }
    let stream = stream_index(&object.label(&["stream"])?)?;
    let entry = ContainerEntry {
        time: object.label(&["time"])?.into(),
        path: ".log",
    };
    let mut text = String::new();
    for log in object.all("log") {
        text.push_str(&log.as_str()?);
    }
    Some(Output {
        stream,
        entry,
        text: text.into(),
    })
}

/// Reads `TIME stdout F TEXT`, which has `P` for `F` unless the line ends.
fn cri(line: &str) -> Option<Output<'_>> {
    if !line.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut words = line.splitn(4, ' ');
    let time = words.next().filter(|time| time.len() < 64)?;
    let stream = stream_index(words.next()?)?;
    let tag = words.next()?.split(':').next()?;
    let text = words.next().unwrap_or_default();
    let text = match tag {
        "P" => text.into(),
        "F" => format!("{text}\n").into(),
        _ => return None,
    };
    Some(Output {
        stream,
        entry: ContainerEntry {
            time: time.into(),
            path: "",
        },
        text,
    })
}

fn stream_index(name: &str) -> Option<usize> {
    STREAMS.iter().position(|known| *known == name)
}
