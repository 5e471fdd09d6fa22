//! What the gate can find.

use std::ops::Range;

use atrx_engine::{Diagnostic, Engine, Level, Rule};
use atrx_source::words;

use crate::Case;
use crate::run::MAX_CATCHERS;

/// What a finding does to the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateWeight {
    /// The change makes something worse.
    Regression,
    /// The gate could not tell.
    Undecided,
    /// It is worth a reviewer's look.
    Note,
}

/// A kind of finding. Each is a constant in the file of the check that finds it.
#[derive(Debug)]
pub struct GateKind {
    /// The name for programs, such as `lost-attack`.
    pub code: &'static str,
    /// A heading for findings of this kind.
    pub title: &'static str,
    /// What it does to the verdict.
    pub weight: GateWeight,
    /// It is checked only with a benign corpus.
    pub needs_corpus: bool,
    /// One line on what it finds.
    pub summary: &'static str,
    /// Why it matters and what to do, in Markdown.
    pub explanation: &'static str,
}

impl GateKind {
    pub(crate) fn level(&self) -> Level {
        if self.weight == GateWeight::Note {
            Level::Warning
        } else {
            Level::Error
        }
    }
}

impl PartialEq for GateKind {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

/// Any check may run out of budget, so this kind belongs to no one of them.
pub(super) const UNDECIDED: &GateKind = &GateKind {
    code: "undecided",
    title: "Matches that ran out of budget",
    weight: GateWeight::Undecided,
    needs_corpus: false,
    summary: "the gate could not decide a check, since a match ran out of budget",
    explanation: "\
The change is not known to be safe, so the exit status is 2. In practice only a \
backreference uses up the budget.

Simplify the pattern, or shorten the text.",
};

/// One regression or note.
#[derive(Clone, Debug)]
pub struct GateFinding {
    /// What was found.
    pub kind: &'static GateKind,
    /// The id of the rule that it is about.
    pub rule: Option<String>,
    /// For a lost attack, the digest of its payload, by which a waiver names it.
    pub attack: Option<String>,
    /// Its place and its message. A note is a warning, and any other finding is an error.
    pub diagnostic: Diagnostic,
}

impl GateFinding {
    pub(super) fn new(
        kind: &'static GateKind,
        rule: Option<&str>,
        mut diagnostic: Diagnostic,
    ) -> Self {
        diagnostic.level = kind.level();
        Self {
            kind,
            rule: rule.map(str::to_owned),
            attack: None,
            diagnostic,
        }
    }

    /// A finding at `span` of `rule`'s file.
    pub(super) fn at(
        kind: &'static GateKind,
        rule: &Rule,
        span: &Range<usize>,
        message: String,
        help: String,
    ) -> Self {
        let diagnostic =
            Diagnostic::error(kind.code, &rule.source, span.clone(), message).with_help(help);
        Self::new(kind, Some(&rule.id), diagnostic)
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

/// A case's text in quotes, or the tool's name if that is all it has.
pub(super) fn quote_case(engine: &Engine, case: &Case) -> String {
    let text = case.text();
    if case.log.as_ref().is_some_and(|log| log.path.is_some()) {
        // The text of such a case is the log's path.
        format!("the log {}", quote(engine, text))
    } else if text.is_empty() {
        let tool = case.tool().unwrap_or_default();
        format!("the tool name {}", quote(engine, tool))
    } else {
        quote(engine, text)
    }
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
