//! An input's text, for callers that match it themselves.

use std::sync::Arc;

use crate::compressed::Unpacked;
use crate::feed::{Feed, Work};
use crate::input::Input;
use crate::limits::{Limit, Limits};
use crate::message::Message;
use crate::problem::{Cause, Problem};
use crate::report::Counts;
use crate::sources::otel::Telemetry;
use crate::sources::{Place, Search, Sink};
use crate::split::Record;

/// A whole input, unpacked and decoded.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    /// The text, with no byte-order mark.
    pub text: String,
    /// Byte sequences that were not valid text, each read as U+FFFD.
    pub bad_bytes: u64,
}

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
        Unpacked::new(self.open()?)?.read_text(max_bytes, &mut contents).map(|()| contents)
    }
}

impl Messages {
    /// Reads the tool traffic of a log of any kind that a scan knows.
    pub fn read(name: &str, log: &str) -> Self {
        let (limits, mut counts) = (Limits::default(), Counts::default());
        let mut collector = Collector { file: name.into(), messages: Self::default() };
        for batch in Feed::new(std::iter::once(Input::reader(name, log.as_bytes())), limits) {
            counts += batch.counts;
            let Work::Records(records) = batch.work else { continue };
            for Record { line, text, resumed } in records {
                match text {
                    Some(text) => Search::record(&text, line, &resumed, limits, &mut counts, &mut collector),
                    None => collector.problem(line, Cause::Refused(Limit::Size(limits.bytes()))),
                }
            }
            let cause = batch.ending.and_then(|ending| ending.cause);
            collector.messages.problems.extend(cause.map(|cause| Problem {
                file: batch.file,
                line: None,
                cause,
            }));
        }
        Self { counts, ..collector.messages }
    }
}

struct Collector {
    file: Arc<str>,
    messages: Messages,
}

impl Sink for Collector {
    fn message(&mut self, message: &Message<'_>, place: &mut Place<'_>) {
        let strings = message.parts.iter().filter_map(|part| {
            let mut first = None;
            part.events(|event| _ = first.get_or_insert_with(|| event.content().to_owned()));
            first.filter(|text| !text.is_empty())
        });
        let text = strings.collect::<Vec<_>>().join("\n");
        self.messages.texts.push((place.line(message.value.offset()), text));
    }

    fn start_session(&mut self, _: &str) {}

    fn wants_conversation(&self) -> bool {
        false
    }

    fn telemetry(&mut self, _: Telemetry<'_, '_>, _: &mut Place<'_>) {}

    fn problem(&mut self, line: u64, cause: Cause) {
        self.messages.problems.push(Problem { file: self.file.clone(), line: Some(line), cause });
    }
}
