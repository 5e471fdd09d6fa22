//! A match, marked in a line of text.

use anstyle::Style;
use atrx_runner::Marked;

use crate::output::Palette;
use crate::safe;

pub(crate) fn render(span: &Marked, Palette { bad, .. }: Palette) -> String {
    line([&span.before, &span.matched, &span.after], &span.layers, bad)
}

/// A match between the texts before and after it, as one printable line with the match in « and ».
/// The text's own are escaped, so it can't fake a mark.
pub(crate) fn line(texts: [&str; 3], layers: &[&str], style: Style) -> String {
    let [before, matched, after] =
        texts.map(|text| safe::printable(text).replace('«', r"\u{ab}").replace('»', r"\u{bb}"));
    let origin =
        if layers.is_empty() { String::new() } else { format!("(decoded from {}) ", layers.join(", then ")) };
    format!("{origin}{before}{style}«{matched}»{style:#}{after}")
}
