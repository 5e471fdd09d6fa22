//! What a hover shows: the explanation of a lint, and the result of a case.

use atrx_runner::lint_named;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::buffer::Buffer;
use crate::check::Checked;
use crate::diagnostics::underlined;

pub(crate) fn at(buffer: &Buffer, checked: &Checked, position: Position) -> Option<Hover> {
    let offset = buffer.offset(position);
    // The indentation and the dash before a case count as part of it.
    let rest = buffer.text()[offset..].trim_start_matches([' ', '-']);
    let past_dash = buffer.text().len() - rest.len();

    let mut sections = Vec::new();
    for case in &checked.cases {
        if case.span.contains(&past_dash) {
            sections.push(case.description.clone());
        }
    }
    for diagnostic in &checked.diagnostics {
        let span = underlined(diagnostic);
        if (span.start..=span.end).contains(&offset)
            && let Ok(lint) = lint_named(diagnostic.code)
        {
            let explanation = lint.explanation.trim_end();
            let section = format!("**{}**: {}\n\n{explanation}", lint.code, lint.summary);
            if !sections.contains(&section) {
                sections.push(section);
            }
        }
    }
    if sections.is_empty() {
        return None;
    }
    let contents = HoverContents::Markup(MarkupContent {
        kind: MarkupKind::Markdown,
        value: sections.join("\n\n---\n\n"),
    });
    Some(Hover {
        contents,
        range: None,
    })
}
