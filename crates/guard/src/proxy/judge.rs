//! What the rules, the policies and the pins make of a message. Each tool of a list is judged by
//! itself, so that one can be withheld and the others offered.

use std::collections::BTreeSet;

use atrx_policy::{Call, Category, PolicySet, ToolAllowList, Value, Violation};
use atrx_source::Failure;
use atrx_traffic::{Context, Limits, WireLine, WireMessage};
use serde_json::json;

use crate::decision::{Decision, Guard, first_few};
use crate::notice::{Notice, shortened};
use crate::pins::{Listed, Pins, Standing};

/// What stands for the policy in the violation that a pin makes.
const PINS: &str = "pins";

pub(super) struct Judge {
    guard: Guard<'static>,
    policies: &'static PolicySet,
    pins: Option<Pins>,
    notify: fn(Notice),
    messages: u64,
}

pub(super) struct Verdict {
    /// The decision on the message, apart from any tools that it lists.
    pub(super) decision: Decision,
    /// The decision on each of those, with its name.
    pub(super) tools: Vec<(String, Decision)>,
}

impl Judge {
    pub(super) fn new(
        guard: Guard<'static>,
        policies: &'static PolicySet,
        pins: Option<Pins>,
        notify: fn(Notice),
    ) -> Self {
        Self {
            guard,
            policies,
            pins,
            notify,
            messages: 0,
        }
    }

    pub(super) fn limits(&self) -> Limits {
        self.guard.limits()
    }

    pub(super) fn client_message(
        &mut self,
        message: &WireMessage<'_>,
        context: &Context<'_>,
    ) -> Verdict {
        let mut decision = self.decide(message, context);
        if let (Some(pins), Some(tool)) = (&self.pins, &message.tool) {
            match pins.standing(tool) {
                Ok(standing) => decision.violations.extend(objection(tool, standing)),
                Err(failure) => self.fail_closed(&mut decision, failure),
            }
        }
        Verdict {
            decision,
            tools: Vec::new(),
        }
    }

    pub(super) fn server_message(
        &mut self,
        message: &WireMessage<'_>,
        context: &Context<'_>,
    ) -> Verdict {
        if message.tools.is_empty() {
            return Verdict {
                decision: self.decide(message, context),
                tools: Vec::new(),
            };
        }
        let mut decision = self.decide_text(&message.with_tools(|_| false), context);
        let mut tools = Vec::new();
        for tool in &message.tools {
            self.messages += 1;
            let mut own = self.guard.decide("the definition", None, |sink| {
                tool.read(self.messages, context, sink)
            });
            own.violations.extend(self.refusals_by_name(&tool.name));
            tools.push((tool.name.clone(), own));
        }
        if let Err(failure) = self.check_pins(message, &mut tools) {
            self.fail_closed(&mut decision, failure);
        }
        Verdict { decision, tools }
    }

    /// The cursor of a page that is refused, unless it is a ground for that itself.
    pub(super) fn harmless_cursor(
        &mut self,
        page: &WireMessage<'_>,
        context: &Context<'_>,
    ) -> Option<String> {
        let cursor = page.next_cursor.clone()?;
        let alone = json!({"jsonrpc": "2.0", "result": {"nextCursor": cursor}}).to_string();
        self.decide_text(&alone, context)
            .is_allowed()
            .then_some(cursor)
    }

    fn decide(&mut self, message: &WireMessage<'_>, context: &Context<'_>) -> Decision {
        self.messages += 1;
        self.guard
            .decide("the message", message.fault.clone(), |sink| {
                message.read(self.messages, context, sink)
            })
    }

    /// `text` is one message.
    fn decide_text(&mut self, text: &str, context: &Context<'_>) -> Decision {
        WireLine::read(text.as_bytes(), self.limits(), |line| {
            self.decide(&line.messages[0], context)
        })
    }

    /// The violations that any call of this tool would have.
    fn refusals_by_name(&self, tool: &str) -> Vec<Violation> {
        let mut violations = self
            .policies
            .check(&Call::new(tool, Value::Map(Vec::new())));
        violations.retain(|violation| violation.policy == ToolAllowList::TYPE);
        violations
    }

    fn check_pins(
        &mut self,
        list: &WireMessage<'_>,
        tools: &mut [(String, Decision)],
    ) -> Result<(), Failure> {
        let Some(pins) = &mut self.pins else {
            return Ok(());
        };
        let mut listed = Vec::new();
        let mut decisions = Vec::new();
        for (tool, (_, decision)) in list.tools.iter().zip(tools) {
            // The session knows nothing of approvals, so a change is for the pins to judge.
            decision.excuse_changed_definition();
            let mut violations = decision.violations.iter();
            // Nobody is asked to approve a tool that the policy would refuse anyway.
            if !violations.any(|violation| violation.policy == ToolAllowList::TYPE) {
                listed.push(Listed {
                    name: &tool.name,
                    json: tool.json(),
                    objections: decision.reasons(),
                });
                decisions.push(decision);
            }
        }
        let standings = pins.add_list(&listed)?;
        for ((tool, decision), standing) in listed.iter().zip(decisions).zip(standings) {
            if standing == Standing::Added {
                let name = shortened(tool.name, 100);
                let note =
                    format!("atrx: the server has a new tool, `{name}`, which is now pinned");
                (self.notify)(Notice::Note(note));
            }
            if decision.is_allowed() {
                decision.violations.extend(objection(tool.name, standing));
            }
        }
        Ok(())
    }

    /// Only the user is told the cause, which names a file that the model should leave alone.
    fn fail_closed(&self, decision: &mut Decision, failure: Failure) {
        (self.notify)(Notice::Error(failure));
        let reason = "the pinned definitions can't be used; the proxy's standard error says why";
        decision.violations.push(Violation::new(PINS, reason));
    }
}

impl Verdict {
    /// The names of the tools that something speaks against.
    pub(super) fn refused_tools(&self) -> BTreeSet<&str> {
        let refused = self.tools.iter().filter(|(_, own)| !own.is_allowed());
        refused.map(|(name, _)| name.as_str()).collect()
    }

    /// The first few reasons against those, each after its tool's name.
    pub(super) fn tool_reasons(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (name, decision) in &self.tools {
            for reason in decision.reasons() {
                lines.push(format!("`{}`: {reason}", shortened(name, 100)));
            }
        }
        first_few(lines.into_iter())
    }
}

/// A model reads this, so it doesn't say how a change is approved.
fn objection(tool: &str, standing: Standing) -> Option<Violation> {
    let cause = match standing {
        Standing::Good | Standing::Added => return None,
        Standing::Changed => "has changed since it was pinned",
        Standing::Flagged => "was flagged by a rule",
    };
    let tool = shortened(tool, 100);
    let reason =
        format!("the definition of `{tool}` {cause}; the user can review it with `atrx pins`");
    Some(Violation::new(PINS, reason).with_category(Category::NotAllowlisted))
}
