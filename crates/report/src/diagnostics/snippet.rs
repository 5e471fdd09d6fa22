//! A diagnostic, with the line of source that it points to.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use atrx_engine::{Diagnostic, Level};

use super::help_lines;
use crate::output::Palette;
use crate::safe;

/// How many bytes of a line are kept on each side of a span's start. A rule written as JSON can be
/// one huge line.
const CONTEXT_BYTES: usize = 400;

/// Renders `diagnostic` with no final newline. Each line of its help is a note of its own.
pub fn render(diagnostic: &Diagnostic, palette: Palette) -> String {
    let level = match diagnostic.level {
        Level::Error => annotate_snippets::Level::ERROR,
        _ => annotate_snippets::Level::WARNING,
    };
    let title = level
        .primary_title(safe::printable(&diagnostic.message))
        .id(diagnostic.code);
    let path = safe::printable(diagnostic.source.name());
    let text = diagnostic.source.text();
    let (shown, marked) = excerpt(text, &diagnostic.span);
    let (line, column) = diagnostic.position();
    // The renderer counts the column from the start of the excerpt, which a long line has lost.
    let rendered_column = shown[..marked.start].chars().count() + 1;
    let rendered_place = format!("{path}:{line}:{rendered_column}");
    let true_place = format!("{path}:{line}:{column}");
    let mut group = if text.is_empty() {
        Group::with_title(title).element(Origin::path(path))
    } else {
        let snippet = Snippet::source(safe::same_length(shown))
            .path(path)
            .line_start(line);
        title.element(snippet.annotation(AnnotationKind::Primary.span(marked)))
    };
    for note in help_lines(diagnostic) {
        group = group.element(annotate_snippets::Level::HELP.message(safe::printable(note)));
    }
    let renderer = if palette.has_colour() {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer
        .term_width(120)
        .render(&[group])
        .replacen(&rendered_place, &true_place, 1)
}

/// The part of the span's first line that is near its start, and the span within that part.
fn excerpt<'t>(text: &'t str, span: &Range<usize>) -> (&'t str, Range<usize>) {
    let at = text.floor_char_boundary(span.start);
    let before = &text[text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES))..at];
    let after = &text[at..text.floor_char_boundary(at + CONTEXT_BYTES)];
    let start = at - before.rsplit(['\n', '\r']).next().map_or(0, str::len);
    let end = at + after.find(['\n', '\r']).unwrap_or(after.len());
    let span_end = text.floor_char_boundary(span.end.clamp(at, end));
    (&text[start..end], at - start..span_end - start)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use atrx_engine::SourceFile;

    use super::*;

    #[test]
    fn a_long_line_is_cut_and_keeps_its_column() {
        let filler = "é".repeat(5000);
        let source = Arc::new(SourceFile::new(
            "a.yaml",
            format!("id: a\n{filler}fault{filler}"),
        ));
        let span = 10_006..10_011;
        let (shown, marked) = excerpt(source.text(), &span);
        assert!(shown.len() <= 2 * CONTEXT_BYTES);
        assert_eq!(&shown[marked], "fault");
        let rendered = render(
            &Diagnostic::error("code", &source, span, "message"),
            Palette::default(),
        );
        assert!(
            rendered.contains("a.yaml:2:5001") && rendered.contains("éfaulté"),
            "{rendered}"
        );
    }
}
