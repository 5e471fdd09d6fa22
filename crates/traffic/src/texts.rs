//! An input's text, for callers that match it themselves.

use std::sync::Arc;

use crate::Counts;
use crate::compressed::{Contents, TextStream};
use crate::feed::{BatchReport, Feed};
use crate::input::Input;
use crate::limits::Limits;
use crate::message::{Message, Part};
use crate::pieces::{Joined, Piece, Pieces};
use crate::problem::{Cause, Problem};
use crate::sources::{Locator, Sink};

/// What the messages of a log say.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Messages {
    /// Each message's line, and the strings of its payload joined by newlines.
    pub texts: Vec<(u64, String)>,
    /// What could not be read.
    pub problems: Vec<Problem>,
    /// What was read.
    pub counts: Counts,
}

impl Input<'_> {
    /// The name that findings and problems carry.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// Reads all of it.
    ///
    /// # Errors
    /// If it can't be read to its end, or its text is longer than `max_bytes`.
    pub fn contents(self, max_bytes: usize) -> Result<Contents, Cause> {
        let mut contents = Contents::default();
        TextStream::open(self.open()?)?.read_to_end(max_bytes, &mut contents)?;
        Ok(contents)
    }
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
            let BatchReport { counts, ending } = batch.read(&mut collector);
            let cause = ending.and_then(|ending| ending.cause);
            collector
                .messages
                .problems
                .extend(cause.map(|cause| Problem::new(&collector.file, None, cause)));
            collector.messages.counts += counts;
        }
        std::mem::take(&mut collector.pieces)
            .finish()
            .into_iter()
            .for_each(|joined| collector.join(joined));
        let unread = Vec::from_iter(collector.messages.counts.unread());
        unread
            .into_iter()
            .for_each(|(line, cause)| collector.problem(line, cause));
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

impl Sink for Collector {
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
        self.pieces
            .add(piece, Limits::default())
            .into_iter()
            .for_each(|joined| self.join(joined));
    }

    fn problem(&mut self, line: u64, cause: Cause) {
        self.messages
            .problems
            .push(Problem::new(&self.file, Some(line), cause));
    }
}
