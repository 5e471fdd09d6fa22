//! Texts made from a pattern, to lead a search to one of its repeats and keep it there.

use std::fmt;

use atrx_pattern::syntax::{Atom, CharSet, Sequence, Term};

use super::regex::{Regex, terms_in};

/// A sample stops growing at this length, which is enough to reach any repeat in a real rule.
pub(super) const MAX_SAMPLE: usize = 1000;
/// How many of a group's alternatives, sets and common characters are tried.
const MAX_TRIED: usize = 12;

/// A text that is slow to search. The prefix leads to a repeat, the *pump* comes many times to keep
/// the search there, and the suffix makes the match fail.
pub(super) struct Witness<'a> {
    pub(super) prefix: &'a str,
    pub(super) pump: &'a str,
    pub(super) times: usize,
    pub(super) suffix: &'a str,
}

impl Witness<'_> {
    pub(super) fn text(&self, times: usize) -> String {
        [self.prefix, &self.pump.repeat(times), self.suffix].concat()
    }
}

/// Writes the text as a JavaScript expression.
impl fmt::Display for Witness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = serde_json::Value::from;
        if !self.prefix.is_empty() {
            write!(f, "{} + ", quoted(self.prefix))?;
        }
        write!(f, "{}.repeat({})", quoted(self.pump), self.times)?;
        if !self.suffix.is_empty() {
            write!(f, " + {}", quoted(self.suffix))?;
        }
        Ok(())
    }
}

/// Returns a character in both sets, and a readable one if there is any.
pub(super) fn common_member(a: &CharSet, b: &CharSet) -> Option<char> {
    let wide = a
        .wide()
        .iter()
        .take(MAX_TRIED)
        .chain(b.wide().iter().take(MAX_TRIED))
        .map(|&(first, _)| first);
    let points = "a0 "
        .chars()
        .map(u32::from)
        .chain(0x21..0x7F)
        .chain(0..0x20)
        .chain(wide);
    points
        .filter(|&point| a.contains(point) && b.contains(point))
        .find_map(char::from_u32)
}

/// How to choose among the texts that a term matches.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub(super) regex: &'a Regex<'a>,
    /// The character for any set that has it.
    pub(super) favourite: char,
    /// Whether a term that may be left out is written once.
    pub(super) takes_optional: bool,
}

impl Sampler<'_> {
    fn write_all(self, terms: &[Term], text: &mut String) {
        for term in terms {
            self.write(term, text);
        }
    }

    /// Adds a text that `term` is likely to match. Lookarounds are left to chance.
    pub(super) fn write(self, term: &Term, text: &mut String) {
        // A gap between words is often there to satisfy a `\b`.
        let is_gap = term.max > 1
            && matches!(&term.atom, Atom::Set(set) if self.favourite == ' ' && set.contains(0x20));
        let mut repeats = term.min;
        if self.takes_optional || is_gap {
            repeats = repeats.max(1);
        }
        for _ in 0..repeats {
            let before = text.len();
            if before > MAX_SAMPLE {
                break;
            }
            match &term.atom {
                Atom::Text(range) => {
                    let bytes = &self.regex.tree.text[range.clone()];
                    text.extend(bytes.iter().take(MAX_SAMPLE).copied().map(char::from));
                }
                Atom::Set(set) if set.contains(self.favourite.into()) => text.push(self.favourite),
                Atom::Set(set) => text.extend(common_member(set, set)),
                Atom::Group { body, .. } => {
                    if let Some(terms) = body.first() {
                        self.write_all(terms, text);
                    }
                }
                _ => {}
            }
            if text.len() == before {
                break;
            }
        }
    }
}

/// Returns texts that the repeats of a group might divide among themselves in more than one way.
pub(super) fn pumps(regex: &Regex, body: &[Sequence]) -> Vec<String> {
    let favourites = favourites(body);
    let mut pumps: Vec<_> = favourites.iter().map(char::to_string).collect();
    for favourite in favourites {
        for takes_optional in [false, true] {
            let sampler = Sampler {
                regex,
                favourite,
                takes_optional,
            };
            for terms in body.iter().take(MAX_TRIED) {
                let mut text = String::new();
                sampler.write_all(terms, &mut text);
                if !text.is_empty() && !pumps.contains(&text) {
                    pumps.push(text);
                }
            }
        }
    }
    pumps
}

/// Returns `a`, and a character from each set in `body` and from each pair of sets that overlap.
fn favourites(body: &[Sequence]) -> Vec<char> {
    let mut sets = Vec::new();
    for term in terms_in(body) {
        if let Atom::Set(set) = &term.atom
            && sets.len() < MAX_TRIED
        {
            sets.push(set);
        }
    }
    let mut favourites = vec!['a'];
    for (index, a) in sets.iter().enumerate() {
        for b in &sets[index..] {
            if let Some(c) = common_member(a, b)
                && !favourites.contains(&c)
                && favourites.len() < MAX_TRIED
            {
                favourites.push(c);
            }
        }
    }
    favourites
}
