//! A log gives the same messages, layers, problems and counts however its bytes arrive.
//!
//! An input is a byte that sets the limit on a record, a byte that sets the size of a read, and the
//! log.

#![no_main]

use std::io::{self, Read};

use atrx_traffic::{
    Cause, Counts, Feed, Input, Limits, Locator, Message, MessageSink, Piece, Pieces, Provenance,
};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &[u8]| {
    let [limit, step, log @ ..] = input else {
        return;
    };
    let limits = Limits {
        record_bytes: 16 * (usize::from(*limit) + 1),
        nesting: 12,
    };
    assert_eq!(
        read(log, usize::from(*step) + 1, limits),
        read(log, usize::MAX, limits)
    );
});

fn read(log: &[u8], step: usize, limits: Limits) -> (Vec<String>, Counts) {
    let mut seen = Seen::default();
    let mut counts = Counts::default();
    for batch in Feed::new(
        std::iter::once(Input::reader("log", Trickle { log, step })),
        limits,
    ) {
        counts += batch.read(&mut seen).counts;
    }
    for joined in std::mem::take(&mut seen.pieces).finish() {
        counts += joined.read(&mut seen);
    }
    (seen.lines, counts)
}

struct Trickle<'a> {
    log: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.step);
        self.log.read(&mut buffer[..length])
    }
}

#[derive(Default)]
struct Seen {
    lines: Vec<String>,
    pieces: Pieces,
}

impl MessageSink for Seen {
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>) {
        let layers = message.layers(Limits::default());
        let (events, sources) = message.events(&layers);
        for (event, Provenance { part, .. }) in events.iter().zip(sources) {
            let line = locator.line(part.at.offset());
            let path = locator.path(message, part.at);
            self.lines
                .push(format!("{line} {path} {}", event.content()));
        }
    }

    fn piece(&mut self, piece: Piece) {
        for joined in self.pieces.add(piece, Limits::default()) {
            joined.read(self);
        }
    }

    fn problem(&mut self, line: u64, cause: Cause) {
        self.lines.push(format!("{line} {cause}"));
    }
}
