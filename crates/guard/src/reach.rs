//! Whether rules could fire at all on live traffic. Blocking must never pass for a check while it
//! allows everything.

use std::collections::BTreeMap;

use atrx_engine::{Channels, Condition, Detection, Engine, Event, EventKind, Rule};
use atrx_source::Failure;

/// How much of a session is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    /// A filter's calls name no session.
    OneMessage,
    /// A hook or the proxy sees every message, and when it came.
    Session,
}

impl Visibility {
    fn lacks_session_for(self, rule: &Rule) -> bool {
        self == Self::OneMessage && rule.needs_earlier_messages()
    }
}

/// The ids of the rules that are switched on and still can't be evaluated, under each reason.
pub fn idle_rules(engine: &Engine) -> BTreeMap<&str, Vec<&str>> {
    let mut idle = BTreeMap::<_, Vec<_>>::new();
    for rule in engine.pack().reported() {
        if !rule.is_active() || !rule.is_in_lane(engine.options().lane) {
            continue;
        }
        let reason = if let Some(reason) = rule.unevaluable() {
            reason
        } else if matches!(rule.detection, Detection::Trace) {
            "there is no trace"
        } else {
            continue;
        };
        idle.entry(reason).or_default().push(&*rule.id);
    }
    idle
}

/// The ids of the rules that run, and need more of a session than is seen.
pub(crate) fn rules_that_lack_session(engine: &Engine, visibility: Visibility) -> Vec<&str> {
    let mut ids = Vec::new();
    for rule in engine.pack().reported() {
        if engine.runs(rule) && visibility.lacks_session_for(rule) {
            ids.push(rule.id.as_str());
        }
    }
    ids
}

pub(crate) fn can_fire_on_call(engine: &Engine, visibility: Visibility) -> bool {
    can_fire(engine, &any_call(), visibility)
        || (visibility == Visibility::Session
            && can_fire(engine, &any_call().in_session(), visibility))
}

pub(crate) fn can_fire_on_result(engine: &Engine) -> bool {
    can_fire(
        engine,
        &any_text(EventKind::ToolResponse),
        Visibility::OneMessage,
    )
}

/// Whether a rule could fire on a result, or on a later message because of it.
pub(crate) fn reads_results(engine: &Engine, visibility: Visibility) -> bool {
    can_fire_on_result(engine)
        || (visibility == Visibility::Session && engine.session_rules().next().is_some())
}

/// Whether a rule could fire on any kind of message that passes a proxy.
#[cfg(unix)]
pub(crate) fn can_fire_in_session(engine: &Engine) -> bool {
    let tool = any_text(EventKind::ToolResponse)
        .with_field("tool_name", "text")
        .with_field("tool_description", "text");
    let events = [
        any_call(),
        any_call().in_session(),
        tool.clone(),
        tool.in_session(),
        Event::definition("text", "text"),
        any_text(EventKind::LlmInput),
        any_text(EventKind::LlmOutput),
    ];
    events
        .iter()
        .any(|event| can_fire(engine, event, Visibility::Session))
}

/// The failure for blocking with no rule that could fire on `what`.
pub(crate) fn nothing_to_block(what: &str) -> Failure {
    Failure::new(format!(
        "no rule can fire on {what}, so --blocking would allow everything"
    ))
    .with_advice(
        "check --lane and ATR_LANE, --include, --exclude and --severity, and the rules' status and \
         source type",
    )
}

fn any_call() -> Event<'static> {
    any_text(EventKind::ToolCall)
        .with_field("tool_name", "text")
        .with_field("tool_args", "text")
        .with_field("tool_input", "text")
}

fn any_text(kind: EventKind) -> Event<'static> {
    Event::new(kind, "text").in_traffic()
}

/// Whether a reported rule could fire on an event with the fields of this one.
fn can_fire(engine: &Engine, event: &Event<'_>, visibility: Visibility) -> bool {
    let channels = Channels::of_event(event);
    let has_field = |condition: &Condition| {
        engine.may_have_fact(condition, channels)
            || condition
                .field
                .as_deref()
                .is_none_or(|name| event.field(name).is_some())
    };
    let reads_event = |rule: &Rule| {
        rule.correlation().is_none()
            && engine.applies(rule, channels)
            && (rule.window().is_some() || rule.could_fire(has_field))
    };
    // A correlation reads no event, only the findings of its sources.
    let has_source_that_reads_event = |rule: &Rule| {
        let mut sources = engine
            .pack()
            .rules()
            .iter()
            .filter(|other| rule.sources_picking(other) != 0);
        engine.runs(rule) && sources.any(|source| reads_event(source))
    };
    engine.pack().reported().any(|rule| {
        !visibility.lacks_session_for(rule)
            && (reads_event(rule) || has_source_that_reads_event(rule))
    })
}
