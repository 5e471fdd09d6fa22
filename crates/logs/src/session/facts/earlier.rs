//! An earlier message, as facts and their evidence refer to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use atrx_engine::EventKind;
use atrx_source::words::head;
use atrx_traffic::PayloadForm;
use serde_json::value::RawValue;

use crate::evidence::Evidence;
use crate::fingerprint::hash;
use crate::origin::label;
use crate::session::current::Envelope;
use crate::session::payload::ToolPayload;

/// How much of a call's arguments a later fact or its evidence shows, in characters.
const SHOWN_ARGUMENT_CHARACTERS: usize = 2048;

/// Where a payload was, and what it is.
pub(super) struct Place {
    file: Arc<str>,
    line: u64,
    /// The slot of its message, which orders those of one session.
    pub(super) slot: u64,
    pub(super) form: PayloadForm,
    pub(super) tool: Option<String>,
}

impl Place {
    /// The place of a call or a definition.
    pub(super) fn of(envelope: &Envelope, payload: &ToolPayload) -> Self {
        Self {
            form: payload.part.form,
            tool: label(Some(&payload.part.tool)),
            ..Self::of_result(envelope, payload.line)
        }
    }

    /// The place of a message of an earlier process, which was on no line of `file`.
    pub(super) fn of_note(
        file: &Arc<str>,
        slot: u64,
        form: PayloadForm,
        tool: Option<String>,
    ) -> Self {
        Self {
            file: file.clone(),
            line: 0,
            slot,
            form,
            tool,
        }
    }

    pub(super) fn of_user_turn(envelope: &Envelope, line: u64) -> Self {
        Self {
            form: PayloadForm::Other(EventKind::LlmInput),
            ..Self::of_result(envelope, line)
        }
    }

    pub(super) fn of_result(envelope: &Envelope, line: u64) -> Self {
        Self {
            file: envelope.origin.file.clone(),
            line,
            slot: envelope.slot,
            form: PayloadForm::Result,
            tool: envelope.origin.tool.clone(),
        }
    }
}

/// It becomes [`Evidence`], which costs more to make, only if a rule fires.
pub(super) struct EarlierMessage {
    place: Arc<Place>,
    text: String,
}

impl EarlierMessage {
    pub(super) fn new(place: &Arc<Place>, text: impl Into<String>) -> Self {
        Self {
            place: place.clone(),
            text: text.into(),
        }
    }

    pub(super) fn call(place: &Arc<Place>, arguments: &str) -> Self {
        Self::new(place, head(arguments, SHOWN_ARGUMENT_CHARACTERS))
    }

    /// The evidence of some messages of one session, in their order.
    pub(super) fn evidence(mut messages: Vec<&Self>) -> Vec<Evidence> {
        messages.sort_by_key(|message| (message.place.slot, message.place.line));
        let evidence = |Self { place, text }: &Self| {
            Evidence::new(
                &place.file,
                place.line,
                place.form,
                place.tool.as_deref(),
                text,
            )
        };
        messages.into_iter().map(evidence).collect()
    }
}

/// A call, for the sake of its result.
pub(super) struct RememberedCall {
    pub(super) place: Arc<Place>,
    /// The start of the arguments' JSON.
    pub(super) arguments: Box<str>,
    /// The hashes of each argument's name and value.
    pub(super) argument_hashes: Box<[(u64, u64)]>,
}

impl RememberedCall {
    pub(super) fn new(place: Arc<Place>, json: &str) -> Self {
        let arguments = hashed_arguments(json).into_iter();
        Self {
            place,
            arguments: head(json, SHOWN_ARGUMENT_CHARACTERS).into(),
            argument_hashes: arguments.map(|(name, value)| (hash(name), value)).collect(),
        }
    }
}

/// The hash of each argument's value, by its name.
pub(super) fn hashed_arguments(json: &str) -> BTreeMap<String, u64> {
    let arguments: BTreeMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
    let hashed = arguments
        .into_iter()
        .map(|(name, value)| (name, hash(value.get())));
    hashed.collect()
}
