//! What each agent's file says of it.

use std::borrow::Cow;

use atrx_traffic::json::Value;

/// A coding agent whose hooks are served.
pub struct Agent {
    /// Its name for `atrx setup`.
    pub name: &'static str,
    /// The settings that run a shell's command line as its hooks.
    pub settings: fn(&str) -> serde_json::Value,
    /// Where those go, and what else the user must know.
    pub instructions: &'static str,
    /// Whether a hook's input is from this agent, if it is from none that is listed before it.
    pub(super) is_sender: fn(Value<'_>) -> bool,
    pub(super) events: &'static [Event],
    /// Members of a result that the model never reads.
    pub(super) unread: &'static [&'static str],
    /// Whether the result of this tool can be kept from the model at this event.
    pub(super) can_withhold: fn(&Event, &str) -> bool,
    /// What the agent is told, if anything.
    pub(super) reply: fn(&Reply<'_>) -> Option<serde_json::Value>,
}

/// A point at which an agent runs its hooks.
pub(super) struct Event {
    pub(super) name: &'static str,
    /// The keys by which an input that names no event is known to be of this one.
    pub(super) marks: &'static [&'static str],
    pub(super) stage: Stage,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// The tool is about to run.
    BeforeCall { call: CallKeys, can_ask: bool },
    /// The tool has run, and its result is under this key.
    AfterCall {
        call: CallKeys,
        result: &'static str,
    },
    /// The same, if it failed.
    AfterFailure { call: CallKeys, error: &'static str },
    /// The result is ready, but the call can still be denied.
    BeforeResult {
        call: CallKeys,
        result: &'static str,
    },
    /// The user has said what is under `prompt`.
    Prompt,
}

/// Where an input has its call.
#[derive(Clone, Copy)]
pub(super) enum CallKeys {
    Named {
        tool: &'static str,
        arguments: &'static str,
    },
    /// The event is of one tool, whose one argument is a member of the input.
    OfTool {
        tool: &'static str,
        argument: &'static str,
    },
}

/// What is to be done, with the words for the model.
#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Pass,
    Deny(String),
    Ask(String),
    Warn(String),
    Withhold(String),
}

/// All that a reply is made of.
pub(super) struct Reply<'a> {
    pub(super) verdict: Verdict,
    /// The name that the input gives its event, if any.
    pub(super) event: &'a str,
    /// The result, as the agent sent it.
    pub(super) result: Option<Value<'a>>,
}

impl CallKeys {
    /// Most agents have these.
    pub(super) const USUAL: Self = Self::Named {
        tool: "tool_name",
        arguments: "tool_input",
    };
}

impl Event {
    pub(super) const fn new(name: &'static str, stage: Stage) -> Self {
        Self {
            name,
            marks: &[],
            stage,
        }
    }

    /// An event that comes before a call with the usual keys.
    pub(super) const fn before_call(name: &'static str, can_ask: bool) -> Self {
        let call = CallKeys::USUAL;
        Self::new(name, Stage::BeforeCall { call, can_ask })
    }

    pub(super) const fn after_call(name: &'static str, result: &'static str) -> Self {
        let call = CallKeys::USUAL;
        Self::new(name, Stage::AfterCall { call, result })
    }

    pub(super) const fn after_failure(name: &'static str, error: &'static str) -> Self {
        let call = CallKeys::USUAL;
        Self::new(name, Stage::AfterFailure { call, error })
    }

    /// Whether its call can still be denied.
    pub(super) fn judges_call(&self) -> bool {
        matches!(
            self.stage,
            Stage::BeforeCall { .. } | Stage::BeforeResult { .. }
        )
    }

    pub(super) fn is_failure(&self) -> bool {
        matches!(self.stage, Stage::AfterFailure { .. })
    }
}

impl Agent {
    /// The event of an input, if it is one that is served.
    pub(super) fn event_of(&self, input: Value<'_>) -> Option<&'static Event> {
        let mut events = self.events.iter();
        match event_name(input) {
            Some(name) => events.find(|event| event.marks.is_empty() && event.name == name),
            None => events.find(|event| {
                !event.marks.is_empty() && event.marks.iter().all(|key| input.has(&[key]))
            }),
        }
    }

    /// Whether an input names one of its events.
    pub(super) fn has_event_of(&self, input: Value<'_>) -> bool {
        self.event_of(input).is_some()
    }
}

pub(super) fn event_name(input: Value<'_>) -> Option<Cow<'_, str>> {
    input.label(&["hook_event_name"])
}
