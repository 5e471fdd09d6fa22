//! One regression or note.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Engine, Rule, SourceFile};
use atrx_logs::Problem;
use atrx_source::words;
use serde_json::Value;

use super::kind::{GateKind, GateWeight, UNDECIDED};
use crate::Case;
use crate::run::MAX_CATCHERS;

/// How many examples a finding gives.
pub(super) const MAX_EXAMPLES: usize = 3;

/// One line of a finding. Its two parts are kept apart, so that a format can show the first as
/// prose and still keep the second as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The gate's own words. They hold nothing from a rule, a log or a setting.
    pub words: String,
    /// The hostile text that follows them. Either part may be empty.
    pub quoted: String,
}

impl Remark {
    pub(super) fn new(words: impl Into<String>, quoted: impl Into<String>) -> Self {
        Self {
            words: words.into(),
            quoted: quoted.into(),
        }
    }

    pub(super) fn words(words: impl Into<String>) -> Self {
        Self::new(words, "")
    }

    pub(super) fn quoted(text: impl Into<String>) -> Self {
        Self::new("", text)
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_both = !self.words.is_empty() && !self.quoted.is_empty();
        let colon = if has_both { ": " } else { "" };
        write!(f, "{}{colon}{}", self.words, self.quoted)
    }
}

/// One regression or note.
#[derive(Clone, Debug)]
pub struct GateFinding {
    /// What was found.
    pub kind: &'static GateKind,
    /// What it does to the verdict.
    pub weight: GateWeight,
    /// The id of the rule that it is about.
    pub rule: Option<String>,
    /// For a lost attack, the digest of its payload, by which a waiver names it.
    pub attack: Option<String>,
    /// The code of the lint or the failure that it passes on, or else that of its kind.
    pub code: &'static str,
    /// The file that it points into.
    pub source: Arc<SourceFile>,
    /// Its bytes there.
    pub span: Range<usize>,
    /// What is wrong. Its words, if it has any, follow the rule's id in a sentence.
    pub claim: Remark,
    /// Examples and figures.
    pub details: Vec<Remark>,
}

impl GateFinding {
    /// A finding at `span` of `rule`'s file.
    pub(super) fn at(
        kind: &'static GateKind,
        rule: &Rule,
        span: &Range<usize>,
        claim: Remark,
    ) -> Self {
        Self {
            kind,
            weight: kind.weight,
            rule: Some(rule.id.clone()),
            attack: None,
            code: kind.code,
            source: rule.source.clone(),
            span: span.clone(),
            claim,
            details: Vec::new(),
        }
    }

    /// A finding that passes on what loading, linting or testing said.
    pub(super) fn of_diagnostic(
        kind: &'static GateKind,
        rule: Option<&str>,
        diagnostic: Diagnostic,
    ) -> Self {
        let help = diagnostic.help.unwrap_or_default();
        Self {
            kind,
            weight: kind.weight,
            rule: rule.map(str::to_owned),
            attack: None,
            code: diagnostic.code,
            source: diagnostic.source,
            span: diagnostic.span,
            claim: Remark::quoted(diagnostic.message),
            details: help.lines().map(Remark::quoted).collect(),
        }
    }

    /// A finding for part of a log that could not be scanned.
    pub(super) fn of_problem(problem: &Problem) -> Self {
        let source = SourceFile::new(&*problem.file, "").into();
        let error = Diagnostic::error(UNDECIDED.code, &source, 0..0, problem.to_string());
        Self::of_diagnostic(UNDECIDED, None, error.with_help(problem.cause.advice()))
    }

    pub(super) fn with_details(mut self, details: impl IntoIterator<Item = Remark>) -> Self {
        self.details.extend(details);
        self
    }

    /// Makes it a note, for a reason that a reviewer would accept.
    pub(super) fn soften(&mut self, reason: impl Into<String>) {
        self.weight = GateWeight::Note;
        self.details.push(Remark::words(reason));
    }

    /// Makes it a finding of another kind.
    pub(super) fn refile(&mut self, kind: &'static GateKind) {
        if !self.has_own_advice() {
            self.code = kind.code;
        }
        self.kind = kind;
        self.weight = kind.weight;
    }

    /// Whether it passes on a diagnostic that has advice of its own, as its last detail.
    pub fn has_own_advice(&self) -> bool {
        self.code != self.kind.code
    }

    /// The advice of its kind, unless there was cause to make it a note.
    pub fn advice(&self) -> Option<String> {
        (self.weight <= self.kind.weight).then(|| self.kind.advice())
    }

    /// The lines of TOML by which a waiver names it.
    pub fn waiver_keys(&self) -> [String; 2] {
        // A string of JSON is one of TOML too.
        let subject = match &self.rule {
            Some(rule) => format!("rule = {}", Value::from(rule.as_str())),
            None => format!("file = {}", Value::from(self.source.name())),
        };
        [format!("kind = \"{}\"", self.kind.code), subject]
    }

    /// The finding by itself, with all its help. A note is a warning, and any other is an error.
    pub fn diagnostic(&self) -> Diagnostic {
        let message = match &self.rule {
            Some(rule) if !self.claim.words.is_empty() => format!("{rule} {}", self.claim),
            _ => self.claim.to_string(),
        };
        let mut help: Vec<_> = self.details.iter().map(Remark::to_string).collect();
        if !self.has_own_advice() {
            help.extend(self.advice());
        }
        if self.weight == GateWeight::Regression {
            let [mut key, subject] = self.waiver_keys();
            if let Some(attack) = &self.attack {
                key = format!("attack = \"{attack}\"");
            }
            help.push(format!(
                "To accept it, add `[[gate.waivers]]` to atrx.toml, with `{key}`, `{subject}` and \
                 a `reason`."
            ));
        }
        let mut diagnostic = Diagnostic::error(self.code, &self.source, self.span.clone(), message);
        diagnostic.level = self.weight.level();
        diagnostic.help = (!help.is_empty()).then(|| help.join("\n"));
        diagnostic
    }
}

/// The start of a hostile text, masked, in quotes on one line.
pub(super) fn quote(engine: &Engine, text: &str) -> String {
    let text = if engine.options().show_secrets {
        text.into()
    } else {
        atrx_secrets::masked(text)
    };
    let start = words::head(&text, 80);
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    format!("{start:?}{ellipsis}")
}

/// A case's text in quotes, or what stands for it where that would say little.
pub(super) fn quote_case(engine: &Engine, case: &Case) -> String {
    let text = case.text();
    if case.log.as_ref().is_some_and(|log| log.path.is_some()) {
        // The text of such a case is the log's path.
        format!("the log {}", quote(engine, text))
    } else if case.log.is_some()
        && let Some(description) = &case.description
    {
        // Messages all start alike.
        format!("the messages {}", quote(engine, description))
    } else if text.is_empty() {
        let tool = case.tool().unwrap_or_default();
        format!("the tool name {}", quote(engine, tool))
    } else {
        quote(engine, text)
    }
}

/// A case of another rule, as an example.
pub(super) fn cite_case(engine: &Engine, owner: &Rule, case: &Case) -> Remark {
    let text = quote_case(engine, case);
    Remark::quoted(format!("{} of {}: {text}", case.name(), owner.id))
}

/// The first few ids, and how many more there are.
pub(super) fn ids<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> String {
    let ids: Vec<_> = rules.into_iter().map(|rule| rule.id.as_str()).collect();
    // The search stops at a limit, which the case's own rule counts towards.
    let may_be_more = ids.len() + 1 >= MAX_CATCHERS;
    if may_be_more {
        format!("{} and many more", ids[..5].join(", "))
    } else {
        words::list(ids, 5)
    }
}
