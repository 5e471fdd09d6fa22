//! What the filter and the hooks do alike with each message: decide it, report it and record it.

use std::path::PathBuf;

use atrx_engine::Engine;
use atrx_logs::Scanner;
use atrx_policy::Violation;
use atrx_source::Failure;
use atrx_traffic::Handling;

use crate::decision::{Decision, Guard};
use crate::notice::{Notice, printable};
use crate::reach::{self, Visibility};
use crate::record::{self, Direction, Entry};
use crate::recorder::Recorder;

pub(crate) const WHAT_TO_SEND: &str = "send {\"name\": ..., \"arguments\": {...}}, a tools/call \
    request, or the input of an agent's hook";

/// How a [`Filter`](crate::Filter) treats what it finds.
#[derive(Debug, Clone, Default)]
pub struct FilterOptions {
    /// A message is also refused if a rule fires on it, or runs out of budget.
    pub is_blocking: bool,
    /// Everything is allowed, and what would be refused is only reported.
    pub is_monitor: bool,
    /// Every refusal is put to the user, where the agent can ask.
    pub asks: bool,
    /// The file to which each message is appended.
    pub record: Option<PathBuf>,
}

pub(crate) struct Checkpoint<'e> {
    pub(crate) guard: Guard<'e>,
    pub(crate) options: FilterOptions,
    engine: &'e Engine,
    pub(crate) recorder: Recorder,
    pub(crate) notify: fn(Notice),
    has_checked_calls: bool,
}

impl<'e> Checkpoint<'e> {
    pub(crate) fn new(scanner: &Scanner<'e>, options: FilterOptions, notify: fn(Notice)) -> Self {
        Self {
            guard: Guard::new(scanner, options.is_blocking),
            engine: scanner.engine(),
            recorder: Recorder::new(options.record.clone(), notify),
            options,
            notify,
            has_checked_calls: false,
        }
    }

    /// Fails if it is to block, and no rule could fire on a call. The first time, it also warns of
    /// rules that can do nothing.
    pub(crate) fn check_reach_of_call(&mut self, visibility: Visibility) -> Result<(), Failure> {
        if std::mem::replace(&mut self.has_checked_calls, true) {
            return Ok(());
        }
        let can_fire = reach::can_fire_on_call(self.engine, visibility);
        if self.options.is_blocking {
            if !can_fire {
                return Err(reach::nothing_to_block("a call"));
            }
            let idle = reach::rules_that_lack_session(self.engine, visibility).join(", ");
            if !idle.is_empty() {
                self.note(&format!(
                    "warning: cannot evaluate, and so never blocks (the input names no session): {idle}"
                ));
            }
        } else if !can_fire && !self.engine.pack().rules().is_empty() {
            let exception = if reach::can_fire_on_result(self.engine) {
                ", only on a result"
            } else {
                ""
            };
            self.note(&format!(
                "warning: no rule can fire on a tool call{exception}; check the options, and the \
                 rules' status and source type"
            ));
        }
        Ok(())
    }

    /// Fails if it is to block, and no rule has any use for a result.
    pub(crate) fn check_reach_of_result(&self, visibility: Visibility) -> Result<(), Failure> {
        if self.options.is_blocking && !reach::reads_results(self.engine, visibility) {
            return Err(reach::nothing_to_block("a result"));
        }
        Ok(())
    }

    /// Reports and records a message, and returns what is done with it. That is `refusal` if the
    /// decision is against it. The `subject` names it.
    pub(crate) fn settle(
        &mut self,
        subject: &str,
        decision: &mut Decision,
        refusal: Handling,
        entry: Entry<'_>,
    ) -> Handling {
        let mut handling = Handling::Forwarded;
        if !decision.is_allowed() {
            handling = refusal;
        }
        // The answer has the reasons for a real refusal, so only a monitor tells them.
        let mut verb = None;
        if self.options.is_monitor && handling != Handling::Forwarded {
            handling = Handling::WouldRefuse;
            verb = Some("would refuse");
        }
        decision.tell(subject, verb, self.notify);
        let is_recorded = self
            .recorder
            .append(&entry.handled(handling, &decision.reasons()));
        if !is_recorded && self.options.is_blocking && !self.options.is_monitor {
            let reason = format!("{subject} can't be recorded");
            decision.violations.push(Violation::new("record", reason));
            return Handling::Refused;
        }
        handling
    }

    /// Records a hook's input that can't be read. It fails, unless this is only monitoring.
    pub(crate) fn refuse_input(&mut self, text: &str, fault: String) -> Result<(), Failure> {
        let failure = Failure::new(format!("<stdin>: the call {fault}")).with_advice(WHAT_TO_SEND);
        let mut decision = self.guard.decide("the call", Some(fault), |_| {});
        let context = record::context_now();
        let entry = Entry::new(&context, Direction::ToServer, text);
        match self.settle("the call", &mut decision, Handling::Refused, entry) {
            Handling::Refused => Err(failure),
            _ => Ok(()),
        }
    }

    fn note(&self, line: &str) {
        (self.notify)(Notice::Note(printable(line)));
    }
}
