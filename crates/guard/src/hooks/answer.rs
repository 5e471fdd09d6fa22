//! Decides a hook's input, and words the verdict.

use atrx_policy::Action;
use atrx_source::Failure;
use atrx_traffic::json::Value;
use atrx_traffic::{Context, Handling, StrictObject, read_hook_message};

use super::agent::{Agent, Event, Reply, Stage, Verdict, event_name};
use super::input::Input;
use super::session;
use crate::checkpoint::Checkpoint;
use crate::decision::Decision;
use crate::notice::Notice;
use crate::reach::Visibility;
use crate::record::{self, Direction, Entry};

const WITHHELD: &str =
    "atrx withheld this tool's result. Tell the user, and don't try to get it another way.";

/// The reply to an input that `agent` sent, if it wants one. `root` is as much of the input as could
/// be read. A failure must block the call.
pub(crate) fn answer(
    checkpoint: &mut Checkpoint<'_>,
    agent: &Agent,
    root: Value<'_>,
    object: Result<StrictObject<'_>, String>,
) -> Result<Option<serde_json::Value>, Failure> {
    let event = agent.event_of(root);
    let mut reply = Reply {
        verdict: Verdict::Pass,
        event: &event_name(root).unwrap_or_default(),
        result: None,
    };
    match object.and_then(|object| Input::read(agent, event, object)) {
        Ok(input) => {
            reply.result = input.sent_result;
            if let Some(event) = event {
                reply.verdict = Hook::start(checkpoint, agent, event, &input).verdict()?;
            }
        }
        Err(fault) => {
            if let Err(failure) = checkpoint.refuse_input(root.raw(), fault) {
                // Some agents pass a result on if its hook fails, and only a reply withholds it.
                reply.result = event.and_then(|event| result_to_withhold(agent, event, root));
                if reply.result.is_none() || !checkpoint.options.is_blocking {
                    return Err(failure);
                }
                (checkpoint.notify)(Notice::Error(failure));
                reply.verdict = Verdict::Withhold(format!("{WITHHELD}\nIt could not be read."));
            }
        }
    }
    Ok((agent.reply)(&reply))
}

/// As much of the result as could be read of a faulty input, if the agent lets a hook withhold it.
fn result_to_withhold<'a>(agent: &Agent, event: &Event, root: Value<'a>) -> Option<Value<'a>> {
    let Stage::AfterCall { result, .. } = event.stage else {
        return None;
    };
    let tool = root.label(&["tool_name"]).unwrap_or_default();
    root.all(result)
        .next()
        .filter(|_| (agent.can_withhold)(event, &tool))
}

/// One event that is being answered.
struct Hook<'h, 'e> {
    checkpoint: &'h mut Checkpoint<'e>,
    agent: &'h Agent,
    event: &'h Event,
    input: &'h Input<'h>,
    context: Context<'h>,
    visibility: Visibility,
    /// Why the session can't be remembered, though the rules need it.
    session_fault: Option<String>,
}

impl<'h, 'e> Hook<'h, 'e> {
    fn start(
        checkpoint: &'h mut Checkpoint<'e>,
        agent: &'h Agent,
        event: &'h Event,
        input: &'h Input<'h>,
    ) -> Self {
        let mut visibility = Visibility::OneMessage;
        let mut session_fault = None;
        if let Some(id) = &input.session {
            visibility = Visibility::Session;
            session_fault = resume(checkpoint, id).err();
        }
        Self {
            checkpoint,
            agent,
            event,
            input,
            // The session is locked by now, so the times of its messages are in order.
            context: Context {
                session: input.session.clone(),
                ..record::context_now()
            },
            visibility,
            session_fault,
        }
    }

    fn verdict(mut self) -> Result<Verdict, Failure> {
        let input = self.input;
        if let Some(prompt) = &input.prompt {
            // What the user says is never refused. It shows which destinations are theirs.
            self.decide(prompt);
            self.checkpoint.recorder.append(&Entry::new(
                &self.context,
                Direction::ToServer,
                prompt,
            ));
        }
        let mut verdict = Verdict::Pass;
        if let Some(call) = &input.call {
            if self.event.judges_call() {
                verdict = self.before_call(call)?;
            } else if self.lacks_call() {
                self.decide(call);
            }
        }
        match &input.result {
            Some(result) if verdict == Verdict::Pass => self.after_call(result),
            _ => Ok(verdict),
        }
    }

    /// Whether the session is remembered, and no hook saw this call before it ran.
    fn lacks_call(&mut self) -> bool {
        let scanner = self.checkpoint.guard.scanner();
        let Some(session) = &self.input.session else {
            return false;
        };
        scanner.needs_session() && !scanner.is_waiting(session, &self.input.id)
    }

    fn decide(&mut self, message: &str) -> Decision {
        let guard = &mut self.checkpoint.guard;
        let limits = guard.limits();
        let mut read = Ok(());
        let mut decision = guard.decide("the message", None, |sink| {
            read = read_hook_message(message, &self.context, limits, sink);
        });
        if let Err(limit) = read {
            decision = guard.decide("the message", Some(limit.to_string()), |_| {});
        }
        if let Some(fault) = &self.session_fault {
            guard.note_lost_session(&mut decision, fault);
        }
        decision
    }

    fn before_call(&mut self, call: &str) -> Result<Verdict, Failure> {
        self.checkpoint.check_reach_of_call(self.visibility)?;
        let mut decision = self.decide(call);
        let mut actions = decision.violations.iter().map(|violation| violation.action);
        let is_in_doubt =
            self.checkpoint.options.asks || actions.all(|action| action == Action::Ask);
        let can_ask = matches!(self.event.stage, Stage::BeforeCall { can_ask: true, .. });
        let refusal = if is_in_doubt && can_ask && decision.fault.is_none() {
            Handling::Asked
        } else {
            Handling::Refused
        };
        let entry = Entry::new(&self.context, Direction::ToServer, call);
        let handling = self
            .checkpoint
            .settle("the call", &mut decision, refusal, entry);
        let reasons = decision.reasons().join("\n");
        Ok(match handling {
            Handling::Refused => Verdict::Deny(reasons),
            Handling::Asked => Verdict::Ask(reasons),
            _ => Verdict::Pass,
        })
    }

    fn after_call(&mut self, result: &str) -> Result<Verdict, Failure> {
        let is_denied_instead = self.event.judges_call();
        if !is_denied_instead {
            self.checkpoint.check_reach_of_result(self.visibility)?;
        }
        let mut decision = self.decide(result);
        let can_stop = is_denied_instead || (self.agent.can_withhold)(self.event, &self.input.tool);
        let refusal = match (self.checkpoint.options.is_blocking, can_stop) {
            (true, true) => Handling::Refused,
            (true, false) => Handling::WouldRefuse,
            (false, _) => Handling::Forwarded,
        };
        let entry = Entry::new(&self.context, Direction::ToClient, result);
        let handling = self
            .checkpoint
            .settle("the result", &mut decision, refusal, entry);
        if handling == Handling::Refused && can_stop {
            let notice = format!("{WITHHELD}\n{}", decision.reasons().join("\n"));
            return Ok(if is_denied_instead {
                Verdict::Deny(notice)
            } else {
                Verdict::Withhold(notice)
            });
        }
        Ok(match decision.warning() {
            Some(warning) if !self.checkpoint.options.is_monitor => Verdict::Warn(warning),
            _ => Verdict::Pass,
        })
    }
}

/// Gives the scanner what earlier hooks saved of a session, if any rule needs that.
fn resume(checkpoint: &mut Checkpoint<'_>, id: &str) -> Result<(), String> {
    let scanner = checkpoint.guard.scanner();
    if !scanner.needs_session() {
        return Ok(());
    }
    let folder = session::folder(id)
        .map_err(|error| format!("its folder can't be made: {error}; set XDG_STATE_HOME"))?;
    session::open(&folder)
        .and_then(|files| scanner.resume(id, files))
        .map_err(|error| format!("{}: {error}", folder.display()))
}
