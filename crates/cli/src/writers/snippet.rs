//! A diagnostic, with the line of source that it points to.

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use atrx_engine::{Diagnostic, Level};

use crate::output::Palette;
use crate::safe;

/// Renders `diagnostic` with no final newline. Each line of its help is a note of its own.
pub(crate) fn render(diagnostic: &Diagnostic, palette: Palette) -> String {
    let level = match diagnostic.level {
        Level::Error => annotate_snippets::Level::ERROR,
        _ => annotate_snippets::Level::WARNING,
    };
    let title = level.primary_title(safe::printable(&diagnostic.message)).id(diagnostic.code);
    let path = safe::printable(diagnostic.source.name());
    let text = diagnostic.source.text();
    let group = if text.is_empty() {
        Group::with_title(title).element(Origin::path(path))
    } else {
        // Only the span's first line is shown: a case or a pattern can run to hundreds.
        let at = text.floor_char_boundary(diagnostic.span.start);
        let start = text[..at].rfind(['\n', '\r']).map_or(0, |newline| newline + 1);
        let end = text[at..].find(['\n', '\r']).map_or(text.len(), |newline| at + newline);
        let marked = at - start..text.floor_char_boundary(diagnostic.span.end.clamp(at, end)) - start;
        title.element(
            Snippet::source(safe::same_length(&text[start..end]))
                .path(path)
                .line_start(diagnostic.position().0)
                .annotation(AnnotationKind::Primary.span(marked)),
        )
    };
    let notes = diagnostic.help.iter().flat_map(|help| help.lines());
    let group =
        group.elements(notes.map(|note| annotate_snippets::Level::HELP.message(safe::printable(note))));
    let renderer = if palette.has_colour() { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(120).render(&[group])
}
