//! A finding or a policy's violation, as one thing for the stages and formats that treat them alike.

use std::borrow::Cow;
use std::sync::Arc;

use atrx_engine::Severity;
use atrx_source::words::head;
use atrx_traffic::Context;
use serde::Serialize;

use crate::{Breach, Evidence, Excerpt, Finding, Keys, Update};

/// Something to report.
#[derive(Debug, Clone)]
pub enum Alert {
    /// A rule fired.
    Finding(Box<Finding>),
    /// A policy would have blocked a call.
    Breach(Box<Breach>),
}

/// The two kinds have fields of the same names, so one expression serves both.
macro_rules! either {
    ($alert:expr, $it:ident => $expression:expr) => {
        match $alert {
            Alert::Finding($it) => $expression,
            Alert::Breach($it) => $expression,
        }
    };
}

impl Alert {
    /// The rule's id, or `policy/TYPE/CATEGORY`.
    pub fn id(&self) -> Cow<'_, str> {
        match self {
            Self::Finding(finding) => finding.rule.id.as_str().into(),
            Self::Breach(breach) => {
                format!("policy/{}/{}", breach.violation.policy, breach.violation.category).into()
            }
        }
    }

    /// A policy has no severity of its own, and its violations are high.
    pub fn severity(&self) -> Severity {
        if let Self::Finding(finding) = self { finding.rule.severity } else { Severity::High }
    }

    /// Whether it is a match in Markdown code, which is shown on request and never counts.
    pub fn is_suppressed(&self) -> bool {
        matches!(self, Self::Finding(finding) if finding.suppressed)
    }

    /// What its repeats share.
    pub fn fingerprint(&self) -> &str {
        either!(self, it => &it.fingerprint)
    }

    /// Where it is.
    pub fn origin(&self) -> Origin<'_> {
        either!(self, it => Origin {
            file: &it.file,
            line: it.line,
            path: it.path.as_deref(),
            time: it.time.as_deref(),
            session: it.session.as_deref(),
            server: it.server.as_deref(),
            tool: it.tool.as_deref(),
            call_id: it.call_id.as_deref(),
            user: it.user.as_deref(),
        })
    }

    #[doc(hidden)]
    pub fn keys(&self) -> &Keys {
        either!(self, it => &it.keys)
    }

    /// The messages on which it rests.
    #[doc(hidden)]
    pub fn evidence(&self) -> &[Evidence] {
        if let Self::Finding(finding) = self { &finding.evidence } else { &[] }
    }

    /// Its row of `schema/scan-row.schema.json`. `corpus_version` is that of the pack as it was loaded.
    pub fn row<'a>(&'a self, corpus_version: &'a str) -> impl Serialize + 'a {
        match self {
            Self::Finding(finding) => Row::Finding {
                rule_id: &finding.rule.id,
                title: &finding.rule.title,
                message: finding.text(),
                severity: finding.rule.severity.as_str(),
                category: &finding.rule.category,
                origin: self.origin(),
                event_type: finding.subject.kind.map_or("skill", |kind| kind.as_str()),
                matched_conditions: &finding.matched_conditions,
                confidence: finding.confidence,
                excerpt: finding.excerpt.as_ref(),
                layers: &finding.layers,
                evidence: &finding.evidence,
                fingerprint: &finding.fingerprint,
                suppressed: finding.suppressed,
                corpus_version,
                input_identifier: finding.subject.identifier(),
                matched_at: &finding.matched_at,
            },
            Self::Breach(breach) => Row::Breach {
                policy: &breach.violation.policy,
                category: breach.violation.category.as_str(),
                reason: &breach.violation.reason,
                argument: breach.argument(),
                value: breach.value.as_deref(),
                origin: self.origin(),
                cut_short: breach.cut_short,
                fingerprint: &breach.fingerprint,
            },
        }
    }

    pub(crate) fn redact(&mut self) {
        either!(self, it => it.redact());
    }
}

impl From<Alert> for Update {
    fn from(alert: Alert) -> Self {
        match alert {
            Alert::Finding(finding) => Self::Finding(finding),
            Alert::Breach(breach) => Self::Breach(breach),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Row<'a> {
    Finding {
        rule_id: &'a str,
        title: &'a str,
        message: String,
        severity: &'a str,
        category: &'a str,
        #[serde(flatten)]
        origin: Origin<'a>,
        event_type: &'a str,
        matched_conditions: &'a [String],
        confidence: f64,
        excerpt: Option<&'a Excerpt>,
        layers: &'a [&'static str],
        evidence: &'a [Evidence],
        fingerprint: &'a str,
        suppressed: bool,
        corpus_version: &'a str,
        input_identifier: String,
        matched_at: &'a str,
    },
    Breach {
        policy: &'a str,
        category: &'a str,
        reason: &'a str,
        argument: Option<&'a str>,
        value: Option<&'a str>,
        #[serde(flatten)]
        origin: Origin<'a>,
        cut_short: bool,
        fingerprint: &'a str,
    },
}

/// Where an alert is, and what the log says of its message. The fields are those of a [`Finding`].
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Origin<'a> {
    pub file: &'a Arc<str>,
    pub line: u64,
    pub path: Option<&'a str>,
    pub time: Option<&'a str>,
    pub session: Option<&'a str>,
    pub server: Option<&'a str>,
    pub tool: Option<&'a str>,
    pub call_id: Option<&'a str>,
    pub user: Option<&'a str>,
}

/// As much of a name or an id as an alert keeps, unless it is empty.
pub(crate) fn label(written: Option<&str>) -> Option<&str> {
    written.filter(|text| !text.is_empty()).map(|text| head(text, 256))
}

impl<'a> Origin<'a> {
    pub(crate) fn new(
        file: &'a Arc<str>,
        line: u64,
        path: Option<&'a str>,
        context: &'a Context<'_>,
        tool: Option<&'a str>,
    ) -> Self {
        let Context { time, session, server, call_id, user, .. } = context;
        let labels = [
            time.as_deref(),
            session.as_deref(),
            server.as_deref(),
            tool,
            call_id.as_deref(),
            user.as_deref(),
        ];
        let [time, session, server, tool, call_id, user] = labels.map(label);
        Self { file, line, path, time, session, server, tool, call_id, user }
    }

    pub(crate) fn into_owned(self) -> (Arc<str>, u64, [Option<String>; 7]) {
        let Self { file, line, path, time, session, server, tool, call_id, user } = self;
        (
            file.clone(),
            line,
            [path, time, session, server, tool, call_id, user].map(|label| label.map(Into::into)),
        )
    }
}
