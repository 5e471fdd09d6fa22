//! Moves lines from one end to the other.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use atrx_logs::Limits;

use super::envelope::Skimmer;
use super::relay::Relay;
use crate::record::Direction;

const BUFFER_BYTES: usize = 64 << 10;

/// An end's input. Both directions write to it, a whole line at a time.
pub(super) struct Inlet(Mutex<Option<Box<dyn Write + Send>>>);

impl Inlet {
    pub(super) fn new(to: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Some(Box::new(to))))
    }

    pub(super) fn send(&self, line: &[u8]) -> io::Result<()> {
        if line.is_empty() {
            return Ok(());
        }
        self.write(|to| to.write_all(line))
    }

    fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut to = self.0.lock().map_err(|_| io::ErrorKind::BrokenPipe)?;
        let to = to.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        write(to)?;
        to.flush()
    }

    pub(super) fn close(&self) {
        if let Ok(mut to) = self.0.lock() {
            *to = None;
        }
    }
}

pub(super) struct Pump<'a> {
    pub(super) direction: Direction,
    pub(super) relay: &'a Mutex<Relay>,
    pub(super) onward: &'a Inlet,
    /// This goes up before and after each line, so it is odd while a line is in hand.
    pub(super) steps: &'a AtomicU64,
}

impl Pump<'_> {
    /// Runs until `from` ends, or the other end stops reading.
    pub(super) fn run(self, from: impl Read, reply: impl Fn(String)) -> io::Result<()> {
        let mut from = BufReader::with_capacity(BUFFER_BYTES, from);
        let max_bytes = Limits::default().record_bytes;
        loop {
            let mut line = Vec::new();
            if from
                .by_ref()
                .take(max_bytes as u64 + 1)
                .read_until(b'\n', &mut line)?
                == 0
            {
                return Ok(());
            }
            self.steps.fetch_add(1, Ordering::Relaxed);
            let is_cut = line.len() > max_bytes && !line.ends_with(b"\n");
            let passed = self.pass(&line, is_cut.then_some(&mut from), &reply);
            self.steps.fetch_add(1, Ordering::Relaxed);
            passed?;
        }
    }

    /// `rest` has the remainder of a line that is too long to hold.
    fn pass(
        &self,
        line: &[u8],
        mut rest: Option<&mut impl BufRead>,
        reply: impl Fn(String),
    ) -> io::Result<()> {
        // After a bug in one direction, nothing passes in the other.
        let relay = || self.relay.lock().map_err(|_| io::ErrorKind::Other);
        let mut skimmed = None;
        // A line that is too long will be refused, and the id to answer may be at its very end.
        if let Some(remainder) = &mut rest
            && relay()?.mode().refuses(self.direction)
        {
            let mut skimmer = Skimmer::of(line);
            copy_line(remainder, &mut skimmer)?;
            skimmed = Some(skimmer.finish());
            rest = None;
        }
        let routing = relay()?.route(self.direction, line, skimmed);
        if !routing.reply.is_empty() {
            reply(routing.reply);
        }
        match routing.replacement {
            Some(replacement) => self.onward.send(replacement.as_bytes())?,
            None => self.onward.write(|to| {
                to.write_all(line)?;
                rest.map_or(Ok(()), |rest| copy_line(rest, to))
            })?,
        }
        match self.direction {
            Direction::ToClient => self.onward.send(routing.overdue.as_bytes())?,
            Direction::ToServer => reply(routing.overdue),
        }
        Ok(())
    }
}

fn copy_line(from: &mut impl BufRead, to: &mut dyn Write) -> io::Result<()> {
    let mut piece = Vec::new();
    while !piece.ends_with(b"\n") {
        piece.clear();
        if from
            .take(BUFFER_BYTES as u64)
            .read_until(b'\n', &mut piece)?
            == 0
        {
            break;
        }
        to.write_all(&piece)?;
    }
    Ok(())
}
