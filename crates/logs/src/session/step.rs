//! What the parallel stage prepares of a message for the rules that need its session. It borrows nothing.

use std::ops::RangeInclusive;

use atrx_engine::{Engine, Fact};
use atrx_traffic::{Context, Form, Kept, Layer, Locator, Message, Provenance};

use super::CallIdentity;
use super::facts::{Said, Values};
use crate::observe;

/// What the rules of an engine need of each message.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    /// A rule has a window of time, so each call's time is read.
    pub(super) times: bool,
    pub(super) chains: bool,
    /// Any fact about a call.
    pub(super) calls: bool,
    /// Any of those that rests on what earlier messages said.
    pub(super) texts: bool,
    pub(super) definitions: bool,
}

impl Needs {
    pub(crate) fn of(engine: &Engine) -> Self {
        let rules = engine.session_rules();
        // The reference engine supplies no facts.
        let facts = rules.clone().flat_map(|rule| rule.facts()).filter(|_| !engine.options().compat);
        let mut needs = Self {
            times: rules.clone().any(|rule| rule.needs_times()),
            chains: rules.clone().any(|rule| rule.chain().is_some()),
            ..Self::default()
        };
        for fact in facts {
            let is_of_call = fact != Fact::PreviousDefinition;
            needs.calls |= is_of_call;
            needs.texts |= is_of_call && !fact.is_metric();
            needs.definitions |= !is_of_call;
        }
        needs
    }
}

pub(crate) struct Step {
    pub(super) context: Context<'static>,
    /// Its number in its batch.
    pub(super) message: u64,
    pub(super) lines: RangeInclusive<u64>,
    /// The name that a server gives itself in this message.
    pub(super) introduces: Option<String>,
    pub(super) identity: Option<CallIdentity>,
    pub(super) parts: Vec<StepPart>,
}

pub(super) enum StepPart {
    Call(Payload, Option<(Said, Values)>),
    /// With whether it is whole.
    Definition(Payload, bool, Option<Said>),
    Result(u64, Said),
}

/// A call or a definition, with its place.
pub(super) struct Payload {
    pub(super) kept: Kept,
    pub(super) line: u64,
    pub(super) path: String,
}

impl Step {
    /// `flagged` are the parts in which a rule fired.
    pub(crate) fn of(
        (message, number): (&Message<'_>, u64),
        needs: Needs,
        sources: &[Provenance<'_>],
        flagged: &[usize],
        locator: &mut Locator<'_>,
    ) -> Option<Box<Self>> {
        if !(needs.calls || needs.definitions || needs.times) {
            return None;
        }
        let mut layers: Vec<Vec<&Layer>> = vec![Vec::new(); message.parts.len()];
        for source in sources.iter().filter(|_| needs.texts) {
            let known = &mut layers[source.index];
            known.extend(
                source
                    .layer
                    .filter(|new| !new.is_json && known.last().is_none_or(|old| !std::ptr::eq(*old, *new))),
            );
        }
        let parts = message.parts.iter().zip(&layers).enumerate().filter_map(|(index, (part, layers))| {
            let line = locator.line(part.at.offset());
            let said = || Said::of(part, layers, flagged.contains(&index));
            let payload = || {
                Some(Payload {
                    kept: part.keep(message.context.tool.as_deref())?,
                    line,
                    path: locator.path(message, part.at),
                })
            };
            Some(match part.form() {
                Form::Call => {
                    StepPart::Call(payload()?, needs.texts.then(|| (said(), Values::of(part, layers))))
                }
                Form::Definition if needs.texts || needs.definitions => {
                    StepPart::Definition(payload()?, !part.at.is_cut(), needs.texts.then(said))
                }
                Form::Result if needs.texts => StepPart::Result(line, said()),
                _ => return None,
            })
        });
        let parts = Vec::from_iter(parts);
        let introduces = message.introduces().filter(|_| needs.definitions).map(Into::into);
        (!parts.is_empty() || introduces.is_some()).then(|| {
            Box::new(Self {
                context: message.context.clone().into_owned(),
                message: number,
                lines: observe::lines(message.value, locator),
                introduces,
                identity: message
                    .call_readings()
                    .first()
                    .and_then(|call| CallIdentity::of(message, call, locator)),
                parts,
            })
        })
    }
}
