//! Works out the facts of each call and definition, and runs the rules that read them.
//!
//! Nothing here knows what an attack looks like. It finds where a call's words come from, and rules judge that.

mod call;
mod definitions;
mod known;
mod memory;
mod passage;
mod said;
mod values;
mod words;

use atrx_engine::Fact;
use atrx_source::words::head;
use atrx_traffic::{Form, Kept};

use self::call::judge_call;
use self::definitions::Definitions;
use self::known::{Ground, Known, judge};
use self::memory::{ARGUMENTS, Call, Entry, Memory};
pub(super) use self::said::Said;
pub(super) use self::values::Values;
use super::bounded::{Bounded, hash};
use super::step::{Payload, StepPart};
use super::{Verdicts, Visit};

#[derive(Default)]
pub(super) struct Facts {
    sessions: Bounded<Memory>,
    definitions: Definitions,
}

impl Facts {
    /// Sessions end with their input, and definitions outlive it.
    pub(super) fn carried_over(&mut self) -> Self {
        Self { definitions: std::mem::take(&mut self.definitions), ..Self::default() }
    }

    /// `is_new` unless the message is a further record of a call.
    pub(super) fn take(
        &mut self,
        visit: &Visit<'_>,
        parts: Vec<StepPart>,
        is_new: bool,
        verdicts: &mut Verdicts<'_>,
    ) {
        let (key, context) = (hash(visit.session), &visit.step.context);
        let mut memory = self.sessions.take(key).unwrap_or_default();
        memory.server = visit.step.introduces.as_ref().map_or(memory.server, hash);
        // An agent's ids are unique across servers, and only some of its records name one.
        let id = context
            .call_id
            .as_ref()
            .map(|id| hash((id, visit.server.filter(|_| visit.step.context.is_wire()))));
        let name = |tool: &str| Box::from(head(tool, 256));
        for (index, part) in parts.into_iter().enumerate() {
            let entry = match part {
                StepPart::Call(payload, texts) => {
                    let Kept { tool, json, .. } = &payload.kept;
                    let mut repeats = memory.repeats(hash((tool, json)));
                    if !is_new && repeats.first_line.is_some() {
                        continue;
                    } else if is_new && index == 0 {
                        memory.count_call(hash((tool, json)), payload.line, &repeats);
                    } else {
                        repeats = memory::Repeats::default();
                    }
                    judge_call(visit, &memory, &payload, texts.as_ref(), &repeats, verdicts);
                    let Some((said, values)) = texts else { continue };
                    verdicts.counts.evicted += u64::from(values.is_cut);
                    let call = Call {
                        id,
                        line: payload.line,
                        tool: name(tool),
                        arguments: head(json, ARGUMENTS).into(),
                    };
                    Entry { form: Form::Call, line: call.line, tool: None, call: Some(call.into()), said }
                }
                StepPart::Definition(payload, is_whole, said) => {
                    if visit.examiner.needs.definitions && is_whole {
                        self.judge_definition(visit, &payload, memory.server, verdicts);
                    }
                    let Some(said) = said else { continue };
                    let tool = Some(name(&payload.kept.tool));
                    Entry { form: Form::Definition, line: payload.line, tool, call: None, said }
                }
                StepPart::Result(line, said) => {
                    let call = memory.call(id);
                    let tool = context.tool.as_deref().or(call.as_ref().map(|call| &*call.tool)).map(name);
                    Entry { form: Form::Result, line, tool, call, said }
                }
            };
            verdicts.counts.evicted += memory.remember(entry);
        }
        self.sessions.put(key, memory, &mut verdicts.counts.evicted);
    }

    /// Where the log names no server, two of one session are told apart by how they `introduced` themselves.
    fn judge_definition(
        &mut self,
        visit: &Visit<'_>,
        payload: &Payload,
        introduced: u64,
        verdicts: &mut Verdicts<'_>,
    ) {
        let (kept, place) = (&payload.kept, (visit.file, payload.line));
        let key = hash((visit.server.ok_or((visit.file, visit.session, introduced)), &kept.tool));
        let previous = self.definitions.replace(
            key,
            (kept, visit.step.context.is_wire()),
            place,
            &mut verdicts.counts.evicted,
        );
        let known = previous.as_ref().map(|old| {
            let (text, tool) = (from_change(&old.text, &kept.text).into(), Some(&*kept.tool));
            let ground = Ground { file: &old.file, line: old.line, form: Form::Definition, tool, text };
            Known {
                texts: vec![(Fact::PreviousDefinition, old.text.clone())],
                grounds: vec![ground],
                ..Known::default()
            }
        });
        let own = previous.as_ref().map_or(&*kept.text, |old| from_change(&kept.text, &old.text));
        judge(visit, (payload, own), known.as_slice(), &[], verdicts);
        if let Some(previous) =
            previous.filter(|_| visit.examiner.is_blocking && !verdicts.findings.is_empty())
        {
            self.definitions.restore(key, previous, &mut verdicts.counts.evicted);
        }
    }
}

/// `text` from a little before the place where it parts from `other`.
fn from_change<'t>(text: &'t str, other: &str) -> &'t str {
    let same = text.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let before = &text[..text.floor_char_boundary(same.saturating_sub(60))];
    &text[before.rfind(char::is_whitespace).unwrap_or(before.len())..]
}
