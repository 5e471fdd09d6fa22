//! An id that its framework doesn't have, such as `ASI14:2026`.

use atrx_engine::{Diagnostic, Level};
use atrx_source::words::abridged;

use super::Lint;
use super::subject::LintedRule;
use crate::frameworks::{Framework, entries};

pub(super) const LINT: Lint = Lint {
    code: "unknown-reference",
    level: Level::Warning,
    summary: "a reference names no id of its framework",
    explanation: "\
Under `references`, `owasp_llm` takes `LLM01` to `LLM10`, `owasp_agentic` takes `ASI01` to `ASI10`, and `mitre_atlas` takes
ids such as `AML.T0051.001`. Any other entry maps the rule to nothing, and `atrx coverage` can't count it. ATLAS grows, so
only the form of its ids is checked. A web address is left alone.

Correct the id, or move it to its own catalogue.",
};

pub(super) fn check(&LintedRule { rule, .. }: &LintedRule<'_>) -> Vec<Diagnostic> {
    let unknown = entries(rule).filter(|(framework, entry)| {
        framework.id_in(&entry.value).is_none() && !entry.value.contains("://")
    });
    unknown
        .map(|(framework, entry)| {
            let message = format!(
                "`{}` is no id of {}",
                abridged(&entry.value, 60),
                framework.name
            );
            let help = match Framework::ALL
                .iter()
                .find(|other| other.id_in(&entry.value).is_some())
            {
                Some(other) => format!("move it under `{}`", other.key),
                None => format!("its ids are {}", framework.form),
            };
            LINT.at(&rule.source, entry.span.clone(), message)
                .with_help(help)
        })
        .collect()
}
