//! Hostile text on a page, with matches marked and invisible characters in sight.

use std::ops::Range;

use askama::Template;
use askama::filters::HtmlSafe;

use crate::safe;

/// A longer line was not wrapped by its author: it is a whole paragraph, as YAML's folded style
/// gives.
const MAX_WRAPPED_LINE: usize = 140;

/// Text that is ready for a page: masked, and split where its marks start and end.
#[derive(Template)]
#[template(path = "html/text.html")]
pub(crate) struct HtmlText {
    segments: Vec<Segment>,
}

/// Its template escapes every piece.
impl HtmlSafe for HtmlText {}

/// A stretch of text that is either all marked or all unmarked.
struct Segment {
    is_marked: bool,
    pieces: Vec<Piece>,
}

enum Piece {
    Plain(String),
    Invisible(u32),
}

impl HtmlText {
    pub(crate) fn new(text: &str) -> Self {
        Self::marked(text, Vec::new())
    }

    /// `marks` are byte ranges, in any order, and may overlap.
    pub(crate) fn marked(text: &str, mut marks: Vec<Range<usize>>) -> Self {
        marks.sort_by_key(|mark| mark.start);
        let mut marks = marks.into_iter().peekable();
        let mut segments = Vec::<Segment>::new();
        let mut marked_until = 0;
        for (at, c) in masked_characters(text) {
            while let Some(mark) = marks.next_if(|mark| mark.start <= at) {
                marked_until = marked_until.max(mark.end);
            }
            let is_marked = at < marked_until;
            match segments.last_mut() {
                Some(segment) if segment.is_marked == is_marked => segment.push(c),
                _ => segments.push(Segment {
                    is_marked,
                    pieces: vec![Piece::of(c)],
                }),
            }
        }
        Self { segments }
    }
}

/// Each character to show, with its offset in `text`. The characters that replace a credential all
/// have the offset of its start.
fn masked_characters(text: &str) -> Vec<(usize, char)> {
    let mut shown = Vec::new();
    let mut done = 0;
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

impl Segment {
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

/// Splits prose into paragraphs, and joins the lines that were only wrapped. A list item keeps its
/// own line.
pub(crate) fn paragraphs(prose: &str) -> Vec<HtmlText> {
    let mut paragraphs = Vec::<String>::new();
    let mut follows_wrapped = false;
    for line in prose.lines().map(str::trim_ascii) {
        let is_wrapped = (1..=MAX_WRAPPED_LINE).contains(&line.chars().count());
        if follows_wrapped
            && is_wrapped
            && let Some(last) = paragraphs.last_mut()
        {
            last.push(if starts_item(line) { '\n' } else { ' ' });
            last.push_str(line);
        } else if !line.is_empty() {
            paragraphs.push(line.into());
        }
        follows_wrapped = is_wrapped;
    }
    paragraphs.iter().map(|text| HtmlText::new(text)).collect()
}

fn starts_item(line: &str) -> bool {
    let marker = line.split(' ').next().unwrap_or_default();
    let number = marker
        .strip_suffix(['.', ')'])
        .map(|number| number.trim_start_matches('('));
    matches!(marker, "-" | "*") || number.is_some_and(|number| number.parse::<u8>().is_ok())
}

/// `html` with an escape such as `\u{202e}` for each invisible character that no [`HtmlText`] has
/// shown. Escapes need no markup, so they serve in titles and attributes too.
pub(super) fn escape_invisible(html: &str) -> String {
    let mut shown = String::with_capacity(html.len());
    for c in html.chars() {
        // A carriage return here comes from a template's own line ends, or shows as a space.
        if c != '\r' && is_invisible(c) {
            shown.extend(c.escape_unicode())
        } else {
            shown.push(c)
        }
    }
    shown
}

/// Serialised JSON, masked, with the same meaning inside a `script` element. It has no `<` that could
/// end the element, and nothing else that [`render`](super::render) would change.
pub(crate) fn script_json(json: &str) -> String {
    let masked = safe::json(json);
    atrx_source::escape::json_without(&masked, |c| c == '<' || is_invisible(c)).into_owned()
}

/// Whether `c` is hostile in any output, or is one of the odd spaces, fillers and variation
/// selectors that a font draws as a blank.
fn is_invisible(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control() && !matches!(c, '\n' | '\t');
    }
    atrx_source::escape::is_hostile(c)
        || c.is_whitespace()
        || matches!(c,
            '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{ffa0}' | '\u{fff0}'..='\u{fff8}' | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_marks_merge() {
        assert_eq!(
            HtmlText::marked("aébcdef", vec![3..5, 1..4, 6..6, 7..99]).to_string(),
            "a<mark>ébc</mark>de<mark>f</mark>"
        );
    }

    #[test]
    fn wrapped_lines_join_and_paragraphs_stay_apart() {
        let long = "x".repeat(200);
        let shown: Vec<_> = paragraphs(&format!("a\nb:\n- c\n2. d\n\ne\n{long}\nf\n"))
            .iter()
            .map(HtmlText::to_string)
            .collect();
        assert_eq!(shown, ["a b:\n- c\n2. d", "e", &long, "f"]);
    }

    #[test]
    fn data_in_a_script_keeps_its_meaning_and_cannot_end_it() {
        let text = "</script><!-- ##[a] \u{3164}\u{a0}\u{7f}\u{e0041}é";
        let json = script_json(&serde_json::to_string(text).unwrap());
        assert!(!json.contains('<'), "{json}");
        assert_eq!(atrx_source::escape::page(&escape_invisible(&json)), json);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn invisible_characters_are_named() {
        let shown = HtmlText::new("<\u{3164}\r\n").to_string();
        assert_eq!(
            shown,
            "&#60;<span class=\"char\">U+3164</span><span class=\"char\">U+000D</span>\n"
        );
    }
}
