//! Finding a message's credentials, and masking them in the texts of alerts.
//!
//! An alert holds what it quotes as a [`Quote`](atrx_secrets::Quote), and its public texts are empty
//! until a masker fills them. So no format can show a credential by forgetting a step.

use std::collections::BTreeSet;

use atrx_engine::{Engine, Event};
use atrx_secrets::Masker;
use atrx_traffic::{Layers, Message, time};

/// What stands for scanned text in a redacted scan.
pub(crate) const REDACTED: &str = "[redacted]";

/// The credentials that one message or document gives away, each with whether it is certain.
#[derive(Default)]
pub(crate) struct Secrets(BTreeSet<(String, bool)>);

impl Secrets {
    /// The JSON is read as well as the strings, since a key is often all that marks a value as secret.
    pub(crate) fn of_message(message: &Message<'_>, layers: &Layers) -> Self {
        // An agent's record may hold many messages, and must not be read again for each.
        let is_whole = message.context.is_wire();
        let envelope = is_whole.then(|| message.value.raw());
        let payloads = message
            .parts
            .iter()
            .filter(|_| !is_whole)
            .map(|part| part.at.raw());
        // The reader knows JSON's common escapes, so the strings of traffic seldom need a second search.
        let is_plain = envelope.is_some_and(|json| !json.contains(r"\u") && !json.contains(r"\/"));
        let views = message
            .parts
            .iter()
            .filter(|_| !is_plain)
            .flat_map(|part| part.views());
        Self::of(envelope.into_iter().chain(payloads).chain(views), layers)
    }

    pub(crate) fn of<'t>(texts: impl IntoIterator<Item = &'t str>, layers: &'t Layers) -> Self {
        let texts = texts
            .into_iter()
            .chain(layers.iter().map(|layer| layer.text()));
        let found = texts
            .flat_map(atrx_secrets::find)
            .map(|secret| (secret.value.into(), secret.is_certain));
        Self(found.collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn teach(&self, masker: &mut Masker) {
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
