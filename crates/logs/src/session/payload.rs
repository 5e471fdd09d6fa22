//! What the parallel stage prepares of a message for the rules that need its session.

use atrx_engine::EventKind;
use atrx_traffic::{Layer, Locator, Message, OwnedPart, Part, PayloadForm, Provenance};
use serde::{Deserialize, Serialize};

use super::text::payload_text::PayloadText;
use super::text::values::CallValues;
use crate::fingerprint::hash;
use crate::plan::Needs;

/// The payloads of one message. They borrow nothing from the input.
#[derive(Serialize, Deserialize)]
pub(crate) struct SessionPayloads {
    /// The name that a server gives itself in this message.
    pub(super) server_name: Option<String>,
    /// The hash of all that an answer says, unless it reports a failure.
    pub(super) answer: Option<u64>,
    pub(super) parts: Vec<SessionPart>,
}

/// One payload. Its texts are kept only if a rule reads a fact that rests on them.
#[derive(Serialize, Deserialize)]
pub(super) enum SessionPart {
    Call {
        payload: ToolPayload,
        texts: Option<CallTexts>,
    },
    Definition {
        payload: ToolPayload,
        /// It is whole, and is the server's own tool and not one that it offers for a sampling.
        can_be_compared: bool,
        text: Option<PayloadText>,
    },
    Result {
        line: u64,
        text: PayloadText,
    },
    UserTurn {
        line: u64,
        text: PayloadText,
    },
}

/// A call or a definition, with its place.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ToolPayload {
    pub(super) part: OwnedPart,
    pub(super) line: u64,
    pub(super) path: String,
}

/// The text of a call, and the values in it that are looked for in earlier messages.
#[derive(Serialize, Deserialize)]
pub(super) struct CallTexts {
    pub(super) text: PayloadText,
    /// The text is the call's strings view, as it mostly is, and has been left empty.
    pub(super) is_strings_view: bool,
    pub(super) values: CallValues,
}

impl CallTexts {
    fn new(mut text: PayloadText, values: CallValues, strings_view: &str) -> Self {
        let is_strings_view = text.text == strings_view;
        if is_strings_view {
            text.text = String::new();
        }
        Self {
            text,
            is_strings_view,
            values,
        }
    }
}

impl SessionPayloads {
    /// `flagged_parts` are the indices of the parts in which a rule fired.
    pub(crate) fn of(
        message: &Message<'_>,
        needs: Needs,
        provenance: &[Provenance<'_>],
        flagged_parts: &[usize],
        locator: &mut Locator<'_>,
    ) -> Option<Self> {
        if !needs.facts() && !needs.times {
            return None;
        }
        let provenance = if needs.texts { provenance } else { &[] };
        let layers_by_part = layers_by_part(message, provenance);
        let mut parts = Vec::new();
        for (index, (part, layers)) in message.parts.iter().zip(&layers_by_part).enumerate() {
            let text_of_part = || PayloadText::of(part, layers, flagged_parts.contains(&index));
            match part.form() {
                PayloadForm::Call => {
                    let Some(payload) = ToolPayload::of(message, part, locator) else {
                        continue;
                    };
                    let texts = needs.texts.then(|| {
                        let values = CallValues::of(part, layers);
                        CallTexts::new(text_of_part(), values, &payload.part.text)
                    });
                    parts.push(SessionPart::Call { payload, texts });
                }
                PayloadForm::Definition if needs.texts || needs.definitions => {
                    let Some(payload) = ToolPayload::of(message, part, locator) else {
                        continue;
                    };
                    let text = needs.texts.then(text_of_part);
                    parts.push(SessionPart::Definition {
                        can_be_compared: !part.at.is_cut()
                            && !payload.path.contains("params.tools["),
                        payload,
                        text,
                    });
                }
                PayloadForm::Result if needs.texts => {
                    parts.push(SessionPart::Result {
                        line: locator.line(part.at.offset()),
                        text: text_of_part(),
                    });
                }
                PayloadForm::Other(EventKind::LlmInput) if needs.texts => {
                    parts.push(SessionPart::UserTurn {
                        line: locator.line(part.at.offset()),
                        text: text_of_part(),
                    });
                }
                _ => {}
            }
        }
        let server_name = if needs.definitions {
            message.introduces().map(String::from)
        } else {
            None
        };
        let mut answer = None;
        if needs.call_facts && message.is_answer() && !message.has_failed() {
            answer = Some(hash(Vec::from_iter(message.parts.iter().map(Part::text))));
        }
        if parts.is_empty() && server_name.is_none() && answer.is_none() {
            return None;
        }
        Some(Self {
            server_name,
            answer,
            parts,
        })
    }

    /// The first reading of the message's call, if it is one.
    pub(super) fn call(&self) -> Option<&ToolPayload> {
        match self.parts.first()? {
            SessionPart::Call { payload, .. } => Some(payload),
            _ => None,
        }
    }
}

impl ToolPayload {
    /// The hash of its tool and its JSON.
    pub(super) fn key(&self) -> u64 {
        hash((&self.part.tool, &self.part.json))
    }

    fn of(message: &Message<'_>, part: &Part<'_>, locator: &mut Locator<'_>) -> Option<Self> {
        Some(Self {
            part: part.to_owned_part(message.context.tool.as_deref())?,
            line: locator.line(part.at.offset()),
            path: locator.path(message, part.at),
        })
    }
}

/// The decoded layers of each part, less those that only write a text again as JSON.
fn layers_by_part<'m>(message: &Message<'_>, provenance: &[Provenance<'m>]) -> Vec<Vec<&'m Layer>> {
    let mut by_part: Vec<Vec<&Layer>> = vec![Vec::new(); message.parts.len()];
    for event in provenance {
        let layers = &mut by_part[event.index];
        // A layer has several events in a row.
        if let Some(layer) = event.layer
            && !layer.is_json
            && layers.last().is_none_or(|last| !std::ptr::eq(*last, layer))
        {
            layers.push(layer);
        }
    }
    by_part
}
