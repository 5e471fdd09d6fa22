//! The texts of a log's messages, for callers that match them themselves.

use std::sync::Arc;

use crate::counts::Counts;
use crate::feed::Feed;
use crate::input::Input;
use crate::limits::Limits;
use crate::message::{Message, Part};
use crate::pieces::{Joined, Pieces};
use crate::problem::{Cause, Problem};
use crate::sink::{Locator, MessageSink, Piece};

/// What the messages of a log say.
#[derive(Debug, Default)]
pub struct Messages {
    /// Each message's line, and the strings of its payload joined by newlines.
    pub texts: Vec<(u64, String)>,
    /// What could not be read.
    pub problems: Vec<Problem>,
    /// What was read.
    pub counts: Counts,
}

impl Messages {
    /// Reads the tool traffic of a log of any kind that a scan knows.
    pub fn read(name: &str, log: &str) -> Self {
        let mut collector = Collector {
            file: name.into(),
            messages: Self::default(),
            pieces: Pieces::default(),
        };
        for batch in Feed::new(
            std::iter::once(Input::reader(name, log.as_bytes())),
            Limits::default(),
        ) {
            let report = batch.read(&mut collector);
            collector.messages.counts += report.counts;
            if let Some(cause) = report.ending.and_then(|ending| ending.cause) {
                collector
                    .messages
                    .problems
                    .push(Problem::new(&collector.file, None, cause));
            }
        }
        for joined in std::mem::take(&mut collector.pieces).finish() {
            collector.join(joined);
        }
        let counts = collector.messages.counts;
        for (line, cause) in counts.problems() {
            collector.problem(line, cause);
        }
        collector.messages
    }
}

struct Collector {
    file: Arc<str>,
    messages: Messages,
    pieces: Pieces,
}

impl Collector {
    fn join(&mut self, joined: Joined) {
        let counts = joined.read(self);
        self.messages.counts += counts;
    }
}

impl MessageSink for Collector {
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>) {
        let strings = message
            .parts
            .iter()
            .map(Part::text)
            .filter(|text| !text.is_empty());
        let text = strings.collect::<Vec<_>>().join("\n");
        self.messages
            .texts
            .push((locator.line(message.value.offset()), text));
    }

    fn piece(&mut self, piece: Piece) {
        for joined in self.pieces.add(piece, Limits::default()) {
            self.join(joined);
        }
    }

    fn problem(&mut self, line: u64, cause: Cause) {
        self.messages
            .problems
            .push(Problem::new(&self.file, Some(line), cause));
    }
}
