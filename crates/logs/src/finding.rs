//! A rule that fired, with all that a report needs. It borrows nothing, so it can outlive the log.

use std::sync::Arc;

use atrx_engine::{Event, EventKind, Rule};
use atrx_secrets::{Masker, Quote};
use atrx_source::words::head;
use atrx_traffic::{Form, Layer};
use sha2::{Digest, Sha256};

use crate::every_match::EveryMatch;
use crate::examine::Examiner;
use crate::masking::{mask_labels, mask_text};
use crate::template::fill;
use crate::{Evidence, Excerpt, Keys, Origin};

/// A rule that fired on a message or a skill document. A rule is reported once for each.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Arc<Rule>,
    /// The input's name.
    pub file: Arc<str>,
    /// From 1: where the payload starts in a log, and where the match does in a skill document.
    pub line: u64,
    /// Which message or document of the scan this is, from 0. Findings in the same one share it.
    pub message: u64,
    /// The payload's JSON path, such as `$.result.tools[2]`. A skill document has none.
    pub path: Option<String>,
    /// When the scan started, in RFC 3339 form.
    pub matched_at: Arc<str>,
    /// The time, as the log wrote it.
    pub time: Option<String>,
    /// The session's id.
    pub session: Option<String>,
    /// The server's name.
    pub server: Option<String>,
    /// The tool that is called, defined or answering.
    pub tool: Option<String>,
    /// The id that pairs a call with its result.
    pub call_id: Option<String>,
    /// Who ran the agent.
    pub user: Option<String>,
    #[doc(hidden)]
    pub keys: Keys,
    /// The event that the rule fired on.
    pub subject: Arc<Subject>,
    /// The names of the conditions that matched.
    pub matched_conditions: Vec<String>,
    /// The first match, if any condition has a place in the text.
    pub excerpt: Option<Excerpt>,
    /// The encodings that were undone to reach the match, outermost first, such as `base64`.
    pub layers: Vec<&'static str>,
    /// The earlier messages on which it rests, in order, and then its own. Empty if its message alone made it.
    pub evidence: Vec<Evidence>,
    /// From 0 to 1, as the reference engine works it out.
    pub confidence: f64,
    /// The match is in a code block, and is reported only because the engine keeps such matches.
    pub suppressed: bool,
    /// Values for the message template of a trace, behavioural or correlation rule.
    pub details: Vec<(String, String)>,
    /// 32 hexadecimal digits from the rule's id and the payload, or the matching lines of a skill
    /// document. It doesn't depend on the file's name or encoding, or on the line, so repeats share it.
    pub fingerprint: String,
    pub(crate) is_redacted: bool,
    /// Only where an ignore asks what was matched.
    pub(crate) every_match: Option<Arc<EveryMatch>>,
}

impl Finding {
    /// A finding of the rule with this id, with nothing yet of what matched.
    pub(crate) fn new(
        examiner: &Examiner<'_>,
        rule: &str,
        origin: Origin<'_>,
        subject: Arc<Subject>,
    ) -> Self {
        let rule =
            examiner.scanner.engine.pack().get(rule).expect("the engine reports its own rules").clone();
        let (file, line, [path, time, session, server, tool, call_id, user]) = origin.into_owned();
        Self {
            rule,
            file,
            line,
            message: 0,
            path,
            matched_at: examiner.started.clone(),
            time,
            session,
            server,
            tool,
            call_id,
            user,
            keys: Keys::default(),
            subject,
            matched_conditions: Vec::new(),
            excerpt: None,
            layers: Vec::new(),
            evidence: Vec::new(),
            confidence: 0.0,
            suppressed: false,
            details: Vec::new(),
            fingerprint: String::new(),
            is_redacted: false,
            every_match: None,
        }
    }

    /// With what the engine `found`, in plain text or in a `layer`.
    pub(crate) fn matching(
        self,
        found: atrx_engine::Finding<'_>,
        mut excerpt: Option<Excerpt>,
        layer: Option<&Layer>,
    ) -> Self {
        let way_in = layer.iter().flat_map(|layer| layer.way.names.iter().copied());
        let layers = Vec::from_iter(way_in.chain(found.decoded.map(|_| "base64")));
        excerpt.iter_mut().for_each(|excerpt| excerpt.decoded = !layers.is_empty());
        Self {
            matched_conditions: found.matches.into_iter().map(|each| each.condition).collect(),
            excerpt,
            layers,
            confidence: found.confidence,
            suppressed: found.suppressed,
            details: found.details,
            ..self
        }
    }

    /// Its message, as part of another finding's story.
    pub(crate) fn as_evidence(&self) -> Evidence {
        let mut own = self.evidence.last().cloned().unwrap_or_else(|| {
            let quote = self.excerpt.as_ref().map_or(&self.subject.quote, |excerpt| &excerpt.quote);
            Evidence::quoting(&self.file, self.line, self.subject.form, self.tool.as_deref(), quote.clone())
        });
        own.session.clone_from(&self.session);
        own
    }

    /// The rule's `message_template` filled in, or else its title. It holds scanned text: escape it.
    pub fn text(&self) -> String {
        let template = self.rule.message_template.as_deref().filter(|template| !template.trim().is_empty());
        let missing = if self.is_redacted { "[redacted]" } else { "unknown" };
        template.map_or_else(|| self.rule.title.clone(), |text| fill(text, missing, |name| self.value(name)))
    }

    /// Drops everything that was copied from the input. Files' names, lines and hashes stay.
    pub fn redact(&mut self) {
        self.labels().into_iter().for_each(|label| *label = None);
        self.excerpt = None;
        self.every_match = None;
        self.evidence.iter_mut().for_each(|message| (message.tool, message.text) = (None, None));
        Arc::make_mut(&mut self.subject).preview.clear();
        // The names stay, so that a template's `#if` takes the same side.
        self.details.iter_mut().for_each(|(_, value)| *value = "[redacted]".into());
        self.is_redacted = true;
    }

    pub(crate) fn mask(&mut self, masker: &mut Masker) {
        masker.enter(self.session.as_deref());
        // A trace rule reads attributes that no message holds, and their names may mark them as secret.
        masker.learn_from(self.details.iter().map(|(name, value)| (&**name, &**value)));
        mask_labels(self.labels(), masker);
        self.details.iter_mut().for_each(|(_, value)| mask_text(value, masker));
        self.excerpt.iter_mut().for_each(|excerpt| excerpt.mask(masker));
        let subject = Arc::make_mut(&mut self.subject);
        subject.preview = masker.show(&subject.quote);
        self.evidence.iter_mut().for_each(|message| message.mask(masker, self.session.as_deref()));
    }

    fn labels(&mut self) -> [&mut Option<String>; 7] {
        let Self { path, time, session, server, tool, call_id, user, .. } = self;
        [path, time, session, server, tool, call_id, user]
    }

    fn value(&self, name: &str) -> Option<String> {
        match name {
            "rule_id" => Some(self.rule.id.clone()),
            "severity" => Some(self.rule.severity.to_string()),
            "severity_upper" => Some(self.rule.severity.as_str().to_uppercase()),
            "matched_pattern" => self.excerpt.as_ref().map(|excerpt| excerpt.matched.clone()),
            "session_id" | "behavioral.session_id" => self.session.clone(),
            "tool_name" => self.tool.clone(),
            _ => {
                self.details.iter().find(|detail| detail.0 == name).map(|detail| head(&detail.1, 256).into())
            }
        }
    }
}

/// The event that a rule fired on.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subject {
    /// The event's type. A skill document has none.
    pub kind: Option<EventKind>,
    /// The SHA-256 of its content, in hexadecimal. As in the reference engine, an event that the log
    /// gave with `fields` is hashed with a NUL and their JSON after its content.
    pub content_hash: String,
    /// The first 100 characters of its content, with credentials masked.
    pub preview: String,
    /// What the payload is.
    #[doc(hidden)]
    pub form: Form,
    quote: Quote,
}

impl Subject {
    /// The spec's `input_identifier`.
    #[doc(hidden)]
    pub fn identifier(&self) -> String {
        format!("sha256:{}", self.content_hash)
    }

    pub(crate) fn new(event: &Event<'_>, form: Form, fields: Option<String>) -> Self {
        let mut hasher = Sha256::new_with_prefix(event.content());
        if let Some(fields) = fields {
            hasher.update(format!("\0{fields}"));
        }
        Self {
            kind: (form != Form::Skill).then(|| event.kind()),
            content_hash: hex::encode(hasher.finalize()),
            preview: String::new(),
            form,
            quote: Quote::around(event.content(), 0..0, 0, 100),
        }
    }
}
