//! A rule that fired, with all that a report needs of the match.

use std::sync::Arc;

use atrx_engine::{Event, EventKind, Provenance, Rule};
use atrx_secrets::{Masker, Quote};
use atrx_traffic::{Layer, PayloadForm};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::every_match::EveryMatch;
use crate::evidence::Evidence;
use crate::excerpt::{Excerpt, ExcerptStyle};
use crate::fingerprint;
use crate::masking::{REDACTED, mask_text};
use crate::origin::Origin;

/// A rule that fired on a message or a skill document. A rule is reported once for each.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    /// The rule.
    #[serde(with = "crate::spool::rule_by_id")]
    pub rule: Arc<Rule>,
    /// Which message or document of the scan this is, from 0. Findings in the same one share it.
    pub message_number: u64,
    /// When the scan started, in RFC 3339 form.
    pub matched_at: Arc<str>,
    /// The event that the rule fired on.
    pub subject: Arc<Subject>,
    /// The names of the conditions that matched.
    pub matched_conditions: Vec<String>,
    /// The first match, if any condition has a place in the text.
    pub excerpt: Option<Excerpt>,
    /// The encodings that were undone to reach the match, outermost first, such as `base64`.
    pub layers: Vec<String>,
    /// The earlier messages on which it rests, in order, and then its own. It is empty if its own
    /// message alone made it.
    pub evidence: Vec<Evidence>,
    /// From 0 to 1, as the reference engine works it out.
    pub confidence: f64,
    /// The match is in a code block, and is reported only because the engine keeps such matches.
    pub suppressed: bool,
    /// Values for the message template of a trace, behavioural or correlation rule.
    pub details: Vec<(String, String)>,
    /// It is worked out only where an ignore asks what was matched.
    pub(crate) every_match: Option<Arc<EveryMatch>>,
}

impl Finding {
    /// A finding with nothing yet of what matched.
    pub(crate) fn new(
        rule: Arc<Rule>,
        subject: Arc<Subject>,
        message_number: u64,
        matched_at: Arc<str>,
    ) -> Self {
        Self {
            rule,
            message_number,
            matched_at,
            subject,
            matched_conditions: Vec::new(),
            excerpt: None,
            layers: Vec::new(),
            evidence: Vec::new(),
            confidence: 0.0,
            suppressed: false,
            details: Vec::new(),
            every_match: None,
        }
    }

    /// The provenance of each indicator that matched and has one. Only a signature rule has any.
    pub fn provenance(&self) -> impl Iterator<Item = &Provenance> {
        self.rule.conditions.iter().filter_map(|condition| {
            let provenance = condition.provenance.as_ref()?;
            self.matched_conditions
                .contains(&condition.name)
                .then_some(provenance)
        })
    }

    /// Adds what the engine `found` in `event`, which is plain text or a decoded `layer`.
    pub(crate) fn set_match(
        &mut self,
        found: atrx_engine::Finding<'_>,
        event: &Event<'_>,
        layer: Option<&Layer>,
    ) {
        if let Some(layer) = layer {
            self.layers = layer
                .derivation
                .names
                .iter()
                .map(|&name| name.into())
                .collect();
        }
        if found.decoded.is_some() {
            self.layers.push("base64".into());
        }
        self.excerpt = Excerpt::of_finding(&found, event, ExcerptStyle::Alert);
        if let Some(excerpt) = &mut self.excerpt {
            excerpt.layers.clone_from(&self.layers);
        }
        self.matched_conditions = found
            .matches
            .into_iter()
            .map(|matched| matched.condition)
            .collect();
        self.confidence = found.confidence;
        self.suppressed = found.suppressed;
        self.details = found.details;
    }

    /// The fingerprint of a finding in a message, which covers the whole payload. A tool's name
    /// that comes from the call tracker is left out, since it depends on other lines.
    pub(crate) fn fingerprint(&self, event: &Event<'_>, layer: Option<&Layer>) -> String {
        let matched = self
            .excerpt
            .as_ref()
            .map(Excerpt::identity)
            .unwrap_or_default();
        let tool = event.field("tool_name").unwrap_or_default();
        let mut texts = vec![&*self.rule.id, &self.subject.content_hash, tool, &matched];
        texts.extend(self.details.iter().map(|(_, value)| value.as_str()));
        // A layer may come from a blob, which is no part of the content.
        texts.extend(layer.map(Layer::text));
        fingerprint::of_texts(&texts)
    }

    /// Its message, which is at `origin`, as evidence of another finding.
    pub(crate) fn as_evidence(&self, origin: &Origin) -> Evidence {
        let mut own = match self.evidence.last() {
            Some(own) => own.clone(),
            None => {
                let quote = match &self.excerpt {
                    Some(excerpt) => excerpt.quote.clone(),
                    None => self.subject.quote.clone(),
                };
                let tool = origin.tool.as_deref();
                Evidence::quoting(&origin.file, origin.line, self.subject.form, tool, quote)
            }
        };
        own.session.clone_from(&origin.session);
        own
    }

    pub(crate) fn mask(&mut self, masker: &mut Masker, session: Option<&str>) {
        for (_, value) in &mut self.details {
            mask_text(value, masker);
        }
        if let Some(excerpt) = &mut self.excerpt {
            excerpt.mask(masker);
        }
        let subject = Arc::make_mut(&mut self.subject);
        subject.preview = masker.show(&subject.quote);
        for evidence in &mut self.evidence {
            evidence.mask(masker, session);
        }
    }

    pub(crate) fn redact(&mut self) {
        self.excerpt = None;
        self.every_match = None;
        Arc::make_mut(&mut self.subject).preview.clear();
        for evidence in &mut self.evidence {
            evidence.text = None;
        }
        // The names stay, so that a template's `#if` takes the same side.
        for (_, value) in &mut self.details {
            *value = REDACTED.into();
        }
    }
}

/// The event that a rule fired on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    /// The event's type. A skill document has none.
    pub kind: Option<EventKind>,
    /// The SHA-256 of its content, in hexadecimal. As in the reference engine, an event that the
    /// log gave with `fields` is hashed with a NUL and their JSON after its content.
    pub content_hash: String,
    /// The first 100 characters of its content, with credentials masked.
    pub preview: String,
    /// What the payload is.
    pub form: PayloadForm,
    pub(crate) quote: Quote,
}

impl Subject {
    /// The spec's `input_identifier`.
    pub fn identifier(&self) -> String {
        format!("sha256:{}", self.content_hash)
    }

    pub(crate) fn new(event: &Event<'_>, form: PayloadForm, fields: Option<String>) -> Self {
        let mut hasher = Sha256::new_with_prefix(event.content());
        if let Some(fields) = fields {
            hasher.update(format!("\0{fields}"));
        }
        Self {
            kind: match form {
                PayloadForm::Skill => None,
                _ => Some(event.kind()),
            },
            content_hash: hex::encode(hasher.finalize()),
            preview: String::new(),
            form,
            quote: Quote::around(event.content(), 0..0, 0, 100),
        }
    }
}
