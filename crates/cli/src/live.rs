//! What `guard` and `proxy` share: their rules and policies, and how they word a refusal.

use std::collections::BTreeMap;
use std::path::PathBuf;

use atrx_engine::{Condition, Engine, Event, EventKind, Method, Pack, Rule, Settings};
use atrx_logs::Decision;
use atrx_policy::{PolicySet, Violation};

use crate::status::{Error, Status};
use crate::{flags, output, packs, policies, safe};

/// A reason goes into the model's context, so it stays short.
const REASONS: usize = 5;

// No settings file is read, since an agent may be able to write one.
#[derive(clap::Args)]
pub(crate) struct Checks {
    /// The policy file to enforce on tool calls
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) rules: flags::Rules,

    #[command(flatten)]
    include: flags::Include,

    #[command(flatten)]
    exclude: flags::Exclude,

    #[command(flatten)]
    severity: flags::AtLeast,

    #[command(flatten)]
    lane: flags::InLane,

    /// Refuse a message on which a rule fires, or runs out of budget
    #[arg(long)]
    pub(crate) blocking: bool,
}

impl Checks {
    pub(crate) fn policies(&self) -> Result<PolicySet, Error> {
        self.policy.as_deref().map_or_else(|| Ok(PolicySet::new()), policies::load)
    }

    /// With `--blocking`, names each rule that will block nothing: those that `lack` something here, among others.
    pub(crate) fn engine(&self, lack: impl Fn(&Rule) -> Option<&'static str>) -> Result<Engine, Error> {
        let loaded = (!self.rules.packs.is_empty()).then(|| packs::load(&self.rules.packs)).transpose()?;
        if loaded.as_ref().is_some_and(|loaded| packs::status(loaded) != Status::Clean) {
            return Err(Error::new("live traffic is not checked with part of a pack")
                .with_advice("fix or remove the rules above"));
        }
        let pack = loaded.map_or_else(Pack::default, |loaded| loaded.pack);
        let pack = packs::narrow(pack, &self.include, &self.exclude, self.severity)?;
        let engine = Engine::new(pack, flags::Compat::default().options(self.lane.or_environment()));
        let mut idle = BTreeMap::<_, Vec<_>>::new();
        for rule in engine.pack().reported() {
            let trace = (rule.method == Method::Trace).then_some("there is no trace");
            if let Some(reason) = rule.unevaluable().or(trace).or_else(|| lack(rule))
                && self.blocking
                && rule.is_active()
                && rule.is_in_lane(engine.options().lane)
            {
                idle.entry(reason).or_default().push(&*rule.id);
            }
        }
        for (reason, ids) in idle {
            let ids = ids.join(", ");
            output::note(safe::printable(&format!(
                "warning: cannot evaluate, and so never blocks ({reason}): {ids}"
            )));
        }
        Ok(engine)
    }
}

/// A call, as rules see it.
pub(crate) fn any_call() -> Event<'static> {
    let fields = ["tool_name", "tool_args", "tool_input"];
    fields.into_iter().fold(any_text(EventKind::ToolCall), |event, name| event.with_field(name, "text"))
}

pub(crate) fn any_text(kind: EventKind) -> Event<'static> {
    Event::new(kind, "text").in_traffic()
}

/// Whether a reported rule that doesn't `lack` anything here could fire on an event like this one.
pub(crate) fn can_fire(
    engine: &Engine,
    event: &Event<'_>,
    lack: impl Fn(&Rule) -> Option<&'static str>,
) -> bool {
    let is_filled = |condition: &Condition| {
        condition.fact().is_some()
            || condition.field.as_deref().is_none_or(|name| event.field(name).is_some())
    };
    let reads_event = |rule: &Rule| {
        rule.chain().is_none()
            && engine.applies_in(rule, Settings::of_event(event))
            && (rule.window().is_some() || rule.could_fire(is_filled))
    };
    // A correlation reads no event, only the findings of its sources.
    let is_fed = |rule: &Rule| {
        let mut sources = engine.pack().rules().iter().filter(|other| rule.sources_picking(other) != 0);
        engine.runs(rule) && sources.any(|source| reads_event(source))
    };
    engine.pack().reported().any(|rule| lack(rule).is_none() && (reads_event(rule) || is_fed(rule)))
}

/// `--blocking` must never pass for a check while it allows everything.
pub(crate) fn nothing_to_block(what: &str) -> Error {
    Error::new(format!("no rule can fire on {what}, so --blocking would allow everything")).with_advice(
        "check --lane and ATR_LANE, --include, --exclude and --severity, and the rules' status and source type",
    )
}

/// A line for each of the first violations, which starts with its category.
pub(crate) fn reasons(decision: &Decision) -> Vec<String> {
    first_few(decision.violations.iter().map(|Violation { policy, category, reason, argument, .. }| {
        let place = if argument.is_empty() { String::new() } else { format!(" in {argument}") };
        format!("[{category}] {policy}{place}: {reason}")
    }))
}

pub(crate) fn first_few(mut lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown = Vec::from_iter(lines.by_ref().take(REASONS).map(|line| safe::shortened(&line, 1000)));
    shown.extend(Some(lines.count()).filter(|more| *more > 0).map(|more| format!("and {more} more")));
    shown
}
