//! Hostile text on a page, with matches marked and invisible characters in sight.

use std::ops::Range;

use askama::Template;
use askama::filters::HtmlSafe;

use crate::safe;

/// A longer line was not wrapped by hand: it is a whole paragraph, as YAML's folded style gives.
const MAX_WRAPPED_LINE: usize = 140;

#[derive(Template)]
#[template(path = "html/text.html")]
pub(crate) struct Text {
    runs: Vec<Run>,
}

/// Its template escapes every piece.
impl HtmlSafe for Text {}

struct Run {
    is_marked: bool,
    pieces: Vec<Piece>,
}

enum Piece {
    Plain(String),
    Invisible(u32),
}

impl Text {
    pub(crate) fn new(text: &str) -> Self {
        Self::marked(text, Vec::new())
    }

    /// `marks` are byte ranges, in any order, and may overlap.
    pub(crate) fn marked(text: &str, mut marks: Vec<Range<usize>>) -> Self {
        marks.sort_by_key(|mark| mark.start);
        let mut marks = marks.into_iter().peekable();
        let (mut runs, mut marked_until) = (Vec::<Run>::new(), 0);
        for (at, c) in masked_characters(text) {
            while let Some(mark) = marks.next_if(|mark| mark.start <= at) {
                marked_until = marked_until.max(mark.end);
            }
            let is_marked = at < marked_until;
            match runs.last_mut() {
                Some(run) if run.is_marked == is_marked => run.push(c),
                _ => runs.push(Run {
                    is_marked,
                    pieces: vec![Piece::of(c)],
                }),
            }
        }
        Self { runs }
    }
}

/// Each character to show, with its place in `text`. Those that name a credential stand at its start.
fn masked_characters(text: &str) -> Vec<(usize, char)> {
    let (mut shown, mut done) = (Vec::new(), 0);
    let plain = |part: Range<usize>| {
        text[part.clone()]
            .char_indices()
            .map(move |(at, c)| (part.start + at, c))
    };
    for (span, kind) in safe::secrets_in(text) {
        shown.extend(plain(done..span.start));
        shown.extend(format!("<{kind}>").chars().map(|c| (span.start, c)));
        done = span.end;
    }
    shown.extend(plain(done..text.len()));
    shown
}

impl Run {
    fn push(&mut self, c: char) {
        match self.pieces.last_mut() {
            Some(Piece::Plain(text)) if !is_invisible(c) => text.push(c),
            _ => self.pieces.push(Piece::of(c)),
        }
    }
}

impl Piece {
    fn of(c: char) -> Self {
        if is_invisible(c) {
            Self::Invisible(c.into())
        } else {
            Self::Plain(c.into())
        }
    }
}

/// Splits prose into paragraphs, and joins the lines that were only wrapped. A list item keeps its own line.
pub(crate) fn paragraphs(prose: &str) -> Vec<Text> {
    let mut paragraphs = Vec::<String>::new();
    let mut runs_on = false;
    for line in prose.lines().map(str::trim_ascii) {
        let is_wrapped = (1..=MAX_WRAPPED_LINE).contains(&line.chars().count());
        match paragraphs.last_mut() {
            Some(last) if runs_on && is_wrapped => {
                last.extend([if starts_item(line) { "\n" } else { " " }, line])
            }
            _ if line.is_empty() => {}
            _ => paragraphs.push(line.into()),
        }
        runs_on = is_wrapped;
    }
    paragraphs
        .iter()
        .map(|paragraph| Text::new(paragraph))
        .collect()
}

fn starts_item(line: &str) -> bool {
    let marker = line.split(' ').next().unwrap_or_default();
    let number = marker
        .strip_suffix(['.', ')'])
        .map(|number| number.trim_start_matches('('));
    matches!(marker, "-" | "*") || number.is_some_and(|number| number.parse::<u8>().is_ok())
}

/// `html` with an escape such as `\u{202e}` for each invisible character that no [`Text`] has shown.
/// Escapes need no markup, so they serve in titles and attributes too.
pub(super) fn escape_invisible(html: &str) -> String {
    let mut shown = String::with_capacity(html.len());
    for c in html.chars() {
        // What is left of these comes from the templates' own line ends, or shows as a space.
        if c != '\r' && is_invisible(c) {
            shown.extend(c.escape_unicode())
        } else {
            shown.push(c)
        }
    }
    shown
}

/// Besides what is hostile anywhere: odd spaces, fillers and variation selectors, which a font draws as blanks.
fn is_invisible(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control() && !matches!(c, '\n' | '\t');
    }
    atrx_source::escape::is_hostile(c)
        || c.is_whitespace()
        || matches!(c,
            '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{2800}'
            | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{fff0}'..='\u{fff8}'
            | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_marks_merge() {
        assert_eq!(
            Text::marked("aébcdef", vec![3..5, 1..4, 6..6, 7..99]).to_string(),
            "a<mark>ébc</mark>de<mark>f</mark>"
        );
    }

    #[test]
    fn wrapped_lines_join_and_paragraphs_stay_apart() {
        let long = "x".repeat(200);
        let shown: Vec<_> = paragraphs(&format!("a\nb:\n- c\n2. d\n\ne\n{long}\nf\n"))
            .iter()
            .map(Text::to_string)
            .collect();
        assert_eq!(shown, ["a b:\n- c\n2. d", "e", &long, "f"]);
    }

    #[test]
    fn invisible_characters_are_named() {
        let shown = Text::new("<\u{3164}\r\n").to_string();
        assert_eq!(
            shown,
            "&#60;<span class=\"char\">U+3164</span><span class=\"char\">U+000D</span>\n"
        );
    }
}
