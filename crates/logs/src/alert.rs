//! What a scan reports: a rule that fired, or a call that a policy would have blocked.

use std::borrow::Cow;

use atrx_engine::Severity;
use atrx_policy::Violation;
use atrx_secrets::{Masker, Quote};
use atrx_source::words::head;
use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::masking::{REDACTED, mask_text};
use crate::origin::Origin;
use crate::template;

/// Something to report. It borrows nothing, so it can outlive the log.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Alert {
    /// Where it is.
    pub origin: Origin,
    /// 32 hexadecimal digits that its repeats share. They come from the rule or policy and the
    /// payload, and never from the file's name or encoding, or from the line.
    pub fingerprint: String,
    /// What raised it.
    pub kind: AlertKind,
    /// See [`Origin::occurrence`]. It is worked out before the labels are masked.
    pub(crate) occurrence: String,
    is_redacted: bool,
}

/// What raised an alert.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum AlertKind {
    /// A rule fired.
    Finding(Box<Finding>),
    /// A policy would have blocked a call.
    Blocked(Box<BlockedCall>),
}

/// One objection of a policy to a call. Its texts are masked, and still hostile.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BlockedCall {
    /// What the policy said.
    pub violation: Violation,
    /// The start of the value at fault, such as a command. There is none if the value is the
    /// secret.
    pub value: Option<String>,
    /// The log holds only part of the call, so the whole might have been judged otherwise.
    pub cut_short: bool,
    pub(crate) quote: Option<Quote>,
}

impl BlockedCall {
    /// The path of the argument at fault, unless it is the arguments as a whole.
    pub fn argument(&self) -> Option<&str> {
        let path = &self.violation.argument;
        if path.is_empty() { None } else { Some(path) }
    }
}

impl Alert {
    pub(crate) fn new(origin: Origin, fingerprint: String, kind: AlertKind) -> Self {
        Self {
            origin,
            fingerprint,
            kind,
            occurrence: String::new(),
            is_redacted: false,
        }
    }

    pub(crate) fn of_finding(origin: Origin, fingerprint: String, finding: Finding) -> Self {
        Self::new(origin, fingerprint, AlertKind::Finding(Box::new(finding)))
    }

    /// What a rule found, if a rule raised it.
    pub fn finding(&self) -> Option<&Finding> {
        match &self.kind {
            AlertKind::Finding(finding) => Some(finding),
            AlertKind::Blocked(_) => None,
        }
    }

    /// What a policy objects to, if a policy raised it.
    pub fn blocked(&self) -> Option<&BlockedCall> {
        match &self.kind {
            AlertKind::Finding(_) => None,
            AlertKind::Blocked(blocked) => Some(blocked),
        }
    }

    /// The rule's id, or `policy/TYPE/CATEGORY`.
    pub fn id(&self) -> Cow<'_, str> {
        match &self.kind {
            AlertKind::Finding(finding) => finding.rule.id.as_str().into(),
            AlertKind::Blocked(blocked) => {
                let violation = &blocked.violation;
                format!("policy/{}/{}", violation.policy, violation.category).into()
            }
        }
    }

    /// A policy has no severity of its own, and its violations are high.
    pub fn severity(&self) -> Severity {
        self.finding()
            .map_or(Severity::High, |finding| finding.rule.severity)
    }

    /// Whether it is a match in Markdown code, which is shown on request and never counts.
    pub fn is_suppressed(&self) -> bool {
        self.finding().is_some_and(|finding| finding.suppressed)
    }

    /// The messages on which it rests. See [`Finding::evidence`].
    pub fn evidence(&self) -> &[Evidence] {
        self.finding().map_or(&[], |finding| &finding.evidence)
    }

    /// The rule's `message_template` filled in, or else its title; or the policy's reason.
    /// It holds scanned text, so it is hostile.
    pub fn text(&self) -> String {
        let finding = match &self.kind {
            AlertKind::Finding(finding) => finding,
            AlertKind::Blocked(blocked) => return blocked.violation.reason.clone(),
        };
        match &finding.rule.message_template {
            Some(template) if !template.trim().is_empty() => {
                let missing = if self.is_redacted {
                    REDACTED
                } else {
                    "unknown"
                };
                template::fill(template, missing, |name| self.placeholder(finding, name))
            }
            _ => finding.rule.title.clone(),
        }
    }

    fn placeholder(&self, finding: &Finding, name: &str) -> Option<String> {
        match name {
            "rule_id" => Some(finding.rule.id.clone()),
            "severity" => Some(finding.rule.severity.to_string()),
            "severity_upper" => Some(finding.rule.severity.as_str().to_uppercase()),
            "matched_pattern" => finding
                .excerpt
                .as_ref()
                .map(|excerpt| excerpt.matched.clone()),
            "session_id" | "behavioral.session_id" => self.origin.session.clone(),
            "tool_name" => self.origin.tool.clone(),
            _ => {
                let (_, value) = finding.details.iter().find(|(key, _)| key == name)?;
                Some(head(value, 256).into())
            }
        }
    }

    /// Fills in its texts, with a kind in place of each credential.
    pub(crate) fn mask(&mut self, masker: &mut Masker) {
        masker.enter(self.origin.session.as_deref());
        match &mut self.kind {
            AlertKind::Finding(finding) => {
                // A trace rule reads attributes that no message holds, and their names may mark
                // them as secret.
                let details = finding.details.iter();
                masker.learn_from(details.map(|(name, value)| (name.as_str(), value.as_str())));
                self.origin.mask(masker);
                finding.mask(masker, self.origin.session.as_deref());
            }
            AlertKind::Blocked(blocked) => {
                self.origin.mask(masker);
                mask_text(&mut blocked.violation.reason, masker);
                mask_text(&mut blocked.violation.argument, masker);
                blocked.value = blocked.quote.take().map(|quote| masker.show(&quote));
            }
        }
    }

    /// Drops the texts that were copied from the input, and takes its [redacted](Origin::redacted)
    /// `origin`.
    pub(crate) fn redact(&mut self, origin: Origin) {
        self.is_redacted = true;
        self.origin = origin;
        match &mut self.kind {
            AlertKind::Finding(finding) => finding.redact(),
            AlertKind::Blocked(blocked) => {
                blocked.value = None;
                blocked.violation.reason = REDACTED.into();
                blocked.violation.argument.clear();
            }
        }
    }
}
