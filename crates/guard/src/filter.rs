//! Decides each call on a stream as soon as it is whole, and answers it. A hook's input is the last
//! that is read.

use std::io::{self, BufRead, Write};

use atrx_logs::Scanner;
use atrx_source::{Failure, escape};
use atrx_traffic::{Handling, LiveCall, LiveCalls, StrictObject};
use serde::Serialize;

use crate::checkpoint::{Checkpoint, FilterOptions, WHAT_TO_SEND};
use crate::hooks;
use crate::notice::Notice;
use crate::reach::{self, Visibility};
use crate::record::{self, Direction, Entry};
use crate::row::Row;

/// What became of the calls of a stream. A hook's input is not counted, since an agent reads its
/// reply only after a successful exit.
#[derive(Debug, Default)]
pub struct FilterCounts {
    /// The calls that could not be checked.
    pub faulty: u64,
    /// The calls that were denied.
    pub denied: u64,
    /// Whether the record lacks any of them.
    pub is_record_short: bool,
}

/// Reads `{"name", "arguments"}` objects, `tools/call` requests and hooks' inputs. A bad call is
/// denied, and doesn't end the stream.
pub struct Filter<'e> {
    checkpoint: Checkpoint<'e>,
    counts: FilterCounts,
}

impl<'e> Filter<'e> {
    /// Fails if it is to block, and no rule could fire. `notify` tells the user what is flagged, and
    /// what goes wrong.
    pub fn new(
        scanner: &Scanner<'e>,
        options: FilterOptions,
        notify: fn(Notice),
    ) -> Result<Self, Failure> {
        let engine = scanner.engine();
        if options.is_blocking
            && !reach::can_fire_on_call(engine, Visibility::Session)
            && !reach::can_fire_on_result(engine)
        {
            return Err(reach::nothing_to_block("a call or a result"));
        }
        Ok(Self {
            checkpoint: Checkpoint::new(scanner, options, notify),
            counts: FilterCounts::default(),
        })
    }

    /// Fails if it would fail as a hook, before every call or after every call.
    pub fn check_as_hook(mut self) -> Result<(), Failure> {
        self.checkpoint.check_reach_of_call(Visibility::Session)?;
        self.checkpoint.check_reach_of_result(Visibility::Session)
    }

    /// Writes the answer to each call to `out`, until the `input` ends or a hook has been answered.
    pub fn serve(
        mut self,
        input: impl BufRead,
        mut out: impl Write,
    ) -> Result<FilterCounts, Failure> {
        let mut calls = LiveCalls::new(input, self.checkpoint.guard.limits());
        let mut has_calls = false;
        while let Some(answered) = calls.next_with(|call| self.answer(call, &mut out)) {
            has_calls = true;
            let is_hook = answered.map_err(|error| {
                Failure::new(format!("cannot read <stdin>: {error}"))
                    .with_advice("pipe the calls in, or redirect a file")
            })??;
            if is_hook {
                return Ok(self.counts);
            }
        }
        if !has_calls {
            return Err(Failure::new("<stdin> holds no call").with_advice(WHAT_TO_SEND));
        }
        self.counts.is_record_short = !self.checkpoint.recorder.close();
        Ok(self.counts)
    }

    /// Returns whether the call was a hook's input.
    fn answer(&mut self, call: LiveCall<'_>, out: &mut impl Write) -> Result<bool, Failure> {
        if let Some(root) = call.root
            && let Some(agent) = hooks::sender_of(root)
        {
            if let Some(reply) = hooks::answer(&mut self.checkpoint, agent, root, call.object)? {
                send(out, &reply)?;
            }
            return Ok(true);
        }
        self.answer_with_row(call, out)?;
        Ok(false)
    }

    fn answer_with_row(
        &mut self,
        mut call: LiveCall<'_>,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let checkpoint = &mut self.checkpoint;
        checkpoint.check_reach_of_call(Visibility::OneMessage)?;
        let line = call.line;
        let subject = format!("the call on line {line}");
        let guard = &mut checkpoint.guard;
        let mut decision = match call.object.clone().and_then(StrictObject::call) {
            Ok(message) => guard.decide(&subject, None, |sink| {
                sink.message(&message, &mut call.locator)
            }),
            Err(fault) => guard.decide(&subject, Some(fault), |_| {}),
        };
        if let Some(fault) = &decision.fault {
            let failure = Failure::new(format!("<stdin>:{line}: the call {fault}"));
            (checkpoint.notify)(Notice::Error(failure.with_advice(WHAT_TO_SEND)));
        }

        let context = record::context_now();
        // A scan knows a bare call only as the parameters of a request.
        let request;
        let mut text = call.text;
        if checkpoint.options.record.is_some()
            && decision.fault.is_none()
            && call
                .root
                .is_some_and(|root| root.label(&["method"]).is_none())
        {
            request =
                format!(r#"{{"jsonrpc":"2.0","id":{line},"method":"tools/call","params":{text}}}"#);
            text = &request;
        }
        let entry = Entry::new(&context, Direction::ToServer, text);
        let handling = checkpoint.settle(&subject, &mut decision, Handling::Refused, entry);
        if handling == Handling::Refused {
            self.counts.denied += 1;
        } else {
            decision.violations.clear();
        }
        if decision.fault.is_some() {
            self.counts.faulty += 1;
        }
        send(out, &Row::new(line, call.id.as_deref(), &decision))
    }
}

/// A closed pipe is a failure here, since a denial may have been lost.
fn send(out: &mut impl Write, answer: &impl Serialize) -> Result<(), Failure> {
    let mut write = || {
        writeln!(out, "{}", escape::json(&serde_json::to_string(answer)?))?;
        out.flush()
    };
    write().map_err(|error: io::Error| {
        Failure::new(format!("cannot write the decision: {error}"))
            .with_advice("read standard output until the guard ends")
    })
}
