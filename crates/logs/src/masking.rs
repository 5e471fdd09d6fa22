//! Finding a message's credentials, and masking them in the texts of alerts.
//!
//! An alert holds what it quotes as a [`Quote`](atrx_secrets::Quote), and its public texts are
//! empty until a masker fills them. So no format can show a credential by forgetting a step.

use std::collections::BTreeSet;

use atrx_engine::{Engine, Event};
use atrx_secrets::Masker;
use atrx_traffic::{Layers, Message, time};

/// What stands for scanned text in a redacted scan.
pub(crate) const REDACTED: &str = "[redacted]";

/// The credentials that one message or document gives away, each with whether it is certain.
#[derive(Default)]
pub(crate) struct MessageSecrets(BTreeSet<(String, bool)>);

impl MessageSecrets {
    /// The JSON is read as well as the strings, since a key is often all that marks a value as
    /// secret.
    pub(crate) fn of_message(message: &Message<'_>, layers: &Layers) -> Self {
        let mut secrets = Self::default();
        let mut needs_views = true;
        if message.context.is_later_in_span {
            // One attribute may hold many messages, so the span is searched with its first alone.
        } else if message.context.span_form.is_some() {
            secrets.search(message.value.raw());
        } else if message.context.is_wire() {
            let json = message.value.raw();
            secrets.search(json);
            // The search knows JSON's common escapes, so the strings seldom need a second one.
            needs_views = json.contains(r"\u") || json.contains(r"\/");
        } else {
            // An agent's record may hold many messages, and must not be read again for each.
            for part in &message.parts {
                secrets.search(part.at.raw());
            }
        }
        if needs_views {
            for view in message.parts.iter().flat_map(|part| part.views()) {
                secrets.search(view);
            }
        }
        secrets.search_layers(layers);
        secrets
    }

    pub(crate) fn of_document(document: &str, layers: &Layers) -> Self {
        let mut secrets = Self::default();
        secrets.search(document);
        secrets.search_layers(layers);
        secrets
    }

    fn search(&mut self, text: &str) {
        for secret in atrx_secrets::find(text) {
            self.0.insert((secret.value.into(), secret.is_certain));
        }
    }

    fn search_layers(&mut self, layers: &Layers) {
        for layer in layers.iter() {
            self.search(layer.text());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add_to(&self, masker: &mut Masker) {
        for (value, is_certain) in &self.0 {
            masker.learn(value, *is_certain);
        }
    }
}

/// A masker for an event that is no part of a scan. It knows the credentials in the event, unless
/// the engine's options show them.
pub fn masker_for(engine: &Engine, event: &Event<'_>) -> Masker {
    Masker::new(engine.options().show_secrets).knowing(event.texts())
}

pub(crate) fn mask_text(text: &mut String, masker: &Masker) {
    *text = masker.mask(text).into_owned();
}

/// A time stays as it is, so that a password such as `2024` doesn't take the dates out of a report.
pub(crate) fn mask_label(label: &mut Option<String>, masker: &Masker) {
    if let Some(text) = label
        && time::parse(text).is_none()
    {
        mask_text(text, masker);
    }
}
