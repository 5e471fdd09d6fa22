//! An id that its framework doesn't have, such as `ASI14:2026`.

use atrx_engine::{Diagnostic, Level};
use atrx_source::words::abridged;

use super::Lint;
use super::check::LintedRule;
use crate::frameworks::{Framework, references};

pub(super) const LINT: Lint = Lint {
    code: "unknown-reference",
    level: Level::Warning,
    summary: "a reference names no id of its framework",
    explanation: "\
Under `references`, `owasp_llm` takes `LLM01` to `LLM10`, `owasp_agentic` takes `ASI01` to \
`ASI10`, and `mitre_atlas` takes
ids such as `AML.T0051.001`. Any other entry maps the rule to nothing, and `atrx coverage` can't \
count it. ATLAS grows, so
only the form of its ids is checked. A web address is left alone.

Correct the id, or move it to its own catalogue.",
};

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let rule = linted.rule;
    let mut found = Vec::new();
    for (framework, entry) in references(rule) {
        let text = &entry.value;
        if framework.id_in(text).is_some() || text.contains("://") {
            continue;
        }
        let message = format!("`{}` is no id of {}", abridged(text, 60), framework.name);
        let other = Framework::ALL
            .iter()
            .find(|other| other.id_in(text).is_some());
        let help = match other {
            Some(other) => format!("move it under `{}`", other.key),
            None => format!("its ids are {}", framework.form),
        };
        let span = entry.span.clone();
        found.push(LINT.at(&rule.source, span, message).with_help(help));
    }
    found
}
