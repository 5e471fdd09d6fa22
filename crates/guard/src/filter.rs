//! Decides each call on a stream as soon as it is whole, and answers it.

use std::io::{self, BufRead, Write};

use atrx_engine::Engine;
use atrx_logs::Scanner;
use atrx_policy::PolicySet;
use atrx_source::{Failure, escape};
use atrx_traffic::{LiveCall, LiveCalls};
use serde::Serialize;

use crate::decision::{Decision, Guard};
use crate::hooks::{self, Hook, OnRefusal};
use crate::notice::{Notice, printable};
use crate::reach;
use crate::row::Row;

const WHAT_TO_SEND: &str = "send {\"name\": ..., \"arguments\": {...}}, a tools/call request, a \
    PreToolUse hook's input, or with --rules a PostToolUse hook's";

/// How a [`Filter`] treats what it finds.
#[derive(Debug, Clone, Copy, Default)]
pub struct FilterOptions {
    /// A call is also denied if a rule fires on it, or runs out of budget.
    pub is_blocking: bool,
    /// What a hook does with a call that is not allowed.
    pub on_refusal: OnRefusal,
}

/// One call of the stream, and the decision on it.
#[derive(Debug)]
pub struct DecidedCall {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its `id` as JSON, exactly as written, if that is a string or a number.
    pub id: Option<String>,
    /// Whether it may run.
    pub decision: Decision,
    /// It wants a hook's reply, even if that hook is not one that is served.
    is_from_hook: bool,
    hook: Option<&'static Hook>,
}

/// What became of the calls of a stream.
#[derive(Debug, Default)]
pub struct FilterCounts {
    /// The calls that could not be checked.
    pub faulty: u64,
    /// The calls that were denied with a row. A hook's reply is not counted, since an agent reads
    /// that only after a successful exit.
    pub denied: u64,
}

/// Reads `{"name", "arguments"}` objects, `tools/call` requests and hooks' inputs. A bad call is
/// denied, and doesn't end the stream.
pub struct Filter<'e, R> {
    calls: LiveCalls<R>,
    guard: Guard<'e>,
    options: FilterOptions,
    has_rules: bool,
    can_fire_on_call: bool,
    can_fire_on_result: bool,
}

impl<'e, R: BufRead> Filter<'e, R> {
    /// Fails if it is to block, and no rule could fire.
    pub fn new(
        engine: &'e Engine,
        policies: &'e PolicySet,
        options: FilterOptions,
        input: R,
    ) -> Result<Self, Failure> {
        let guard = Guard::new(
            &Scanner::new(engine).with_policies(policies),
            options.is_blocking,
        );
        let filter = Self {
            calls: LiveCalls::new(input, guard.limits()),
            guard,
            options,
            has_rules: !engine.pack().rules().is_empty(),
            can_fire_on_call: reach::can_fire_on_call(engine),
            can_fire_on_result: reach::can_fire_on_result(engine),
        };
        if options.is_blocking && !filter.can_fire_on_call && !filter.can_fire_on_result {
            return Err(reach::nothing_to_block("a call or a result"));
        }
        Ok(filter)
    }

    /// A warning for a user who gave rules to report on calls, if none of them could.
    pub fn warning(&self) -> Option<String> {
        if self.can_fire_on_call || self.options.is_blocking {
            return None;
        }
        let exception = if self.can_fire_on_result {
            ", only on a result"
        } else {
            ""
        };
        Some(format!(
            "no rule can fire on a tool call{exception}; check the options, and the rules' status \
             and source type"
        ))
    }

    /// Writes the answer to each call to `out`, until the input ends.
    pub fn serve(
        mut self,
        mut out: impl Write,
        notify: fn(Notice),
    ) -> Result<FilterCounts, Failure> {
        let mut counts = FilterCounts::default();
        let mut has_calls = false;
        while let Some(call) = self.next() {
            let DecidedCall {
                line,
                id,
                decision,
                is_from_hook,
                hook,
            } = call?;
            has_calls = true;
            if let Some(fault) = &decision.fault {
                counts.faulty += 1;
                let failure = Failure::new(format!("<stdin>:{line}: the call {fault}"));
                notify(Notice::Error(failure.with_advice(WHAT_TO_SEND)));
            }
            if !is_from_hook {
                if !decision.is_allowed() {
                    counts.denied += 1;
                }
                send(&mut out, &Row::new(line, id.as_deref(), &decision))?;
            } else if let Some(hook) = hook
                && decision.fault.is_none()
            {
                for note in decision.rule_notes() {
                    notify(Notice::Note(printable(&note)));
                }
                if let Some(reply) = (hook.reply)(hook, &decision, self.options.on_refusal) {
                    send(&mut out, &reply)?;
                }
            }
        }
        if !has_calls {
            return Err(Failure::new("<stdin> holds no call").with_advice(WHAT_TO_SEND));
        }
        Ok(counts)
    }

    /// Fails if it is to block, and no rule could have fired on a message of this kind.
    fn check_reach(&self, call: &DecidedCall) -> Result<(), Failure> {
        let (can_fire, what) = if call.hook.is_some_and(Hook::is_after_call) {
            (self.can_fire_on_result, "a result")
        } else {
            (self.can_fire_on_call, "a call")
        };
        if self.options.is_blocking && !can_fire {
            return Err(reach::nothing_to_block(what));
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for Filter<'_, R> {
    type Item = Result<DecidedCall, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = self
            .calls
            .next_with(|call| decide(&mut self.guard, call, self.has_rules))?;
        Some(match read {
            Ok(call) => self.check_reach(&call).map(|()| call),
            Err(error) => Err(Failure::new(format!("cannot read <stdin>: {error}"))
                .with_advice("pipe the calls in, or redirect a file")),
        })
    }
}

fn decide(guard: &mut Guard<'_>, call: LiveCall<'_>, has_rules: bool) -> DecidedCall {
    let LiveCall {
        line,
        id,
        hook_event,
        object,
        mut locator,
    } = call;
    let is_from_hook = hook_event.is_some();
    let hook = hook_event.and_then(|event| hooks::find(&event));
    let message = if !has_rules && hook.is_some_and(Hook::is_after_call) {
        Err("has already run, and no rule is loaded to scan its result".into())
    } else {
        object.and_then(|object| match hook {
            Some(hook) => object.hook_input(hook.event, hook.keys),
            None if is_from_hook => {
                Err("is from a hook other than `PreToolUse` and `PostToolUse`".into())
            }
            None => object.call(),
        })
    };
    let subject = format!("the call on line {line}");
    let decision = match message {
        Ok(message) => guard.decide(&subject, None, |sink| sink.message(&message, &mut locator)),
        Err(fault) => guard.decide(&subject, Some(fault), |_| {}),
    };
    DecidedCall {
        line,
        id,
        decision,
        is_from_hook,
        hook,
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
